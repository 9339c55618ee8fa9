#pragma once

// Swept collisions. `collider` is a ColliderData record.

#include "kernels/forces.hpp"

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
    Float<L> gap = 0.0f;                    ///< What is left to the surface there; negative inside it.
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

template <class L>
Nearest<L> meet_plane(Vec3<L> from, Vec3<L> by, Vec3<L> normal, Float<L> radius) {
    const Float<L> height = dot(from, normal) - radius;
    const Float<L> descent = -dot(by, normal);
    // A rising particle is left alone, or it would be turned back into the floor.
    const Mask<L> meets = descent > least_approach(by) && height < descent;
    return {select(meets, max(height, 0.0f) / max(descent, tiny), Float<L>(2.0f)), min(height, 0.0f), normal};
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

/// A convex solid lies behind the tangent plane at its nearest point. So a path can go on to that plane in
/// safety and look again; if it never reaches the plane, it misses the solid. A face takes two looks.
template <class M, class L>
Nearest<L> meet_box(M& m, Vec3<L> from, Vec3<L> by, Vec3<L> half_size, Float<L> radius) {
    constexpr std::uint32_t most_looks = 12;
    const Float<L> close_enough = (rough_length(half_size) + radius + rough_length(by)) * 1e-6f;
    Nearest<L> nearest{0.0f, 0.0f, Vec3<L>::all(0.0f)};
    Uint<L> looks_left = most_looks;
    const auto look = [&] {
        nearest = nearest_on_box(from + by * nearest.share, half_size, radius, nearest.share);
        const Float<L> approach = -dot(by, nearest.normal);
        const Mask<L> meets =
            approach > least_approach(by) && nearest.gap < approach * (1.0f - nearest.share);
        const Mask<L> go_on = meets && nearest.gap > close_enough && looks_left > 1U;
        const Float<L> further = nearest.share + nearest.gap / max(approach, tiny);
        nearest.share = select(go_on, further, select(meets, nearest.share, Float<L>(2.0f)));
        looks_left = select(go_on, looks_left - 1U, Uint<L>(0U));
    };
    m.loop([&] { return looks_left != 0U; }, look, nearest, looks_left);
    return nearest;
}

/// Keeps in `first` whichever comes first, it or this collider. The sweep starts `early` seconds before the
/// end of the step; `radius` is the particle's.
template <class M, class Record, class L>
void meet(M& m, ColliderKind kind, const Record& collider, const Surroundings<L>& around,
          const Sweep<L>& sweep, Float<L> early, Float<L> radius, Contact<L>& first) {
    const Frame<L>& frame = around.frame;
    const Vec3<L> velocity = around.velocity + frame.vector(collider[&ColliderData::moved]) * around.per_step;
    const Vec3<L> from = sweep.from - (frame.point(collider[&ColliderData::position]) - velocity * early);
    const Vec3<L> by = sweep.by - velocity * sweep.duration;
    const Basis<L> axes = collider[&ColliderData::axes];

    Nearest<L> nearest;
    if (kind == ColliderKind::plane) {
        nearest = meet_plane(from, by, frame.direction(axes.y), radius);
    } else {
        nearest =
            meet_box(m, axes.turn_back(frame.direction_back(from)), axes.turn_back(frame.direction_back(by)),
                     collider[&ColliderData::half_size] * frame.scale,
                     frame.distance(collider[&ColliderData::radius]) + radius);
        nearest.normal = frame.direction(axes.turn(nearest.normal));
    }
    const Contact<L> contact{nearest.share,
                             nearest.normal,
                             nearest.gap,
                             velocity,
                             collider[&ColliderData::restitution],
                             collider[&ColliderData::friction],
                             collider[&ColliderData::kill] != 0U};
    first = select(contact.share < first.share, contact, first);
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
