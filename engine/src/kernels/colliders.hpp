#pragma once

// Swept collisions. `collider` is a ColliderData record, and `space` takes its space to the particle's.

#include "kernels/host_fields.hpp"
#include "kernels/relative_sweep.hpp"

namespace mote::kernels {

/// The first surface that a sweep meets.
template <class L>
struct Contact {
    Float<L> fraction = 2.0f;  ///< Of the sweep; above 1 when it meets nothing.
    Vec3<L> normal = {0.0f, 1.0f, 0.0f};
    Float<L> separation = 0.0f;             ///< Negative when it started inside the surface.
    Vec3<L> velocity = Vec3<L>::all(0.0f);  ///< The surface's own.
    Float<L> restitution = 0.0f;
    Float<L> friction = 0.0f;
    Mask<L> kill = false;
    Mask<L> hosts = false;  ///< The collider is the host's.

    auto fields() {
        return std::tie(fraction, normal, separation, velocity, restitution, friction, kill, hosts);
    }
};

/// A sweep from the centre of one collider.
template <class L>
struct Approach {
    RelativeSweep<L> path;
    Float<L> radius;  ///< The collider's and the particle's together.
    Vec3<L> start;    ///< Where the particle really is.
};

/// A move along a surface, give or take rounding, does not hit it.
template <class L>
Float<L> least_approach(Vec3<L> translation) {
    return rough_length(translation) * 1e-5f + tiny;
}

/// Whether the `rest` of a path reaches the tangent plane at a nearest point, or is caught inside the solid.
/// A particle that is on its way out is left alone, or one that rises would be turned back into the floor.
template <class Ctx, class Record, class L>
Mask<L> meets(Ctx& ctx, const Record& collider, const Approach<L>& approach, const Nearest<L>& nearest,
              std::type_identity_t<Float<L>> rest) {
    const Vec3<L>& translation = approach.path.translation;
    const Float<L> closing = -dot(translation, nearest.normal);
    const Float<L> least = least_approach(translation);
    Mask<L> result = closing > least && nearest.separation < closing * rest;
    const auto look_inside = [&] {
        const Float<L> rounding =
            rough_length(approach.path.from) * 1e-5f + rough_length(approach.start) * 1e-6f + 1e-6f;
        const Mask<L> has_normal = dot(nearest.normal, nearest.normal) > 0.5f;
        const Mask<L> leaves = closing < -least || (!has_normal && rough_length(translation) > 0.0f);
        [[unlikely]] result = nearest.separation < -rounding &&
                              (!leaves || has(collider[&ColliderData::flags], ColliderData::added));
    };
    ctx.when(!result && nearest.separation < 0.0f, look_inside, result);
    return result;
}

/// Conservative advancement. A convex solid lies behind the tangent plane at its nearest point, so the path
/// can advance to that plane and repeat; if it never reaches the plane, it misses. A flat face takes two
/// iterations. Returns the fraction of the path at which it hits, or 2, and leaves that place in `nearest`.
template <class Ctx, class Record, class Space, class L>
Float<L> time_of_impact(Ctx& ctx, ColliderKind kind, const Record& collider, Space space,
                        const Approach<L>& approach, Nearest<L>& nearest) {
    const RelativeSweep<L>& path = approach.path;
    constexpr std::uint32_t most_iterations = 12;
    Float<L> fraction = 0.0f;
    // Returns how far it has gone towards the solid.
    const auto advance_once = [&](Vec3<L> point) {
        nearest = nearest_to(kind, collider, space, point, approach.radius);
        const Mask<L> hits = meets(ctx, collider, approach, nearest, 1.0f - fraction);
        const Float<L> ahead = max(nearest.separation, 0.0f);
        fraction = select(hits, fraction + ahead / max(-dot(path.translation, nearest.normal), tiny),
                          Float<L>(2.0f));
        nearest.separation = nearest.separation - ahead;
        return select(hits, ahead, Float<L>(0.0f));
    };
    Float<L> gone = advance_once(path.from);
    if (kind == ColliderKind::plane) return fraction;

    const Float<L> close_enough = (space.scaled(collider[&ColliderData::half_diagonal]) + approach.radius +
                                   rough_length(path.translation)) *
                                  1e-6f;
    Uint<L> iterations = 1U;
    const auto iterate = [&] {
        gone = advance_once(path.from + path.translation * fraction);
        iterations = iterations + 1U;
    };
    ctx.loop([&] { return gone > close_enough && iterations < most_iterations; }, iterate, nearest, fraction,
             gone, iterations);
    return fraction;
}

/// Holds all that a particle touches on its path, in the colliders' own space.
template <class L>
struct Ball {
    Vec3<L> centre;
    Float<L> radius;
};

template <class Space, class L>
Ball<L> ball_round(const RelativeSweep<L>& path, Float<L> radius, Space space) {
    const Vec3<L> centre = space.inverse().point(path.from);
    return {centre, space.inverse().scaled(rough_length(path.translation) + radius) * 1.001f +
                        rough_length(centre) * 1e-6f};
}

template <class Record, class L>
Mask<L> meets_reach(const Ball<L>& ball, const Record& collider) {
    const Vec3<L> offset = ball.centre - collider[&ColliderData::position];
    const Float<L> reach = ball.radius + collider[&ColliderData::reach];
    return dot(offset, offset) <= reach * reach;
}

template <class Ctx>
auto own_radius(Ctx& ctx) {
    return size_at_birth(ctx) * ctx(ctx.plan.values.collision_radius);
}

enum class Whose { effects, hosts };

/// Calls `visit(kind, collider, space, approach)` with each collider, but for the solids that are far from
/// the sweep.
template <Whose Owner, class Ctx, class L, class Visit, class Changed>
void for_each_collider(Ctx& ctx, const Sweep<L>& sweep, const SweepTimes<L>& times, Visit visit,
                       Changed& changed) {
    const Float<L> radius = own_radius(ctx);
    const auto consider = [&](ColliderKind kind, const auto& collider, auto space, RelativeSweep<L> path) {
        path.from = path.from - space.point(collider[&ColliderData::position]);
        if constexpr (Owner == Whose::hosts) path = against_collider(ctx, kind, collider, space, path, times);
        const Approach<L> approach{path, space.scaled(collider[&ColliderData::radius]) + radius, sweep.from};
        visit(kind, collider, space, approach);
    };
    if constexpr (Owner == Whose::effects) {
        const auto space = effect_to_storage(ctx);
        const RelativeSweep<L> path = seen_from(ctx, space, sweep, times);
        for (const ColliderData& own : ctx.plan.colliders) {
            const auto look = [&](ColliderKind kind) { consider(kind, ctx.record(own), space, path); };
            if (own.kind == ColliderKind::plane) {
                look(ColliderKind::plane);
            } else {
                ctx.when(
                    meets_reach(ball_round(path, radius, space), ctx.record(own)), [&] { look(own.kind); },
                    changed);
            }
        }
    } else {
        const auto space = world_to_storage(ctx);
        const RelativeSweep<L> path = seen_from(ctx, space, sweep, times);
        const Ball<L> ball = ball_round(path, radius, space);
        ctx.each_host_collider(
            Extent<L>::around(ball.centre, ball.radius),
            [&](ColliderKind kind, const auto& collider) { consider(kind, collider, space, path); }, changed);
    }
}

/// Whether a sweep starts or ends behind a nearest tangent plane, which is enough to tell that most hit
/// nothing.
template <Whose Owner, class Ctx, class L>
Mask<L> may_hit(Ctx& ctx, const Sweep<L>& sweep, Int<L> end) {
    const Float<L> rounding = rough_length(sweep.from) * 1e-6f + 1e-6f;
    Mask<L> may = false;
    const auto look = [&](ColliderKind kind, const auto& collider, auto space, const Approach<L>& approach) {
        const Nearest<L> nearest = nearest_to(kind, collider, space, approach.path.from, approach.radius);
        may = may || nearest.separation <
                         max(-dot(approach.path.translation, nearest.normal), 0.0f) * 1.001f + rounding;
    };
    for_each_collider<Owner>(ctx, sweep, times_of(ctx, sweep, end), look, may);
    return may;
}

/// One of the effect's planes in the particles' space, moved out to cover its instance's drift and rounding.
/// While the instance does not turn, only a sub-step that ends behind it can hit the plane.
template <class L>
struct PlaneGuard {
    Vec3<L> normal;
    Float<L> height;

