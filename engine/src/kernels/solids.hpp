#pragma once

// The nearest point of each kind of collider. `collider` is a ColliderData record, and `space` takes its
// space to the particle's.

#include "kernels/spaces.hpp"

namespace mote::kernels {

/// The nearest point of a surface.
template <class L>
struct Nearest {
    Float<L> separation;
    Vec3<L> normal;

    auto fields() { return std::tie(separation, normal); }
};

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
    // On the segment itself, give or take rounding, the normal is zero.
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

/// Of the surface that lies `radius` outside the core.
template <class Record, class Space, class L>
Nearest<L> nearest_to(ColliderKind kind, const Record& collider, Space space, Vec3<L> point,
                      Float<L> radius) {
    const Nearest<L> core = nearest_on_core(kind, collider, space, point);
    return {core.separation - radius, core.normal};
}

}  // namespace mote::kernels
