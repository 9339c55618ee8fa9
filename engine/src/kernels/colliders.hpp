#pragma once

// Swept collisions. `collider` is a ColliderData record, and `space` takes its space to the particle's.

#include "kernels/spaces.hpp"

namespace mote::kernels {

/// A straight move that is yet to be checked.
template <class L>
struct Sweep {
    Vec3<L> from, translation;
    Float<L> duration;  ///< Seconds.

    auto fields() { return std::tie(from, translation, duration); }
};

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

    auto fields() { return std::tie(fraction, normal, separation, velocity, restitution, friction, kill); }
};

/// The nearest point of a surface.
template <class L>
struct Nearest {
    Float<L> separation;
    Vec3<L> normal;

    auto fields() { return std::tie(separation, normal); }
};

/// A move along a surface, give or take rounding, does not hit it.
template <class L>
Float<L> least_approach(Vec3<L> translation) {
    return rough_length(translation) * 1e-5f + tiny;
}

/// Whether the `rest` of a path, whose whole is `translation`, reaches the tangent plane at a nearest point.
/// A rising particle is left alone, or it would be turned back into the floor.
template <class L>
Mask<L> reaches(const Nearest<L>& nearest, Vec3<L> translation, std::type_identity_t<Float<L>> rest) {
    const Float<L> approach = -dot(translation, nearest.normal);
    return approach > least_approach(translation) && nearest.separation < approach * rest;
}

/// Of a box along the axes.
template <class L>
Nearest<L> nearest_on_box(Vec3<L> point, Vec3<L> half_size) {
    const Vec3<L> beyond = Vec3<L>{abs(point.x), abs(point.y), abs(point.z)} - half_size;
    const Vec3<L> outside = max(beyond, Vec3<L>::all(0.0f));
    const Float<L> distance = length(outside);
    // From inside, the way out is through the nearest face.
    const Float<L> deepest = max(beyond.x, max(beyond.y, beyond.z));
    const Vec3<L> face =
        select(beyond.y == deepest, Vec3<L>{0.0f, 1.0f, 0.0f},
               select(beyond.x == deepest, Vec3<L>{1.0f, 0.0f, 0.0f}, Vec3<L>{0.0f, 0.0f, 1.0f}));
    const Vec3<L> away = select(distance > 1e-15f, outside * (1.0f / max(distance, tiny)), face);
    return {distance + min(deepest, 0.0f),
            {times_sign(away.x, point.x), times_sign(away.y, point.y), times_sign(away.z, point.z)}};
}

/// Of the line segment that runs `half_length` each way along the unit vector `axis`.
template <class L>
Nearest<L> nearest_on_segment(Vec3<L> point, Vec3<L> axis, Float<L> half_length) {
    const Float<L> height = dot(point, axis);
    const Vec3<L> away = point - axis * clamp(height, -half_length, half_length);
    const Float<L> distance = length(away);
    // On the segment itself, give or take rounding, the normal is zero and stops nothing.
    return {distance,
            away * select(distance > abs(height) * 1e-6f, 1.0f / max(distance, tiny), Float<L>(0.0f))};
}

/// Of the core of a collider: a plane, a box, or the segment inside a capsule. `point` is from its centre.
template <class Record, class Space, class L>
Nearest<L> nearest_on_core(ColliderKind kind, const Record& collider, Space space, Vec3<L> point) {
    const Basis<L> axes = collider[&ColliderData::axes];
    const Vec3<L> half_size = collider[&ColliderData::half_size];
    switch (kind) {
    case ColliderKind::plane: {
        const Vec3<L> up = space.direction(axes.y);
        return {dot(point, up), up};
    }
    case ColliderKind::capsule:
        return nearest_on_segment(point, space.direction(axes.y), space.scaled(half_size.y));
    case ColliderKind::box: {
        const Nearest<L> nearest =
            nearest_on_box(axes.turn_back(space.inverse().direction(point)), space.scaled(half_size));
        return {nearest.separation, space.direction(axes.turn(nearest.normal))};
    }
    }
    std::unreachable();
}

/// A sweep as a collider sees it: from its centre, and moving with it.
template <class L>
struct RelativeSweep {
    Vec3<L> from, translation;
    Float<L> radius;   ///< The collider's and the particle's together.
    Vec3<L> velocity;  ///< The collider's.
};

/// The sweep ends `end` ticks before the step does.
template <class Ctx, class Record, class Space, class L>
RelativeSweep<L> relative_sweep(Ctx& ctx, const Record& collider, Space space, const Sweep<L>& sweep,
                                Int<L> end) {
    const RelativeSweep<L> still{sweep.from - space.point(collider[&ColliderData::position]),
                                 sweep.translation,
                                 space.scaled(collider[&ColliderData::radius]) +
                                     get<float>(ctx, column::size) * ctx(ctx.plan.values.collision_radius),
                                 Vec3<L>::all(0.0f)};
    if (!ctx.has_movement()) return still;

    const Float<L> per_tick = ctx.instance()[&InstanceRecord::per_tick];
    const Float<L> per_second = per_tick * ctx(ctx.plan.values.ticks_per_second);
    const Vec3<L> moved = space.drift() + space.vector(collider[&ColliderData::moved]);
    // A prewarmed or sought particle's sub-steps begin before the step, when the collider stood still.
    const Float<L> after = to_float(end) * per_tick;
    const Vec3<L> velocity = moved * select(after < 1.0f, per_second, Float<L>(0.0f));
    return {still.from + moved * min(after + sweep.duration * per_second, 1.0f),
            still.translation - velocity * sweep.duration, still.radius, velocity};
}

