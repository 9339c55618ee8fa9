#pragma once

#include "kernels/context.hpp"

namespace mote::kernels {

/// The share of the step's movement that is still to come, `ago` ticks before its end.
template <class Ctx, class L = LanesOf<Ctx>>
Float<L> share_to_come(Ctx& ctx, std::type_identity_t<Int<L>> ago) {
    return min(to_float(ago) * per_tick_of(ctx), 1.0f);
}

/// The instance's rotation with so much of the step's movement to come. It is not of unit length.
template <class Ctx, class L>
Vec4<L> rotation_at(Ctx& ctx, Float<L> to_come) {
    return ctx.instance()[&InstanceRecord::rotation] - ctx.instance()[&InstanceRecord::turned] * to_come;
}

template <class Ctx, class L>
Basis<L> axes_at(Ctx& ctx, Float<L> to_come) {
    Basis<L> axes = basis_of(rotation_at(ctx, to_come));
    if (ctx.has_mirrors()) axes.x = select(instance_is(ctx, InstanceRecord::mirrored), -axes.x, axes.x);
    return axes;
}

/// Where an instance was during the step.
template <class L>
struct PastPose {
    Vec3<L> position;
    Float<L> scale;
    Basis<L> axes;

    Vec3<L> to_world(Vec3<L> point) const { return position + axes.turn(point) * scale; }
    Vec3<L> from_world(Vec3<L> point) const { return axes.turn_back(point - position) * (1.0f / scale); }
};

template <class Ctx, class L>
PastPose<L> pose_at(Ctx& ctx, Float<L> to_come) {
    const auto instance = ctx.instance();
    return {instance[&InstanceRecord::position] - instance[&InstanceRecord::moved] * to_come,
            max(instance[&InstanceRecord::scale] - instance[&InstanceRecord::grown] * to_come, 1e-6f),
            axes_at(ctx, to_come)};
}

/// What there is to inherit, `ago` ticks before the end of a step in which part of the instance has `moved`.
/// Before the step, as in a prewarm, it stood still.
template <class Ctx, class L>
Vec3<L> instance_velocity(Ctx& ctx, Vec3<L> moved, Int<L> ago) {
    const Float<L> per_second = per_tick_of(ctx) * ctx(ctx.plan.values.ticks_per_second);
    const Vec3<L> velocity = moved * (per_second * ctx.params()[&EmitterParams::movement_share]) +
                             ctx.params()[&EmitterParams::velocity];
    return select(ago <= span_of(ctx), velocity, Vec3<L>::all(0.0f));
}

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
        return select(instance_is(ctx, InstanceRecord::rotated), Inverse ? axes.turn_back(v) : axes.turn(v),
                      v);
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

    // The same, with the instance in an earlier pose. They are for spaces that differ.
    static Vec3<L> direction(const PastPose<L>& pose, Vec3<L> v) {
        return Inverse ? pose.axes.turn_back(v) : pose.axes.turn(v);
    }
    static Vec3<L> point(const PastPose<L>& pose, Vec3<L> p) {
        return Inverse ? pose.from_world(p) : pose.to_world(p);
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

/// A box in the world that holds one in an instance's space, throughout the step. `instance` is an
/// InstanceRecord record. The result for a box holds that for any box within it.
template <class Record, class L>
Extent<L> swept_into_world(const Record& instance, const Extent<L>& box) {
    const Basis<L> axes = instance[&InstanceRecord::axes];
    const Float<L> scale = instance[&InstanceRecord::scale];
    const auto magnitudes = [](Vec3<L> v) { return max(v, -v); };
    const Basis<L> spread{magnitudes(axes.x), magnitudes(axes.y), magnitudes(axes.z)};
    const Vec3<L> centre = instance[&InstanceRecord::position] + axes.turn(box.centre()) * scale;
    const Vec3<L> half_size =
        spread.turn(box.half_size()) * scale + magnitudes(instance[&InstanceRecord::moved]);
    // A turn moves a point at unit distance by at most twice the arc of its quaternion, and so three times
    // the chord.
    const Vec4<L> turned = instance[&InstanceRecord::turned];
    const Float<L> grown = abs(instance[&InstanceRecord::grown]);
    const Float<L> swing = sqrt(dot(turned, turned)) * 3.0f * (scale + grown) + grown;
    return Extent<L>{centre - half_size, centre + half_size}.grown(length(max(box.high, -box.low)) * swing);
}

}  // namespace mote::kernels
