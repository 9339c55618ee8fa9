#pragma once

// Vectors, rotations and colours on lanes. With L = float they are plain data, laid out as they read.

#include "lanes/bundle.hpp"
#include "lanes/math.hpp"

namespace mote::lanes {

template <class L>
struct Vec3 {
    Float<L> x, y, z;

    auto fields() { return std::tie(x, y, z); }
    static Vec3 all(Float<L> value) { return {value, value, value}; }

    friend Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
    friend Vec3 operator*(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
    friend Vec3 operator*(Vec3 a, Float<L> factor) { return a * all(factor); }
    friend Vec3 min(Vec3 a, Vec3 b) { return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)}; }
    friend Vec3 max(Vec3 a, Vec3 b) { return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)}; }
    friend Float<L> dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

    friend Vec3 cross(Vec3 a, Vec3 b) {
        return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    }
};

/// Stands in for a length of zero under a division.
constexpr float tiny = 1e-18f;

template <class L>
Float<L> length(Vec3<L> v) {
    return sqrt(dot(v, v));
}

/// |x| + |y| + |z|: between 1 and 1.74 times the length, and much cheaper.
template <class L>
Float<L> rough_length(Vec3<L> v) {
    return abs(v.x) + abs(v.y) + abs(v.z);
}

/// Holds a vector to where its squares fit in a float.
template <class L>
Vec3<L> bounded(Vec3<L> v) {
    return clamp(v, Vec3<L>::all(-1e12f), Vec3<L>::all(1e12f));
}

/// `v` at unit length, or `otherwise` when it is too short to have a direction.
template <class L>
Vec3<L> unit_or(Vec3<L> v, Vec3<L> otherwise) {
    const Float<L> size = length(v);
    return select(size > 1e-15f, v * (1.0f / max(size, tiny)), otherwise);
}

/// A box along the axes.
template <class L>
struct Extent {
    Vec3<L> low, high;

    auto fields() { return std::tie(low, high); }
    static Extent none() { return {Vec3<L>::all(3e38f), Vec3<L>::all(-3e38f)}; }
    static Extent around(Vec3<L> centre, Float<L> radius) { return Extent{centre, centre}.grown(radius); }

    Vec3<L> centre() const { return (low + high) * 0.5f; }
    Vec3<L> half_size() const { return (high - low) * 0.5f; }
    Extent grown(Float<L> margin) const { return {low - Vec3<L>::all(margin), high + Vec3<L>::all(margin)}; }

    friend Extent operator|(Extent a, Extent b) { return {min(a.low, b.low), max(a.high, b.high)}; }
    friend Mask<L> contains(Extent outer, Extent inner) {
        const Vec3<L> excess = max(outer.low - inner.low, inner.high - outer.high);
        return max(excess.x, max(excess.y, excess.z)) <= 0.0f;
    }
    friend Mask<L> overlap(Extent a, Extent b) {
        const Vec3<L> from = max(a.low, b.low);
        const Vec3<L> to = min(a.high, b.high);
        return from.x <= to.x && from.y <= to.y && from.z <= to.z;
    }
};

/// Three axes: the columns of a rotation.
template <class L>
struct Basis {
    Vec3<L> x, y, z;

    auto fields() { return std::tie(x, y, z); }
    static Basis identity() { return {{1.0f, 0.0f, 0.0f}, {0.0f, 1.0f, 0.0f}, {0.0f, 0.0f, 1.0f}}; }

    Vec3<L> turn(Vec3<L> v) const { return x * v.x + y * v.y + z * v.z; }
    Vec3<L> turn_back(Vec3<L> v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
};

/// The height of `up` at which basis_around has its seam. No shape puts many of its normals there, so
/// rounding rarely picks a side.
constexpr float basis_seam = -0.6789f;

/// Axes whose Y is the unit vector `up`; the identity for +Y. After Duff and others, "Building an
/// Orthonormal Basis, Revisited" (2017).
template <class L>
Basis<L> basis_around(Vec3<L> up) {
    const Float<L> sign = select(up.y < basis_seam, Float<L>(-1.0f), Float<L>(1.0f));
    const Float<L> a = -1.0f / (sign + up.y);
    const Float<L> b = up.x * up.z * a;
    return {{1.0f + sign * up.x * up.x * a, -sign * up.x, sign * b}, up, {b, -up.z, sign + up.z * up.z * a}};
}

/// Four floats that add and scale together: a colour, or a quaternion with its real part in `w`.
template <class L>
struct Vec4 {
    Float<L> x, y, z, w;

    auto fields() { return std::tie(x, y, z, w); }
    static Vec4 all(Float<L> value) { return {value, value, value, value}; }
    static Vec4 identity() { return {0.0f, 0.0f, 0.0f, 1.0f}; }

    friend Vec4 operator+(Vec4 a, Vec4 b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
    friend Vec4 operator-(Vec4 a, Vec4 b) { return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w}; }
    friend Vec4 operator*(Vec4 a, Vec4 b) { return {a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w}; }
    friend Vec4 operator*(Vec4 a, Float<L> factor) { return a * all(factor); }
    friend Vec4 min(Vec4 a, Vec4 b) { return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z), min(a.w, b.w)}; }
    friend Float<L> dot(Vec4 a, Vec4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
};

/// The rotation of a quaternion of any length but zero.
template <class L>
Basis<L> basis_of(Vec4<L> q) {
    const Vec4<L> s = q * (2.0f / dot(q, q));
    return {{1.0f - (q.y * s.y + q.z * s.z), q.x * s.y + q.w * s.z, q.x * s.z - q.w * s.y},
            {q.x * s.y - q.w * s.z, 1.0f - (q.x * s.x + q.z * s.z), q.y * s.z + q.w * s.x},
            {q.x * s.z + q.w * s.y, q.y * s.z - q.w * s.x, 1.0f - (q.x * s.x + q.y * s.y)}};
}

/// The rotation by `second` after `first`.
template <class L>
Vec4<L> compose(Vec4<L> second, Vec4<L> first) {
    const Vec3<L> a{second.x, second.y, second.z};
    const Vec3<L> b{first.x, first.y, first.z};
    const Vec3<L> axis = b * second.w + a * first.w + cross(a, b);
    return {axis.x, axis.y, axis.z, second.w * first.w - dot(a, b)};
}

/// The same rotation, as it looks in a mirror that reverses X.
template <class L>
Vec4<L> mirror_image(Vec4<L> q) {
    return {q.x, -q.y, -q.z, q.w};
}

/// The rotation of `basis_around(up)`, as a quaternion that is not of unit length.
template <class L>
Vec4<L> quaternion_around(Vec3<L> up) {
    return select(up.y < basis_seam, Vec4<L>{1.0f - up.y, up.x, 0.0f, up.z},
                  Vec4<L>{up.z, 0.0f, -up.x, 1.0f + up.y});
}

}  // namespace mote::lanes
