#pragma once

// The birth kernel: fills every column of a new particle, as it is at the instant of its birth.

#include "kernels/events.hpp"
#include "kernels/orientation.hpp"
#include "kernels/shapes.hpp"
#include "kernels/trail.hpp"

namespace mote::kernels {

/// A unit vector in the emitter's cone.
template <class Ctx, class L>
Vec3<L> sample_direction(Ctx& ctx, RandomWords<L> words, Vec3<L> outward) {
    const Values& values = ctx.plan.values;
    const Distribution distribution = ctx.plan.distributions.direction;
    const Float<L> s = random::shape<L>(distribution, words.c, table_at(ctx, values.direction_table));
    const Float<L> share = distribution == Distribution::curve ? s * 0.5f + 0.5f : abs(s);
    const Vec3<L> in_cone = on_sphere<L>(min(share * ctx(values.cone_height), 2.0f), words.d);
    return ctx.plan.outward ? basis_around(outward).turn(in_cone) : ctx(values.aim).turn(in_cone);
}

/// Where the instance was, `ago` ticks before the end of the step.
template <class L>
struct InstanceMotion {
    Vec3<L> position, velocity;
    Float<L> scale;
    Float<L> earlier;  ///< The share of the step's movement that was still to come.

    auto fields() { return std::tie(position, velocity, scale, earlier); }
};

template <class Ctx, class L = LanesOf<Ctx>>
InstanceMotion<L> instance_motion_at(Ctx& ctx, Uint<L> flags, Int<L> ago) {
    const auto instance = ctx.instance();
    InstanceMotion<L> then{instance[&InstanceRecord::position], Vec3<L>::all(0.0f),
                           instance[&InstanceRecord::scale], 0.0f};
    const auto go_back = [&] {
        const Vec3<L> moved = instance[&InstanceRecord::moved];
        then.earlier = share_to_come(ctx, ago);
        then.position = then.position - moved * then.earlier;
        then.velocity = instance_velocity(ctx, moved, ago);
        then.scale = then.scale - instance[&InstanceRecord::grown] * then.earlier;
    };
    ctx.when(has(flags, InstanceRecord::moving), go_back, then);
    return then;
}

/// Takes a motion from the emitter's axes to the space that particles are stored in, and stores those axes
/// where they show. Returns their scale.
template <class Ctx, class Order, class L>
Float<L> place(Ctx& ctx, const Order& spawn, Mask<L> placed, Int<L> ago, Motion<L>& motion) {
    const auto instance = ctx.instance();
    const Uint<L> flags = instance[&InstanceRecord::flags];
    const auto from_world = world_to_storage(ctx);
    const InstanceMotion<L> then = instance_motion_at(ctx, flags, ago);
    const auto turn = [](const Basis<L>& axes, Motion<L> before) {
        return Motion<L>{axes.turn(before.position), axes.turn(before.velocity)};
    };

    Motion<L> source{ctx.plan.local ? Vec3<L>::all(0.0f) : then.position,
                     from_world.vector(then.velocity) * ctx(ctx.plan.values.inherit_velocity)};
    Mask<L> aligned = false;
    Vec3<L> tilt{0.0f, 1.0f, 0.0f};  // Where +Y goes, in the instance's axes.
    const auto take_place = [&] {
        source = {from_world.point(spawn[&Spawn<float>::position]),
                  from_world.vector(spawn[&Spawn<float>::velocity])};
        const Vec3<L> up = spawn[&Spawn<float>::up];
        aligned = dot(up, up) > 0.5f;
        tilt = select(aligned, instance_to_world(ctx).inverse().direction(up), tilt);
        motion = select(aligned, turn(basis_around(tilt), motion), motion);
    };
    ctx.when(placed, take_place, source, aligned, tilt, motion);

    const Float<L> scale = ctx.plan.local ? Float<L>(1.0f) : then.scale;
    // The tilt was found from the axes at the end of the step.
    const auto to_come = [&] { return select(aligned, Float<L>(0.0f), then.earlier); };
    if (!ctx.plan.local)
        ctx.when(
            has(flags, InstanceRecord::rotated), [&] { motion = turn(axes_at(ctx, to_come()), motion); },
            motion);
    if (ctx.plan.columns.orientation != 0) {
        const Vec4<L> own = quaternion_around(tilt);
        put(ctx, ctx.plan.columns.orientation,
            ctx.plan.local ? own : within(rotation_at(ctx, to_come()), instance_mirrors(ctx), own));
    }
    motion = {source.position + motion.position * scale, source.velocity + motion.velocity * scale};
    // Inherited speed is the one thing that can multiply from generation to generation.
    ctx.when(placed || has(flags, InstanceRecord::moving), [&] { motion = clamp_motion(motion); }, motion);
    return scale;
}

/// Rotation, frame and colour, for the emitters that keep them.
template <class Ctx, class Order, class L = LanesOf<Ctx>>
void init_attributes(Ctx& ctx, const Order& spawn, Mask<L> placed) {
    const Columns& columns = ctx.plan.columns;
    if (columns.rotation == 0 && columns.frame == 0 && columns.color == 0) return;
    const Values& values = ctx.plan.values;
    const auto& distributions = ctx.plan.distributions;
    const RandomWords<L> words = random_words(ctx, slot::attributes);
    if (columns.rotation != 0) {
        put(ctx, columns.rotation, draw(ctx, distributions.rotation, values.rotation, words.a));
        put(ctx, columns.rotation + 1, draw(ctx, distributions.spin, values.spin, words.b));
    }
    if (columns.frame != 0) {
        put(ctx, columns.frame,
            to_float(floor_to_int(draw(ctx, distributions.frame, values.frame, words.c))));
    }
    if (columns.color != 0) {
        const auto from_palette = [&] {
            const Uint<L> choice = random::pick<L>(words.d, table_at(ctx, values.color.table));
            return look_up<Vec4<float>>(ctx, ctx(values.palette) + (choice << 2U));
        };
        Vec4<L> color =
            ctx.plan.palette ? from_palette() : draw(ctx, distributions.color, values.color, words.d);
        const auto inherit = [&] {
            color = min(color * spawn[&Spawn<float>::color], Vec4<L>::all(limits::magnitude));
        };
        ctx.when(placed, inherit, color);
        put(ctx, columns.color, color);
    }
}

/// What the axis stream shows of a particle for all its life. Keeping it costs less than Philox in each
/// frame.
template <class Ctx, class L = LanesOf<Ctx>>
void choose_axis(Ctx& ctx) {
    const RandomWords<L> words = random_words(ctx, slot::axis);
    put(ctx, ctx.plan.columns.axis, random::unit<L>(words.c));
    if (ctx.plan.form.axis == AxisSource::random)
        put(ctx, ctx.plan.columns.axis + 1, on_sphere<L>(random::unit<L>(words.a) * 2.0f, words.b));
}

/// Names birth `number` of the Spawn record `spawn`, and returns its random words. Until the newborn is taken
/// over the rest of the step, its `ticks_left` column holds the ticks of that rest.
template <class Ctx, class Order, class L = LanesOf<Ctx>>
RandomWords<L> identify(Ctx& ctx, const Order& spawn, std::type_identity_t<Uint<L>> number) {
    using Fields = Spawn<float>;
    Int<L> ago = spawn[&Fields::ago];
    ctx.when(
        has(spawn[&Fields::flags], Fields::thinned), [&] { number = spawn[&Fields::skip].at(number); },
        number);
    ctx.when(number != 0U, [&] { ago = ago - as_int(spawn[&Fields::delay].at(number)); }, ago);
    put(ctx, column::owner, spawn[&Fields::owner]);
    put(ctx, column::id, spawn[&Fields::id] + number);
    put(ctx, column::ticks_left, ago);
    return random_words(ctx, slot::launch);
}

/// Fills the other columns of a particle that has been identified.
template <class Ctx, class Order, class L>
void init_particle(Ctx& ctx, const Order& spawn, RandomWords<L> words) {
    const Values& values = ctx.plan.values;
    const Columns& columns = ctx.plan.columns;
    const Mask<L> placed = has(spawn[&Spawn<float>::flags], Spawn<float>::placed);
    const Int<L> ago = get<std::int32_t>(ctx, column::ticks_left);
    const auto& distributions = ctx.plan.distributions;
    const Float<L> lifetime = draw(ctx, distributions.lifetime, values.lifetime, words.a);
    put(ctx, column::lifetime, max(to_int(lifetime * ctx(values.ticks_per_second) + 0.5f), Int<L>(1)));

    const ShapePoint<L> point = sample_shape(ctx);
    Motion<L> motion{point.position, sample_direction(ctx, words, point.outward) *
                                         draw(ctx, distributions.speed, values.speed, words.b)};
    const Float<L> scale = place(ctx, spawn, placed, ago, motion);
    put(ctx, column::position, motion);
    const Float<L> size = draw(ctx, distributions.size, values.size, words.fifth()) * scale;
    put(ctx, column::size,
        ctx.has_mirrors() && !ctx.plan.local ? select(instance_mirrors(ctx), -abs(size), abs(size)) : size);

    if (columns.count != column::base_count) {
        init_attributes(ctx, spawn, placed);
        if (columns.axis != 0) choose_axis(ctx);
        if (columns.strand != 0) put(ctx, columns.strand, spawn[&Spawn<float>::strand]);
        if (columns.impacts != 0) put(ctx, columns.impacts, Uint<L>(0U));
        for (const SubEmitterPlan& sub : ctx.plan.sub_emitters) {
            if (sub.trigger == Trigger::path) put(ctx, columns.firings + sub.index, Uint<L>(0U));
        }
        if (columns.trail != 0) start_trail(ctx, motion.position, ctx.ring_clock() - ago);
    }
    if (!ctx.plan.sub_emitters.empty()) raise(ctx, Trigger::birth, true, EventPoint<L>{ago, motion});
}

}  // namespace mote::kernels
