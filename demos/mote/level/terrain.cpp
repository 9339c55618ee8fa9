#include "level/terrain.hpp"

#include <cmath>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "level/level.hpp"

namespace mote::program {
namespace {

float hash(glm::ivec2 cell) {
    const glm::uvec2 words(cell);
    std::uint32_t bits = words.x * 0x9E3779B1U + words.y * 0x85EBCA77U;
    bits = (bits ^ (bits >> 15U)) * 0x2C1B3C6DU;
    return static_cast<float>((bits ^ (bits >> 13U)) & 0xFFFFU) / 65535;
}

/// 0 within `flat` of a point of the level's grid that starts at (`first`, `first`), and 1 beyond `slope` of
/// all. It is a product over the four nearest, since the distance to the nearest alone would leave creases.
float clearings(glm::vec2 point, float first, float flat, float slope) {
    const glm::vec2 cell = glm::clamp(glm::floor((point - first) / Level::spacing), 0.0f, Level::side - 2.0f);
    float share = 1;
    for (const glm::vec2 corner : {glm::vec2(0, 0), {1, 0}, {0, 1}, {1, 1}})
        share *= glm::smoothstep(flat, slope, glm::distance(point, first + (cell + corner) * Level::spacing));
    return share;
}

}  // namespace

float value_noise(glm::vec2 point) {
    const glm::ivec2 cell = glm::floor(point);
    const glm::vec2 t = glm::smoothstep(0.0f, 1.0f, glm::fract(point));
    return glm::mix(glm::mix(hash(cell), hash(cell + glm::ivec2(1, 0)), t.x),
                    glm::mix(hash(cell + glm::ivec2(0, 1)), hash(cell + 1), t.x), t.y);
}

float terrain_height(glm::vec2 point) {
    constexpr float first = -Level::spacing * (Level::side - 1) / 2;
    // The noise's lattice is turned, so that it does not line up with the level's.
    const glm::vec2 turned{0.8f * point.x + 0.6f * point.y, 0.8f * point.y - 0.6f * point.x};
    const float hills =
        7.5f * glm::smoothstep(0.45f, 1.0f, value_noise(turned / 27.0f)) + 1.3f * value_noise(turned / 8.0f);

    const float outside = glm::length(glm::max(glm::abs(point) - 100.0f, 0.0f));
    const float ridges = 1 - std::abs(2 * value_noise(turned / 170.0f) - 1);
    const float mountains =
        glm::smoothstep(10.0f, 130.0f, outside) * 20 * value_noise(turned / 75.0f) +
        glm::smoothstep(120.0f, 450.0f, outside) * (48 * ridges + 16 * value_noise(turned / 55.0f));

    return (hills + mountains) * clearings(point, first, 7, 17) *
           clearings(point, first + Level::spacing / 2, 1.5f, 12);
}

glm::vec3 terrain_normal(glm::vec2 point) {
    constexpr glm::vec2 x{0.5f, 0}, z{0, 0.5f};
    return glm::normalize(glm::vec3(terrain_height(point - x) - terrain_height(point + x), 1,
                                    terrain_height(point - z) - terrain_height(point + z)));
}

}  // namespace mote::program
