#include "stage/camera.hpp"

#include <algorithm>
#include <cmath>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace mote::program {

OrbitCamera OrbitCamera::looking(glm::vec3 eye, glm::vec3 target, float field_of_view) {
    const glm::vec3 back = eye - target;
    OrbitCamera camera{target, glm::length(back), std::atan2(back.x, back.z),
                       std::atan2(back.y, std::hypot(back.x, back.z)), field_of_view};
    camera.zoom(0);
    return camera;
}

void OrbitCamera::orbit(glm::vec2 drag) {
    constexpr float radians_per_height = 3;
    yaw -= drag.x * radians_per_height;
    pitch = std::clamp(pitch + drag.y * radians_per_height, glm::radians(-90.0f), glm::radians(90.0f));
}

void OrbitCamera::pan(glm::vec2 drag) {
    target -= follow(drag);
}

void OrbitCamera::zoom(float notches) {
    distance = std::clamp(distance * std::pow(0.88f, notches), 1e-3f, 1e7f);
}

glm::vec3 OrbitCamera::follow(glm::vec2 drag) const {
    const float height = 2 * distance * std::tan(glm::radians(field_of_view) / 2);
    return glm::vec3(drag.x, -drag.y, 0) * height * glm::mat3(view());
}

glm::vec3 OrbitCamera::eye() const {
    const float level = std::cos(pitch);
    return target + distance * glm::vec3(std::sin(yaw) * level, std::sin(pitch), std::cos(yaw) * level);
}

glm::mat4 OrbitCamera::view() const {
    // Built from the angles, since looking straight up or down leaves lookAt without a side.
    const glm::mat4 tilted = glm::rotate(glm::mat4(1), pitch, {1, 0, 0});
    return glm::translate(glm::rotate(tilted, -yaw, {0, 1, 0}), -eye());
}

glm::mat4 OrbitCamera::projection(float aspect) const {
    return glm::perspective(glm::radians(field_of_view), aspect, distance / 50, distance * 1000);
}

}  // namespace mote::program
