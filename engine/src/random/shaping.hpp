#pragma once

// From a random word to a value, for the kernels and for the toolkit alike.
//
// These decide lifetimes, so they neither divide nor take the hardware's square root. A `Table` is a callable
// that returns the 32-bit word at an index, of a table from tables.hpp.

#include <mote/random/distribution.hpp>

#include "lanes/math.hpp"

namespace mote::random {

using namespace lanes;

/// Uniform on [0, 1), from the top 24 bits.
template <class L>
Float<L> unit(Uint<L> word) {
    return to_float(as_int(word >> 8U)) * 0x1p-24f;
}

/// Uniform and symmetric on (-1, 1), from the top 24 bits: within 2^-24 of the signed word times 2^-31.
template <class L>
Float<L> signed_unit(Uint<L> word) {
    return to_float(as_int((word & 0xFFFFFF00U) | 0x80U)) * 0x1p-31f;
}

/// The z for which a standard normal lies in (-z, z) with probability p, divided by p. It is smooth in
/// `depth` = -log(1 - p^2), as Giles (2010) notes. Within 4e-7 of its value for a depth up to 5.25.
template <class L>
Float<L> normal_stretch(Float<L> depth) {
    const Float<L> x = depth - 2.5f;
    const Float<L> square = x * x;
    return polynomial(x, 2.12331335f, 0.348802888f, -0.0059070191f) +
           square * x * polynomial(x, -0.00177332775f, 0.000308191571f, -6.11050754e-6f) +
           square * square * square * polynomial(x, -4.73770187e-6f, 4.75901563e-7f, 1.96634925e-8f);
}

/// A normal with a sigma of 1/3 on (-1, 1), by inverting its CDF over that part alone.
template <class L>
Float<L> truncated_normal(Float<L> x) {
    const Float<L> p = x * 0.997300204f;
    const Float<L> sigmas = p * normal_stretch<L>(-lanes::log<L>((1.0f - p) * (1.0f + p)));
    return clamp(sigmas * (1.0f / 3), -1.0f, 1.0f);
}

/// Word offsets in a column of a density table. Each side of the threshold has three: its triangle's foot
/// (the end with zero density), the squared distance from the foot at the threshold, and that square's slope.
namespace density_word {
inline constexpr std::uint32_t columns = 0, threshold = 1, below = 2, above = 5, stride = 8;
}

/// A piecewise linear density is a sum of triangles. An alias table picks one, and the rest of the word
/// inverts its CDF, which is proportional to the squared distance from its foot.
template <class L, class Table>
Float<L> follow_density(Uint<L> word, const Table& table) {
    const auto place = multiply_wide(word & 0xFFFFFF00U, table(Uint<L>(density_word::columns)));
    const Uint<L> column = place.high * density_word::stride;
    const Float<L> past = unit<L>(place.low) - as_float(table(column + density_word::threshold));
    const Uint<L> side =
        column + select(past < 0.0f, Uint<L>(density_word::below), Uint<L>(density_word::above));
    const Float<L> slope = as_float(table(side + 2U));
    const Float<L> square = max(as_float(table(side + 1U)) + past * slope, Float<L>(0.0f));
    return clamp(as_float(table(side)) + times_sign<L>(square_root<L>(square), slope), -1.0f, 1.0f);
}

/// s in [-1, 1], from the top 24 bits. Only Distribution::curve reads `table`, a density_table.
template <class L, class Table>
Float<L> shape(Distribution distribution, Uint<L> word, const Table& table) {
    const Float<L> x = signed_unit<L>(word);
    switch (distribution) {
    case Distribution::uniform: break;
    case Distribution::pinch: return x * lanes::abs<L>(x);
    case Distribution::bowl: return 4.0f * x * (1.0f - lanes::abs<L>(x));
    case Distribution::cubic: return x * x * x;
    case Distribution::gaussian: return truncated_normal<L>(x);
    case Distribution::curve: return follow_density<L>(word, table);
    }
    return x;
}

/// An index from an alias_table. The word's high bits name a column, and the rest say whether to take it or
/// its alias.
template <class L, class Table>
Uint<L> pick(Uint<L> word, const Table& table) {
    const Uint<L> columns = table(Uint<L>(0U));
    const Uint<L> alias_bits = columns - 1U;
    const auto place = multiply_wide(word, columns);
    const Uint<L> entry = table(place.high + 1U);
    return select((place.low | alias_bits) < entry, place.high, entry & alias_bits);
}

}  // namespace mote::random
