#pragma once

// The triangles that the level's scenery is made of.

#include <cstdint>
#include <span>
#include <vector>

#include <mote/world.hpp>

namespace mote::program {

struct Material {
    glm::vec3 albedo{0.2f};
    float glow = 0;  ///< It gives off its albedo times this.
};

struct SceneryVertex {
    glm::vec3 position{0};
    glm::vec3 normal{0, 1, 0};
    Material material;
    float blade_height = 0;  ///< At the tip of a blade of grass, metres above its root.
};

/// One circle of a surface of revolution about +Y.
struct ProfilePoint {
    float radius = 0;
    float height = 0;
};

struct LatheOptions {
    Transform transform;
    glm::vec3 stretch{1};  ///< Along the shape's own axes.
    int sides = 8;
    float roughness = 0;  ///< The most that a vertex strays, as a share of its radius.
    Material material;
};

/// Front faces are anticlockwise.
struct SceneryMesh {
    /// Adds a surface of revolution with flat faces. `profile` goes up the outside.
    void add_lathe(std::span<const ProfilePoint> profile, const LatheOptions& options);
    void add_triangle(const SceneryVertex& a, const SceneryVertex& b, const SceneryVertex& c);

    std::vector<SceneryVertex> vertices;
    std::vector<std::uint32_t> indices;
};

}  // namespace mote::program
