#pragma once

// Paths with no closed form, or with things to do along the way, go in sub-steps of bounded length.

#include "kernels/colliders.hpp"
#include "kernels/events.hpp"
#include "kernels/forces.hpp"
#include "kernels/trail.hpp"

namespace mote::kernels {

/// A particle on its way through a step.
template <class L>
struct Flight {
    Motion<L> motion;
    Int<L> ago;
    Int<L> death;  ///< The `ago` at which it dies: negative when it outlives the step.

    auto fields() { return std::tie(motion, ago, death); }
};

/// The sum of the forces at a point, `ago` ticks before the end of the step.
template <class M, class L>
Vec3<L> forces_at(M& m, Vec3<L> position, Int<L> ago) {
    Vec3<L> sum = Vec3<L>::all(0.0f);
    for (std::uint32_t index = 0; index < m.plan.forces; ++index) {
        const ForceData& force = m.plan.values.forces[index];
        sum = sum + acceleration_from(m, force.kind, m.record(force), effect_frame(m), position, ago);
    }
    if (m.plan.forces != 0) sum = sum * m.style()[&Style::strength];
    const auto add = [&](ForceKind kind, const auto& force) {
        sum = sum + acceleration_from(m, kind, force, host_frame(m), position, ago);
    };
    m.each_host_force(add, sum);
    return clamp(sum, Vec3<L>::all(-1e12f), Vec3<L>::all(1e12f));
}

/// Carries a flight along a sub-step's sweep, off whatever it meets. On entry, `flight` has the time and the
/// velocity of the sweep's end, and `start` is the velocity at its start.
template <class M, class L>
void collide(M& m, Sweep<L> sweep, Vec3<L> start, Vec3<L> acceleration, Flight<L>& flight) {
    Uint<L> sweeps_left = sweeps_per_substep;
    const auto respond = [&](const Contact<L>& contact) {
        const Vec3<L> end = flight.motion.velocity;
        const Float<L> remaining = sweep.duration * (1.0f - contact.share);
        const Moment<L> impact{flight.ago + to_int(remaining * m(m.plan.values.ticks_per_second)),
                               {sweep.from + sweep.by * contact.share - contact.normal * contact.gap,
                                mix(start, end, contact.share)},
                               contact.normal};
        const Vec3<L> relative = impact.motion.velocity - contact.velocity;
        const Float<L> approach = -dot(relative, contact.normal);
        // What is slower than one sub-step's fall is no impact, and no bounce: that is what lets it rest.
        const Float<L> pressing = max(-dot(acceleration, contact.normal), 0.0f);
        const Float<L> gentle =
            pressing * seconds(m, m(m.plan.values.longest_substep)) + least_approach(relative);
        raise(m, Trigger::collision, approach > gentle || contact.kill, impact);

        const Mask<L> bounces = approach * contact.restitution > gentle;
        start = rebound(select(bounces, impact.motion.velocity, end), contact,
                        select(bounces, contact.restitution, Float<L>(0.0f)));
        const Vec3<L> after = select(bounces, start + (end - impact.motion.velocity), start);
        sweep = {impact.motion.position, (start + after) * (remaining * 0.5f), remaining};
        flight = select(contact.kill, Flight<L>{impact.motion, impact.ago, impact.ago},
                        Flight<L>{{impact.motion.position, after}, flight.ago, flight.death});
    };
    const auto try_sweep = [&] {
        const Contact<L> contact = first_contact(m, sweep, flight.ago);
        const Mask<L> meets = contact.share <= 1.0f;
        flight.motion.position = sweep.from + sweep.by;
        m.when(meets, [&] { respond(contact); }, sweep, start, flight);
        sweeps_left = select(meets && !contact.kill, sweeps_left - 1U, Uint<L>(0U));
    };
    m.loop([&] { return sweeps_left != 0U; }, try_sweep, sweep, start, flight, sweeps_left);
}

/// Fires the sub-emitters whose next firings fall between two points of a flight.
template <class M, class L>
void fire_along_path(M& m, Int<L> birth, const Flight<L>& from, const Flight<L>& to) {
    for (std::size_t index = 0; index < m.plan.links.size(); ++index) {
        if (m.plan.links[index].trigger != Trigger::path) continue;
        const std::uint32_t firings = m.plan.columns.firings + m.plan.links[index].index;
        Uint<L> occurrence = m.word(firings);
        const auto due = [&] { return birth - as_int(m(m.plan.values.links[index].age).at(occurrence)); };
        const auto fire_next = [&] {
            const Int<L> ago = due();
            const Float<L> share = to_float(from.ago - ago) / to_float(max(from.ago - to.ago, Int<L>(1)));
            const Motion<L> motion{mix(from.motion.position, to.motion.position, share),
                                   mix(from.motion.velocity, to.motion.velocity, share)};
            fire(m, index, true, occurrence, Moment<L>{ago, motion});
            occurrence = occurrence + 1U;
        };
        m.loop([&] { return due() >= max(to.ago, to.death + 1); }, fire_next, occurrence);
        m.set_word(firings, occurrence);
    }
}

template <class M, class L>
void take_substep(M& m, Int<L> birth, Flight<L>& flight) {
    const Values& values = m.plan.values;
    const Flight<L> from{tame(flight.motion), flight.ago, flight.death};
    const Motion<L>& start = from.motion;
    const Int<L> ticks = min(from.ago - max(from.death, Int<L>(0)), m(values.longest_substep));
    const Float<L> duration = seconds(m, ticks);

    // Forces taken at the middle of the sub-step make this the leapfrog method, in which orbits stay orbits.
    Vec3<L> acceleration = steady_acceleration(m);
    if (m.plan.forces != 0 || m.has_host_fields()) {
        const Vec3<L> middle = start.position + start.velocity * (duration * 0.5f);
        acceleration = acceleration + forces_at(m, middle, from.ago - (ticks >> 1U));
    }
    const Glide<L> glide = glide_for(m, ticks);
    Vec3<L> travel = glide.travel(start.velocity, acceleration);
    Vec3<L> velocity = start.velocity + glide.gain(start.velocity, acceleration, m(values.drag.rate));
    if (m.plan.speed_limit) {
        const Float<L> limit = effect_frame(m).scaled(m(values.speed_limit));
        const auto cap = [](Vec3<L> v, Float<L> most) { return v * min(most / max(length(v), tiny), 1.0f); };
        velocity = cap(velocity, limit);
        travel = cap(travel, limit * duration);
    }
    flight = {{start.position + travel, velocity}, from.ago - ticks, from.death};

    if (m.plan.colliders != 0 || m.has_host_fields()) {
        const Sweep<L> sweep{start.position, travel, duration};
        m.when(
            may_meet(m, sweep, flight.ago), [&] { collide(m, sweep, start.velocity, acceleration, flight); },
            flight);
    }
    if (m.plan.columns.firings != 0) fire_along_path(m, birth, from, flight);
    if (m.plan.columns.trail != 0) {
        extend_trail(m, start.position, flight.motion.position, from.ago - flight.ago, flight.ago);
    }
}

/// Takes a flight to the end of the step, or to its death. `birth` is the `ago` of the particle's birth.
template <class M, class L>
void fly(M& m, Int<L> birth, Flight<L>& flight) {
    m.loop([&] { return flight.ago > max(flight.death, Int<L>(0)); }, [&] { take_substep(m, birth, flight); },
           flight);
}

}  // namespace mote::kernels
