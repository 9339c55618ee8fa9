#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace mote::program {

/// The x and z of a position.
inline glm::vec2 on_map(glm::vec3 position) {
    return {position.x, position.z};
}

/// Value noise from 0 to 1, with features about 1 apart.
float value_noise(glm::vec2 point);

/// The height of the ground in metres. It is 0 round every placement and capsule of the level, with hills
/// between them and mountains all round.
float terrain_height(glm::vec2 point);
glm::vec3 terrain_normal(glm::vec2 point);

inline glm::vec3 on_ground(glm::vec2 point) {
    return {point.x, terrain_height(point), point.y};
}

}  // namespace mote::program
