#pragma once

#include <vector>

#include "level/site.hpp"

namespace mote::program {

/// The level in play: all that a game asks of a world, from frame to frame.
class Game {
public:
    /// Plays the level in `world`, which is empty, up to `time` seconds.
    static Result<Game> start(const Level& level, World world, double time);

    /// Moves the instances and steps the world, for a player who looks through `camera`.
    Result<> update(double dt, const Camera& camera);

    /// The instances that the last update's camera may see.
    std::size_t in_view() const { return visible_.size(); }
    /// Whether the others sleep. That saves their steps, and costs a long one when each wakes.
    bool sleep_unseen = false;

    World& world() { return world_; }
    const World& world() const { return world_; }
    const std::vector<Site>& sites() const { return sites_; }
    /// The kind of the sites that play this effect.
    Site::Kind kind_of(const Effect& effect) const;
    double time() const { return time_; }

private:
    Game(const Level& level, World world, std::vector<Site> sites, std::vector<Instance> instances)
        : placements_(level.placements),
          world_(std::move(world)),
          sites_(std::move(sites)),
          instances_(std::move(instances)) {}

    Result<> move_and_step(double dt);
    Result<> skip_to(double time);

    std::vector<Level::Placement> placements_;
    World world_;
    std::vector<Site> sites_;
    std::vector<Instance> instances_;  ///< One for each site.
    std::vector<Instance> visible_;
    double time_ = 0;
};

}  // namespace mote::program
