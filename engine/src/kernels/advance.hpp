#pragma once

// The kernels that take particles through a step. advance_age and advance return the lanes whose
// particles have gone.

#include "kernels/substep.hpp"

namespace mote::kernels {

/// The ticks that a particle has left to live as it enters a step, and its share of that step.
template <class L>
struct StepEntry {
    Int<L> left, span;

    auto fields() { return std::tie(left, span); }
};

/// `newborn` is a mask or a bool.
template <class Ctx, class Condition, class L = LanesOf<Ctx>>
StepEntry<L> enter_step(Ctx& ctx, Condition newborn) {
    const Int<L> stored = get<std::int32_t>(ctx, column::ticks_left);
    StepEntry<L> entry{stored, stored};
    ctx.when(newborn, [&] { entry.left = get<std::int32_t>(ctx, column::lifetime); }, entry.left);
    const auto take_span = [&] {
        entry.span = span_of(ctx);
        if (ctx.has_clears())
            entry.span = select(ctx.params()[&EmitterParams::cleared] != 0U, Int<L>(InstanceRecord::cleared),
                                entry.span);
    };
    ctx.when(!newborn, take_span, entry.span);
    return entry;
}

/// For closed-form paths, on which only the clock needs to move. `death_events` is the plan's.
template <class Ctx, class L>
Mask<L> advance_age(Ctx& ctx, StepEntry<L> entry, bool death_events) {
    const Int<L> left = entry.left - entry.span;
    put(ctx, column::ticks_left, left);
    const Mask<L> cleared = entry.span == InstanceRecord::cleared;
    if (death_events) {
        ctx.when(left < 1 && !cleared, [&] {
            raise(ctx, Trigger::death, true, EventPoint<L>{-left, motion_of(ctx, true, -left)});
        });
    }
    return left < 1 || cleared;
}

/// For all other paths.
template <class Ctx, class L>
Mask<L> advance(Ctx& ctx, StepEntry<L> entry) {
    const Int<L> life = get<std::int32_t>(ctx, column::lifetime);
    const Int<L> span = max(entry.span, Int<L>(0));
    const Int<L> natural_death = span - entry.left;
    SubstepState<L> state{get<Motion<float>>(ctx, column::position), span, natural_death};
    run_substeps(ctx, natural_death + life, state);
    put(ctx, column::position, state.motion);
    put(ctx, column::ticks_left, -state.death);

    if (ctx.plan.columns.trail != 0) {
        // A collider may have cut the life short. The age runs on, and the trail shrinks to where it died.
        put(ctx, column::lifetime, max(life - (state.death - natural_death), Int<L>(1)));
        const Vec3<L> end = state.motion.position;
        extend_trail(ctx, end, end, min(state.ago, ctx(ctx.plan.values.linger)), Int<L>(0));
    }
    if (ctx.plan.death_events) {
        raise(ctx, Trigger::death, entry.left > 0 && state.death >= 0,
              EventPoint<L>{state.death, state.motion});
    }
    return entry.span == InstanceRecord::cleared || state.death >= ctx(ctx.plan.values.linger);
}

/// Moves all that is stored in world space, for a shift of the origin.
template <class Ctx, class L>
void translate(Ctx& ctx, Vec3<L> by) {
    if (ctx.plan.local) return;
    const auto move = [&](std::size_t first) { put(ctx, first, get<Vec3<float>>(ctx, first) + by); };
    move(column::position);
    if (ctx.plan.columns.trail == 0) return;
    for (std::uint32_t sample = 0; sample <= ctx.plan.trail_segments; ++sample) {
        move(ctx.plan.columns.trail_sample(sample));
    }
}

}  // namespace mote::kernels
