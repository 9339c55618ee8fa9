// The built-in meshes. They are made with exact operations only, as particles can be born on them.

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

#include "effect/assets.hpp"

namespace mote {
namespace {

constexpr glm::vec2 square[] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};

/// A cube from -1 to 1, with each face cut into `cuts` x `cuts` squares and covered by the whole texture.
Mesh grid_cube(int cuts) {
    Mesh mesh;
    for (int face = 0; face < 6; ++face) {
        const int axis = face / 2;
        const float side = face % 2 == 0 ? 1.0f : -1.0f;
        for (int row = 0; row < cuts; ++row) {
            for (int column = 0; column < cuts; ++column) {
                for (const glm::vec2 corner : square) {
                    const glm::vec2 uv = (glm::vec2(column, row) + corner) / static_cast<float>(cuts);
                    glm::vec3& position = mesh.positions.emplace_back();
                    position[axis] = side;
                    position[(axis + 1) % 3] = side * (2 * uv.x - 1);
                    position[(axis + 2) % 3] = 2 * uv.y - 1;
                    mesh.uvs.push_back(uv);
                }
            }
        }
    }
    return mesh;
}

Mesh cube() {
    Mesh mesh = grid_cube(1);
    for (glm::vec3& position : mesh.positions) position *= 0.5f;
    return mesh;
}

Mesh sphere() {
    Mesh mesh = grid_cube(4);
    for (glm::vec3& position : mesh.positions) {
        mesh.normals.push_back(position / glm::length(position));
        position = mesh.normals.back() * 0.5f;
    }
    return mesh;
}

Mesh rock() {
    Mesh mesh = grid_cube(2);
    for (glm::vec3& position : mesh.positions) {
        // Faces that share a corner must move it alike, so the bumps depend on its place alone.
        const auto corner = static_cast<int>(glm::dot(position + 1.0f, glm::vec3(1, 3, 9)));
        const auto bump = [&](int stride) {
            return static_cast<float>((corner * corner + corner * stride) % 11) / 10 - 0.5f;
        };
        const glm::vec3 moved = position + 0.45f * glm::vec3(bump(2), bump(5), bump(7));
        position = moved / glm::length(moved) * (0.5f + 0.14f * bump(4)) * glm::vec3(1.05f, 0.78f, 0.92f);
    }
    return mesh;
}

/// A long splinter: two uneven pyramids on one thin triangle.
Mesh shard() {
    constexpr glm::vec3 top{0.06f, 0.5f, 0};
    constexpr glm::vec3 bottom{-0.04f, -0.5f, 0.01f};
    constexpr glm::vec3 waist[] = {{-0.19f, -0.08f, 0.03f}, {0.2f, -0.22f, 0.06f}, {0.02f, -0.12f, -0.1f}};
    Mesh mesh;
    for (int i = 0; i < 3; ++i) {
        const glm::vec3 next = waist[(i + 1) % 3];
        for (const glm::vec3 position : {waist[i], next, top, next, waist[i], bottom}) {
            mesh.positions.push_back(position);
            mesh.uvs.push_back(glm::vec2(position) + 0.5f);
        }
    }
    return mesh;
}

/// One open rectangle that faces +Z, for confetti and leaves.
Mesh card() {
    Mesh mesh{.uvs{std::begin(square), std::end(square)}};
    for (const glm::vec2 uv : square) mesh.positions.emplace_back((uv - 0.5f) * glm::vec2(1, 0.6f), 0);
    return mesh;
}

}  // namespace

std::shared_ptr<const Mesh> built_in_mesh(std::string_view name) {
    // Shared, so that two effects that name the same mesh compare equal.
    static const std::shared_ptr<const Mesh> meshes[std::size(fields::built_in_meshes)] = {
        std::make_shared<Mesh>(cube()), std::make_shared<Mesh>(rock()), std::make_shared<Mesh>(shard()),
        std::make_shared<Mesh>(sphere()), std::make_shared<Mesh>(card())};
    const auto* found = std::ranges::find(fields::built_in_meshes, wording::lower_case(name));
    return found == std::end(fields::built_in_meshes) ? nullptr : meshes[found - fields::built_in_meshes];
}

}  // namespace mote
