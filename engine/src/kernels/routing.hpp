#pragma once

// Sends each particle to its place in the order of drawing, or nowhere. See backend/draw_plan.hpp.

#include "kernels/clump_bounds.hpp"

namespace mote::kernels {

/// The target of a particle that is not drawn.
constexpr std::uint32_t no_target = ~0U;

/// Where the particles of one clump go.
struct Route {
    std::uint32_t target = no_target;  ///< Of those beyond its first cut.
    std::uint32_t first_cut = 0;       ///< Its cuts run from far to near.
    std::uint32_t cuts = 0;
    std::uint32_t culls = 0;  ///< 1 if each particle is to be held against the view.
    float bias = 0;
};

struct Cut {
    float depth;
    std::uint32_t target;  ///< Of the particles that are nearer.
};

/// Four sides, the plane of the eye, and the far plane. Each has a unit normal that faces in, or is all
/// zeros.
constexpr std::uint32_t view_planes = 6;

struct ViewData {
    Vec3<float> forward;  ///< Depth is the distance along it.
    std::array<Vec4<float>, view_planes> planes;
};

/// `plane(index)` is one of the view's planes, on lanes.
template <class Ctx, class L, class Plane>
Mask<L> is_in_view(Ctx& ctx, const ClumpBounds<L>& particle, Plane plane) {
    const auto world = storage_to_world(ctx);
    const Vec3<L> centre = world.point(particle.high);
    const Float<L> radius =
        world.scaled(particle.radius * ctx.params()[&EmitterParams::size] + particle.tail);
    Mask<L> inside = true;
    for (std::uint32_t index = 0; index < view_planes; ++index)
        inside = inside && dot(plane(index), Vec4<L>{centre.x, centre.y, centre.z, 1.0f}) >= -radius;
    return inside;
}

/// The target at a depth. `route` is a Route record, and `cut(index)` a Cut record. Any index up to the end
/// of a route's cuts must be safe to read.
template <class Ctx, class Record, class CutAt, class L = LanesOf<Ctx>>
Uint<L> search_cuts(Ctx& ctx, const Record& route, CutAt cut, std::type_identity_t<Float<L>> depth) {
    const Uint<L> first = route[&Route::first_cut];
    Uint<L> low = first;
    Uint<L> high = low + route[&Route::cuts];
    const auto halve = [&] {
        const Uint<L> middle = (low + high) >> 1U;
        const Mask<L> nearer = depth < cut(middle)[&Cut::depth];
        low = select(nearer, middle + 1U, low);
        high = select(nearer, high, middle);
    };
    ctx.loop([&] { return low < high; }, halve, low, high);
    const Mask<L> beyond_all = low == first;
    return select(beyond_all, route[&Route::target], cut(select(beyond_all, low, low - 1U))[&Cut::target]);
}

/// `route` is the Route record of each particle's clump, and `target_at(depth)` searches its cuts.
template <class Ctx, class Record, class TargetAt, class Plane, class L>
Uint<L> target_of(Ctx& ctx, const Record& route, TargetAt target_at, Vec3<L> forward, Plane plane) {
    Uint<L> target = route[&Route::target];
    const Mask<L> culls = route[&Route::culls] != 0U;
    const Mask<L> is_cut = route[&Route::cuts] != 0U;
    const auto find = [&] {
        const Motion<L> motion = motion_of(ctx, ctx.plan.form.axis == AxisSource::velocity);
        const auto cull = [&] {
            target = select(is_in_view(ctx, bounds_at(ctx, motion), plane), target, Uint<L>(no_target));
        };
        const auto search = [&] {
            target = target_at(dot(storage_to_world(ctx).point(motion.position), forward));
        };
        ctx.when(culls, cull, target);
        ctx.when(target != no_target && is_cut, search, target);
    };
    ctx.when(target != no_target && (culls || is_cut), find, target);
    return target;
}

}  // namespace mote::kernels
