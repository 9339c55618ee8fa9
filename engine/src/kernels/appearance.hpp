#pragma once

// What a particle looks like now: a pure function of its columns, in world space.

#include "kernels/curves.hpp"
#include "kernels/glide.hpp"
#include "kernels/trail.hpp"

namespace mote::kernels {

template <class L>
struct Look {
    Vec3<L> position, velocity;
    Float<L> size;
    Vec4<L> color;
    Float<L> progress;  ///< Age / lifetime.
};

template <class M, class L>
void apply_curves(M& m, const CurveValues& values, CurveShape shape, Float<L> at, Look<L>& look) {
    if (shape.size != 0) look.size = look.size * evaluate(m, values.size, shape.size, at);
    if (shape.color != 0) look.color = look.color * evaluate(m, values.color, shape.color, at);
}

/// The velocity is right if the look depends on it, or with `with_velocity`.
template <class M, class L = LanesOf<M>>
Look<L> look_of(M& m, bool with_velocity = false) {
    const Values& values = m.plan.values;
    Float<L> progress = to_float(age_in_ticks(m)) / to_float(get<std::int32_t>(m, column::life));
    if (m.plan.columns.trail != 0) progress = min(progress, 1.0f);
    const Motion<L> motion = motion_of(m, with_velocity || m.plan.shows_velocity);
    Look<L> look{motion.position, motion.velocity, get<float>(m, column::size),
                 evaluate(m, values.over_life.color, m.plan.over_life.color, progress), progress};
    apply_curves(m, values.over_life, {m.plan.over_life.size, 0}, progress, look);
    if (m.plan.columns.color != 0) look.color = look.color * get<Vec4<float>>(m, m.plan.columns.color);
    if (m.plan.by_speed.size != 0 || m.plan.by_speed.color != 0) {
        // The speed in the effect's own metres, so that a scaled effect keeps its colours.
        const Float<L> speed = min(length(motion.velocity), 1e18f);
        apply_curves(m, values.by_speed, m.plan.by_speed,
                     m.plan.local ? speed : speed / m.instance()[&Row::scale], look);
    }
    if (m.plan.local) {
        const auto world = instance_frame(m);
        look.position = world.point(look.position);
        look.velocity = world.vector(look.velocity);
        look.size = world.scaled(look.size);
    }
    if (m.has_styles()) {
        look.size = look.size * m.style()[&Style::size];
        look.color = look.color * m.style()[&Style::tint];
    }
    return look;
}

/// Dead particles that linger for their trails are not drawn themselves.
template <class M, class L>
Float<L> size_if_alive(M& m, Float<L> size) {
    if (m.plan.columns.trail == 0) return size;
    return select(get<std::int32_t>(m, column::left) > 0, size, Float<L>(0.0f));
}

/// In degrees.
template <class M, class L = LanesOf<M>>
Float<L> rotation_of(M& m) {
    const std::uint32_t rotation = m.plan.columns.rotation;
    if (rotation == 0) return 0.0f;
    return get<float>(m, rotation) + get<float>(m, rotation + 1) * seconds(m, age_in_ticks(m));
}

template <class M, class L>
Float<L> frame_of(M& m, Float<L> progress) {
    const Float<L> played = seconds(m, age_in_ticks(m)) * m(m.plan.values.frames_per_second) +
                            progress * m(m.plan.values.frames_per_life);
    return m.plan.columns.frame != 0 ? get<float>(m, m.plan.columns.frame) + played : played;
}

/// As stream::Axis.
template <class M, class L>
Vec4<L> axis_of(M& m, Vec3<L> velocity) {
    const std::uint32_t look = m.plan.columns.look;
    const Vec3<L> axis = m.plan.form == Form::stretched ? velocity * m(m.plan.values.stretch)
                         : m.plan.form == Form::flat    ? instance_frame(m).direction(m(m.plan.values.normal))
                                                        : get<Vec3<float>>(m, look + 1);
    return {axis.x, axis.y, axis.z, get<float>(m, look)};
}

/// The box that holds all that a particle draws.
template <class L>
struct Extent {
    Vec3<L> low, high;

    auto fields() { return std::tie(low, high); }
    static Extent none() { return {Vec3<L>::all(3e38f), Vec3<L>::all(-3e38f)}; }
    friend Extent operator|(Extent a, Extent b) { return {min(a.low, b.low), max(a.high, b.high)}; }
};

/// The four sides of a view and the plane of its eye. The near and far planes are left to the rasteriser, as
/// they depend on the host's depth convention.
constexpr std::uint32_t view_planes = 5;

/// The planes face in.
template <class L>
Mask<L> is_in_view(const Extent<L>& box, const std::array<Vec4<L>, view_planes>& planes) {
    Mask<L> outside = false;
    for (const Vec4<L>& plane : planes) {
        const Vec4<L> innermost{select(plane.x > 0.0f, box.high.x, box.low.x),
                                select(plane.y > 0.0f, box.high.y, box.low.y),
                                select(plane.z > 0.0f, box.high.z, box.low.z), 1.0f};
        outside = outside || dot(plane, innermost) < 0.0f;
    }
    return !outside;
}

template <class M, class L = LanesOf<M>>
Extent<L> extent_of(M& m) {
    const Look<L> look = look_of(m);
    Extent<L> extent{look.position, look.position};
    const auto include = [&](Vec3<L> point) { extent = extent | Extent<L>{point, point}; };
    if (m.plan.form == Form::stretched) {
        const Vec3<L> streak = look.velocity * m(m.plan.values.stretch);
        include(look.position + streak);
        include(look.position - streak);
    }
    if (m.plan.columns.trail != 0) {
        for_each_trail_point(
            m, [&](std::uint32_t, Vec3<L> position, Float<L>) { include(storage_frame(m).point(position)); });
    }
    const Vec3<L> reach = Vec3<L>::all(look.size * m(m.plan.values.reach));
    return {extent.low - reach, extent.high + reach};
}

}  // namespace mote::kernels
