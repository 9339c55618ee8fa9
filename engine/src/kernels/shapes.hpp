#pragma once

// Each shape turns even random words into points that cover it evenly.

#include "kernels/dice.hpp"

namespace mote::kernels {

template <class L>
struct ShapePoint {
    Vec3<L> position;
    Vec3<L> outward;  ///< A unit vector.
};

/// In (0, 1), and so safe under a root.
template <class L>
Float<L> open_unit(Uint<L> word) {
    return max(random::unit<L>(word), 0x1p-25f);
}

template <class L>
Vec3<L> around_y(Uint<L> angle) {
    const auto round = sine_cosine<L>(angle);
    return {round.cosine, 0.0f, round.sine};
}

template <class M, class L>
ShapePoint<L> in_box(M& m, const ShapeValues& box, Dice<L> dice) {
    const Vec3<L> up{0.0f, 1.0f, 0.0f};
    const Vec3<L> inside{random::signed_unit<L>(dice.a), random::signed_unit<L>(dice.b),
                         random::signed_unit<L>(dice.c)};
    if (!m.plan.surface) return {inside * m(box.size), unit_or(inside * m(box.size), up)};

    const Uint<L> across = random::pick<L>(dice.d, table_at(m, box.faces));
    const auto side = [&](std::uint32_t axis, Float<L> along) {
        return select(across == axis, times_sign<L>(1.0f, along), Float<L>(0.0f));
    };
    const Vec3<L> normal{side(0, inside.x), side(1, inside.y), side(2, inside.z)};
    const Vec3<L> on_face = inside * (Vec3<L>::all(1.0f) - normal * normal) + normal;
    return {on_face * m(box.size), normal};
}

template <class M, class L>
ShapePoint<L> in_ring(M& m, const ShapeValues& ring, Dice<L> dice) {
    const auto section = sine_cosine<L>(dice.b);
    const Float<L> depth = m(ring.tube) * (m.plan.surface ? Float<L>(1.0f) : sqrt(random::unit<L>(dice.c)));
    const Float<L> off_centre = depth * section.cosine;
    // Of two points that mirror each other across the tube, the outer sweeps the longer circle.
    const Float<L> radius = m(ring.radius);
    const Mask<L> keep = random::unit<L>(dice.d) * 2.0f * radius < radius + off_centre;
    const Float<L> sideways = select(keep, off_centre, -off_centre);
    const Vec3<L> radial = around_y<L>(dice.a);
    return {radial * (radius + sideways) + Vec3<L>{0.0f, depth * section.sine, 0.0f}, radial};
}

template <class M, class L>
ShapePoint<L> in_cone(M& m, const ShapeValues& cone, Dice<L> dice) {
    const Float<L> height = m.plan.surface ? sqrt(open_unit<L>(dice.b)) : cube_root(open_unit<L>(dice.b));
    const Float<L> width = m.plan.surface ? Float<L>(1.0f) : sqrt(random::unit<L>(dice.c));
    Vec3<L> on_base = around_y<L>(dice.a) * (m(cone.radius) * width);
    on_base.y = m(cone.length);
    return {on_base * height, unit_or(on_base, {0.0f, 1.0f, 0.0f})};
}

template <class M, class L>
ShapePoint<L> on_mesh(M& m, const ShapeValues& mesh, Dice<L> dice) {
    const Uint<L> triangle =
        m(mesh.triangles) + random::pick<L>(dice.d, table_at(m, mesh.faces)) * words_in<MeshTriangle>;
    // A point in the far half of the parallelogram folds back into the triangle.
    const Float<L> u = random::unit<L>(dice.a);
    const Float<L> v = random::unit<L>(dice.b);
    const Mask<L> fold = u + v > 1.0f;
    const auto blend = [&](std::size_t offset) {
        const Uint<L> first = triangle + static_cast<std::uint32_t>(offset / sizeof(float));
        return look_up<Vec3<float>>(m, first) +
               look_up<Vec3<float>>(m, first + 3U) * select(fold, 1.0f - u, u) +
               look_up<Vec3<float>>(m, first + 6U) * select(fold, 1.0f - v, v);
    };
    const Vec3<L> up{0.0f, 1.0f, 0.0f};
    return {blend(offsetof(MeshTriangle, corner)),
            m.plan.outward ? unit_or(blend(offsetof(MeshTriangle, normal)), up) : up};
}

/// In the shape's own axes.
template <class M, class L>
ShapePoint<L> in_shape(M& m, const ShapeValues& shape, Dice<L> dice) {
    const auto ball = [&](float depth) -> ShapePoint<L> {
        const Vec3<L> outward = on_sphere<L>(random::unit<L>(dice.b) * depth, dice.a);
        const Float<L> reach = m.plan.surface ? Float<L>(1.0f) : cube_root(open_unit<L>(dice.c));
        return {outward * (m(shape.radius) * reach), outward};
    };
    switch (m.plan.shape) {
    case Shape::Type::line:
        return {{0.0f, m(shape.length) * random::signed_unit<L>(dice.b) * 0.5f, 0.0f}, around_y<L>(dice.a)};
    case Shape::Type::box: return in_box(m, shape, dice);
    case Shape::Type::disc: {
        const Vec3<L> radial = around_y<L>(dice.a);
        const Float<L> reach = m.plan.surface ? Float<L>(1.0f) : sqrt(random::unit<L>(dice.b));
        return {radial * (m(shape.radius) * reach), radial};
    }
    case Shape::Type::ring: return in_ring(m, shape, dice);
    case Shape::Type::cone: return in_cone(m, shape, dice);
    case Shape::Type::mesh: return on_mesh(m, shape, dice);
    default: return ball(m.plan.shape == Shape::Type::hemisphere ? 1.0f : 2.0f);
    }
}

/// In the emitter's axes. A point is a sphere with no radius, so its outward is any direction.
template <class M, class L = LanesOf<M>>
ShapePoint<L> birthplace(M& m) {
    const ShapeValues& shape = m.plan.values.shape;
    if (m.plan.shape == Shape::Type::point && !m.plan.outward) return {m(shape.position), {0.0f, 1.0f, 0.0f}};
    const ShapePoint<L> point = in_shape(m, shape, roll(m, slot::shape));
    const Basis<L> axes = m(shape.axes);
    return {m(shape.position) + axes.turn(point.position), axes.turn(point.outward)};
}

}  // namespace mote::kernels
