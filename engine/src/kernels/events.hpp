#pragma once

// What a particle sets off: children in other emitters, and reports to the host.

#include "kernels/ballistic.hpp"
#include "kernels/random_words.hpp"

namespace mote::kernels {

/// Holds a motion to where its squares and products fit in a float, whatever an effect's values multiply to.
template <class L>
Motion<L> clamp_motion(Motion<L> motion) {
    const auto within = [](Vec3<L> v, float limit) {
        return clamp(v, Vec3<L>::all(-limit), Vec3<L>::all(limit));
    };
    return {within(motion.position, 1e12f), within(motion.velocity, 1e9f)};
}

/// Where and when something happens to a particle, in the space that it is stored in.
template <class L>
struct EventPoint {
    Int<L> ago;
    Motion<L> motion;
    Vec3<L> normal = Vec3<L>::all(0.0f);  ///< Of the surface, in a collision.
};

/// Gives the child of one sub-emitter its births, in the lanes of `firing`.
template <class Ctx, class L>
void fire(Ctx& ctx, std::size_t sub_index, Mask<L> firing, Uint<L> occurrence, const EventPoint<L>& moment) {
    const SubEmitterPlan& sub = ctx.plan.sub_emitters[sub_index];
    const SubEmitterValues& values = ctx.plan.values.sub_emitters[sub_index];
    // Children that would be gone by the end of the step are never born.
    ctx.when(firing && moment.ago <= ctx(values.horizon), [&] {
        const RandomWords<L> words = random_words(ctx, slot::sub_emitter(sub.trigger, sub.index), occurrence);
        const auto world = storage_to_world(ctx);
        const Uint<L> quality = max(ctx.params()[&EmitterParams::child_quality], ctx(values.least_quality));
        const Vec3<L> zero = Vec3<L>::all(0.0f);
        const Vec3<L> up =
            sub.trigger == Trigger::collision ? moment.normal : unit_or(moment.motion.velocity, zero);
        const std::uint32_t color = ctx.plan.columns.color;
        const Spawn<L> spawn{.owner = ctx.word(column::owner),
                             .count = (ctx(values.count) * quality + (full_quality - 1)) >> 8U,
                             .id = {words.a, words.b},
                             .ago = moment.ago,
                             .flags = Spawn<L>::placed,
                             .delay = {0U, {0U, 0U}},
                             .skip = {0U, {0U, 0U}},
                             .position = world.point(moment.motion.position),
                             .velocity = world.vector(moment.motion.velocity) * ctx(values.inherit_velocity),
                             .up = sub.align ? world.direction(up) : zero,
                             .color = !sub.inherit_color ? Vec4<L>::all(1.0f)
                                      : color != 0       ? get<Vec4<float>>(ctx, color)
                                                         : ctx(ctx.plan.values.color.middle)};
        const Mask<L> stopped = has(ctx.params()[&EmitterParams::stopped_children], 1U << sub_index);
        ctx.when(random::unit<L>(words.c) < ctx(values.probability) && !stopped,
                 [&] { ctx.spawn(sub.child, spawn); });
    });
}

/// Fires every sub-emitter with this trigger, and tells the host if it has asked.
template <class Ctx, class L>
void raise(Ctx& ctx, Trigger trigger, Mask<L> happens, const EventPoint<L>& moment) {
    const bool collision = trigger == Trigger::collision;
    const std::uint32_t impacts = collision ? ctx.plan.columns.impacts : 0;
    const Uint<L> occurrence = impacts != 0 ? ctx.word(impacts) : Uint<L>(0U);
    if (impacts != 0) ctx.set_word(impacts, select(happens, occurrence + 1U, occurrence));
    for (std::size_t index = 0; index < ctx.plan.sub_emitters.size(); ++index) {
        if (ctx.plan.sub_emitters[index].trigger != trigger) continue;
        const Mask<L> firing =
            collision ? happens && occurrence < ctx(ctx.plan.values.sub_emitters[index].times) : happens;
        fire(ctx, index, firing, occurrence, moment);
    }

    if (collision ? !ctx.plan.report_collisions : trigger != Trigger::death || !ctx.plan.report_deaths)
        return;
    // Past half the longest span, `ago` may have been cut short, and the event's time is not known.
    ctx.when(happens && moment.ago < longest_span / 2, [&] {
        const auto world = storage_to_world(ctx);
        ctx.report(Report<L>{.row = row_of(ctx.word(column::owner)),
                             .serial = ctx.instance()[&InstanceRecord::serial],
                             .emitter = ctx(ctx.plan.values.emitter),
                             .collision = collision ? 1U : 0U,
                             .id = get<Uint64<float>>(ctx, column::id),
                             .step_end = ctx.instance()[&InstanceRecord::time],
                             .ago = moment.ago,
                             .position = world.point(moment.motion.position),
                             .velocity = world.vector(moment.motion.velocity),
                             .normal = world.direction(moment.normal)});
    });
}

}  // namespace mote::kernels
