#pragma once

// The birth kernel: fills every column of a new particle, as it is at the instant of its birth.

#include "kernels/events.hpp"
#include "kernels/shapes.hpp"
#include "kernels/trail.hpp"

namespace mote::kernels {

/// A unit vector in the emitter's cone.
template <class M, class L>
Vec3<L> heading(M& m, Dice<L> dice, Vec3<L> outward) {
    const Values& values = m.plan.values;
    const Distribution distribution = m.plan.distributions.direction;
    const Float<L> s = random::shape<L>(distribution, dice.c, table_at(m, values.direction_table));
    const Float<L> share = distribution == Distribution::curve ? s * 0.5f + 0.5f : abs(s);
    const Vec3<L> in_cone = on_sphere<L>(min(share * m(values.cone_height), 2.0f), dice.d);
    return m.plan.outward ? basis_around(outward).turn(in_cone) : m(values.aim).turn(in_cone);
}

/// Where the instance was, `ago` ticks before the end of the step.
template <class L>
struct Stance {
    Vec3<L> position, velocity;
    Float<L> scale;
    Float<L> earlier;  ///< The share of the step's movement that was still to come.

    auto fields() { return std::tie(position, velocity, scale, earlier); }
};

template <class M, class L = LanesOf<M>>
Stance<L> stance_at(M& m, Uint<L> flags, Int<L> ago) {
    const auto instance = m.instance();
    Stance<L> stance{instance[&Row::position], Vec3<L>::all(0.0f), instance[&Row::scale], 0.0f};
    const auto go_back = [&] {
        const Float<L> per_tick = instance[&Row::per_tick];
        const Vec3<L> moved = instance[&Row::moved];
        stance.earlier = min(to_float(ago) * per_tick, 1.0f);
        stance.position = stance.position - moved * stance.earlier;
        stance.velocity = moved * (per_tick * m(m.plan.values.ticks_per_second));
        stance.scale = stance.scale - instance[&Row::grown] * stance.earlier;
    };
    m.when(has(flags, Row::moving), go_back, stance);
    return stance;
}

/// Takes a motion from the emitter's axes to the space that particles are stored in. Returns its scale.
template <class M, class Order, class L>
Float<L> place(M& m, const Order& spawn, Mask<L> placed, Int<L> ago, Motion<L>& motion) {
    const auto instance = m.instance();
    const Uint<L> flags = instance[&Row::flags];
    const auto from_world = host_frame(m);
    const Stance<L> stance = stance_at(m, flags, ago);
    const auto turn = [](const Basis<L>& axes, Motion<L> before) {
        return Motion<L>{axes.turn(before.position), axes.turn(before.velocity)};
    };

    Motion<L> source{m.plan.local ? Vec3<L>::all(0.0f) : stance.position,
                     from_world.vector(stance.velocity) * m(m.plan.values.inherit_velocity)};
    Mask<L> aligned = false;
    const auto take_place = [&] {
        source = {from_world.point(spawn[&Spawn<float>::position]),
                  from_world.vector(spawn[&Spawn<float>::velocity])};
        const Vec3<L> up = spawn[&Spawn<float>::up];
        aligned = dot(up, up) > 0.5f;
        motion = select(aligned, turn(basis_around(from_world.direction(up)), motion), motion);
    };
    m.when(placed, take_place, source, aligned, motion);

    const Float<L> scale = m.plan.local ? Float<L>(1.0f) : stance.scale;
    if (!m.plan.local) {
        const auto follow = [&] {
            motion =
                turn(basis_of(instance[&Row::rotation] - instance[&Row::turned] * stance.earlier), motion);
        };
        m.when(has(flags, Row::rotated) && !aligned, follow, motion);
    }
    motion = {source.position + motion.position * scale, source.velocity + motion.velocity * scale};
    // Inherited speed is the one thing that can multiply from generation to generation.
    m.when(placed || has(flags, Row::moving), [&] { motion = tame(motion); }, motion);
    return scale;
}

/// Rotation, frame and colour, for the emitters that keep them.
template <class M, class Order, class L = LanesOf<M>>
void dress(M& m, const Order& spawn, Mask<L> placed) {
    const Columns& columns = m.plan.columns;
    if (columns.rotation == 0 && columns.frame == 0 && columns.color == 0) return;
    const Values& values = m.plan.values;
    const auto& distributions = m.plan.distributions;
    const Dice<L> dice = roll(m, slot::dress);
    if (columns.rotation != 0) {
        put(m, columns.rotation, draw(m, distributions.rotation, values.rotation, dice.a));
        put(m, columns.rotation + 1, draw(m, distributions.spin, values.spin, dice.b));
    }
    if (columns.frame != 0) {
        put(m, columns.frame, to_float(floor_to_int(draw(m, distributions.frame, values.frame, dice.c))));
    }
    if (columns.color != 0) {
        const auto from_palette = [&] {
            const Uint<L> choice = random::pick<L>(dice.d, table_at(m, values.color.table));
            return look_up<Vec4<float>>(m, m(values.palette) + (choice << 2U));
        };
        Vec4<L> color = m.plan.palette ? from_palette() : draw(m, distributions.color, values.color, dice.d);
        const auto inherit = [&] {
            color = min(color * spawn[&Spawn<float>::color], Vec4<L>::all(limits::magnitude));
        };
        m.when(placed, inherit, color);
        put(m, columns.color, color);
    }
}

/// What the axis stream shows of a particle for all its life. Keeping it costs less than a roll in each
/// frame.
template <class M, class L = LanesOf<M>>
void choose_axis(M& m) {
    const Dice<L> dice = roll(m, slot::look);
    put(m, m.plan.columns.axis, random::unit<L>(dice.c));
    if (m.plan.form == Form::mesh)
        put(m, m.plan.columns.axis + 1, on_sphere<L>(random::unit<L>(dice.a) * 2.0f, dice.b));
}

/// Names birth `number` of the Spawn record `spawn`, and returns its dice. Until the newborn is taken over
/// the rest of the step, its `left` column holds the ticks of that rest.
template <class M, class Order, class L = LanesOf<M>>
Dice<L> conceive(M& m, const Order& spawn, std::type_identity_t<Uint<L>> number) {
    using Fields = Spawn<float>;
    Int<L> ago = spawn[&Fields::ago];
    m.when(
        has(spawn[&Fields::flags], Fields::thinned), [&] { number = spawn[&Fields::skip].at(number); },
        number);
    m.when(number != 0U, [&] { ago = ago - as_int(spawn[&Fields::delay].at(number)); }, ago);
    put(m, column::row, spawn[&Fields::row]);
    put(m, column::id, spawn[&Fields::id] + number);
    put(m, column::left, ago);
    return roll(m, slot::launch);
}

/// Fills the other columns of a particle that has been conceived.
template <class M, class Order, class L>
void give_birth(M& m, const Order& spawn, Dice<L> dice) {
    const Values& values = m.plan.values;
    const Columns& columns = m.plan.columns;
    const Mask<L> placed = has(spawn[&Spawn<float>::flags], Spawn<float>::placed);
    const Int<L> ago = get<std::int32_t>(m, column::left);
    const auto& distributions = m.plan.distributions;
    const Float<L> lifetime = draw(m, distributions.lifetime, values.lifetime, dice.a);
    put(m, column::life, max(to_int(lifetime * m(values.ticks_per_second) + 0.5f), Int<L>(1)));

    const ShapePoint<L> point = birthplace(m);
    Motion<L> motion{point.position,
                     heading(m, dice, point.outward) * draw(m, distributions.speed, values.speed, dice.b)};
    const Float<L> scale = place(m, spawn, placed, ago, motion);
    put(m, column::position, motion);
    put(m, column::size, draw(m, distributions.size, values.size, dice.fifth()) * scale);

    if (columns.count != column::always) {
        dress(m, spawn, placed);
        if (columns.axis != 0) choose_axis(m);
        if (columns.impacts != 0) put(m, columns.impacts, Uint<L>(0U));
        for (const Link& link : m.plan.links) {
            if (link.trigger == Trigger::path) put(m, columns.firings + link.index, Uint<L>(0U));
        }
        if (columns.trail != 0) start_trail(m, motion.position);
    }
    if (!m.plan.links.empty()) raise(m, Trigger::birth, true, Moment<L>{ago, motion});
}

}  // namespace mote::kernels
