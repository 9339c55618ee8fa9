#pragma once

// The standard workloads, at any size.

#include <string_view>

#include "support/must.hpp"
#include "timing/workload.hpp"

namespace mote::bench {

using program::dt;
using program::Workload;

std::string_view fountain_text();

/// Each settles at so many live particles.
Effect fountain(double particles);
Effect storm(double particles);
Effect bounce(double particles);

/// The fountain's particles, all born in the first step.
Effect burst(std::uint32_t births);

/// Copies of a fountain, storm or bounce, each with values of its own within a tenth of the original's.
std::vector<Effect> variations(const Effect& effect, std::size_t count);

constexpr std::uint32_t crowd_instances = 2000;
constexpr double crowd_particles = 50;

Workload workload(const Effect& effect, std::uint32_t instances = 1, WorldOptions options = {});

inline program::Benchmark steps(Workload& workload) {
    return [&workload] { return workload.step(); };
}

inline program::Benchmark frames(Workload& workload) {
    return [&workload] { return workload.frame(); };
}

}  // namespace mote::bench
