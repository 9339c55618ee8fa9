#pragma once

// The room that particles take up, exactly, for World::bounds.

#include "kernels/appearance.hpp"
#include "kernels/trail.hpp"

namespace mote::kernels {

/// The box that holds all that a particle draws.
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
