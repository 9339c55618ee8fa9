#include "level/walker.hpp"

#include <algorithm>
#include <cmath>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include "level/terrain.hpp"

namespace mote::program {
namespace {

constexpr float walking_speed = 4.5f, flying_speed = 14, running_factor = 3;
constexpr float body_radius = 0.45f;
constexpr float longest_stride = 0.25f;  ///< Shorter than any obstacle is wide, so that none is jumped.

glm::quat orientation(float yaw, float pitch) {
    return glm::quat(glm::vec3(pitch, yaw, 0));
}

void push_out(glm::vec3& eye, const Obstacle& obstacle) {
    const glm::vec2 offset = on_map(eye) - obstacle.centre;
    const float distance = glm::length(offset), depth = obstacle.radius + body_radius - distance;
    if (depth > 0 && distance > 0) eye += glm::vec3(offset.x, 0, offset.y) * (depth / distance);
}

}  // namespace

Walker Walker::looking(glm::vec3 eye, glm::vec3 target) {
    const glm::vec3 ahead = target - eye;
    return {.eye = eye,
            .yaw = std::atan2(-ahead.x, -ahead.z),
            .pitch = std::atan2(ahead.y, glm::length(on_map(ahead))),
            .flying = eye.y > terrain_height(on_map(eye)) + 2 * eye_height};
}

void Walker::steer(const Steering& steering, float dt, std::span<const Obstacle> obstacles) {
    yaw = std::remainder(yaw - steering.turn.x, glm::radians(360.0f));
    pitch = std::clamp(pitch - steering.turn.y, glm::radians(-90.0f), glm::radians(90.0f));

    glm::vec3 way = orientation(yaw, flying ? pitch : 0) * glm::vec3(steering.move.x, 0, -steering.move.z);
    if (flying) way.y += steering.move.y;
    way /= std::max(glm::length(way), 1.0f);
    const float length = dt * (flying ? flying_speed : walking_speed) * (steering.run ? running_factor : 1);
    const int strides = static_cast<int>(std::ceil(length / longest_stride));
    for (int stride = 0; stride < strides; ++stride) {
        eye += way * (length / static_cast<float>(strides));
        for (const Obstacle& obstacle : obstacles) {
            if (eye.y - (flying ? body_radius : eye_height) < obstacle.top) push_out(eye, obstacle);
        }
    }
    eye = glm::clamp(eye, -range, range);

    // The eye eases to its height, which also makes a soft landing of the end of a flight.
    const float ground = terrain_height(on_map(eye));
    if (!flying) eye.y = glm::mix(ground + eye_height, eye.y, std::exp(-8 * dt));
    eye.y = std::max(eye.y, ground + eye_height / 2);
}

Camera Walker::camera(float aspect) const {
    return {glm::translate(glm::mat4_cast(glm::conjugate(orientation(yaw, pitch))), -eye),
            glm::perspective(glm::radians(55.0f), aspect, 0.2f, 3 * Scenery::extent)};
}

}  // namespace mote::program
