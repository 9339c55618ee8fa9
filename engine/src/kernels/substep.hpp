#pragma once

// Paths with no closed form, or with things to do along the way, go in sub-steps of bounded length.

#include "kernels/colliders.hpp"
#include "kernels/events.hpp"
#include "kernels/forces.hpp"
#include "kernels/orientation.hpp"
#include "kernels/trail.hpp"

namespace mote::kernels {

/// A particle on its way through a step.
template <class L>
struct SubstepState {
    Motion<L> motion;
    Int<L> ago;
    Int<L> death;  ///< The `ago` at which it dies: negative when it outlives the step.

    auto fields() { return std::tie(motion, ago, death); }
};

template <class Ctx, class L>
Vec3<L> add_host_forces(Ctx& ctx, Vec3<L> sum, Vec3<L> position, Int<L> ago) {
    const auto add = [&](ForceKind kind, const auto& force) {
        sum = sum + acceleration_from(ctx, kind, force, world_to_storage(ctx), position, ago);
    };
    ctx.each_host_force(add, sum);
    return sum;
}

/// The sum of the forces at a point, `ago` ticks before the end of the step.
template <class Ctx, class L>
Vec3<L> forces_at(Ctx& ctx, Vec3<L> position, Int<L> ago) {
    Vec3<L> sum = Vec3<L>::all(0.0f);
    for (std::uint32_t index = 0; index < ctx.plan.forces; ++index) {
        const ForceData& force = ctx.plan.values.forces[index];
        sum = sum +
              acceleration_from(ctx, force.kind, ctx.record(force), effect_to_storage(ctx), position, ago);
    }
    if (ctx.plan.forces != 0) sum = sum * ctx.params()[&EmitterParams::strength];
    if (ctx.has_host_fields())
        sum = ctx.out_of_line([](auto&... arguments) { return add_host_forces(arguments...); }, sum, position,
                              ago);
    return bounded(sum);
}

/// `from + travel`, for a move of `ticks` that ends at `age`.
///
/// Far from the origin, floats lie further apart than a slow particle moves in a sub-step, and rounding to
/// the nearest would hold it still. There it moves by whole gaps, as many as it would have crossed had it
/// always had this speed. That is Bresenham's method, and needs no column for the remainder.
template <class Ctx, class L>
Vec3<L> displaced(Ctx& ctx, Vec3<L> from, Vec3<L> travel, Int<L> age, Int<L> ticks) {
    constexpr float far_out = 128;
    constexpr float most_gaps = 256;  // Beyond that, rounding changes the speed by less than 0.2%.
    Vec3<L> to = from + travel;
    const auto by_whole_gaps = [&] {
        const Float<L> moves = to_float(as_int(as_uint(age) & 0xFFFFFFU)) / to_float(max(ticks, Int<L>(1)));
        const auto along = [&](Float<L> x, Float<L> move) {
            const Uint<L> exponent = as_uint(max(abs(x), far_out)) & 0x7F800000U;
            const Float<L> gaps = min(abs(move) * as_float((277U << 23U) - exponent), most_gaps);
            const Float<L> so_far = min(gaps * moves, 1e9f);
            const Float<L> whole = to_float(to_int(so_far - to_float(to_int(so_far)) + gaps));
            return x + select(abs(x) >= far_out && gaps < most_gaps,
                              times_sign(whole * as_float(exponent - (23U << 23U)), move), move);
        };
        [[unlikely]] to = {along(from.x, travel.x), along(from.y, travel.y), along(from.z, travel.z)};
    };
    ctx.when(max(abs(from.x), max(abs(from.y), abs(from.z))) >= far_out, by_whole_gaps, to);
    return to;
}

/// Carries a particle along a sub-step's sweep, off whatever it meets. On entry, `state` has the time and the
/// velocity of the sweep's end, and `start` is the velocity at its start. It lasts `ticks`, and ends at
/// `age`.
template <class Ctx, class L>
SubstepState<L> collide(Ctx& ctx, Sweep<L> sweep, Vec3<L> start, Vec3<L> acceleration, Int<L> age,
                        Int<L> ticks, SubstepState<L> state) {
    Uint<L> sweeps_left = sweeps_per_substep;
    const auto respond = [&](const Contact<L>& contact) {
        const Vec3<L> end = state.motion.velocity;
        const Float<L> remaining = sweep.duration * (1.0f - contact.fraction);
        const EventPoint<L> impact{
            state.ago + to_int(remaining * ctx(ctx.plan.values.ticks_per_second)),
            {sweep.from + sweep.translation * contact.fraction - contact.normal * contact.separation,
             mix(start, end, contact.fraction)},
            contact.normal};
        const Vec3<L> relative = impact.motion.velocity - contact.velocity;
        const Float<L> approach = -dot(relative, contact.normal);
        // What is slower than one sub-step's fall is no impact, and no bounce: that is what lets it rest.
        const Float<L> pressing = max(-dot(acceleration, contact.normal), 0.0f);
        const Float<L> gentle =
            pressing * seconds(ctx, ctx(ctx.plan.values.longest_substep)) + least_approach(relative);
        raise(ctx, Trigger::collision, approach > gentle || contact.kill, impact);

        const Mask<L> bounces = approach * contact.restitution > gentle;
        start = rebound(select(bounces, impact.motion.velocity, end), contact,
                        select(bounces, contact.restitution, Float<L>(0.0f)));
        if (ctx.plan.columns.rotation != 0) {
            const Mask<L> rests =
                !bounces && !contact.kill && rough_length(start - contact.velocity) <= gentle * 0.25f;
            ctx.when(rests, [&] { stop_turning(ctx, age); });
        }
        const Vec3<L> after = select(bounces, start + (end - impact.motion.velocity), start);
        sweep = {impact.motion.position, (start + after) * (remaining * 0.5f), remaining};
        // Should no sweep be left, it keeps up with the surface.
        const Vec3<L> carried = impact.motion.position + contact.velocity * remaining;
        state = select(contact.kill, SubstepState<L>{impact.motion, impact.ago, impact.ago},
                       SubstepState<L>{{carried, after}, state.ago, state.death});
    };
    const auto try_sweep = [&] {
        const Contact<L> contact = first_contact(ctx, sweep, state.ago);
        const Mask<L> hits = contact.fraction <= 1.0f;
        state.motion.position = displaced(ctx, sweep.from, sweep.translation, age, ticks);
        ctx.when(hits, [&] { respond(contact); }, sweep, start, state);
        sweeps_left = select(hits && !contact.kill, sweeps_left - 1U, Uint<L>(0U));
    };
    ctx.loop([&] { return sweeps_left != 0U; }, try_sweep, sweep, start, state, sweeps_left);
    return state;
}

/// Fires the sub-emitters whose next firings fall between two states of a particle.
template <class Ctx, class L>
void fire_along_path(Ctx& ctx, Int<L> birth, const SubstepState<L>& from, const SubstepState<L>& to) {
    for (std::size_t index = 0; index < ctx.plan.sub_emitters.size(); ++index) {
        if (ctx.plan.sub_emitters[index].trigger != Trigger::path) continue;
        const std::uint32_t firings = ctx.plan.columns.firings + ctx.plan.sub_emitters[index].index;
        Uint<L> occurrence = ctx.word(firings);
        const auto due = [&] {
            return birth - as_int(ctx(ctx.plan.values.sub_emitters[index].age).at(occurrence));
        };
        const auto fire_next = [&] {
            const Int<L> ago = due();
            const Float<L> fraction = to_float(from.ago - ago) / to_float(max(from.ago - to.ago, Int<L>(1)));
            const Motion<L> motion{mix(from.motion.position, to.motion.position, fraction),
                                   mix(from.motion.velocity, to.motion.velocity, fraction)};
            fire(ctx, index, true, occurrence, EventPoint<L>{ago, motion});
            occurrence = occurrence + 1U;
        };
        ctx.loop([&] { return due() >= max(to.ago, to.death + 1); }, fire_next, occurrence);
        ctx.set_word(firings, occurrence);
    }
}

template <class Ctx, class L>
void take_substep(Ctx& ctx, Int<L> birth, SubstepState<L>& state) {
    const Values& values = ctx.plan.values;
    const SubstepState<L> from{clamp_motion(state.motion), state.ago, state.death};
    const Motion<L>& start = from.motion;
    const Int<L> ticks = min(from.ago - max(from.death, Int<L>(0)), ctx(values.longest_substep));
    const Float<L> duration = seconds(ctx, ticks);

    // Forces taken at the middle of the sub-step make this the leapfrog method, in which orbits stay orbits.
    Vec3<L> acceleration = steady_acceleration(ctx);
    if (ctx.plan.forces != 0 || ctx.has_host_fields()) {
        const Vec3<L> middle = start.position + start.velocity * (duration * 0.5f);
        acceleration = acceleration + forces_at(ctx, middle, from.ago - (ticks >> 1U));
    }
    const DragIntegrals<L> integrals = drag_integrals(ctx, ticks);
    Vec3<L> travel = integrals.travel(start.velocity, acceleration);
    Vec3<L> velocity = start.velocity + integrals.gain(start.velocity, acceleration, ctx(values.drag.rate));
    if (ctx.plan.speed_limit) {
        const Float<L> limit = effect_to_storage(ctx).scaled(ctx(values.speed_limit));
        const auto cap = [](Vec3<L> v, Float<L> most) { return v * min(most / max(length(v), tiny), 1.0f); };
        velocity = cap(velocity, limit);
        travel = cap(travel, limit * duration);
    }
    const Int<L> age = birth - (from.ago - ticks);
    state = {{displaced(ctx, start.position, travel, age, ticks), velocity}, from.ago - ticks, from.death};

    if (ctx.plan.colliders != 0 || ctx.has_host_fields()) {
        const Sweep<L> sweep{start.position, travel, duration};
        ctx.when(
            may_hit(ctx, sweep, state.ago),
            [&] {
                state = ctx.out_of_line([](auto&... arguments) { return collide(arguments...); }, sweep,
                                        start.velocity, acceleration, age, ticks, state);
            },
            state);
    }
    if (ctx.plan.columns.firings != 0) fire_along_path(ctx, birth, from, state);
    if (ctx.plan.columns.trail != 0) {
        extend_trail(ctx, start.position, state.motion.position, from.ago - state.ago, state.ago);
    }
}

/// Takes a particle to the end of the step, or to its death. `birth` is the `ago` of the particle's birth.
template <class Ctx, class L>
void run_substeps(Ctx& ctx, Int<L> birth, SubstepState<L>& state) {
    ctx.loop([&] { return state.ago > max(state.death, Int<L>(0)); },
             [&] { take_substep(ctx, birth, state); }, state);
}

}  // namespace mote::kernels
