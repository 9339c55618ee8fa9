#pragma once

// Size curves and colour gradients: piecewise linear, in a variable that is never negative.

#include "kernels/context.hpp"

namespace mote::kernels {

/// The curve at `at`, as a T on lanes. It has at least one segment.
template <class Ctx, class T, class L = LanesOf<Ctx>>
auto evaluate(Ctx& ctx, const CurveSegments<T>& segments, std::type_identity_t<Float<L>> at) {
    return ctx.in_segment(segments, at, [&](auto read) {
        const Float<L> past = at - read(0);
        return read_bundle<T, L>([&](std::uint32_t channel) {
            return as_uint(read(1 + 2 * channel) + read(2 + 2 * channel) * past);
        });
    });
}

}  // namespace mote::kernels
