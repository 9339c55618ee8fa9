// How much memory a world holds, and when it gives some back.

#include <algorithm>

#include "world/state.hpp"

namespace mote {
namespace {

/// Seconds of play. What has gone unused for a whole period is freed at its end, so within two.
constexpr double period = 15;

/// Scratch for a smaller load is not worth freeing.
constexpr std::uint64_t small_load = 4096;

}  // namespace

std::uint64_t World::State::bytes_allowed() const {
    return memory_budget.value_or(std::uint64_t{80} * std::max(budget, 1U << 25U));
}

void World::State::release_scratch() {
    backend->release_scratch();
    planner = {};
    visibility = {};
    release(events, stepping);
    for (const auto& group : groups) group->trim();
    demand = {.seconds = demand.seconds};
}

void World::State::tidy_up(double dt, bool retired) {
    demand.most_load = std::max(demand.most_load, demand.recent_load);
    const std::uint64_t load = backend->population() + refs.size();
    if (retired && demand.most_load > std::max(small_load, 4 * load)) release_scratch();

    demand.seconds = std::min(demand.seconds, 2 * period);
    while (demand.seconds >= period) {
        backend->trim();
        if (demand.jumped || demand.most_load > std::max(small_load, 2 * demand.recent_load))
            release_scratch();
        demand.recent_load = load;
        demand.seconds -= period;
    }
    demand.seconds += dt;
}

WorldStatus World::status() const {
    const State& state = *state_;
    WorldStatus sum{.instances = state.refs.size(),
                    .dropped = state.dropped_by_retired,
                    .unreported = state.unreported_by_retired};
    sum.bytes = sizeof state + state.backend->overhead() + state.refs.bytes() + state.fields.bytes() +
                state.planner.bytes() + state.visibility.bytes() +
                footprint(state.groups, state.events, state.stepping, state.viewpoints);
    for (const auto& group : state.groups) {
        sum.dropped += group->event_reader.dropped();
        sum.unreported += group->event_reader.unreported();
        sum.bytes += group->overhead();
        for (std::uint32_t emitter = 0; emitter < group->input->plan.emitters.size(); ++emitter) {
            const MemoryUsage usage = group->pools->usage(emitter);
            sum.live += usage.live;
            sum.slots += usage.slots;
            sum.bytes += usage.bytes;
        }
    }
    return sum;
}

}  // namespace mote
