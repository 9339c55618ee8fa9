#pragma once

#include "backend/backend.hpp"
#include "world/timeline.hpp"

namespace mote::world {

/// A time in whole ticks and 2^-32 ticks.
struct FineTime {
    Tick whole = never;
    std::uint32_t fraction = 0;

    /// `ticks` is in 2^-32 ticks.
    friend FineTime operator+(FineTime time, std::uint64_t ticks) {
        const std::uint64_t sum = ticks + time.fraction;
        return {time.whole + static_cast<Tick>(sum >> 32U), static_cast<std::uint32_t>(sum)};
    }
};

/// Births with consecutive ids at evenly spaced times.
struct Run {
    std::uint64_t id;
    std::uint64_t count;
    FineTime first;
    std::uint64_t interval = 0;  ///< In 2^-32 ticks.
};

/// Turns the runs of one emitter of one instance into a step's spawns.
struct BirthQueue {
    std::vector<Spawn>& spawns;
    std::uint32_t owner;
    Tick now;     ///< The end of the step.
    Tick cutoff;  ///< Earlier births are skipped.
    std::uint32_t quality;
    std::uint64_t room;  ///< Births past this cannot fit in the budget or the capacity, so are not queued.
    std::uint64_t& dropped;     ///< Counts those.
    std::uint64_t skipped = 0;  ///< Births before the cutoff.

    /// `place` gives the spawns their position, velocity, up and colour, if it is `placed`.
    void add(const Run& run, const Spawn& place = {}) {
        if (quality != kernels::full_quality || run.count > std::min(room, longest_run))
            return add_in_part(run, place);
        room -= run.count;
        push(run, place);
    }

private:
    /// Thinning is exact up to this many births.
    static constexpr std::uint64_t longest_run = 1U << 23U;

    Spawn& push(const Run& run, const Spawn& place) {
        Spawn& spawn = spawns.emplace_back(place);
        spawn.owner = owner;
        spawn.count = static_cast<std::uint32_t>(run.count);
        spawn.id = kernels::split(run.id);
        spawn.ago = static_cast<std::int32_t>(now - run.first.whole);
        spawn.delay = {run.first.fraction, kernels::split(run.interval)};
        return spawn;
    }

    void add_in_part(Run run, const Spawn& place);
};

}  // namespace mote::world
