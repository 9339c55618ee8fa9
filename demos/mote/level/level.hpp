#pragma once

// The level: what a game might have playing at once. Its effects, in bench/workloads/level, and its layout
// are frozen, so that timings of different commits can be compared.

#include <vector>

#include <mote/world.hpp>

namespace mote::program {

/// Eight instances each of eight effects, shuffled on an 8 x 8 grid that is centred on the origin.
struct Level {
    static constexpr std::uint32_t side = 8;
    static constexpr float spacing = 30;                 ///< Metres.
    static constexpr std::size_t close_up_subject = 48;  ///< The placement that `close_up` sees: a campfire.

    struct Placement {
        Effect effect;
        glm::vec3 position;
    };

    static Result<Level> create();

    /// Adds the capsules to the world and starts the instances, which are in the order of `placements`.
    Result<std::vector<Instance>> play(World& world) const;

    std::vector<Placement> placements;  ///< Row by row.
    std::vector<Collider> capsules;     ///< The size of people, and standing between the instances.
    Camera overview;                    ///< Sees every instance.
    Camera close_up;                    ///< Stands by one instance, and meets the bounds of no other.
};

}  // namespace mote::program
