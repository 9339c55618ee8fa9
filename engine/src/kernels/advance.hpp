#pragma once

// The kernels that take particles through a step. grow_older and advance return the lanes whose
// particles have gone.

#include "kernels/flight.hpp"

namespace mote::kernels {

/// The ticks that a particle has left to live as it enters a step, and its share of that step.
template <class L>
struct Entrance {
    Int<L> left, span;

    auto fields() { return std::tie(left, span); }
};

/// `newborn` is a mask or a bool.
template <class M, class Condition, class L = LanesOf<M>>
Entrance<L> enter_step(M& m, Condition newborn) {
    const Int<L> stored = get<std::int32_t>(m, column::left);
    Entrance<L> entrance{stored, stored};
    m.when(newborn, [&] { entrance.left = get<std::int32_t>(m, column::life); }, entrance.left);
    m.when(!newborn, [&] { entrance.span = m.instance()[&Row::span]; }, entrance.span);
    return entrance;
}

/// For closed-form paths, on which only the clock needs to move. `death_events` is the plan's.
template <class M, class L>
Mask<L> grow_older(M& m, Entrance<L> entrance, bool death_events) {
    const Int<L> left = entrance.left - entrance.span;
    put(m, column::left, left);
    const Mask<L> cleared = entrance.span == Row::cleared;
    if (death_events) {
        m.when(left < 1 && !cleared,
               [&] { raise(m, Trigger::death, true, Moment<L>{-left, motion_of(m, true, -left)}); });
    }
    return left < 1 || cleared;
}

/// For all other paths.
template <class M, class L>
Mask<L> advance(M& m, Entrance<L> entrance) {
    const Int<L> life = get<std::int32_t>(m, column::life);
    const Int<L> span = max(entrance.span, Int<L>(0));
    const Int<L> natural_death = span - entrance.left;
    Flight<L> flight{get<Motion<float>>(m, column::position), span, natural_death};
    fly(m, natural_death + life, flight);
    put(m, column::position, flight.motion);
    put(m, column::left, -flight.death);

    if (m.plan.columns.trail != 0) {
        // A collider may have cut the life short. The age runs on, and the trail draws in to the grave.
        put(m, column::life, max(life - (flight.death - natural_death), Int<L>(1)));
        const Vec3<L> grave = flight.motion.position;
        extend_trail(m, grave, grave, min(flight.ago, m(m.plan.values.linger)), Int<L>(0));
    }
    if (m.plan.death_events) {
        raise(m, Trigger::death, entrance.left > 0 && flight.death >= 0,
              Moment<L>{flight.death, flight.motion});
    }
    return entrance.span == Row::cleared || flight.death >= m(m.plan.values.linger);
}

/// Moves all that is stored in world space, for a shift of the origin.
template <class M, class L>
void translate(M& m, Vec3<L> by) {
    if (m.plan.local) return;
    const auto move = [&](std::size_t first) { put(m, first, get<Vec3<float>>(m, first) + by); };
    move(column::position);
    if (m.plan.columns.trail == 0) return;
    for (std::uint32_t sample = 0; sample <= m.plan.trail_segments; ++sample) {
        move(m.plan.columns.trail_sample(sample));
    }
}

}  // namespace mote::kernels
