#pragma once

// The kernels that take particles through a step. Each returns the lanes whose particles have gone.

#include "kernels/flight.hpp"

namespace mote::kernels {

/// For every emitter. Without `Substeps`, only for those that need none.
template <bool Substeps, class M, class L = LanesOf<M>>
Mask<L> advance(M& m, std::type_identity_t<Mask<L>> newborn) {
    const Int<L> life = get<std::int32_t>(m, column::life);
    const Int<L> stored = get<std::int32_t>(m, column::left);
    Int<L> span = stored;
    Mask<L> cleared = false;
    const auto ask_instance = [&] {
        cleared = has(m.instance()[&Row::flags], Row::cleared);
        span = select(cleared, Int<L>(0), m.instance()[&Row::span]);
    };
    m.when(!newborn, ask_instance, span, cleared);
    const Int<L> left = select(newborn, life, stored);

    Flight<L> flight{get<Motion<float>>(m, column::position), span, span - left};
    if constexpr (Substeps) {
        const Int<L> natural_death = flight.death;
        fly(m, span + (life - left), flight);
        if (m.plan.columns.trail != 0) {
            // A collider may have cut the life short. The age runs on, and the trail draws in to the grave.
            put(m, column::life, max(life - (flight.death - natural_death), Int<L>(1)));
            const Vec3<L> grave = flight.motion.position;
            extend_trail(m, grave, grave, min(flight.ago, m(m.plan.values.linger)), Int<L>(0));
        }
    } else {
        flight.motion =
            glide_for(m, min(span, left)).carry(flight.motion, steady_acceleration(m, m.instance()));
    }
    put(m, column::position, flight.motion);
    put(m, column::left, -flight.death);

    if (m.plan.death_events) {
        raise(m, Trigger::death, left > 0 && flight.death >= 0, Moment<L>{flight.death, flight.motion});
    }
    return cleared || flight.death >= m(m.plan.values.linger);
}

/// A step that is the same for every particle of a closed-form emitter with no death events.
template <class L>
struct Lockstep {
    Int<L> span;
    Glide<L> glide;
    Vec3<L> acceleration;
};

template <class M, class Record, class L = LanesOf<M>>
Lockstep<L> lockstep(M& m, const Record& instance) {
    const Int<L> span = instance[&Row::span];
    return {span, glide_for(m, span), steady_acceleration(m, instance)};
}

/// Gives survivors the same bits as advance(), and touches seven columns.
template <class M, class L>
Mask<L> advance_in_lockstep(M& m, const Lockstep<L>& step) {
    put(m, column::position, step.glide.carry(get<Motion<float>>(m, column::position), step.acceleration));
    const Int<L> left = get<std::int32_t>(m, column::left) - step.span;
    put(m, column::left, left);
    return left < 1;
}

/// Moves all that is stored in world space, for a shift of the origin.
template <class M, class L>
void translate(M& m, Vec3<L> by) {
    if (m.plan.local) return;
    const auto move = [&](std::uint32_t first) { put(m, first, get<Vec3<float>>(m, first) + by); };
    move(column::position);
    if (m.plan.columns.trail == 0) return;
    for (std::uint32_t sample = 0; sample <= m.plan.trail_segments; ++sample) {
        move(m.plan.columns.trail_sample(sample));
    }
}

}  // namespace mote::kernels
