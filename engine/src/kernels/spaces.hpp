#pragma once

#include "kernels/context.hpp"

namespace mote::kernels {

/// Takes points and vectors from the instance's own space to the world's, as it is at the end of the step; or
/// with `Inverse`, back. Where the emitter's structure makes the two spaces one, it does no arithmetic at
/// all. It holds no lanes, and so takes no registers.
template <class Ctx, bool Inverse = false>
struct SpaceTransform {
    using L = LanesOf<Ctx>;

    Ctx& ctx;
    mutable bool differs;  ///< Mutable for the reason that lanes/simd.hpp gives.

    SpaceTransform<Ctx, !Inverse> inverse() const { return {ctx, differs}; }

    Vec3<L> direction(Vec3<L> v) const {
        if (!differs || !ctx.has_rotations()) return v;
        const Basis<L> axes = ctx.instance()[&InstanceRecord::axes];
        // Even the identity would change the sign of a zero, and so let one instance's rotation reach
        // another's bits.
        return select(has(ctx.instance()[&InstanceRecord::flags], InstanceRecord::rotated),
                      Inverse ? axes.turn_back(v) : axes.turn(v), v);
    }

    /// A length, or a vector whose direction is to stay.
    template <class V>
    V scaled(V metres) const {
        if (!differs) return metres;
        const Float<L> scale = ctx.instance()[&InstanceRecord::scale];
        return metres * (Inverse ? 1.0f / scale : scale);
    }

    Vec3<L> vector(Vec3<L> v) const { return scaled(direction(v)); }

    Vec3<L> point(Vec3<L> p) const {
        if (!differs) return p;
        const Vec3<L> origin = ctx.instance()[&InstanceRecord::position];
        return Inverse ? vector(p - origin) : origin + vector(p);
    }

    /// How far something that is still in the first space has moved in the second, during the step.
    Vec3<L> drift() const {
        if (!differs) return Vec3<L>::all(0.0f);
        const Vec3<L> moved = ctx.instance()[&InstanceRecord::moved];
        return Inverse ? -vector(moved) : moved;
    }
};

template <class Ctx>
SpaceTransform<Ctx> instance_to_world(Ctx& ctx) {
    return {ctx, true};
}

/// From the space that particles are stored in to the world.
template <class Ctx>
SpaceTransform<Ctx> storage_to_world(Ctx& ctx) {
    return {ctx, ctx.plan.local};
}

/// From the space of the effect's own forces and colliders to the particles'.
template <class Ctx>
SpaceTransform<Ctx> effect_to_storage(Ctx& ctx) {
    return {ctx, !ctx.plan.local};
}

/// From the space of the host's.
template <class Ctx>
SpaceTransform<Ctx, true> world_to_storage(Ctx& ctx) {
    return storage_to_world(ctx).inverse();
}

}  // namespace mote::kernels
