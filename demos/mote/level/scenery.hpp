#pragma once

// The solids that stand among the level's effects: ground, grass, stones, trees and lanterns.

#include <vector>

#include "level/mesh.hpp"
#include "level/site.hpp"

namespace mote::program {

/// An upright cylinder that stands in for a solid, to stop a walker and to cast a shadow.
struct Obstacle {
    glm::vec2 centre{0};
    float radius = 0;
    float top = 0;
};

/// A square of the map with all that stands on it, which is culled and lit as one. It has at most one site.
struct Tile {
    SceneryMesh solids;
    SceneryMesh grass;
    Bounds bounds;
    const Site* site = nullptr;
    std::vector<Obstacle> shadow_casters;  ///< For the site's light.
};

struct Scenery {
    static constexpr float extent = 720;  ///< Metres from the origin to each edge of the ground.

    /// It is the same every time.
    explicit Scenery(const Level& level);
    Scenery(const Scenery&) = delete;
    Scenery& operator=(const Scenery&) = delete;

    std::vector<Site> sites;
    std::vector<Tile> tiles;
    std::vector<Obstacle> obstacles;
    std::vector<PointLight> lanterns;  ///< One for each capsule.
};

}  // namespace mote::program
