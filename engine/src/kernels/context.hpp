#pragma once

// A kernel works on the particles in the lanes of a kernel context, `ctx`. There are two:
// cpu/simd_context.hpp runs the kernel, and gpu/trace_context.hpp records it as a shader. Each offers:
//
// clang-format off
//   ctx.plan                            the emitter's plan; its structure is for plain C++ branches
//   ctx(ctx.plan.values.tick)           a value of the plan, on lanes
//   ctx.record(plan.forces[i])          likewise a whole record; `record[&ForceData::strength]` reads a field
//   ctx.in_segment(curve, at, body)     body(read), where read(n) is the n-th array's entry for the segment at `at`
//   ctx.table(index)                    a word of the plan's tables
//   ctx.instance(), ctx.params()        each particle's InstanceRecord and EmitterParams, as records
//   ctx.word(column)                    a column's words; ctx.set_word(column, words) writes them
//   ctx.ring_sample(index)              a sample of the trail, at an index for each lane; likewise set_ring_sample
//   ctx.ring_clock()                    any number of ticks; see start_trail
//   ctx.elapsed()                       ticks that are yet to be taken from the ticks_left column
//   ctx.when(mask, body, x...)          runs body in the lanes of the mask; x... are all that it changes
//   ctx.loop(condition, body, x...)     likewise, over and over while the condition holds in a lane
//   ctx.has_host_forces()               false only if none of the host's forces acts, as plain C++
//   ctx.has_host_colliders()            likewise, of its colliders
//   ctx.each_host_force(box, body, x...)  body(kind, record) for each that may reach a box; likewise each_host_collider
//   ctx.has_size_or_tint()              false only if every instance has a size and a tint of 1, as plain C++
//   ctx.has_rotations()                 likewise, if no instance is rotated
//   ctx.has_disturbed()                 likewise, if no particle is_disturbed
//   ctx.has_movement()                  likewise, if no instance and no collider moves in this step
//   ctx.has_turning()                   likewise, if none of them turns or grows in this step
//   ctx.has_mirrors()                   likewise, if no instance has ever been mirrored
//   ctx.has_clears()                    likewise, if no EmitterParams::cleared is set
//   ctx.spawn(child, spawn)             appends an event for each running lane; likewise ctx.report(report)
// clang-format on
//
// On SIMD lanes a body runs in all lanes and the results of the idle ones are thrown away, so it must be safe
// on any particle. A changed variable that is left out of `x...` would keep those results; the tracer finds
// that mistake, and the shader tests trace every kernel.

#include "kernels/plan.hpp"

namespace mote::kernels {

template <class Ctx>
using LanesOf = typename Ctx::Lanes;

/// Reads the columns from `first` on. T is a word or a bundle of them, as it is for one lane.
template <class T, class Ctx>
auto get(Ctx& ctx, std::size_t first) {
    return read_bundle<T, LanesOf<Ctx>>([&](std::uint32_t offset) { return ctx.word(first + offset); });
}

template <class Ctx, class Bundle>
void put(Ctx& ctx, std::size_t first, Bundle bundle) {
    for_each_value([&](auto value) { ctx.set_word(first++, as_uint(value)); }, bundle);
}

/// Reads a T from the plan's tables.
template <class T, class Ctx>
auto look_up(Ctx& ctx, Uint<LanesOf<Ctx>> first) {
    return read_bundle<T, LanesOf<Ctx>>([&](std::uint32_t offset) { return ctx.table(first + offset); });
}

/// The table that starts at `start`, a value of the plan, in the form that random/shaping.hpp takes.
template <class Ctx>
auto table_at(Ctx& ctx, const std::uint32_t& start) {
    return [&ctx, &start](Uint<LanesOf<Ctx>> index) { return ctx.table(ctx(start) + index); };
}

template <class U>
auto has(U flags, std::uint32_t flag) {
    return (flags & flag) != 0U;
}

template <class Ctx, class L = LanesOf<Ctx>>
Float<L> seconds(Ctx& ctx, std::type_identity_t<Int<L>> ticks) {
    return to_float(ticks) * ctx(ctx.plan.values.tick);
}

// The clock of each particle's instance, in the emitter's ticks; see InstanceRecord.

template <class Ctx, class Field>
auto from_clock(Ctx& ctx, Field InstanceRecord::* usual, Field EmitterParams::* own) {
    if (ctx.plan.own_clock) [[unlikely]]
        return ctx.params()[own];
    return ctx.instance()[usual];
}

template <class Ctx>
auto span_of(Ctx& ctx) {
    return from_clock(ctx, &InstanceRecord::span, &EmitterParams::span);
}

template <class Ctx>
auto lag_of(Ctx& ctx) {
    return from_clock(ctx, &InstanceRecord::lag, &EmitterParams::lag);
}

template <class Ctx>
auto per_tick_of(Ctx& ctx) {
    return from_clock(ctx, &InstanceRecord::per_tick, &EmitterParams::per_tick);
}

template <class Ctx>
auto time_of(Ctx& ctx) {
    return from_clock(ctx, &InstanceRecord::time, &EmitterParams::time);
}

template <class Ctx>
auto instance_is(Ctx& ctx, std::uint32_t flag) {
    return has(ctx.instance()[&InstanceRecord::flags], flag);
}

template <class Ctx, class L = LanesOf<Ctx>>
Int<L> ticks_left(Ctx& ctx) {
    return as_int(ctx.word(column::ticks_left) - ctx.elapsed());
}

template <class Ctx>
void set_ticks_left(Ctx& ctx, Int<LanesOf<Ctx>> left) {
    ctx.set_word(column::ticks_left, as_uint(left) + ctx.elapsed());
}

/// The ticks_left of a slot whose particle has gone with its trail.
constexpr std::int32_t long_gone = -longest_span;

/// The fewest ticks_left of a particle that has not gone.
inline std::int32_t fewest_ticks_left(const Columns& columns) {
    return columns.trail != 0 ? long_gone + 1 : 1;
}

/// Of a slot that the CPU back end has left in place.
template <class Ctx>
auto is_gone(Ctx& ctx) {
    return ticks_left(ctx) < fewest_ticks_left(ctx.plan.columns);
}

/// In the lifetime column; see is_disturbed.
constexpr std::uint32_t disturbed_bit = 1U << 31U;

template <class Ctx, class L = LanesOf<Ctx>>
Int<L> lifetime_of(Ctx& ctx) {
    return as_int(ctx.word(column::lifetime) & ~disturbed_bit);
}

template <class Ctx, class L = LanesOf<Ctx>>
Float<L> size_at_birth(Ctx& ctx) {
    const Float<L> stored = get<float>(ctx, column::size);
    return ctx.has_mirrors() ? abs(stored) : stored;
}

}  // namespace mote::kernels
