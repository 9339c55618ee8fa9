#pragma once

#include <optional>

#include "timing/benchmark.hpp"

namespace mote::bench {

/// The same workloads on osgParticle. Each is empty where the build did not find it.
std::optional<program::Benchmark> osg_fountains(double particles_each, unsigned instances);
std::optional<program::Benchmark> osg_burst(unsigned births);

}  // namespace mote::bench
