#pragma once

#include <optional>

#include "level/walker.hpp"
#include "world_arguments.hpp"

namespace mote::program {

struct WalkthroughOptions {
    Walker walker;
    double time = 0;
    WorldArguments world;
    std::optional<double> scale;  ///< Of the overlay. When left out, the monitor's.

    // When left out, these are 1, or less on a software renderer.
    std::optional<double> resolution;  ///< The picture's width as a share of the window's.
    std::optional<double> quality;     ///< For World::set_quality.
};

/// Shows the level in a window until that is closed.
Result<> walk_through(const Level& level, WalkthroughOptions options);

}  // namespace mote::program
