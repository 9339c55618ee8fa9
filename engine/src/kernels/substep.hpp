#pragma once

// Paths with no closed form, or with things to do along the way, go in sub-steps of bounded length.
//
// A sub-step has stages: forces, flight, collisions, firings and the trail. take_substep runs them for one
// particle, as the GPU does. cpu/substep_kernels.cpp runs each over many particles before the next.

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

/// The `ago` at which a whole sub-step ends. A particle that dies in it stops short of that.
template <class Ctx, class L = LanesOf<Ctx>>
Int<L> end_of_substep(Ctx& ctx, Int<L> start) {
    return max(start - ctx(ctx.plan.values.longest_substep), Int<L>(0));
}

/// Where and when forces are taken: the middle of the whole sub-step. That makes this the leapfrog method, in
/// which orbits stay orbits.
template <class L>
struct Midpoint {
    Vec3<L> position;
    Int<L> ago;
};

template <class Ctx, class L>
Midpoint<L> midpoint_of(Ctx& ctx, const Motion<L>& start, Int<L> ago, Int<L> ticks) {
    return {start.position + start.velocity * (seconds(ctx, ticks) * 0.5f), ago - (ticks >> 1U)};
}

/// `force` is a record of one of the plan's.
template <class Ctx, class Record, class L>
Vec3<L> add_own_force(Ctx& ctx, Vec3<L> sum, ForceKind kind, const Record& force, const Midpoint<L>& at) {
    return sum + acceleration_from(ctx, kind, force, effect_to_storage(ctx), at.position, at.ago) *
                     ctx.params()[&EmitterParams::strength];
}

template <class Ctx, class L>
Vec3<L> add_host_forces(Ctx& ctx, Vec3<L> sum, const Midpoint<L>& at) {
    const auto add = [&](ForceKind kind, const auto& force) {
        sum = sum + acceleration_from(ctx, kind, force, world_to_storage(ctx), at.position, at.ago);
    };
    const Vec3<L> in_world = storage_to_world(ctx).point(at.position);
    ctx.each_host_force(Extent<L>{in_world, in_world}, add, sum);
    return sum;
}

/// A sub-step as it would be with nothing in the way.
template <class L>
struct Flight {
    Sweep<L> sweep;
    Vec3<L> velocity;  ///< At its end.
};

/// `acceleration` is the steady one and the forces', and `integrals` are those of `ticks`.
template <class Ctx, class L>
Flight<L> fly(Ctx& ctx, const Motion<L>& start, Vec3<L> acceleration, Int<L> ticks,
              const DragIntegrals<L>& integrals) {
    const Float<L> duration = seconds(ctx, ticks);
    Vec3<L> travel = integrals.travel(start.velocity, acceleration);
    Vec3<L> velocity =
        start.velocity + integrals.gain(start.velocity, acceleration, ctx(ctx.plan.values.drag.rate));
    if (ctx.plan.speed_limit) {
        const Float<L> limit = effect_to_storage(ctx).scaled(ctx(ctx.plan.values.speed_limit));
        const auto cap = [](Vec3<L> v, Float<L> most) { return v * min(most / max(length(v), tiny), 1.0f); };
        velocity = cap(velocity, limit);
        travel = cap(travel, limit * duration);
    }
    return {{start.position, travel, duration}, clamp_velocity(velocity)};
}

constexpr float far_out = 128;

template <class L>
Float<L> largest_coordinate(Vec3<L> position) {
    return max(abs(position.x), max(abs(position.y), abs(position.z)));
}

/// `from + travel`, for a move of `ticks` that ends at `age`.
///
/// Far from the origin, floats lie further apart than a slow particle moves in a sub-step, and rounding to
/// the nearest would hold it still. There it moves by whole gaps, as many as it would have crossed had it
/// always had this speed. That is Bresenham's method, and needs no column for the remainder.
template <class Ctx, class L>
Vec3<L> displaced(Ctx& ctx, Vec3<L> from, Vec3<L> travel, Int<L> age, Int<L> ticks) {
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
        [[unlikely]] to =
            bounded(Vec3<L>{along(from.x, travel.x), along(from.y, travel.y), along(from.z, travel.z)});
    };
    ctx.when(largest_coordinate(from) >= far_out, by_whole_gaps, to);
    return to;
}

