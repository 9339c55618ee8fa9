#pragma once

// Editors of what a particle draws at random. Each takes the rest of the line, and returns true for a change.

#include <mote/fields.hpp>

namespace mote::viewer {

bool range_editor(Range& range, const fields::Quantity& quantity);
bool color_range_editor(ColorRange& range);

/// The distribution's name, beside a histogram of real draws. A `folded` one shows |s|, as a direction uses
/// it.
bool distribution_control(Distribution& distribution, const Curve& density, bool folded = false);

}  // namespace mote::viewer
