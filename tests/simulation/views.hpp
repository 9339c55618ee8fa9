#pragma once

// Cameras, and what they see, worked out apart from the engine.

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "simulation/fixture.hpp"

namespace mote::test {

inline Camera looking(glm::vec3 eye, glm::vec3 target, bool perspective = true) {
    return {glm::lookAt(eye, target, {0, 1, 0}),
            perspective ? glm::perspective(1.0f, 1.0f, 0.1f, 500.0f)
                        : glm::ortho(-12.0f, 12.0f, -12.0f, 12.0f, 0.1f, 500.0f)};
}

inline float depth_of(const Camera& camera, glm::vec3 point) {
    return -(camera.view * glm::vec4(point, 1)).z;
}

inline bool sees(const Camera& camera, glm::vec3 point) {
    const glm::vec4 clip = camera.projection * camera.view * glm::vec4(point, 1);
    return std::abs(clip.x) < clip.w && std::abs(clip.y) < clip.w && std::abs(clip.z) < clip.w;
}

inline glm::vec3 point_of(stream::Position position) {
    return {position.x, position.y, position.z};
}

inline std::size_t elements_in(const Extracted& data) {
    std::size_t sum = 0;
    for (const Batch& batch : data.batches) sum += batch.count;
    return sum;
}

}  // namespace mote::test
