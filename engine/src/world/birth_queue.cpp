#include "world/birth_queue.hpp"

namespace mote::world {

// A quality of q / 256 keeps the ids floor(256 m / q), for m = 0, 1, 2, ...: evenly spread, and always id 0.
void BirthQueue::add_in_part(Run run, const Spawn& place) {
    constexpr std::uint64_t full = kernels::full_quality;
    const auto kept_below = [&](std::uint64_t id) { return (id * quality + full - 1) / full; };
    const auto fraction = [&](std::uint64_t numerator) {
        return ((numerator << 32U) + quality - 1) / quality;
    };
    while (run.count > 0) {
        // The pattern repeats every 256 ids, which keeps the products small.
        const std::uint64_t phase = run.id % full;
        const std::uint64_t ids = room == 0 ? run.count : std::min(run.count, longest_run);
        const std::uint64_t first = kept_below(phase);
        const std::uint64_t kept = kept_below(phase + ids) - first;
        const std::uint64_t count = std::min(kept, room);
        room -= count;
        dropped += kept - count;
        if (count > 0) {
            const std::uint64_t passed = first * full / quality - phase;
            Spawn& spawn =
                push({run.id + passed, count, run.first + passed * run.interval, run.interval}, place);
            spawn.flags |= Spawn::thinned;
            spawn.skip = {static_cast<std::uint32_t>(fraction(first * full % quality)),
                          kernels::split(fraction(full))};
        }
        run = {run.id + ids, run.count - ids, run.first + ids * run.interval, run.interval};
    }
}

}  // namespace mote::world
