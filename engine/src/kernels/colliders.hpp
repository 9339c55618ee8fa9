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

/// The nearest point of a surface, and how far along a path it was taken.
template <class L>
struct Nearest {
    Float<L> share, gap;
    Vec3<L> normal;

    auto fields() { return std::tie(share, gap, normal); }
};

/// A move along a surface, give or take rounding, does not meet it.
template <class L>
Float<L> least_approach(Vec3<L> by) {
    return rough_length(by) * 1e-5f + tiny;
}

/// Whether the rest of a path, which goes `by` in all, reaches the tangent plane at a nearest point. A rising
/// particle is left alone, or it would be turned back into the floor.
template <class L>
Mask<L> reaches(const Nearest<L>& nearest, Vec3<L> by) {
    const Float<L> approach = -dot(by, nearest.normal);
    return approach > least_approach(by) && nearest.gap < approach * (1.0f - nearest.share);
}

template <class L>
Nearest<L> nearest_on_box(Vec3<L> point, Vec3<L> half_size, Float<L> radius, Float<L> share) {
    const Vec3<L> beyond = Vec3<L>{abs(point.x), abs(point.y), abs(point.z)} - half_size;
    const Vec3<L> outside = max(beyond, Vec3<L>::all(0.0f));
    const Float<L> distance = length(outside);
    // From inside, the way out is through the nearest face.
    const Float<L> deepest = max(beyond.x, max(beyond.y, beyond.z));
    const Vec3<L> face =
        select(beyond.y == deepest, Vec3<L>{0.0f, 1.0f, 0.0f},
               select(beyond.x == deepest, Vec3<L>{1.0f, 0.0f, 0.0f}, Vec3<L>{0.0f, 0.0f, 1.0f}));
    const Vec3<L> away = select(distance > 1e-15f, outside * (1.0f / max(distance, tiny)), face);
    return {share,
            distance + min(deepest, 0.0f) - radius,
            {times_sign(away.x, point.x), times_sign(away.y, point.y), times_sign(away.z, point.z)}};
}

/// A sweep as a collider sees it: in its axes, from its centre, and moving with it.
template <class L>
struct Approach {
    Vec3<L> from, by;
    Vec3<L> half_size;
    Float<L> radius;   ///< The collider's and the particle's together.
    Vec3<L> velocity;  ///< The collider's, in the particle's space.

    Nearest<L> nearest(ColliderKind kind, Float<L> share) const {
        const Vec3<L> point = from + by * share;
        if (kind == ColliderKind::plane) return {share, point.y - radius, {0.0f, 1.0f, 0.0f}};
        return nearest_on_box(point, half_size, radius, share);
    }
};

/// The sweep ends `end` ticks before the step does.
template <class M, class Record, class Space, class L>
Approach<L> approach_to(M& m, const Record& collider, Space frame, const Sweep<L>& sweep, Int<L> end) {
    const Float<L> per_tick = m.instance()[&Row::per_tick];
    const Float<L> per_second = per_tick * m(m.plan.values.ticks_per_second);
    const Vec3<L> moved = frame.differs ? frame.drift() + frame.vector(collider[&ColliderData::moved])
                                        : collider[&ColliderData::moved];
    // A prewarmed or sought particle's flight begins before the step, when the collider stood still.
    const Float<L> after = to_float(end) * per_tick;
    const Vec3<L> velocity = moved * select(after < 1.0f, per_second, Float<L>(0.0f));
    const Vec3<L> centre = frame.point(collider[&ColliderData::position]) -
                           moved * min(after + sweep.duration * per_second, 1.0f);
    const auto in_its_axes = [&](Vec3<L> v) {
        return collider[&ColliderData::axes].turn_back(frame.inverse().direction(v));
    };
    return {in_its_axes(sweep.from - centre), in_its_axes(sweep.by - velocity * sweep.duration),
            frame.scaled(collider[&ColliderData::half_size]),
            frame.scaled(collider[&ColliderData::radius]) +
                get<float>(m, column::size) * m(m.plan.values.collision_radius),
            velocity};
}

/// A convex solid lies behind the tangent plane at its nearest point. So a path can go on to that plane in
/// safety and look again; if it never reaches the plane, it misses the solid. A face takes two looks.
template <class M, class L>
Nearest<L> meet(M& m, ColliderKind kind, const Approach<L>& path) {
    constexpr std::uint32_t most_looks = 12;
    const Float<L> close_enough =
        (rough_length(path.half_size) + path.radius + rough_length(path.by)) * 1e-6f;
    Nearest<L> nearest{0.0f, 0.0f, Vec3<L>::all(0.0f)};
    Uint<L> looks_left = kind == ColliderKind::plane ? 1U : most_looks;
    const auto look = [&] {
        nearest = path.nearest(kind, nearest.share);
        const Mask<L> meets = reaches(nearest, path.by);
        const Float<L> ahead = max(nearest.gap, 0.0f);
        nearest.share =
            select(meets, nearest.share + ahead / max(-dot(path.by, nearest.normal), tiny), Float<L>(2.0f));
        nearest.gap = nearest.gap - ahead;
        looks_left = select(meets && ahead > close_enough, looks_left - 1U, Uint<L>(0U));
    };
    m.loop([&] { return looks_left != 0U; }, look, nearest, looks_left);
    return nearest;
}

/// Calls `visit(kind, collider, frame)` with the effect's colliders and then the host's.
template <class M, class Visit, class Changed>
void for_each_collider(M& m, Visit visit, Changed& changed) {
    for (std::uint32_t index = 0; index < m.plan.colliders; ++index) {
        const ColliderData& collider = m.plan.values.colliders[index];
        visit(collider.kind, m.record(collider), effect_frame(m));
    }
    m.each_host_collider(
        [&](ColliderKind kind, const auto& collider) { visit(kind, collider, host_frame(m)); }, changed);
}

/// The first look alone, which is enough to tell that most sweeps meet nothing.
template <class M, class L>
Mask<L> may_meet(M& m, const Sweep<L>& sweep, Int<L> end) {
    Mask<L> may = false;
    const auto look = [&](ColliderKind kind, const auto& collider, auto frame) {
        const Approach<L> path = approach_to(m, collider, frame, sweep, end);
        may = may || reaches(path.nearest(kind, 0.0f), path.by);
    };
    for_each_collider(m, look, may);
    return may;
}

template <class M, class L>
Contact<L> first_contact(M& m, const Sweep<L>& sweep, Int<L> end) {
    Contact<L> first;
    const auto check = [&](ColliderKind kind, const auto& collider, auto frame) {
        const Approach<L> path = approach_to(m, collider, frame, sweep, end);
        const Nearest<L> nearest = meet(m, kind, path);
        const auto keep = [&] {
            first = {nearest.share,
                     frame.direction(collider[&ColliderData::axes].turn(nearest.normal)),
                     nearest.gap,
                     path.velocity,
                     collider[&ColliderData::restitution],
                     collider[&ColliderData::friction],
                     collider[&ColliderData::kill] != 0U};
        };
        m.when(nearest.share < first.share, keep, first);
    };
    for_each_collider(m, check, first);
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
