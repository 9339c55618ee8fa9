#pragma once

// Gravity, wind and drag have a closed form. Where nothing else acts on an emitter's particles, their columns
// keep the position and velocity that they set out with, and the present ones are worked out when needed. So
// a step touches one column, and the frame rate cannot change a bit of the path.
//
// When the path's terms are about to change (a new scale, an edit), the particles are rebased: they restart
// from where they are. One that comes near a force or collider of the host's is disturbed: it alone takes
// sub-steps from then on.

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
    return lifetime_of(ctx) - ticks_left(ctx);
}

template <class Ctx>
auto is_disturbed(Ctx& ctx) {
    return get<std::int32_t>(ctx, column::lifetime) < 0;
}

/// So many ticks along the closed-form path from `motion`. Without `with_velocity`, only the position is
/// right.
template <class Ctx, class L>
Motion<L> follow_path(Ctx& ctx, Motion<L> motion, std::type_identity_t<Int<L>> ticks, bool with_velocity) {
    const DragIntegrals<L> integrals = drag_integrals(ctx, ticks);
    const Vec3<L> acceleration = steady_acceleration(ctx);
    motion.position = motion.position + integrals.travel(motion.velocity, acceleration);
    if (with_velocity)
        motion.velocity =
            motion.velocity + integrals.gain(motion.velocity, acceleration, ctx(ctx.plan.values.drag.rate));
    return motion;
}

/// The box that holds a closed-form path, between two motions that are `duration` seconds apart.
template <class Ctx, class L>
Extent<L> path_extent(Ctx& ctx, const Motion<L>& first, const Motion<L>& last, Float<L> duration) {
    // Along each axis the velocity changes sign at most once. Until it does, drag and acceleration both slow
    // the particle, so it stops within v^2 / 2a, and within v / drag.
    const Float<L> longest = min(duration, ctx(ctx.plan.values.drag.per_rate));
    const auto to_apex = [&](Float<L> velocity, Float<L> final_velocity, Float<L> acceleration) {
        const Float<L> time = min(abs(velocity) / max(abs(acceleration) * 2.0f, tiny), longest);
        return select(velocity * final_velocity < 0.0f, velocity * time, Float<L>(0.0f));
    };
    const Vec3<L> acceleration = steady_acceleration(ctx);
    const Vec3<L> apex = first.position + Vec3<L>{to_apex(first.velocity.x, last.velocity.x, acceleration.x),
                                                  to_apex(first.velocity.y, last.velocity.y, acceleration.y),
                                                  to_apex(first.velocity.z, last.velocity.z, acceleration.z)};
    return {min(min(first.position, last.position), apex), max(max(first.position, last.position), apex)};
}

/// The motion `ago` ticks before the end of the step, in the space that particles are stored in. With
/// sub-steps the columns are up to date, and it is theirs.
template <class Ctx, class L = LanesOf<Ctx>>
Motion<L> motion_of(Ctx& ctx, bool with_velocity, std::type_identity_t<Int<L>> ago = 0) {
    const Motion<L> stored = get<Motion<float>>(ctx, column::position);
    if (ctx.plan.substeps) return stored;
    Int<L> ticks = min(age_in_ticks(ctx), lag_of(ctx)) - ago;
    if (ctx.has_disturbed()) ticks = select(is_disturbed(ctx), Int<L>(0), ticks);
    return follow_path(ctx, stored, ticks, with_velocity);
}

/// Brings the columns up to date for the instances that ask for it. The world then sets their lag to 0.
template <class Ctx>
void rebase(Ctx& ctx) {
    if (ctx.plan.substeps) return;
    ctx.when(instance_is(ctx, InstanceRecord::rebased), [&] {
        put(ctx, column::position, motion_of(ctx, true));
        put(ctx, column::lifetime, lifetime_of(ctx));
    });
}

}  // namespace mote::kernels
