#pragma once

// Gravity, wind and drag have a closed form. Where nothing else acts on an emitter's particles, their columns
// keep the position and velocity that they set out with, and the present ones are worked out when needed. So
// a step touches one column, and the frame rate cannot change a bit of the path.
//
// When the path's terms are about to change (a new scale, an edit, a force from the host), the particles are
// rebased: they set out anew from where they are.

#include "kernels/frame.hpp"

namespace mote::kernels {

/// A particle's position and velocity.
template <class L>
struct Motion {
    Vec3<L> position, velocity;

    auto fields() { return std::tie(position, velocity); }
};

/// The exact solution of dv/dt = acceleration - drag * v over one span of time.
template <class L>
struct Glide {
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

template <class M, class L = LanesOf<M>>
Glide<L> glide_for(M& m, std::type_identity_t<Int<L>> ticks) {
    const Float<L> t = seconds(m, ticks);
    const DragValues& drag = m.plan.values.drag;
    // The textbook form cancels as drag * t nears 0, so short spans take a series.
    const auto term = [&](std::size_t power) { return m(drag.series[power]); };
    const Float<L> square = t * t;
    const Float<L> second =
        square * (term(0) + term(1) * t) + square * square * (term(2) + term(3) * t + term(4) * square);
    Glide<L> glide{t - m(drag.rate) * second, second};
    const auto textbook = [&] {
        glide.first = (1.0f - exp(-m(drag.rate) * t)) * m(drag.per_rate);
        glide.second = (t - glide.first) * m(drag.per_rate);
    };
    m.when(t > m(drag.series_end), textbook, glide);
    return glide;
}

/// Gravity and wind, which are in the world's axes, in the space that particles are stored in.
template <class M, class L = LanesOf<M>>
Vec3<L> steady_acceleration(M& m) {
    const Vec3<L> acceleration = m(m.plan.values.acceleration);
    return m.plan.local ? instance_frame(m).inverse().direction(acceleration)
                        : acceleration * m.instance()[&Row::scale];
}

template <class M, class L = LanesOf<M>>
Int<L> age_in_ticks(M& m) {
    return get<std::int32_t>(m, column::life) - get<std::int32_t>(m, column::left);
}

/// The motion `ago` ticks before the end of the step, in the space that particles are stored in. With
/// sub-steps the columns are up to date, and it is theirs. Without `with_velocity`, only the position is
/// right.
template <class M, class L = LanesOf<M>>
Motion<L> motion_of(M& m, bool with_velocity, std::type_identity_t<Int<L>> ago = 0) {
    Motion<L> motion = get<Motion<float>>(m, column::position);
    if (m.plan.substeps) return motion;
    const Glide<L> glide = glide_for(m, min(age_in_ticks(m), m.instance()[&Row::lag]) - ago);
    const Vec3<L> acceleration = steady_acceleration(m);
    motion.position = motion.position + glide.travel(motion.velocity, acceleration);
    if (with_velocity)
        motion.velocity =
            motion.velocity + glide.gain(motion.velocity, acceleration, m(m.plan.values.drag.rate));
    return motion;
}

/// Brings the columns up to date for the instances that ask for it. The world then sets their lag to 0.
template <class M>
void rebase(M& m) {
    if (m.plan.substeps) return;
    m.when(has(m.instance()[&Row::flags], Row::rebased),
           [&] { put(m, column::position, motion_of(m, true)); });
}

}  // namespace mote::kernels
