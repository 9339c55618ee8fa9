#pragma once

// Elementary functions from multiplies, adds and bit operations alone, so that every CPU and GPU gives the
// same bits. Those of libm, GLM and xsimd differ from target to target.

#include "lanes/lanes.hpp"

namespace mote::lanes {

template <class L>
Float<L> abs(Float<L> x) {
    return as_float(as_uint(x) & 0x7FFFFFFFU);
}

/// `x`, negated where `sign` has its sign bit set.
template <class L>
Float<L> times_sign(Float<L> x, Float<L> sign) {
    return as_float(as_uint(x) ^ (as_uint(sign) & 0x80000000U));
}

template <class V>
V clamp(V x, std::type_identity_t<V> low, std::type_identity_t<V> high) {
    return min(max(x, low), high);
}

template <class V, class L>
V mix(V from, V to, Float<L> share) {
    return from + (to - from) * share;
}

/// |x| must be below 2^31.
template <class L>
Int<L> floor_to_int(Float<L> x) {
    const Int<L> whole = to_int(x);
    return select(x < to_float(whole), whole - 1, whole);
}

/// c0 + c1 x + c2 x^2 + ...
template <class L>
Float<L> polynomial(Float<L> x, float c0, std::same_as<float> auto... higher) {
    if constexpr (sizeof...(higher) == 0) {
        return c0;
    } else {
        return c0 + x * polynomial(x, higher...);
    }
}

/// e^x, within 2e-7 of its value for x in [-87, 88]. Beyond that range, the value at its end.
template <class L>
Float<L> exp(Float<L> x) {
    x = clamp(x, -87.0f, 88.0f);
    const Int<L> exponent = to_int(x * 1.44269504f + 127.5f);
    const Float<L> twos = to_float(exponent - 127);
    // ln 2 in two parts; the first is short enough that its product is exact.
    const Float<L> rest = x - twos * 0.693145752f - twos * 1.42860677e-6f;
    // In parts that do not wait for each other, here and below.
    const Float<L> square = rest * rest;
    const Float<L> higher = polynomial(square, 0.49999994f, 0.041668389f, 0.00138146465f) +
                            rest * polynomial(square, 0.166665211f, 0.00836872868f);
    const Float<L> series = (1.0f + rest) + square * higher;
    return series * as_float(as_uint(exponent) << 23U);
}

/// The natural logarithm of a positive normal float, within 2e-7 of its value.
template <class L>
Float<L> log(Float<L> x) {
    // x is 2^twos (1 + rest), with 1 + rest between the square roots of 1/2 and 2.
    const Int<L> twos = (as_int(x) - 0x3F3504F3) >> 23U;
    const Float<L> rest = as_float(as_uint(x) - (as_uint(twos) << 23U)) - 1.0f;
    const Float<L> square = rest * rest;
    const Float<L> even = polynomial(square, -0.499999971f, -0.250011477f, -0.165884885f, -0.14159647f);
    const Float<L> odd = polynomial(square, 0.333336706f, 0.199720497f, 0.148347868f, 0.0878726553f);
    return rest + square * (even + rest * odd) + to_float(twos) * 0.693147181f;
}

/// The square root of 0 or a positive normal float, within 3e-7 of its value. Unlike sqrt, it is the same on
/// a GPU.
template <class L>
Float<L> square_root(Float<L> x) {
    Float<L> inverse = as_float(0x5F375A86U - (as_uint(x) >> 1U));
    for (int round = 0; round < 3; ++round) inverse = inverse * (1.5f - x * inverse * inverse * 0.5f);
    return x * inverse;
}

template <class L>
struct SineCosine {
    Float<L> sine, cosine;
};

/// The angle is in units of 2^-32 turns, so a random word is an even angle. Both are within 3e-7.
template <class L>
SineCosine<L> sine_cosine(Uint<L> angle) {
    // Fold into [-1/4, 1/4] turn: half a turn further, both change sign.
    const Uint<L> flip = (angle + 0x40000000U) & 0x80000000U;
    const Float<L> x = to_float(as_int(angle << 1U)) * (3.14159265f / 4294967296.0f);
    const Float<L> square = x * x;
    const Float<L> fourth = square * square;
    const Float<L> sine = x + x * square *
                                  (polynomial(square, -0.166666567f, 0.00833301712f) +
                                   fourth * polynomial(square, -0.000198066075f, 2.60003617e-06f));
    const Float<L> cosine = polynomial(square, 1.0f, -0.5f) +
                            fourth * (polynomial(square, 0.0416666418f, -0.00138884038f) +
                                      fourth * polynomial(square, 2.47618755e-05f, -2.60769099e-07f));
    return {as_float(as_uint(sine) ^ flip), as_float(as_uint(cosine) ^ flip)};
}

/// The cube root of x in [2^-30, 1], within 3e-7 of its value.
template <class L>
Float<L> cube_root(Float<L> x) {
    // A third of the exponent is the first guess of x^(-1/3); Newton's method for that needs no division.
    Float<L> inverse = as_float(0x54A21D2A - to_int(to_float(as_int(x)) * (1.0f / 3)));
    for (int round = 0; round < 3; ++round) {
        inverse = inverse + inverse * (1.0f - x * inverse * inverse * inverse) * (1.0f / 3);
    }
    return x * inverse * inverse;
}

/// A word that orders as the float does, with the two zeros as one.
template <class L>
Uint<L> ordered_word(Float<L> x) {
    const Uint<L> magnitude = as_uint(x) & 0x7FFFFFFFU;
    return select(as_int(x) < 0, 0x80000000U - magnitude, 0x80000000U + magnitude);
}

template <class U>
auto from_ordered_word(U word) {
    return as_float(select(word >= 0x80000000U, word ^ 0x80000000U, 0U - word));
}

/// Two half floats in a word, `low` first, rounded as IEEE 754 says and held to 65504. Neither is below -0.
template <class L>
Uint<L> pack_halves(Float<L> low, Float<L> high) {
    const auto half = [](Float<L> x) {
        // In a sum with 2^13 times its own power of two, x keeps the bits that a half has. Below 2^-14,
        // fewer.
        x = min(x, 65504.0f);
        const Uint<L> power = as_uint(max(x, 0x1p-14f)) & 0x7F800000U;
        const Uint<L> digits = as_uint(x + as_float(power + (13U << 23U))) & 0xFFFU;
        return (digits + (power >> 13U) - (113U << 10U)) | ((as_uint(x) >> 16U) & 0x8000U);
    };
    return half(low) | (half(high) << 16U);
}

/// Vectors that hold the half floats r0 g0 b0 a0 r1 ... Most instruction sets have a quicker way to the same.
template <class L>
std::array<Uint<L>, 2> interleave_halves(L r, L g, L b, L a) {
    return interleave(pack_halves(r, g), pack_halves(b, a));
}

}  // namespace mote::lanes
