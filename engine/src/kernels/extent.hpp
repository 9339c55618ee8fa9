#pragma once

// The room that particles take up, for bounds and for culling.

#include "kernels/appearance.hpp"
#include "kernels/trail.hpp"

namespace mote::kernels {

/// The box that holds all that a particle draws.
template <class L>
struct Extent {
    Vec3<L> low, high;

    auto fields() { return std::tie(low, high); }
    static Extent none() { return {Vec3<L>::all(3e38f), Vec3<L>::all(-3e38f)}; }
    friend Extent operator|(Extent a, Extent b) { return {min(a.low, b.low), max(a.high, b.high)}; }
};

/// The four sides of a view and the plane of its eye. The near and far planes are left to the rasteriser, as
/// they depend on the host's depth convention.
constexpr std::uint32_t view_planes = 5;

/// The planes face in.
template <class L>
Mask<L> is_in_view(const Extent<L>& box, const std::array<Vec4<L>, view_planes>& planes) {
    Mask<L> outside = false;
    for (const Vec4<L>& plane : planes) {
        const Vec4<L> innermost{select(plane.x > 0.0f, box.high.x, box.low.x),
                                select(plane.y > 0.0f, box.high.y, box.low.y),
                                select(plane.z > 0.0f, box.high.z, box.low.z), 1.0f};
        outside = outside || dot(plane, innermost) < 0.0f;
    }
    return !outside;
}

template <class Ctx, class L = LanesOf<Ctx>>
Extent<L> extent_of(Ctx& ctx) {
    const Appearance<L> appearance = appearance_of(ctx);
    Extent<L> extent{appearance.position, appearance.position};
    const auto include = [&](Vec3<L> point) { extent = extent | Extent<L>{point, point}; };
    if (ctx.plan.form.axis == AxisSource::velocity) {
        const Vec3<L> streak = appearance.velocity * ctx(ctx.plan.values.stretch);
        include(appearance.position + streak);
        include(appearance.position - streak);
    }
    if (ctx.plan.columns.trail != 0) {
        for_each_trail_point(ctx, [&](std::uint32_t, Vec3<L> position, Float<L>) {
            include(storage_to_world(ctx).point(position));
        });
    }
    const Vec3<L> reach = Vec3<L>::all(appearance.size * ctx(ctx.plan.values.reach));
    return {extent.low - reach, extent.high + reach};
}

}  // namespace mote::kernels
