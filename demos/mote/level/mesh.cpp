#include "level/mesh.hpp"

#include <glm/gtc/constants.hpp>
#include <glm/gtc/quaternion.hpp>

#include "level/terrain.hpp"

namespace mote::program {

void SceneryMesh::add_lathe(std::span<const ProfilePoint> profile, const LatheOptions& options) {
    const Transform& placed = options.transform;
    const auto corner = [&](std::size_t ring, int side) {
        const glm::vec2 key(side % options.sides, ring);
        const glm::vec2 lattice = key + glm::floor(on_map(placed.position) * 17.0f);
        const glm::vec3 stray =
            options.roughness * (2.0f * glm::vec3(value_noise(lattice), value_noise(lattice + 50.0f),
                                                  value_noise(lattice - 50.0f)) -
                                 1.0f);
        const float angle = glm::two_pi<float>() * (key.x + stray.z) / static_cast<float>(options.sides);
        const auto [radius, height] = profile[ring];
        const glm::vec3 local = radius * (1 + stray.x) * glm::vec3(glm::sin(angle), 0, glm::cos(angle)) +
                                glm::vec3(0, height + 0.5f * radius * stray.y, 0);
        return placed.position + placed.rotation * (placed.scale * options.stretch * local);
    };
    const auto add_face = [&](glm::vec3 a, glm::vec3 b, glm::vec3 c) {
        const glm::vec3 normal = glm::normalize(glm::cross(b - a, c - a));
        add_triangle({a, normal, options.material}, {b, normal, options.material},
                     {c, normal, options.material});
    };
    for (std::size_t ring = 0; ring + 1 < profile.size(); ++ring) {
        for (int side = 0; side < options.sides; ++side) {
            const glm::vec3 low = corner(ring, side), high = corner(ring + 1, side + 1);
            if (profile[ring].radius > 0) add_face(low, corner(ring, side + 1), high);
            if (profile[ring + 1].radius > 0) add_face(low, high, corner(ring + 1, side));
        }
    }
}

void SceneryMesh::add_triangle(const SceneryVertex& a, const SceneryVertex& b, const SceneryVertex& c) {
    for (const SceneryVertex* vertex : {&a, &b, &c}) {
        indices.push_back(static_cast<std::uint32_t>(vertices.size()));
        vertices.push_back(*vertex);
    }
}

}  // namespace mote::program
