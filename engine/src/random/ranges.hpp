#pragma once

// From a word to a value in the caller's range. Single draws and fills both come here, so they agree.

#include "random/shaping.hpp"

namespace mote::random {

/// Linear interpolation for `t` in [0, 1) that never returns `to`, unless that is `from`. `to - from` must be
/// finite.
template <class Real>
Real lerp_half_open(Real t, Real from, Real to) {
    // Rounding gives each end half the probability of an inner value, so this also keeps it uniform.
    const Real value = from + t * (to - from);
    return select(value == to, from, value);
}

/// Maps s in [-1, 1] onto a range, ends included.
template <class L>
struct Spread {
    Spread(Float<L> low, Float<L> high)
        : middle(low * 0.5f + high * 0.5f),
          half_width(high * 0.5f - low * 0.5f),
          least(min(low, high)),
          most(max(low, high)) {}

    Float<L> operator()(Float<L> s) const { return clamp(middle + s * half_width, least, most); }

    Float<L> middle, half_width, least, most;
};

/// The inverse of the normal CDF at the signed word, within 6e-7 of its value. For CPU lanes.
template <class L>
Float<L> standard_normal(Uint<L> word) {
    const Int<L> odd = as_int(word | 1U);
    const Float<L> p = to_float(odd) * 0x1p-31f;
    // 1 - |p| comes from the integer, which keeps all 32 bits in the tails.
    const Float<L> outside = to_float(0x7FFFFFFF - max(odd, -odd) + 1) * 0x1p-31f;
    const Float<L> depth = -lanes::log<L>(outside * (2.0f - outside));
    const Float<L> body = normal_stretch<L>(depth);
    const Mask<L> in_tail = depth > 5.25f;
    if (lane_bits(in_tail) == 0) return p * body;
    const Float<L> tail = polynomial(sqrt(depth) - 3.5f, 4.71708886f, 1.42463537f, 0.00464413315f,
                                     -0.00292867943f, 0.00149032648f, -0.000918188048f, 0.000719089702f,
                                     -0.000387100874f, 2.55012001e-5f, 4.05252631e-5f);
    return p * select(in_tail, tail, body);
}

/// The Table of shaping.hpp, for CPU lanes.
template <class L>
struct TableAt {
    const std::uint32_t* words;

    Uint<L> operator()(Uint<L> index) const { return gather(words, index); }
};

}  // namespace mote::random
