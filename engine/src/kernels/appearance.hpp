#pragma once

// What a particle looks like now: a pure function of its columns, in world space.

#include "kernels/curves.hpp"
#include "kernels/glide.hpp"

namespace mote::kernels {

template <class L>
struct Look {
    Vec3<L> position, velocity;
    Float<L> size;
    Vec4<L> color;
    Float<L> progress;  ///< Age / lifetime.
};

template <class M, class L>
void apply_curves(M& m, const CurveValues& values, Float<L> at, Look<L>& look) {
    if (values.size.count != 0) look.size = look.size * evaluate(m, values.size, at);
    if (values.color.count != 0) look.color = look.color * evaluate(m, values.color, at);
}

/// The velocity is right if the look depends on it, or with `with_velocity`.
template <class M, class L = LanesOf<M>>
Look<L> look_of(M& m, bool with_velocity = false) {
    const Values& values = m.plan.values;
    Float<L> progress = to_float(age_in_ticks(m)) / to_float(get<std::int32_t>(m, column::life));
    if (m.plan.columns.trail != 0) progress = min(progress, 1.0f);
    const Motion<L> motion = motion_of(m, with_velocity || m.plan.shows_velocity);
    Look<L> look{motion.position, motion.velocity, get<float>(m, column::size),
                 evaluate(m, values.over_life.color, progress), progress};
    if (values.over_life.size.count != 0)
        look.size = look.size * evaluate(m, values.over_life.size, progress);
    if (m.plan.columns.color != 0) look.color = look.color * get<Vec4<float>>(m, m.plan.columns.color);
    if (values.by_speed.any()) {
        // The speed in the effect's own metres, so that a scaled effect keeps its colours.
        const Float<L> speed = min(length(motion.velocity), 1e18f);
        apply_curves(m, values.by_speed, m.plan.local ? speed : speed / m.instance()[&Row::scale], look);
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
    const std::uint32_t stored = m.plan.columns.axis;
    const Vec3<L> axis = m.plan.form == Form::stretched ? velocity * m(m.plan.values.stretch)
                         : m.plan.form == Form::flat    ? instance_frame(m).direction(m(m.plan.values.normal))
                                                        : get<Vec3<float>>(m, stored + 1);
    return {axis.x, axis.y, axis.z, get<float>(m, stored)};
}

}  // namespace mote::kernels
