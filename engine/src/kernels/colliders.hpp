#pragma once

// Swept collisions. `collider` is a ColliderData record, and `frame` takes its space to the particle's.

#include "kernels/frame.hpp"

namespace mote::kernels {

/// A straight move that is yet to be checked.
template <class L>
struct Sweep {
    Vec3<L> from, by;
    Float<L> duration;  ///< Seconds.

    auto fields() { return std::tie(from, by, duration); }
};

/// The first surface that a sweep meets.
template <class L>
struct Contact {
    Float<L> share = 2.0f;  ///< Of the sweep; above 1 when it meets nothing.
    Vec3<L> normal = {0.0f, 1.0f, 0.0f};
    Float<L> gap = 0.0f;                    ///< Negative when it started inside the surface.
    Vec3<L> velocity = Vec3<L>::all(0.0f);  ///< The surface's own.
    Float<L> restitution = 0.0f;
    Float<L> friction = 0.0f;
    Mask<L> kill = false;

    auto fields() { return std::tie(share, normal, gap, velocity, restitution, friction, kill); }
};

/// The nearest point of a surface.
template <class L>
struct Nearest {
    Float<L> gap;
    Vec3<L> normal;

    auto fields() { return std::tie(gap, normal); }
};

/// A move along a surface, give or take rounding, does not meet it.
template <class L>
Float<L> least_approach(Vec3<L> by) {
    return rough_length(by) * 1e-5f + tiny;
}

/// Whether the `rest` of a path, which goes `by` in all, reaches the tangent plane at a nearest point. A
/// rising particle is left alone, or it would be turned back into the floor.
template <class L>
Mask<L> reaches(const Nearest<L>& nearest, Vec3<L> by, std::type_identity_t<Float<L>> rest) {
    const Float<L> approach = -dot(by, nearest.normal);
    return approach > least_approach(by) && nearest.gap < approach * rest;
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

/// Of the core of a collider: a plane, a box, or the line inside a capsule. `point` is from its centre.
template <class Record, class Space, class L>
Nearest<L> nearest_on_core(ColliderKind kind, const Record& collider, Space frame, Vec3<L> point) {
    const Basis<L> axes = collider[&ColliderData::axes];
    const Vec3<L> half_size = collider[&ColliderData::half_size];
    if (kind == ColliderKind::box) {
        const Nearest<L> nearest =
            nearest_on_box(axes.turn_back(frame.inverse().direction(point)), frame.scaled(half_size));
        return {nearest.gap, frame.direction(axes.turn(nearest.normal))};
    }
    const Vec3<L> up = frame.direction(axes.y);
    const Float<L> height = dot(point, up);
    if (kind == ColliderKind::plane) return {height, up};
    // On the line itself, give or take rounding, every way leads out, so the normal is zero and stops
    // nothing.
    const Float<L> end = frame.scaled(half_size.y);
    const Vec3<L> away = point - up * clamp(height, -end, end);
    const Float<L> distance = length(away);
    return {distance,
            away * select(distance > abs(height) * 1e-6f, 1.0f / max(distance, tiny), Float<L>(0.0f))};
}

/// A sweep as a collider sees it: from its centre, and moving with it.
template <class L>
struct Approach {
    Vec3<L> from, by;
    Float<L> radius;   ///< The collider's and the particle's together.
    Vec3<L> velocity;  ///< The collider's.
};

/// The sweep ends `end` ticks before the step does.
template <class M, class Record, class Space, class L>
Approach<L> approach_to(M& m, const Record& collider, Space frame, const Sweep<L>& sweep, Int<L> end) {
    const Approach<L> still{sweep.from - frame.point(collider[&ColliderData::position]), sweep.by,
                            frame.scaled(collider[&ColliderData::radius]) +
                                get<float>(m, column::size) * m(m.plan.values.collision_radius),
                            Vec3<L>::all(0.0f)};
    if (!m.has_movement()) return still;

    const Float<L> per_tick = m.instance()[&Row::per_tick];
    const Float<L> per_second = per_tick * m(m.plan.values.ticks_per_second);
    const Vec3<L> moved = frame.drift() + frame.vector(collider[&ColliderData::moved]);
    // A prewarmed or sought particle's flight begins before the step, when the collider stood still.
    const Float<L> after = to_float(end) * per_tick;
    const Vec3<L> velocity = moved * select(after < 1.0f, per_second, Float<L>(0.0f));
    return {still.from + moved * min(after + sweep.duration * per_second, 1.0f),
            still.by - velocity * sweep.duration, still.radius, velocity};
}

/// Of the surface that lies `radius` outside the core.
template <class Record, class Space, class L>
Nearest<L> nearest_to(ColliderKind kind, const Record& collider, Space frame, Vec3<L> point,
                      Float<L> radius) {
    const Nearest<L> core = nearest_on_core(kind, collider, frame, point);
    return {core.gap - radius, core.normal};
}

/// A convex solid lies behind the tangent plane at its nearest point. So a path can go on to that plane in
/// safety and look again; if it never reaches the plane, it misses the solid. A face takes two looks. Returns
/// the share of the path at which it meets the solid, or 2, and leaves that place in `nearest`.
template <class M, class Record, class Space, class L>
Float<L> meet(M& m, ColliderKind kind, const Record& collider, Space frame, const Approach<L>& path,
              Nearest<L>& nearest) {
    constexpr std::uint32_t most_looks = 12;
    Float<L> share = 0.0f;
    // Returns how far it has gone towards the solid.
    const auto look = [&](Vec3<L> point) {
        nearest = nearest_to(kind, collider, frame, point, path.radius);
        const Mask<L> meets = reaches(nearest, path.by, 1.0f - share);
        const Float<L> ahead = max(nearest.gap, 0.0f);
        share = select(meets, share + ahead / max(-dot(path.by, nearest.normal), tiny), Float<L>(2.0f));
        nearest.gap = nearest.gap - ahead;
        return select(meets, ahead, Float<L>(0.0f));
    };
    Float<L> gone = look(path.from);
    if (kind == ColliderKind::plane) return share;

    const Float<L> close_enough =
        (frame.scaled(collider[&ColliderData::half_diagonal]) + path.radius + rough_length(path.by)) * 1e-6f;
    Uint<L> looks = 1U;
    const auto look_again = [&] {
        gone = look(path.from + path.by * share);
        looks = looks + 1U;
    };
    m.loop([&] { return gone > close_enough && looks < most_looks; }, look_again, nearest, share, gone,
           looks);
    return share;
}

/// Calls `visit(kind, collider, frame, path)` with the effect's colliders and then the host's, but for the
/// solids that are far from the sweep.
template <class M, class L, class Visit, class Changed>
void for_each_collider(M& m, const Sweep<L>& sweep, Int<L> end, Visit visit, Changed& changed) {
    const auto approach = [&](ColliderKind kind, const auto& collider, auto frame) {
        const Approach<L> path = approach_to(m, collider, frame, sweep, end);
        if (kind == ColliderKind::plane) return visit(kind, collider, frame, path);
        const Float<L> reach =
            frame.scaled(collider[&ColliderData::half_diagonal]) + path.radius + rough_length(path.by);
        m.when(
            dot(path.from, path.from) <= reach * reach * 1.001f, [&] { visit(kind, collider, frame, path); },
            changed);
    };
    for (std::uint32_t index = 0; index < m.plan.colliders; ++index) {
        const ColliderData& collider = m.plan.values.colliders[index];
        approach(collider.kind, m.record(collider), effect_frame(m));
    }
    m.each_host_collider(
        [&](ColliderKind kind, const auto& collider) { approach(kind, collider, host_frame(m)); }, changed);
}

/// The first look alone, which is enough to tell that most sweeps meet nothing.
template <class M, class L>
Mask<L> may_meet(M& m, const Sweep<L>& sweep, Int<L> end) {
    Mask<L> may = false;
    const auto look = [&](ColliderKind kind, const auto& collider, auto frame, const Approach<L>& path) {
        may = may || reaches(nearest_to(kind, collider, frame, path.from, path.radius), path.by, 1.0f);
    };
    for_each_collider(m, sweep, end, look, may);
    return may;
}

template <class M, class L>
Contact<L> first_contact(M& m, const Sweep<L>& sweep, Int<L> end) {
    Contact<L> first;
    const auto check = [&](ColliderKind kind, const auto& collider, auto frame, const Approach<L>& path) {
        Nearest<L> nearest;
        const Float<L> share = meet(m, kind, collider, frame, path, nearest);
        const auto keep = [&] {
            first = {share,
                     nearest.normal,
                     nearest.gap,
                     path.velocity,
                     collider[&ColliderData::restitution],
                     collider[&ColliderData::friction],
                     collider[&ColliderData::kill] != 0U};
        };
        m.when(share < first.share, keep, first);
    };
    for_each_collider(m, sweep, end, check, first);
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
