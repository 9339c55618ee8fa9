#pragma once

#include <optional>

#include "timing/race.hpp"

namespace mote::bench {

/// The same workloads on osgParticle. Each is empty where the build did not find it.
std::optional<program::Runner> osg_fountains(double particles_each, unsigned instances);
std::optional<program::Runner> osg_burst(unsigned births);

}  // namespace mote::bench
