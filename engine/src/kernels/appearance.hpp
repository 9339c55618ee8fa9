#pragma once

// What a particle looks like now: a pure function of its columns, in world space.

#include "kernels/curves.hpp"
#include "kernels/orientation.hpp"

namespace mote::kernels {

template <class L>
struct Appearance {
    Vec3<L> position, velocity;
    Float<L> size;
    Vec4<L> color;
    Float<L> progress;  ///< Age / lifetime.
};

template <class Ctx, class L>
void apply_curves(Ctx& ctx, const CurveValues& values, Float<L> at, Appearance<L>& appearance) {
    if (values.size.count != 0) appearance.size = appearance.size * evaluate(ctx, values.size, at);
    if (values.color.count != 0) appearance.color = appearance.color * evaluate(ctx, values.color, at);
}

/// The velocity is right if the look depends on it, or with `with_velocity`.
template <class Ctx, class L = LanesOf<Ctx>>
Appearance<L> appearance_of(Ctx& ctx, bool with_velocity = false) {
    const Values& values = ctx.plan.values;
    Float<L> progress = to_float(age_in_ticks(ctx)) / to_float(lifetime_of(ctx));
    if (ctx.plan.columns.trail != 0) progress = min(progress, 1.0f);
    const Motion<L> motion = motion_of(ctx, with_velocity || ctx.plan.shows_velocity);
    Appearance<L> appearance{motion.position, motion.velocity, size_at_birth(ctx),
                             evaluate(ctx, values.over_life.color, progress), progress};
    if (values.over_life.size.count != 0)
        appearance.size = appearance.size * evaluate(ctx, values.over_life.size, progress);
    if (ctx.plan.columns.color != 0)
        appearance.color = appearance.color * get<Vec4<float>>(ctx, ctx.plan.columns.color);
    if (values.by_speed.any()) {
        // The speed in the effect's own metres, so that a scaled effect keeps its colours.
        const Float<L> speed = min(length(motion.velocity), 1e18f);
        apply_curves(ctx, values.by_speed,
                     ctx.plan.local ? speed : speed / ctx.instance()[&InstanceRecord::scale], appearance);
    }
    if (ctx.plan.local) {
        const auto world = instance_to_world(ctx);
        appearance.position = world.point(appearance.position);
        appearance.velocity = world.vector(appearance.velocity);
        appearance.size = world.scaled(appearance.size);
    }
    if (ctx.has_size_or_tint()) {
        appearance.size = appearance.size * ctx.params()[&EmitterParams::size];
        appearance.color = appearance.color * ctx.params()[&EmitterParams::tint];
    }
    return appearance;
}

/// Dead particles that linger for their trails are not drawn themselves.
template <class Ctx, class L>
Float<L> size_if_alive(Ctx& ctx, Float<L> size) {
    if (ctx.plan.columns.trail == 0) return size;
    return select(ticks_left(ctx) > 0, size, Float<L>(0.0f));
}

template <class Ctx, class L>
Float<L> frame_of(Ctx& ctx, Float<L> progress) {
    const Float<L> per_second = ctx(ctx.plan.values.frames_per_second);
    const Float<L> per_life = ctx(ctx.plan.values.frames_per_life);
    Float<L> played = seconds(ctx, age_in_ticks(ctx)) * per_second + progress * per_life;
    if (ctx.plan.flipbook) {
        // It does not fade towards a frame that it will not live to reach.
        const Float<L> in_all = seconds(ctx, lifetime_of(ctx)) * per_second + per_life;
        played = min(played, to_float(to_int(clamp(in_all - 0.001f, 0.0f, 1e9f))));
    }
    return ctx.plan.columns.frame != 0 ? get<float>(ctx, ctx.plan.columns.frame) + played : played;
}

/// As stream::Axis. `orientation` is read only for the forms that have one.
template <class Ctx, class L>
Vec4<L> axis_of(Ctx& ctx, Vec3<L> velocity, Vec4<L> orientation) {
    const auto vector = [&]() -> Vec3<L> {
        switch (ctx.plan.form.axis) {
        case AxisSource::none: return Vec3<L>::all(0.0f);
        case AxisSource::velocity: return velocity * ctx(ctx.plan.values.stretch);
        case AxisSource::normal: return basis_of(orientation).z;
        case AxisSource::random: {
            const Vec3<L> own = axis_of_rotation(ctx);
            return basis_of(orientation).turn(select(is_mirrored(ctx), Vec3<L>{own.x, -own.y, -own.z}, own));
        }
        }
        std::unreachable();
    };
    const Vec3<L> axis = vector();
    return {axis.x, axis.y, axis.z, get<float>(ctx, ctx.plan.columns.axis)};
}

}  // namespace mote::kernels
