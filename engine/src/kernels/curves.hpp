#pragma once

// Size curves and colour gradients: piecewise linear, in a variable that is never negative.

#include "kernels/machine.hpp"

namespace mote::kernels {

/// The curve at `at`, as a T on lanes. It has at least one piece.
template <class M, class T, class L = LanesOf<M>>
auto evaluate(M& m, const Pieces<T>& pieces, std::type_identity_t<Float<L>> at) {
    return m.in_piece(pieces, at, [&](auto read) {
        const Float<L> past = at - read(pieces.from);
        return read_bundle<T, L>([&](std::uint32_t channel) {
            return as_uint(read(pieces.value[channel]) + read(pieces.slope[channel]) * past);
        });
    });
}

}  // namespace mote::kernels