    Mask<L> is_touched(Vec3<L> position, Float<L> radius) const {
        return dot(position, normal) - radius < height;
    }
};

/// No coordinate of a particle is larger than `farthest`.
template <class Ctx, class Record, class L = LanesOf<Ctx>>
PlaneGuard<L> guard_of(Ctx& ctx, const Record& plane, std::type_identity_t<Float<L>> farthest) {
    const auto space = effect_to_storage(ctx);
    const Vec3<L> normal = space.direction(plane[&ColliderData::axes].y);
    const Vec3<L> point = space.point(plane[&ColliderData::position]);
    const Float<L> rounding = (rough_length(point) + farthest) * 2e-6f + 1e-4f;
    return {normal, dot(point, normal) + abs(dot(space.drift(), normal)) * 1.001f + rounding};
}

/// `first`, unless one of these colliders is met before it.
template <Whose Owner, class Ctx, class L>
Contact<L> earlier_contact(Ctx& ctx, const Sweep<L>& sweep, const SweepTimes<L>& times, Contact<L> first) {
    constexpr bool hosts = Owner == Whose::hosts;
    const auto check = [&](ColliderKind kind, const auto& collider, auto space, const Approach<L>& approach) {
        Nearest<L> nearest;
        const Float<L> fraction = time_of_impact(ctx, kind, collider, space, approach, nearest);
        const auto keep = [&] {
            Vec3<L> normal = nearest.normal;
            if (kind == ColliderKind::capsule)
                normal = select(dot(normal, normal) > 0.5f, normal,
                                space.direction(collider[&ColliderData::axes].x));
            const auto turn_back = [&] {
                normal = space.direction(
                    turn_to_come(collider, times.end).turn_back(space.inverse().direction(normal)));
            };
            if (hosts && ctx.has_turning())
                ctx.when(has(collider[&ColliderData::flags], ColliderData::turning), turn_back, normal);
            first = {fraction,
                     normal,
                     nearest.separation,
                     approach.path.velocity,
                     collider[&ColliderData::restitution],
                     collider[&ColliderData::friction],
                     collider[&ColliderData::kill] != 0U,
                     hosts};
        };
        ctx.when(fraction < first.fraction, keep, first);
    };
    for_each_collider<Owner>(ctx, sweep, times, check, first);
    return first;
}

template <class Ctx, class L>
Contact<L> first_contact(Ctx& ctx, const Sweep<L>& sweep, Int<L> end) {
    const SweepTimes<L> times = times_of(ctx, sweep, end);
    Contact<L> first;
    if (!ctx.plan.colliders.empty()) first = earlier_contact<Whose::effects>(ctx, sweep, times, first);
    if (ctx.has_host_colliders()) first = earlier_contact<Whose::hosts>(ctx, sweep, times, first);

    // The normal was found with the instance in its last pose.
    const auto turn_back = [&] {
        const Basis<L> then = axes_at(ctx, times.end);
        const auto world = instance_to_world(ctx);
        first.normal = ctx.plan.local ? then.turn_back(world.direction(first.normal))
                                      : then.turn(world.inverse().direction(first.normal));
    };
    if (ctx.has_turning())
        ctx.when(instance_is(ctx, InstanceRecord::turning) && (ctx.plan.local ? first.hosts : !first.hosts),
                 turn_back, first.normal);
    return first;
}

/// The velocity with which a particle leaves a surface that it meets with `velocity`.
template <class L>
Vec3<L> rebound(Vec3<L> velocity, const Contact<L>& contact, Float<L> restitution) {
    const Vec3<L> relative = velocity - contact.velocity;
    const Float<L> rising = dot(relative, contact.normal);
    const Float<L> impulse = max(-rising, 0.0f) * (1.0f + restitution);
    const Vec3<L> sliding = relative - contact.normal * rising;
    const Float<L> grip = min(contact.friction * impulse / max(length(sliding), 1e-9f), 1.0f);
    return contact.velocity + contact.normal * (rising + impulse) + sliding * (1.0f - grip);
}

}  // namespace mote::kernels
