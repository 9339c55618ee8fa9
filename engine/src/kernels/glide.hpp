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
    Float<L> loss;    ///< 1 - e^(-drag t)
    Float<L> first;   ///< The integral of e^(-drag t); t without drag.
    Float<L> second;  ///< The integral of `first`; t^2 / 2 without drag.

    auto fields() { return std::tie(loss, first, second); }

    Vec3<L> travel(Vec3<L> velocity, Vec3<L> acceleration) const {
        return velocity * first + acceleration * second;
    }
    Vec3<L> gain(Vec3<L> velocity, Vec3<L> acceleration) const {
        return acceleration * first - velocity * loss;
    }
};

template <class M, class L = LanesOf<M>>
Glide<L> glide_for(M& m, std::type_identity_t<Int<L>> ticks) {
    const Float<L> t = seconds(m, ticks);
    const Float<L> x = m(m.plan.values.drag) * t;
    // The textbook form cancels as x nears 0. Up to 1/2, this is (e^-x - 1 + x) / x^2 to within 4e-8.
    const Float<L> square = x * x;
    const Float<L> series = polynomial(x, 0.5f, -0.166666581f) +
                            square * polynomial(x, 0.0416611746f, -0.00827782536f, 0.0012064662f);
    const Float<L> share = 1.0f - x * series;
    Glide<L> glide{x * share, t * share, t * t * series};
    const auto textbook = [&] {
        const Float<L> per_drag = 1.0f / m(m.plan.values.drag);
        glide.loss = 1.0f - exp(-x);
        glide.first = glide.loss * per_drag;
        glide.second = (t - glide.first) * per_drag;
    };
    m.when(x > 0.5f, textbook, glide);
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
    if (with_velocity) motion.velocity = motion.velocity + glide.gain(motion.velocity, acceleration);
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
