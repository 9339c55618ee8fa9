#pragma once

// Each shape turns even random words into points that cover it evenly.

#include "kernels/random_words.hpp"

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

template <class Ctx, class L>
ShapePoint<L> in_box(Ctx& ctx, const ShapeValues& box, RandomWords<L> words) {
    const Vec3<L> up{0.0f, 1.0f, 0.0f};
    const Vec3<L> inside{random::signed_unit<L>(words.a), random::signed_unit<L>(words.b),
                         random::signed_unit<L>(words.c)};
    if (!ctx.plan.surface) return {inside * ctx(box.size), unit_or(inside * ctx(box.size), up)};

    const Uint<L> across = random::pick<L>(words.d, table_at(ctx, box.faces));
    const auto side = [&](std::uint32_t axis, Float<L> along) {
        return select(across == axis, times_sign<L>(1.0f, along), Float<L>(0.0f));
    };
    const Vec3<L> normal{side(0, inside.x), side(1, inside.y), side(2, inside.z)};
    const Vec3<L> on_face = inside * (Vec3<L>::all(1.0f) - normal * normal) + normal;
    return {on_face * ctx(box.size), normal};
}

template <class Ctx, class L>
ShapePoint<L> in_ring(Ctx& ctx, const ShapeValues& ring, RandomWords<L> words) {
    const auto section = sine_cosine<L>(words.b);
    const Float<L> depth =
        ctx(ring.tube) * (ctx.plan.surface ? Float<L>(1.0f) : sqrt(random::unit<L>(words.c)));
    const Float<L> off_centre = depth * section.cosine;
    // Of two points that mirror each other across the tube, the outer sweeps the longer circle.
    const Float<L> radius = ctx(ring.radius);
    const Mask<L> keep = random::unit<L>(words.d) * 2.0f * radius < radius + off_centre;
    const Float<L> sideways = select(keep, off_centre, -off_centre);
    const Vec3<L> radial = around_y<L>(words.a);
    return {radial * (radius + sideways) + Vec3<L>{0.0f, depth * section.sine, 0.0f}, radial};
}

template <class Ctx, class L>
ShapePoint<L> in_cone(Ctx& ctx, const ShapeValues& cone, RandomWords<L> words) {
    const Float<L> height = ctx.plan.surface ? sqrt(open_unit<L>(words.b)) : cube_root(open_unit<L>(words.b));
    const Float<L> width = ctx.plan.surface ? Float<L>(1.0f) : sqrt(random::unit<L>(words.c));
    Vec3<L> on_base = around_y<L>(words.a) * (ctx(cone.radius) * width);
    on_base.y = ctx(cone.length);
    return {on_base * height, unit_or(on_base, {0.0f, 1.0f, 0.0f})};
}

template <class Ctx, class L>
ShapePoint<L> on_mesh(Ctx& ctx, const ShapeValues& mesh, RandomWords<L> words) {
    const Uint<L> triangle =
        ctx(mesh.triangles) + random::pick<L>(words.d, table_at(ctx, mesh.faces)) * words_in<MeshTriangle>;
    // A point in the far half of the parallelogram folds back into the triangle.
    const Float<L> u = random::unit<L>(words.a);
    const Float<L> v = random::unit<L>(words.b);
    const Mask<L> fold = u + v > 1.0f;
    const auto blend = [&](std::size_t offset) {
        const Uint<L> first = triangle + static_cast<std::uint32_t>(offset / sizeof(float));
        return look_up<Vec3<float>>(ctx, first) +
               look_up<Vec3<float>>(ctx, first + 3U) * select(fold, 1.0f - u, u) +
               look_up<Vec3<float>>(ctx, first + 6U) * select(fold, 1.0f - v, v);
    };
    const Vec3<L> up{0.0f, 1.0f, 0.0f};
    return {blend(offsetof(MeshTriangle, corner)),
            ctx.plan.outward ? unit_or(blend(offsetof(MeshTriangle, normal)), up) : up};
}

/// In the shape's own axes.
template <class Ctx, class L>
ShapePoint<L> in_shape(Ctx& ctx, const ShapeValues& shape, RandomWords<L> words) {
    const auto ball = [&](float depth) -> ShapePoint<L> {
        const Vec3<L> outward = on_sphere<L>(random::unit<L>(words.b) * depth, words.a);
        const Float<L> reach = ctx.plan.surface ? Float<L>(1.0f) : cube_root(open_unit<L>(words.c));
        return {outward * (ctx(shape.radius) * reach), outward};
    };
    switch (ctx.plan.shape) {
    case Shape::Type::line:
        return {{0.0f, ctx(shape.length) * random::signed_unit<L>(words.b) * 0.5f, 0.0f},
                around_y<L>(words.a)};
    case Shape::Type::box: return in_box(ctx, shape, words);
    case Shape::Type::disc: {
        const Vec3<L> radial = around_y<L>(words.a);
        const Float<L> reach = ctx.plan.surface ? Float<L>(1.0f) : sqrt(random::unit<L>(words.b));
        return {radial * (ctx(shape.radius) * reach), radial};
    }
    case Shape::Type::ring: return in_ring(ctx, shape, words);
    case Shape::Type::cone: return in_cone(ctx, shape, words);
    case Shape::Type::mesh: return on_mesh(ctx, shape, words);
    case Shape::Type::point:
    case Shape::Type::sphere:
    case Shape::Type::hemisphere: return ball(ctx.plan.shape == Shape::Type::hemisphere ? 1.0f : 2.0f);
    }
    std::unreachable();
}

/// In the emitter's axes. A point is a sphere with no radius, so its outward is any direction.
template <class Ctx, class L = LanesOf<Ctx>>
ShapePoint<L> sample_shape(Ctx& ctx) {
    const ShapeValues& shape = ctx.plan.values.shape;
    if (ctx.plan.shape == Shape::Type::point && !ctx.plan.outward)
        return {ctx(shape.position), {0.0f, 1.0f, 0.0f}};
    const ShapePoint<L> point = in_shape(ctx, shape, random_words(ctx, slot::shape));
    const Basis<L> axes = ctx(shape.axes);
    return {ctx(shape.position) + axes.turn(point.position), axes.turn(point.outward)};
}

}  // namespace mote::kernels
