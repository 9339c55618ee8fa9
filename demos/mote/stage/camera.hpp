#pragma once

#include <glm/mat4x4.hpp>

namespace mote::program {

/// A camera that circles a point, with +Y up.
struct OrbitCamera {
    static OrbitCamera looking(glm::vec3 eye, glm::vec3 target, float field_of_view);

    /// Each `drag` is in heights of the picture, rightwards and downwards.
    void orbit(glm::vec2 drag);
    void pan(glm::vec2 drag);
    /// Moves closer by some notches of a mouse wheel.
    void zoom(float notches);

    /// How far a point at the target must move to follow a drag.
    glm::vec3 follow(glm::vec2 drag) const;

    glm::vec3 eye() const;
    glm::mat4 view() const;
    /// `aspect` is width over height.
    glm::mat4 projection(float aspect) const;

    glm::vec3 target{0};
    float distance = 5;
    float yaw = 0;             ///< Radians about +Y; at 0 the eye is towards +Z.
    float pitch = 0;           ///< Radians above the target.
    float field_of_view = 40;  ///< Vertical, in degrees.
};

}  // namespace mote::program
