#pragma once

#include <mote/detail/begin.h>

namespace mote {

/// How random values spread over [-1, 1], and so over any range.
enum class Distribution {
    uniform,   ///< x, which is even on [-1, 1].
    pinch,     ///< x |x|: crowds the middle.
    bowl,      ///< 4 x (1 - |x|): crowds the ends.
    cubic,     ///< x^3: crowds the middle harder.
    gaussian,  ///< A normal distribution whose ends are at 3 sigma, with no pile-up there.
    curve,     ///< A density drawn as points.
};

/// A point of a piecewise linear function.
struct CurvePoint {
    float at = 0;
    float value = 0;

    bool operator==(const CurvePoint&) const = default;
};

}  // namespace mote

#include <mote/detail/end.h>
