#pragma once

// What a particle sets off: children in other emitters, and reports to the host.

#include "kernels/dice.hpp"
#include "kernels/glide.hpp"

namespace mote::kernels {

/// Holds a motion to where its squares and products fit in a float, whatever an effect's values multiply to.
template <class L>
Motion<L> tame(Motion<L> motion) {
    const auto within = [](Vec3<L> v, float limit) {
        return clamp(v, Vec3<L>::all(-limit), Vec3<L>::all(limit));
    };
    return {within(motion.position, 1e12f), within(motion.velocity, 1e9f)};
}

/// Where and when something happens to a particle, in the space that it is stored in.
template <class L>
struct Moment {
    Int<L> ago;
    Motion<L> motion;
    Vec3<L> normal = Vec3<L>::all(0.0f);  ///< Of the surface, in a collision.
};

/// Gives the child of one link its births, in the lanes of `firing`.
template <class M, class L>
void fire(M& m, std::size_t link_index, Mask<L> firing, Uint<L> occurrence, const Moment<L>& moment) {
    const Link& link = m.plan.links[link_index];
    const LinkValues& values = m.plan.values.links[link_index];
    // Children that would be gone by the end of the step are never born.
    m.when(firing && moment.ago <= m(values.horizon), [&] {
        const Dice<L> dice = roll(m, slot::link(link.trigger, link.index), occurrence);
        const auto world = storage_frame(m);
        const Uint<L> quality = max(m.conditions()[&Conditions::quality], m(values.least_quality));
        const Vec3<L> zero = Vec3<L>::all(0.0f);
        const Vec3<L> up =
            link.trigger == Trigger::collision ? moment.normal : unit_or(moment.motion.velocity, zero);
        const std::uint32_t color = m.plan.columns.color;
        const Spawn<L> spawn{.row = m.word(column::row),
                             .count = (m(values.count) * quality + (full_quality - 1)) >> 8U,
                             .id = {dice.a, dice.b},
                             .ago = moment.ago,
                             .flags = Spawn<L>::placed,
                             .delay = {0U, {0U, 0U}},
                             .skip = {0U, {0U, 0U}},
                             .position = world.point(moment.motion.position),
                             .velocity = world.vector(moment.motion.velocity) * m(values.inherit_velocity),
                             .up = link.align ? world.direction(up) : zero,
                             .color = !link.inherit_color ? Vec4<L>::all(1.0f)
                                      : color != 0        ? get<Vec4<float>>(m, color)
                                                          : m(m.plan.values.color.middle)};
        m.when(random::unit<L>(dice.c) < m(values.probability), [&] { m.spawn(link.child, spawn); });
    });
}

/// Fires every link with this trigger, and tells the host if it has asked.
template <class M, class L>
void raise(M& m, Trigger trigger, Mask<L> happens, const Moment<L>& moment) {
    const bool collision = trigger == Trigger::collision;
    const std::uint32_t impacts = collision ? m.plan.columns.impacts : 0;
    const Uint<L> occurrence = impacts != 0 ? m.word(impacts) : Uint<L>(0U);
    if (impacts != 0) m.set_word(impacts, select(happens, occurrence + 1U, occurrence));
    for (std::size_t index = 0; index < m.plan.links.size(); ++index) {
        if (m.plan.links[index].trigger != trigger) continue;
        const Mask<L> firing =
            collision ? happens && occurrence < m(m.plan.values.links[index].times) : happens;
        fire(m, index, firing, occurrence, moment);
    }

    if (collision ? !m.plan.report_collisions : trigger != Trigger::death || !m.plan.report_deaths) return;
    // Past half the longest span, `ago` may have been cut short, and the event's time is not known.
    m.when(happens && moment.ago < longest_span / 2, [&] {
        const auto world = storage_frame(m);
        m.report(Report<L>{.row = m.word(column::row),
                           .serial = m.instance()[&Row::serial],
                           .emitter = m(m.plan.values.emitter),
                           .collision = collision ? 1U : 0U,
                           .id = get<Long<float>>(m, column::id),
                           .step_end = m.instance()[&Row::time],
                           .ago = moment.ago,
                           .position = world.point(moment.motion.position),
                           .velocity = world.vector(moment.motion.velocity),
                           .normal = world.direction(moment.normal)});
    });
}

}  // namespace mote::kernels
