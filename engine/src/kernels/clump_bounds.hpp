#pragma once

// Cheap, conservative bounds for culling and ordering, in the space that particles are stored in.

#include "kernels/ballistic.hpp"
#include "kernels/extent.hpp"

namespace mote::kernels {

/// A box round particles' centres, and how far beyond it they draw. Every word only grows as particles are
/// added, so two are joined by one vector `max`, or by `atomicMax`.
template <class L>
struct ClumpBounds {
    Vec3<L> minus_low;
    Float<L> radius;  ///< To be multiplied by the instance's size parameter.
    Vec3<L> high;
    Float<L> tail;  ///< What a streak or a trail adds to the radius.

    auto fields() { return std::tie(minus_low, radius, high, tail); }
    static ClumpBounds none() { return {Vec3<L>::all(-3e38f), 0.0f, Vec3<L>::all(-3e38f), 0.0f}; }
    Mask<L> empty() const { return high.x < -minus_low.x; }

    friend ClumpBounds operator|(ClumpBounds a, ClumpBounds b) {
        return {max(a.minus_low, b.minus_low), max(a.radius, b.radius), max(a.high, b.high),
                max(a.tail, b.tail)};
    }
};

template <class Ctx, class L>
ClumpBounds<L> bounds_without_trail(Ctx& ctx, const Motion<L>& motion) {
    ClumpBounds<L> bounds{-motion.position, size_at_birth(ctx) * ctx(ctx.plan.values.most_reach),
                          motion.position, 0.0f};
    if (ctx.plan.form.axis == AxisSource::velocity)
        bounds.tail = length(motion.velocity) * ctx(ctx.plan.values.stretch) * 0.5f;
    return bounds;
}

template <class Ctx, class L>
ClumpBounds<L> bounds_at(Ctx& ctx, const Motion<L>& motion) {
    ClumpBounds<L> bounds = bounds_without_trail(ctx, motion);
    if (ctx.plan.columns.trail != 0) {
        Float<L> square = 0.0f;
        for (std::uint32_t sample = 0; sample < ctx.plan.ring_size(); ++sample) {
            const Vec3<L> offset = get<Vec3<float>>(ctx, ctx.plan.columns.ring(sample)) - motion.position;
            square = max(square, dot(offset, offset));
        }
        bounds.tail = max(bounds.tail, sqrt(square));
    }
    return bounds;
}

template <class Ctx, class L = LanesOf<Ctx>>
ClumpBounds<L> bounds_now(Ctx& ctx) {
    return bounds_at(ctx, motion_of(ctx, ctx.plan.form.axis == AxisSource::velocity));
}

/// Round so many of a trail's newest samples.
template <class Ctx, class L = LanesOf<Ctx>>
ClumpBounds<L> bounds_of_samples(Ctx& ctx, std::uint32_t count) {
    const Columns& columns = ctx.plan.columns;
    const Uint<L> head = ctx.word(columns.trail_head());
    ClumpBounds<L> bounds = ClumpBounds<L>::none();
    for (std::uint32_t age = 0; age < count; ++age) {
        // All of them may as well be read in the order in which they lie.
        const Vec3<L> sample = count == ctx.plan.ring_size()
                                   ? get<Vec3<float>>(ctx, columns.ring(age))
                                   : ctx.ring_sample(ring_index(ctx.plan, head, age));
        bounds = bounds | ClumpBounds<L>{-sample, 0.0f, sample, 0.0f};
    }
    return bounds;
}

/// From now until death, on a closed-form path.
template <class Ctx, class L = LanesOf<Ctx>>
ClumpBounds<L> bounds_until_death(Ctx& ctx) {
    const Int<L> left = ticks_left(ctx);
    const Motion<L> now = motion_of(ctx, true);
    const Motion<L> last = motion_of(ctx, true, -left);
    const Extent<L> path = path_extent(ctx, now, last, seconds(ctx, left));
    return bounds_at(ctx, now) | bounds_at(ctx, last) | ClumpBounds<L>{-path.low, 0.0f, path.high, 0.0f};
}

}  // namespace mote::kernels
