#pragma once

// What the demo adds to each placement of the level: how its instance moves, and the light that it casts.

#include <vector>

#include "level/level.hpp"

namespace mote::program {

/// It lights the scenery. Particles take no light from it.
struct PointLight {
    glm::vec3 position{0};
    float range = 0;     ///< Metres at which it has faded to nothing.
    glm::vec3 color{0};  ///< Linear, on a surface that faces it from close by.
};

struct Site {
    enum class Kind { campfire, sparks, portal, wisps, rocket, fountain, confetti, fireworks };

    /// Where the instance is, `time` seconds into the level.
    Transform transform(double time) const;
    PointLight light(double time) const;

    Kind kind = Kind::campfire;
    glm::vec3 position{0};
    float phase = 0;         ///< Radians. It differs between sites, so that no two face or move alike.
    glm::vec3 waypoint{0};   ///< A rocket circles between its site and this, the nearest campfire.
    double lap_seconds = 1;  ///< Of that circuit.
};

/// In the order of the level's placements.
std::vector<Site> make_sites(const Level& level);

}  // namespace mote::program
