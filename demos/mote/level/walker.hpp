#pragma once

#include <span>

#include "level/scenery.hpp"

namespace mote::program {

/// What the keys and the mouse ask for in one frame.
struct Steering {
    glm::vec3 move{0};  ///< Rightwards, upwards and forwards, each from -1 to 1.
    glm::vec2 turn{0};  ///< Radians, rightwards and downwards.
    bool run = false;
};

/// A first-person camera that keeps to the ground, or flies.
struct Walker {
    static constexpr float eye_height = 1.7f;
    /// It stays within so many metres of the origin along each axis.
    static constexpr float range = 400;

    static Walker looking(glm::vec3 eye, glm::vec3 target);

    void steer(const Steering& steering, float dt, std::span<const Obstacle> obstacles);
    /// `aspect` is width over height.
    Camera camera(float aspect) const;

    glm::vec3 eye{0};
    float yaw = 0;    ///< Radians about +Y; at 0 it faces -Z.
    float pitch = 0;  ///< Radians above the horizon.
    bool flying = false;
};

}  // namespace mote::program