/// Carries a particle along a flight, off whatever it meets. `start` is the velocity at its start, and
/// `state` has the time of its end. It lasts `ticks`, and ends at `age`.
template <class Ctx, class L>
SubstepState<L> collide(Ctx& ctx, const Flight<L>& flight, Vec3<L> start, Vec3<L> acceleration, Int<L> age,
                        Int<L> ticks, SubstepState<L> state) {
    Sweep<L> sweep = flight.sweep;
    state.motion.velocity = flight.velocity;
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

/// The `ago` of one firing of a sub-emitter along the path. `birth` is the `ago` of the particle's birth.
template <class Ctx, class L = LanesOf<Ctx>>
Int<L> firing_time(Ctx& ctx, std::size_t sub_index, Int<L> birth, Uint<L> occurrence) {
    return birth - as_int(ctx(ctx.plan.sub_values[sub_index].age).at(occurrence));
}

/// Firings up to this `ago` have fallen due.
template <class I>
I fired_until(I ago, I death) {
    return max(ago, death + 1);
}

/// Fires the sub-emitters whose next firings fall between two states of a particle.
template <class Ctx, class L>
void fire_along_path(Ctx& ctx, Int<L> birth, const SubstepState<L>& from, const SubstepState<L>& to) {
    for (std::size_t index = 0; index < ctx.plan.sub_emitters.size(); ++index) {
        if (ctx.plan.sub_emitters[index].trigger != Trigger::path) continue;
        const std::uint32_t firings = ctx.plan.columns.firings + ctx.plan.sub_emitters[index].index;
        Uint<L> occurrence = ctx.word(firings);
        const auto due = [&] { return firing_time(ctx, index, birth, occurrence); };
        const auto fire_next = [&] {
            const Int<L> ago = due();
            const Float<L> fraction = to_float(from.ago - ago) / to_float(max(from.ago - to.ago, Int<L>(1)));
            const Motion<L> motion{mix(from.motion.position, to.motion.position, fraction),
                                   mix(from.motion.velocity, to.motion.velocity, fraction)};
            fire(ctx, index, true, occurrence, EventPoint<L>{ago, motion});
            occurrence = occurrence + 1U;
        };
        ctx.loop([&] { return due() >= fired_until(to.ago, to.death); }, fire_next, occurrence);
        ctx.set_word(firings, occurrence);
    }
}

template <class Ctx, class L>
void take_substep(Ctx& ctx, Int<L> birth, SubstepState<L>& state) {
    const SubstepState<L> from = state;
    const Int<L> whole_end = end_of_substep(ctx, from.ago);
    const Int<L> end = max(whole_end, from.death);
    const Int<L> ticks = from.ago - end;
    const Midpoint<L> middle = midpoint_of(ctx, from.motion, from.ago, from.ago - whole_end);
    Vec3<L> forces = Vec3<L>::all(0.0f);
    for (const ForceData& force : ctx.plan.forces)
        forces = add_own_force(ctx, forces, force.kind, ctx.record(force), middle);
    if (ctx.has_host_forces()) forces = add_host_forces(ctx, forces, middle);

    const Vec3<L> acceleration = steady_acceleration(ctx) + bounded(forces);
    const Flight<L> flight = fly(ctx, from.motion, acceleration, ticks, drag_integrals(ctx, ticks));
    state = {
        {displaced(ctx, from.motion.position, flight.sweep.translation, birth - end, ticks), flight.velocity},
        end,
        from.death};

    if (!ctx.plan.colliders.empty() || ctx.has_host_colliders()) {
        Mask<L> near = may_hit<Whose::effects>(ctx, flight.sweep, end);
        if (ctx.has_host_colliders()) near = near || may_hit<Whose::hosts>(ctx, flight.sweep, end);
        ctx.when(
            near,
            [&] {
                state = collide(ctx, flight, from.motion.velocity, acceleration, birth - end, ticks, state);
            },
            state);
    }
    if (ctx.plan.columns.firings != 0) fire_along_path(ctx, birth, from, state);
    if (ctx.plan.columns.trail != 0)
        extend_trail(ctx, from.motion.position, state.motion.position, from.ago - state.ago);
}

/// Takes a particle to the end of the step, or to its death. `birth` is the `ago` of the particle's birth.
template <class Ctx, class L>
void run_substeps(Ctx& ctx, Int<L> birth, SubstepState<L>& state) {
    ctx.loop([&] { return state.ago > max(state.death, Int<L>(0)); },
             [&] { take_substep(ctx, birth, state); }, state);
}

}  // namespace mote::kernels
