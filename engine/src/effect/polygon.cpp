// Ear clipping. tinyobjloader has its own, but that fills in or drops parts of most concave faces.

#include <algorithm>
#include <numeric>

#include <glm/geometric.hpp>

#include "effect/assets.hpp"

namespace mote {

std::vector<std::size_t> triangulate(std::span<const glm::dvec3> corners) {
    glm::dvec3 normal{0};
    for (std::size_t i = 2; i < corners.size(); ++i)
        normal += glm::cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
    // Above 0 where the way from a through b to c turns as the whole polygon does.
    const auto turn = [&](glm::dvec3 a, glm::dvec3 b, glm::dvec3 c) {
        return glm::dot(glm::cross(b - a, c - a), normal);
    };

    std::vector<std::size_t> ring(corners.size());
    std::iota(ring.begin(), ring.end(), 0);
    const auto starts_with_ear = [&] {
        const glm::dvec3 a = corners[ring[0]];
        const glm::dvec3 b = corners[ring[1]];
        const glm::dvec3 c = corners[ring[2]];
        const auto is_in_the_way = [&](std::size_t other) {
            const glm::dvec3 p = corners[other];
            // An outline that goes round a hole passes two of its corners twice.
            return p != a && p != b && p != c && turn(c, a, p) >= 0 && turn(a, b, p) >= 0 &&
                   turn(b, c, p) >= 0;
        };
        return turn(a, b, c) > 0 && std::none_of(ring.begin() + 3, ring.end(), is_in_the_way);
    };

    std::vector<std::size_t> triangles;
    // A polygon that has no area, or crosses itself, runs out of ears. The rest of it becomes a fan.
    bool has_ears = true;
    while (ring.size() >= 3) {
        for (std::size_t tries = ring.size(); has_ears && !starts_with_ear(); has_ears = --tries > 0)
            std::rotate(ring.begin(), ring.begin() + 1, ring.end());
        triangles.insert(triangles.end(), ring.begin(), ring.begin() + 3);
        ring.erase(ring.begin() + 1);
    }
    return triangles;
}

}  // namespace mote
