#pragma once

#include <array>
#include <chrono>
#include <functional>
#include <vector>

namespace mote::program {

/// Some work that has been timed.
struct Timing {
    double seconds = 0;
    double items = 0;  ///< Particles, births, values: whatever the time is to be divided by.

    Timing& operator+=(const Timing& other) { return *this = {seconds + other.seconds, items + other.items}; }
    double nanoseconds_each() const { return items > 0 ? seconds * 1e9 / items : 0; }
};

/// Does its work once. It times itself, and so can leave out its own set-up.
using Benchmark = std::function<Timing()>;

template <class Work>
double seconds_for(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Lets the benchmarks take turns for about `seconds`, so that all meet the same clock speeds and neighbours.
/// A turn is one run to warm the caches, and then at least `runs` that count. Returns each benchmark's
/// nanoseconds an item in its best turn.
std::vector<double> time_in_turns(const std::vector<Benchmark>& benchmarks, double seconds = 1, int runs = 2);

/// Like time_in_turns, for two versions of one simulation. Both are run equally often, so each turn gives
/// them the same frames, however much faster one is. They go first by turns, and take at least 12.
std::array<double, 2> time_in_lockstep(const std::array<Benchmark, 2>& pair, double seconds);

}  // namespace mote::program
