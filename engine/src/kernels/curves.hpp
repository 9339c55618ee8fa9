#pragma once

// Size curves and colour gradients: piecewise linear, in a variable that is never negative.

#include "kernels/machine.hpp"

namespace mote::kernels {

/// The curve at `at`, as a T on lanes. It has `count` pieces, and at least one.
template <class M, class T, class L = LanesOf<M>>
auto evaluate(M& m, const Pieces<T>& pieces, std::uint32_t count, std::type_identity_t<Float<L>> at) {
    const auto along = [&](auto read) {
        const Float<L> past = at - read(pieces.from);
        return read_bundle<T, L>([&](std::uint32_t channel) {
            return as_uint(read(pieces.value[channel]) + read(pieces.slope[channel]) * past);
        });
    };
    if (count == 1) return along([&](const PerPiece& each) { return m(each[0]); });

    Uint<L> piece = 0U;
    for (std::uint32_t next = 1; next < count; ++next) {
        piece = select(at >= m(pieces.from[next]), piece + 1U, piece);
    }
    return along([&](const PerPiece& each) { return m.pick(each[0], count, piece); });
}

}  // namespace mote::kernels
