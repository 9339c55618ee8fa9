#pragma once

// Click to add a point, drag one to move it, and right-click one to remove it. Each editor takes the rest of
// the line, keeps its points in order, and returns true when it changed them.

#include <mote/fields.hpp>

namespace mote::viewer {

bool curve_editor(Curve& curve, const fields::Quantity& quantity);
bool gradient_editor(Gradient& gradient, const fields::Quantity& quantity);

}  // namespace mote::viewer
