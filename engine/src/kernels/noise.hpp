#pragma once

// Curl noise (Bridson, Hourihan and Nordenstam, 2007) on a simplex lattice. The curl of any smooth field has
// no divergence, so particles swirl without bunching. The derivatives are exact, not differences.

#include "lanes/geometry.hpp"

namespace mote::kernels {

using namespace lanes;

/// Three values in [-2^31, 2^31) from the bits of a hash.
template <class L>
Vec3<L> hashed_vector(Uint<L> hash) {
    const auto part = [&](unsigned shift) { return to_float(as_int(hash << shift)); };
    return Vec3<L>{part(0), part(8), part(16)};
}

/// The curl of `w^4 (g . d) a`, where d runs from a lattice point, w = max(1/2 - |d|^2, 0), and g and a are
/// random. Turning g with the phase makes the pattern churn in place. The phase comes divided by 2^31.
template <class L>
Vec3<L> corner_curl(Vec3<L> d, Uint<L> corner, SineCosine<L> phase) {
    const Uint<L> first = (corner ^ (corner >> 15U)) * 0x2C1B3C6DU;
    const Uint<L> second = (first ^ (first >> 13U)) * 0x297A2D39U;
    const Vec3<L> p = hashed_vector<L>(first);
    const Vec3<L> q = hashed_vector<L>(second);
    const Vec3<L> g = p * phase.cosine + q * phase.sine;
    const Vec3<L> a = q * phase.cosine - p * phase.sine;
    const Float<L> w = max(0.5f - dot(d, d), 0.0f);
    return cross(g * w - d * (8.0f * dot(g, d)), a) * (w * w * w);
}

/// Its swirls are about 1 wide, and its length has a root mean square of 1. Another `layer` gives another
/// pattern.
template <class L>
Vec3<L> curl_noise(Vec3<L> at, SineCosine<L> phase, Uint<L> layer) {
    phase = {phase.sine * 0x1p-31f, phase.cosine * 0x1p-31f};
    // Beyond this a float cannot tell one swirl from the next anyway.
    at = clamp(at, Vec3<L>::all(-1e6f), Vec3<L>::all(1e6f));
    const Vec3<L> skewed = at + Vec3<L>::all((at.x + at.y + at.z) * (1.0f / 3));
    const Int<L> i = floor_to_int(skewed.x);
    const Int<L> j = floor_to_int(skewed.y);
    const Int<L> k = floor_to_int(skewed.z);
    const Vec3<L> inside = skewed - Vec3<L>{to_float(i), to_float(j), to_float(k)};
    const Vec3<L> d = inside - Vec3<L>::all((inside.x + inside.y + inside.z) * (1.0f / 6));

    constexpr std::uint32_t x_step = 0x8DA6B343U;
    constexpr std::uint32_t y_step = 0xD8163841U;
    constexpr std::uint32_t z_step = 0xCB1AB31FU;
    const Uint<L> base = as_uint(i) * x_step + as_uint(j) * y_step + as_uint(k) * z_step + layer;
    const auto corner = [&](Mask<L> x, Mask<L> y, Mask<L> z, float unskew) {
        const Vec3<L> from = d + Vec3<L>::all(unskew);
        const Vec3<L> stepped = from - Vec3<L>::all(1.0f);
        Uint<L> hash = select(x, base + x_step, base);
        hash = select(y, hash + y_step, hash);
        hash = select(z, hash + z_step, hash);
        return corner_curl<L>(
            {select(x, stepped.x, from.x), select(y, stepped.y, from.y), select(z, stepped.z, from.z)}, hash,
            phase);
    };
    // The tetrahedron's corners step along the axes in the order of the largest offset.
    const Mask<L> xy = d.x >= d.y;
    const Mask<L> yz = d.y >= d.z;
    const Mask<L> xz = d.x >= d.z;
    const Vec3<L> sum = corner_curl(d, base, phase) + corner(xy && xz, !xy && yz, !xz && !yz, 1.0f / 6) +
                        corner(xy || xz, !xy || yz, !xz || !yz, 1.0f / 3) +
                        corner_curl(d - Vec3<L>::all(0.5f), base + (x_step + y_step + z_step), phase);
    return sum * 45.15f;
}

}  // namespace mote::kernels
