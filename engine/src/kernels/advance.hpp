#pragma once

// The kernels that take particles through a step.

#include "kernels/substep.hpp"

namespace mote::kernels {

/// The ticks that a particle has left to live as it enters a step, and its share of that step.
template <class L>
struct StepEntry {
    Int<L> left, span;

    auto fields() { return std::tie(left, span); }
    Mask<L> is_cleared() const { return span == InstanceRecord::cleared; }
    /// The `ago` at which it enters, and that at which it dies unless a collider kills it.
    Int<L> start() const { return max(span, Int<L>(0)); }
    Int<L> natural_death() const { return start() - left; }
};

/// `newborn` is a mask or a bool.
template <class Ctx, class Condition, class L = LanesOf<Ctx>>
StepEntry<L> enter_step(Ctx& ctx, Condition newborn) {
    StepEntry<L> entry{ticks_left(ctx), get<std::int32_t>(ctx, column::ticks_left)};
    ctx.when(newborn, [&] { entry.left = lifetime_of(ctx); }, entry.left);
    const auto take_span = [&] {
        entry.span = span_of(ctx);
        if (ctx.has_clears())
            entry.span = select(ctx.params()[&EmitterParams::cleared] != 0U, Int<L>(InstanceRecord::cleared),
                                entry.span);
    };
    ctx.when(!newborn, take_span, entry.span);
    return entry;
}

/// A box in the world that holds all that a particle touches in this step, while its centre stays in `path`.
template <class Ctx, class L>
Extent<L> touched_by(Ctx& ctx, const Extent<L>& path) {
    const Extent<L> box = path.grown(own_radius(ctx));
    return ctx.plan.local ? swept_into_world(ctx.instance(), box) : box;
}

/// Puts the closed-form particles on sub-steps whose paths, in this step, come near a field of the host's. It
/// goes by each particle's own path, so a field changes no bit of the others.
template <class Ctx, class L>
void disturb(Ctx& ctx, const StepEntry<L>& entry) {
    const Int<L> ticks = min(entry.span, entry.left);
    ctx.when(ticks > 0 && !is_disturbed(ctx), [&] {
        const Int<L> before = min(lifetime_of(ctx) - entry.left + entry.span, lag_of(ctx)) - entry.span;
        const Motion<L> stored = get<Motion<float>>(ctx, column::position);
        const Motion<L> first = follow_path(ctx, stored, max(before, Int<L>(0)), true);
        const Motion<L> last = follow_path(ctx, first, ticks, true);
        const Extent<L> box = touched_by(ctx, path_extent(ctx, first, last, seconds(ctx, ticks)));

        Mask<L> near = false;
        const auto found = [&](auto /*kind*/, const auto& /*field*/) { near = true; };
        ctx.each_host_force(box, found, near);
        ctx.each_host_collider(box, found, near);
        ctx.when(near, [&] {
            put(ctx, column::position, clamp_motion(first));
            ctx.set_word(column::lifetime, ctx.word(column::lifetime) | disturbed_bit);
        });
    });
}

/// The `ago` from which a particle takes sub-steps: 0 if it stays on its closed-form path.
template <class Ctx, class L>
Int<L> start_of_substeps(Ctx& ctx, const StepEntry<L>& entry) {
    return ctx.plan.substeps ? entry.start() : select(is_disturbed(ctx), entry.start(), Int<L>(0));
}

/// After its death, `ago` ticks before the end of the step, a particle's trail shrinks to where it died.
/// `lifetime` is as long as it has lived.
template <class Ctx, class L = LanesOf<Ctx>>
void linger(Ctx& ctx, Int<L> lifetime, Int<L> ago) {
    put(ctx, column::lifetime, max(lifetime, Int<L>(1)));
    const Vec3<L> end = get<Vec3<float>>(ctx, column::position);
    extend_trail(ctx, end, end, min(ago, ctx(ctx.plan.values.linger)));
}

template <class Ctx, class L = LanesOf<Ctx>>
Mask<L> has_gone(Ctx& ctx, const StepEntry<L>& entry, Int<L> death) {
    return entry.is_cleared() || death >= ctx(ctx.plan.values.linger);
}

template <class L>
Mask<L> has_just_died(const StepEntry<L>& entry, Int<L> death) {
    return entry.left > 0 && death >= 0;
}

/// For particles that have just died, and have left the step.
template <class Ctx, class L = LanesOf<Ctx>>
void raise_death(Ctx& ctx) {
    const Int<L> ago = -ticks_left(ctx);
    raise(ctx, Trigger::death, true, EventPoint<L>{ago, motion_of(ctx, true, ago)});
}

/// The whole of a particle's step. Returns whether it has gone.
template <class Ctx, class L>
Mask<L> advance(Ctx& ctx, StepEntry<L> entry) {
    const bool among_fields = ctx.has_host_forces() || ctx.has_host_colliders();
    if (among_fields && !ctx.plan.substeps) disturb(ctx, entry);
    SubstepState<L> state{get<Motion<float>>(ctx, column::position), start_of_substeps(ctx, entry),
                          entry.natural_death()};
    if (among_fields || ctx.plan.substeps) {
        run_substeps(ctx, state.death + lifetime_of(ctx), state);
        put(ctx, column::position, state.motion);
    }
    set_ticks_left(ctx, -state.death);
    if (ctx.plan.columns.trail != 0)
        linger(ctx, lifetime_of(ctx) - (state.death - entry.natural_death()), state.ago);
    if (ctx.plan.death_events) ctx.when(has_just_died(entry, state.death), [&] { raise_death(ctx); });
    return has_gone(ctx, entry, state.death);
}

/// Moves all that is stored in world space, for a shift of the origin.
template <class Ctx, class L>
void translate(Ctx& ctx, Vec3<L> by) {
    if (ctx.plan.local) return;
    for_each_stored_point(ctx.plan,
                          [&](std::size_t first) { put(ctx, first, get<Vec3<float>>(ctx, first) + by); });
}

}  // namespace mote::kernels
