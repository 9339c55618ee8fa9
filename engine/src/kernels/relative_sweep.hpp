#pragma once

// A particle's move, as a collider sees it that itself moves, turns and grows through the step.
//
// Colliders are stored as they are at the end of the step. So each end of the move is carried along with the
// collider, from its own moment to the end of the step, and the straight line between the two is held against
// the stored shape.

#include "kernels/solids.hpp"

namespace mote::kernels {

/// A straight move that is yet to be checked.
template <class L>
struct Sweep {
    Vec3<L> from, translation;
    Float<L> duration;  ///< Seconds.

    auto fields() { return std::tie(from, translation, duration); }
};

template <class L>
struct RelativeSweep {
    Vec3<L> from, translation;
    Vec3<L> velocity;  ///< Of the collider, where the particle is.

    auto fields() { return std::tie(from, translation, velocity); }
};

/// When a sweep happens, in shares of the step's movement that are still to come.
template <class L>
struct SweepTimes {
    Float<L> start, end;
    Float<L> per_second;
    Float<L> duration;  ///< Seconds.
};

/// The sweep ends `end` ticks before the step does.
template <class Ctx, class L>
SweepTimes<L> times_of(Ctx& ctx, const Sweep<L>& sweep, Int<L> end) {
    if (!ctx.has_movement()) return {0.0f, 0.0f, 0.0f, sweep.duration};
    const Float<L> after = share_to_come(ctx, end);
    // A prewarmed or sought particle's sub-steps begin before the step, when the collider stood still.
    const Float<L> per_second =
        select(after < 1.0f, per_tick_of(ctx) * ctx(ctx.plan.values.ticks_per_second), Float<L>(0.0f));
    return {min(after + sweep.duration * per_second, 1.0f), after, per_second, sweep.duration};
}

/// For something that has `moved` in the step without turning.
template <class L>
RelativeSweep<L> against_move(const RelativeSweep<L>& path, Vec3<L> moved, const SweepTimes<L>& times) {
    const Vec3<L> velocity = moved * times.per_second;
    return {path.from + moved * times.start, path.translation - velocity * times.duration,
            path.velocity + velocity};
}

/// As it is seen from a space in which colliders stand, and which the instance's movement sets apart from the
/// particle's.
template <class Ctx, class Space, class L>
RelativeSweep<L> seen_from(Ctx& ctx, Space space, const Sweep<L>& sweep, const SweepTimes<L>& times) {
    const RelativeSweep<L> still{sweep.from, sweep.translation, Vec3<L>::all(0.0f)};
    if (!space.differs || !ctx.has_movement()) return still;
    RelativeSweep<L> path = against_move(still, space.drift(), times);
    const auto carry = [&] {
        const auto back = space.inverse();
        const PastPose<L> last = pose_at(ctx, times.end);
        const Vec3<L> from = bounded(space.point(back.point(pose_at(ctx, times.start), sweep.from)));
        const Vec3<L> passed = from - bounded(space.point(back.point(last, sweep.from)));
        path = {from, space.direction(back.direction(last, sweep.translation)) - passed,
                bounded(space.direction(last, back.direction(passed)) * (1.0f / max(times.duration, 1e-9f)))};
    };
    if (ctx.has_turning()) ctx.when(instance_is(ctx, InstanceRecord::turning), carry, path);
    return path;
}

/// The turn that a host's collider has yet to make.
template <class Record, class L>
Basis<L> turn_to_come(const Record& collider, Float<L> share) {
    return basis_of(mix(Vec4<L>::identity(), collider[&ColliderData::turn], share));
}

/// Adds the movement of a host's collider to a path that starts from its centre.
template <class Ctx, class Record, class Space, class L>
RelativeSweep<L> against_collider(Ctx& ctx, ColliderKind kind, const Record& collider, Space space,
                                  const RelativeSweep<L>& still, const SweepTimes<L>& times) {
    if (!ctx.has_movement()) return still;
    RelativeSweep<L> path = against_move(still, space.vector(collider[&ColliderData::moved]), times);
    const auto turn_and_grow = [&] {
        const auto back = space.inverse();
        const Basis<L> last = turn_to_come(collider, times.end);
        const Vec3<L> offset = back.direction(path.from);
        const Vec3<L> from = turn_to_come(collider, times.start).turn(offset);
        const Vec3<L> passed = from - last.turn(offset);
        path = {space.direction(from), space.direction(last.turn(back.direction(path.translation)) - passed),
                path.velocity +
                    bounded(space.direction(last.turn_back(passed)) * (1.0f / max(times.duration, 1e-9f)))};

        // Growth moves the nearest part of the surface along its normal.
        const Vec3<L> normal = nearest_on_core(kind, collider, space, path.from).normal;
        const Vec3<L> own = collider[&ColliderData::axes].turn_back(back.direction(normal));
        const Float<L> grown =
            collider[&ColliderData::radius_grown] + dot(max(own, -own), collider[&ColliderData::grown]);
        path = against_move(path, normal * space.scaled(grown), times);
    };
    if (ctx.has_turning())
        ctx.when(has(collider[&ColliderData::flags], ColliderData::turning), turn_and_grow, path);
    return path;
}

}  // namespace mote::kernels
