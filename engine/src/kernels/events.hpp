#pragma once

// What a particle sets off: children in other emitters, and reports to the host.

#include "kernels/ballistic.hpp"
#include "kernels/random_words.hpp"

namespace mote::kernels {

template <class L>
Vec3<L> clamp_velocity(Vec3<L> velocity) {
    return clamp(velocity, Vec3<L>::all(-1e9f), Vec3<L>::all(1e9f));
}

/// Holds a motion to where its squares and products fit in a float, whatever an effect's values multiply to.
template <class L>
Motion<L> clamp_motion(Motion<L> motion) {
    return {bounded(motion.position), clamp_velocity(motion.velocity)};
}

/// Where and when something happens to a particle, in the space that it is stored in.
template <class L>
struct EventPoint {
    Int<L> ago;
    Motion<L> motion;
    Vec3<L> normal = Vec3<L>::all(0.0f);  ///< Of the surface, in a collision.
};

/// The same in the world. A local particle also has the velocity of its instance.
template <class Ctx, class L>
EventPoint<L> in_world(Ctx& ctx, const EventPoint<L>& moment) {
    if (!ctx.plan.local) return moment;
    const auto world = storage_to_world(ctx);

    EventPoint<L> seen{moment.ago,
                       {world.point(moment.motion.position), world.vector(moment.motion.velocity)},
                       world.direction(moment.normal)};
    const auto go_back = [&] {
        const PastPose<L> then = pose_at(ctx, share_to_come(ctx, moment.ago));
        const PastPose<L> start = pose_at(ctx, Float<L>(1.0f));
        const Vec3<L> moved =
            ctx.instance()[&InstanceRecord::moved] +
            (world.vector(moment.motion.position) - start.axes.turn(moment.motion.position) * start.scale);
        seen.motion = {
            then.to_world(moment.motion.position),
            then.axes.turn(moment.motion.velocity) * then.scale + instance_velocity(ctx, moved, moment.ago)};
        seen.normal = then.axes.turn(moment.normal);
    };
    if (ctx.has_movement())
        ctx.when(instance_is(ctx, InstanceRecord::moving), go_back, seen.motion, seen.normal);
    return seen;
}

/// The same for a child in local space, which takes its place by the instance's pose at the end of the step.
template <class Ctx, class L>
EventPoint<L> for_local_child(Ctx& ctx, EventPoint<L> moment) {
    const auto world = instance_to_world(ctx);
    Vec3<L>& position = moment.motion.position;
    if (ctx.plan.local)
        return {moment.ago,
                {world.point(position), world.vector(moment.motion.velocity)},
                world.direction(moment.normal)};
    const auto carry = [&] {
        position = world.point(pose_at(ctx, share_to_come(ctx, moment.ago)).from_world(position));
    };
    if (ctx.has_movement()) ctx.when(instance_is(ctx, InstanceRecord::moving), carry, position);
    return moment;
}

/// See Spawn::strand.
template <class Ctx, class L = LanesOf<Ctx>>
Uint<L> strand_of_children(Ctx& ctx, std::size_t sub_index) {
    const SubEmitterPlan& sub = ctx.plan.sub_emitters[sub_index];
    if (!sub.own_strand)
        return ctx.plan.columns.strand != 0 ? ctx.word(ctx.plan.columns.strand) : Uint<L>(0U);
    const Uint64<L> id = get<Uint64<float>>(ctx, column::id);
    const Uint<L> parent = id.low + id.high + ctx.params()[&EmitterParams::key].low +
                           static_cast<std::uint32_t>(sub_index) * 0x9E3779B1U;
    return ctx.plan.local && !sub.local_child ? parent + ctx.params()[&EmitterParams::jumps] * 0x85EBCA6BU
                                              : parent;
}

/// Gives the child of one sub-emitter its births, in the lanes of `firing`.
template <class Ctx, class L>
void fire(Ctx& ctx, std::size_t sub_index, Mask<L> firing, Uint<L> occurrence, const EventPoint<L>& moment) {
    const SubEmitterPlan& sub = ctx.plan.sub_emitters[sub_index];
    const SubEmitterValues& values = ctx.plan.sub_values[sub_index];
    // Children that would be gone by the end of the step are never born.
    ctx.when(firing && moment.ago <= ctx(values.horizon), [&] {
        const RandomWords<L> words = random_words(ctx, slot::sub_emitter(sub.trigger, sub.index), occurrence);
        const EventPoint<L> seen = sub.local_child ? for_local_child(ctx, moment) : in_world(ctx, moment);
        const Uint<L> quality = max(ctx.params()[&EmitterParams::child_quality], ctx(values.least_quality));
        const Vec3<L> zero = Vec3<L>::all(0.0f);
        const auto up = [&] {
            return sub.trigger == Trigger::collision ? seen.normal : unit_or(seen.motion.velocity, zero);
        };
        const std::uint32_t color = ctx.plan.columns.color;
        const Spawn<L> spawn{.owner = ctx.word(column::owner),
                             .count = (ctx(values.count) * quality + (full_quality - 1)) >> 8U,
                             .id = {words.a, words.b},
                             .ago = moment.ago,
                             .flags = Spawn<L>::placed,
                             .delay = {0U, {0U, 0U}},
                             .skip = {0U, {0U, 0U}},
                             .position = seen.motion.position,
                             .velocity = seen.motion.velocity * ctx(values.inherit_velocity),
                             .up = sub.align ? up() : zero,
                             .color = !sub.inherit_color ? Vec4<L>::all(1.0f)
                                      : color != 0       ? get<Vec4<float>>(ctx, color)
                                                         : ctx(ctx.plan.values.color.middle),
                             .strand = strand_of_children(ctx, sub_index)};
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
            collision ? happens && occurrence < ctx(ctx.plan.sub_values[index].times) : happens;
        fire(ctx, index, firing, occurrence, moment);
    }

    if (collision ? !ctx.plan.report_collisions : trigger != Trigger::death || !ctx.plan.report_deaths)
        return;
    ctx.when(happens && moment.ago < ctx.params()[&EmitterParams::reported_ticks], [&] {
        const EventPoint<L> seen = in_world(ctx, moment);
        ctx.report(Report<L>{.row = row_of(ctx.word(column::owner)),
                             .serial = ctx.instance()[&InstanceRecord::serial],
                             .emitter = ctx(ctx.plan.values.emitter),
                             .collision = collision ? 1U : 0U,
                             .id = get<Uint64<float>>(ctx, column::id),
                             .step_end = time_of(ctx),
                             .ago = moment.ago,
                             .position = seen.motion.position,
                             .velocity = seen.motion.velocity,
                             .normal = seen.normal});
    });
}

}  // namespace mote::kernels
