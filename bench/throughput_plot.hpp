#pragma once

#include <mote/effect_spec.hpp>

namespace mote::bench {

/// Times the fountain at sizes from a thousand to ten million, and plots particles a second against them.
Image plot_throughput();

}  // namespace mote::bench
