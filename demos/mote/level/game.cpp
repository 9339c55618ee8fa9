#include "level/game.hpp"

#include <algorithm>
#include <cmath>

#include <glm/matrix.hpp>

namespace mote::program {

Result<Game> Game::start(const Level& level, World world, double time) {
    // While a world has a collider, every emitter takes sub-steps. So the capsules join after the skip.
    Level without_capsules = level;
    without_capsules.capsules.clear();
    auto instances = without_capsules.play(world);
    if (!instances) return instances.error();
    Game game(level, std::move(world), make_sites(level), *std::move(instances));
    if (auto skipped = game.skip_to(time); !skipped) return skipped.error();
    for (const Collider& capsule : level.capsules) {
        if (const auto added = game.world_.add_collider(capsule); !added) return added.error();
    }
    return game;
}

Result<> Game::update(double dt, const Camera& camera) {
    Result<> result = world_.set_viewpoint(glm::inverse(camera.view)[3]);
    if (result) result = world_.find_visible({camera}, visible_);
    for (const Instance instance : instances_) {
        if (result)
            result = world_.sleep(instance, sleep_unseen && !std::ranges::contains(visible_, instance));
    }
    return result ? move_and_step(dt) : result;
}

Result<> Game::move_and_step(double dt) {
    time_ += dt;
    for (std::size_t i = 0; i < sites_.size(); ++i) {
        if (auto moved = world_.set_transform(instances_[i], sites_[i].transform(time_)); !moved)
            return moved;
    }
    return world_.step(dt);
}

Site::Kind Game::kind_of(const Effect& effect) const {
    return sites_[std::ranges::find(placements_, effect, &Level::Placement::effect) - placements_.begin()]
        .kind;
}

Result<> Game::skip_to(double time) {
    // An instance moves in a straight line in each step, so a circuit takes short ones. They are needed only
    // for as long as a rocket's smoke lasts.
    constexpr double smoke_seconds = 4, longest_step = 0.2;
    const double flown = std::min(time, smoke_seconds);
    time_ = time - flown;
    for (std::size_t i = 0; i < sites_.size(); ++i) {
        if (auto moved = world_.teleport(instances_[i], sites_[i].transform(time_)); !moved) return moved;
    }
    Result<> result = world_.step(time_);
    const int steps = static_cast<int>(std::ceil(flown / longest_step));
    for (int step = 0; result && step < steps; ++step) result = move_and_step(flown / steps);
    return result;
}

}  // namespace mote::program
