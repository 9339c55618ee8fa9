#pragma once

// A trail is a particle's own memory of where it was, sampled at even intervals of its age. So it does not
// depend on the frame rate, and it cannot be mixed up with another particle's. The samples lie in a ring.

#include "kernels/context.hpp"

namespace mote::kernels {

/// Calls `visit(column)` with the first column of each point that a particle stores.
template <class Visit>
void for_each_stored_point(const EmitterPlan& plan, Visit visit) {
    visit(column::position);
    for (std::uint32_t index = 0; plan.columns.trail != 0 && index < plan.ring_size(); ++index)
        visit(plan.columns.ring(index));
}

/// The ring may start at any index. It starts at the number of intervals that `clock` has counted, so that
/// the particles of one clock all write the same index at about the same time.
template <class Ctx, class L>
void start_trail(Ctx& ctx, Vec3<L> position, std::type_identity_t<Int<L>> clock) {
    const auto size = static_cast<float>(ctx.plan.ring_size());
    const Float<L> laps = to_float(clock) / (to_float(ctx(ctx.plan.values.trail_interval)) * size);
    const Float<L> head = (laps - to_float(floor_to_int(laps))) * size;
    put(ctx, ctx.plan.columns.trail, Int<L>(0));
    put(ctx, ctx.plan.columns.trail_head(), to_int(min(head, size - 1)));
    for (std::uint32_t index = 0; index < ctx.plan.ring_size(); ++index)
        put(ctx, ctx.plan.columns.ring(index), position);
}

/// Takes the samples that fall in a straight move, which lasted `ticks`.
template <class Ctx, class L>
void extend_trail(Ctx& ctx, Vec3<L> from, Vec3<L> to, std::type_identity_t<Int<L>> ticks) {
    const Columns& columns = ctx.plan.columns;
    const Int<L> interval = ctx(ctx.plan.values.trail_interval);
    Int<L> since = get<std::int32_t>(ctx, columns.trail) + ticks;
    Uint<L> head = ctx.word(columns.trail_head());
    const auto take_sample = [&] {
        since = since - interval;
        head = select(head == ctx.plan.trail_segments, Uint<L>(0U), head + 1U);
        // After an edit has shortened the interval, a sample can be overdue from before the move.
        const Float<L> earlier = to_float(min(since, ticks)) / to_float(max(ticks, Int<L>(1)));
        ctx.set_ring_sample(head, mix(to, from, earlier));
    };
    ctx.loop([&] { return since >= interval; }, take_sample, since, head);
    put(ctx, columns.trail, since);
    put(ctx, columns.trail_head(), head);
}

/// The ring index of the sample that is `age` older than the newest, up to the number of segments.
template <class U>
U ring_index(const EmitterPlan& plan, U head, std::type_identity_t<U> age) {
    return select(as_int(head) < as_int(age), head + plan.ring_size(), head) - age;
}

template <class L>
struct TrailPoint {
    Vec3<L> position;
    Float<L> along;

    auto fields() { return std::tie(position, along); }
};

/// One of the plan's `trail_points`; `index` is a number, or one for each lane. The first is the particle.
/// The last slides between the two oldest samples, so that the trail's length is steady.
template <class Ctx, class Index, class L = LanesOf<Ctx>>
TrailPoint<L> trail_point(Ctx& ctx, Index index) {
    const Columns& columns = ctx.plan.columns;
    const std::uint32_t segments = ctx.plan.trail_segments;
    TrailPoint<L> point{get<Vec3<float>>(ctx, column::position), 0.0f};
    const auto look_back = [&] {
        const Float<L> since = min(
            to_float(get<std::int32_t>(ctx, columns.trail)) / to_float(ctx(ctx.plan.values.trail_interval)),
            1.0f);
        const auto sample = [&](Uint<L> age) {
            return ctx.ring_sample(ring_index(ctx.plan, ctx.word(columns.trail_head()), age));
        };
        point = {
            sample(index - 1U),
            min((since + to_float(as_int(Uint<L>(index - 1U)))) * (1 / static_cast<float>(segments)), 1.0f)};
        ctx.when(
            index == segments + 1, [&] { point = {mix(point.position, sample(segments - 1), since), 1.0f}; },
            point);
    };
    ctx.when(index != 0U, look_back, point);
    return point;
}

/// Calls `visit(index, position, along)` with each point.
template <class Ctx, class Visit>
void for_each_trail_point(Ctx& ctx, Visit visit) {
    for (std::uint32_t index = 0; index < ctx.plan.trail_points(); ++index) {
        const auto [position, along] = trail_point(ctx, index);
        visit(index, position, along);
    }
}

}  // namespace mote::kernels
