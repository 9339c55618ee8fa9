#pragma once

// A trail is a particle's own memory of where it was, sampled at even intervals of its age. So it does not
// depend on the frame rate, and it cannot be mixed up with another particle's.

#include "kernels/context.hpp"

namespace mote::kernels {

template <class Ctx, class L>
void start_trail(Ctx& ctx, Vec3<L> position) {
    put(ctx, ctx.plan.columns.trail, Int<L>(0));
    for (std::uint32_t sample = 0; sample <= ctx.plan.trail_segments; ++sample) {
        put(ctx, ctx.plan.columns.trail_sample(sample), position);
    }
}

/// Takes the samples that fall in a straight move, which lasted `ticks` and ended `ago`.
template <class Ctx, class L>
void extend_trail(Ctx& ctx, Vec3<L> from, Vec3<L> to, Int<L> ticks, Int<L> ago) {
    const Columns columns = ctx.plan.columns;
    const Int<L> interval = ctx(ctx.plan.values.trail_interval);
    Int<L> since = get<std::int32_t>(ctx, columns.trail) + ticks;
    const auto take_sample = [&] {
        since = since - interval;
        // In a long step, most samples would be pushed out again before its end.
        ctx.when(ago + since <= ctx(ctx.plan.values.linger) + interval, [&] {
            for (std::size_t sample = ctx.plan.trail_segments; sample > 0; --sample) {
                put(ctx, columns.trail_sample(sample),
                    get<Vec3<float>>(ctx, columns.trail_sample(sample - 1)));
            }
            // After an edit has shortened the interval, a sample can be overdue from before the move.
            const Float<L> earlier = to_float(min(since, ticks)) / to_float(max(ticks, Int<L>(1)));
            put(ctx, columns.trail_sample(0), mix(to, from, earlier));
        });
    };
    ctx.loop([&] { return since >= interval; }, take_sample, since);
    put(ctx, columns.trail, since);
}

/// Calls `visit(index, position, along)` with each point. The first is the particle. The last slides between
/// the two oldest samples, so that the trail's length is steady.
template <class Ctx, class Visit, class L = LanesOf<Ctx>>
void for_each_trail_point(Ctx& ctx, Visit visit) {
    const Columns columns = ctx.plan.columns;
    const std::uint32_t segments = ctx.plan.trail_segments;
    const float per_segment = 1 / static_cast<float>(segments);
    const Float<L> since =
        min(to_float(get<std::int32_t>(ctx, columns.trail)) / to_float(ctx(ctx.plan.values.trail_interval)),
            1.0f);
    const auto sample = [&](std::size_t index) { return get<Vec3<float>>(ctx, columns.trail_sample(index)); };
    visit(0, get<Vec3<float>>(ctx, column::position), 0.0f);
    for (std::uint32_t index = 0; index < segments; ++index) {
        visit(index + 1, sample(index), min((since + static_cast<float>(index)) * per_segment, 1.0f));
    }
    visit(segments + 1, mix(sample(segments), sample(segments - 1), since), 1.0f);
}

}  // namespace mote::kernels
