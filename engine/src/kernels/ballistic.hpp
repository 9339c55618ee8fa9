#pragma once

// Gravity, wind and drag have a closed form. Where nothing else acts on an emitter's particles, their columns
// keep the position and velocity that they set out with, and the present ones are worked out when needed. So
// a step touches one column, and the frame rate cannot change a bit of the path.
//
// When the path's terms are about to change (a new scale, an edit, a force from the host), the particles are
// rebased: they restart from where they are.

#include "kernels/spaces.hpp"

namespace mote::kernels {

/// A particle's position and velocity.
template <class L>
struct Motion {
    Vec3<L> position, velocity;

    auto fields() { return std::tie(position, velocity); }
};

/// The exact solution of dv/dt = acceleration - drag * v over one span of time.
template <class L>
struct DragIntegrals {
    Float<L> first;   ///< The integral of e^(-drag t); t without drag.
    Float<L> second;  ///< The integral of `first`; t^2 / 2 without drag.

    auto fields() { return std::tie(first, second); }

    Vec3<L> travel(Vec3<L> velocity, Vec3<L> acceleration) const {
        return velocity * first + acceleration * second;
    }
    Vec3<L> gain(Vec3<L> velocity, Vec3<L> acceleration, Float<L> drag) const {
        return acceleration * first - velocity * (drag * first);
    }
};

template <class Ctx, class L = LanesOf<Ctx>>
DragIntegrals<L> drag_integrals(Ctx& ctx, std::type_identity_t<Int<L>> ticks) {
    const Float<L> t = seconds(ctx, ticks);
    const DragValues& drag = ctx.plan.values.drag;
    // The textbook form cancels as drag * t nears 0, so short spans take a series.
    const auto term = [&](std::size_t power) { return ctx(drag.series[power]); };
    const Float<L> square = t * t;
    const Float<L> second =
        square * (term(0) + term(1) * t) + square * square * (term(2) + term(3) * t + term(4) * square);
    DragIntegrals<L> integrals{t - ctx(drag.rate) * second, second};
    const auto textbook = [&] {
        integrals.first = (1.0f - exp(-ctx(drag.rate) * t)) * ctx(drag.per_rate);
        integrals.second = (t - integrals.first) * ctx(drag.per_rate);
    };
    ctx.when(t > ctx(drag.series_end), textbook, integrals);
    return integrals;
}

/// Gravity and wind, which are in the world's axes, in the space that particles are stored in.
template <class Ctx, class L = LanesOf<Ctx>>
Vec3<L> steady_acceleration(Ctx& ctx) {
    const Vec3<L> acceleration = ctx(ctx.plan.values.acceleration);
    return ctx.plan.local ? instance_to_world(ctx).inverse().direction(acceleration)
                          : acceleration * ctx.instance()[&InstanceRecord::scale];
}

template <class Ctx, class L = LanesOf<Ctx>>
Int<L> age_in_ticks(Ctx& ctx) {
    return get<std::int32_t>(ctx, column::lifetime) - get<std::int32_t>(ctx, column::ticks_left);
}

/// The motion `ago` ticks before the end of the step, in the space that particles are stored in. With
/// sub-steps the columns are up to date, and it is theirs. Without `with_velocity`, only the position is
/// right.
template <class Ctx, class L = LanesOf<Ctx>>
Motion<L> motion_of(Ctx& ctx, bool with_velocity, std::type_identity_t<Int<L>> ago = 0) {
    Motion<L> motion = get<Motion<float>>(ctx, column::position);
    if (ctx.plan.substeps || !ctx.has_closed_form()) return motion;
    const DragIntegrals<L> integrals = drag_integrals(ctx, min(age_in_ticks(ctx), lag_of(ctx)) - ago);
    const Vec3<L> acceleration = steady_acceleration(ctx);
    motion.position = motion.position + integrals.travel(motion.velocity, acceleration);
    if (with_velocity)
        motion.velocity =
            motion.velocity + integrals.gain(motion.velocity, acceleration, ctx(ctx.plan.values.drag.rate));
    return motion;
}

/// Brings the columns up to date for the instances that ask for it. The world then sets their lag to 0.
template <class Ctx>
void rebase(Ctx& ctx) {
    if (ctx.plan.substeps) return;
    ctx.when(instance_is(ctx, InstanceRecord::rebased),
             [&] { put(ctx, column::position, motion_of(ctx, true)); });
}

}  // namespace mote::kernels
