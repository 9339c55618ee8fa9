#pragma once

#include "kernels/machine.hpp"

namespace mote::kernels {

/// Takes points and vectors from the instance's own space to the world's, as it is at the end of the step; or
/// with `Inverse`, back. Where the emitter's structure makes the two spaces one, it does no arithmetic at
/// all. It holds no lanes, and so takes no registers.
template <class M, bool Inverse = false>
struct Frame {
    using L = LanesOf<M>;

    M& m;
    mutable bool differs;  ///< Mutable for the reason that lanes/simd.hpp gives.

    Frame<M, !Inverse> inverse() const { return {m, differs}; }

    Vec3<L> direction(Vec3<L> v) const {
        if (!differs || !m.has_rotations()) return v;
        const Basis<L> axes = m.instance()[&Row::axes];
        // Even the identity would change the sign of a zero, and so let one instance's rotation reach
        // another's bits.
        return select(has(m.instance()[&Row::flags], Row::rotated),
                      Inverse ? axes.turn_back(v) : axes.turn(v), v);
    }

    /// A length, or a vector whose direction is to stay.
    template <class V>
    V scaled(V metres) const {
        if (!differs) return metres;
        const Float<L> scale = m.instance()[&Row::scale];
        return metres * (Inverse ? 1.0f / scale : scale);
    }

    Vec3<L> vector(Vec3<L> v) const { return scaled(direction(v)); }

    Vec3<L> point(Vec3<L> p) const {
        if (!differs) return p;
        const Vec3<L> origin = m.instance()[&Row::position];
        return Inverse ? vector(p - origin) : origin + vector(p);
    }

    /// How far something that is still in the first space has moved in the second, during the step.
    Vec3<L> drift() const {
        if (!differs) return Vec3<L>::all(0.0f);
        const Vec3<L> moved = m.instance()[&Row::moved];
        return Inverse ? -vector(moved) : moved;
    }
};

template <class M>
Frame<M> instance_frame(M& m) {
    return {m, true};
}

/// From the space that particles are stored in to the world.
template <class M>
Frame<M> storage_frame(M& m) {
    return {m, m.plan.local};
}

/// From the space of the effect's own forces and colliders to the particles'.
template <class M>
Frame<M> effect_frame(M& m) {
    return {m, !m.plan.local};
}

/// From the space of the host's.
template <class M>
Frame<M, true> host_frame(M& m) {
    return storage_frame(m).inverse();
}

}  // namespace mote::kernels