/// Of the surface that lies `radius` outside the core.
template <class Record, class Space, class L>
Nearest<L> nearest_to(ColliderKind kind, const Record& collider, Space space, Vec3<L> point,
                      Float<L> radius) {
    const Nearest<L> core = nearest_on_core(kind, collider, space, point);
    return {core.separation - radius, core.normal};
}

/// Conservative advancement. A convex solid lies behind the tangent plane at its nearest point, so the path
/// can advance to that plane and repeat; if it never reaches the plane, it misses. A flat face takes two
/// iterations. Returns the fraction of the path at which it hits, or 2, and leaves that place in `nearest`.
template <class Ctx, class Record, class Space, class L>
Float<L> time_of_impact(Ctx& ctx, ColliderKind kind, const Record& collider, Space space,
                        const RelativeSweep<L>& path, Nearest<L>& nearest) {
    constexpr std::uint32_t most_iterations = 12;
    Float<L> fraction = 0.0f;
    // Returns how far it has gone towards the solid.
    const auto advance_once = [&](Vec3<L> point) {
        nearest = nearest_to(kind, collider, space, point, path.radius);
        const Mask<L> meets = reaches(nearest, path.translation, 1.0f - fraction);
        const Float<L> ahead = max(nearest.separation, 0.0f);
        fraction = select(meets, fraction + ahead / max(-dot(path.translation, nearest.normal), tiny),
                          Float<L>(2.0f));
        nearest.separation = nearest.separation - ahead;
        return select(meets, ahead, Float<L>(0.0f));
    };
    Float<L> gone = advance_once(path.from);
    if (kind == ColliderKind::plane) return fraction;

    const Float<L> close_enough = (space.scaled(collider[&ColliderData::half_diagonal]) + path.radius +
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

/// Calls `visit(kind, collider, space, path)` with the effect's colliders and then the host's, but for the
/// solids that are far from the sweep.
template <class Ctx, class L, class Visit, class Changed>
void for_each_collider(Ctx& ctx, const Sweep<L>& sweep, Int<L> end, Visit visit, Changed& changed) {
    const auto approach = [&](ColliderKind kind, const auto& collider, auto space) {
        const RelativeSweep<L> path = relative_sweep(ctx, collider, space, sweep, end);
        if (kind == ColliderKind::plane) return visit(kind, collider, space, path);
        const Float<L> reach = space.scaled(collider[&ColliderData::half_diagonal]) + path.radius +
                               rough_length(path.translation);
        ctx.when(
            dot(path.from, path.from) <= reach * reach * 1.001f, [&] { visit(kind, collider, space, path); },
            changed);
    };
    for (std::uint32_t index = 0; index < ctx.plan.colliders; ++index) {
        const ColliderData& collider = ctx.plan.values.colliders[index];
        approach(collider.kind, ctx.record(collider), effect_to_storage(ctx));
    }
    ctx.each_host_collider(
        [&](ColliderKind kind, const auto& collider) { approach(kind, collider, world_to_storage(ctx)); },
        changed);
}

/// The first iteration alone, which is enough to tell that most sweeps hit nothing.
template <class Ctx, class L>
Mask<L> may_hit(Ctx& ctx, const Sweep<L>& sweep, Int<L> end) {
    Mask<L> may = false;
    const auto advance_once = [&](ColliderKind kind, const auto& collider, auto space,
                                  const RelativeSweep<L>& path) {
        may =
            may || reaches(nearest_to(kind, collider, space, path.from, path.radius), path.translation, 1.0f);
    };
    for_each_collider(ctx, sweep, end, advance_once, may);
    return may;
}

template <class Ctx, class L>
Contact<L> first_contact(Ctx& ctx, const Sweep<L>& sweep, Int<L> end) {
    Contact<L> first;
    const auto check = [&](ColliderKind kind, const auto& collider, auto space,
                           const RelativeSweep<L>& path) {
        Nearest<L> nearest;
        const Float<L> fraction = time_of_impact(ctx, kind, collider, space, path, nearest);
        const auto keep = [&] {
            first = {fraction,
                     nearest.normal,
                     nearest.separation,
                     path.velocity,
                     collider[&ColliderData::restitution],
                     collider[&ColliderData::friction],
                     collider[&ColliderData::kill] != 0U};
        };
        ctx.when(fraction < first.fraction, keep, first);
    };
    for_each_collider(ctx, sweep, end, check, first);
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
