#pragma once

#include <unordered_map>

#include <mote/world.hpp>

#include "world/host_fields.hpp"
#include "world/simulating.hpp"
#include "world/troupe.hpp"

namespace mote {

struct World::State {
    /// Where an instance's Player is.
    struct Seat {
        world::Troupe* troupe;
        std::uint32_t row;

        world::Player& player() const { return troupe->player(row); }
    };

    world::Troupe& troupe_for(const Effect& effect);
    bool is_open(const world::Troupe& troupe) const;
    void retire_troupes();
    void review(world::Troupe& troupe);
    /// All that could be drawn in these layers, in drawing order.
    std::span<const Draw> list_draws(std::uint32_t layers, const std::optional<Viewpoint>& view);

    /// Calls `act` with the seat of a live instance.
    template <class Act>
    auto with(Instance instance, Act act) -> decltype(act(Seat{})) {
        if (const Seat* seat = seats.find(instance)) return act(*seat);
        return Error{"the instance has finished or was killed", Error::Kind::stale_handle};
    }

    /// Sets one of a live instance's modes.
    template <class Edit>
    Result<> change(Instance instance, Edit edit) {
        return with(instance, [&](Seat seat) -> Result<> {
            edit(seat.player());
            seat.player().attention = true;
            return {};
        });
    }

    std::shared_ptr<Backend> backend;  ///< First, so that it outlives the pools.
    std::vector<std::unique_ptr<world::Troupe>> troupes;
    /// Where each effect's new instances go. Replacing one effect with another that the world already has
    /// leaves a second troupe, which plays on until it is empty.
    std::unordered_map<const EffectSpec*, world::Troupe*> open_troupes;
    world::Slots<Instance, Seat> seats;
    world::HostFields fields;

    Seed seed;
    std::uint64_t plays = 0;
    std::uint32_t budget = 0;
    std::uint32_t quality = kernels::full_quality;
    glm::dvec3 origin{0};
    std::uint64_t dropped_by_retired = 0;
    Error play_error;
    std::vector<Event> events;

    // Scratch
    std::vector<Pools*> stepping;
    std::vector<Draw> draws;
    std::vector<std::pair<float, std::size_t>> by_depth;
};

}  // namespace mote
