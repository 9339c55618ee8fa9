// Compiled once for each instruction set; see lanes/native.hpp.

#include "cpu/simd_context.hpp"
#include "cpu/substep_kernels.hpp"
#include "kernels/advance.hpp"
#include "kernels/birth.hpp"
#include "lanes/native.hpp"

namespace mote::cpu {
namespace {

using L = Native;
using Context = SimdContext<L>;
constexpr std::uint32_t lanes = width<L>;

/// The next births of a run, one in each lane.
struct Births {
    LaneRecords<Spawn<float>, L> spawn;
    Uint<L> number;
};

Births take_births(BirthCursor& cursor, std::uint32_t wanted) {
    Births births{{cursor.spawn, cursor.spawn, 0U}, lane_numbers<L>() + cursor.number};
    if (cursor.number + wanted <= cursor.spawn->count) {
        cursor.number += wanted;
    } else {
        std::uint32_t indices[lanes] = {};
        std::uint32_t numbers[lanes] = {};
        for (std::uint32_t lane = 0; lane < wanted; ++lane) {
            const bool used_up = cursor.number == cursor.spawn->count;
            cursor = {cursor.spawn + (used_up ? 1 : 0), used_up ? 0 : cursor.number};
            indices[lane] = static_cast<std::uint32_t>(cursor.spawn - births.spawn.table);
            numbers[lane] = cursor.number++;
        }
        births = {{births.spawn.table, nullptr, load<Uint<L>>(indices)}, load<Uint<L>>(numbers)};
    }
    if (cursor.number == cursor.spawn->count) cursor = {cursor.spawn + 1, 0};
    return births;
}

// Philox is one long chain of multiplies. In a short loop of its own, the processor can work on the next
// vector's meanwhile.
MOTE_KERNEL void init_chunk(const KernelInputs& inputs, const Chunk& chunk, BirthCursor cursor,
                            EventSink& sink) {
    InstanceCache<L> cache;
    Context ctx(inputs, cache, &sink);
    LaneRecords<Spawn<float>, L> spawns[chunk_size / lanes];
    ctx.for_each_vector(chunk, [&](std::uint32_t first) {
        prefetch_columns<0, column::base_count / 2>(chunk, first);
        const Births births = take_births(cursor, min(chunk.count - first, lanes));
        put(ctx, column::birth_scratch, identify(ctx, births.spawn, births.number));
        spawns[first / lanes] = births.spawn;
    });
    ctx.for_each_vector(chunk, [&](std::uint32_t first) {
        prefetch_columns<column::base_count / 2, column::base_count / 2>(chunk, first);
        init_particle(ctx, spawns[first / lanes], get<RandomWords<float>>(ctx, column::birth_scratch));
    });
}

/// Marks the particles that have from `least` to `most` ticks left.
MOTE_KERNEL [[gnu::noinline]] void find_by_ticks(const Chunk& chunk, std::int32_t least, std::int32_t most,
                                                 SlotSet<L>& found) {
    const std::uint32_t* stored = chunk.column(column::ticks_left);
    // One signed comparison tests both ends.
    const Uint<L> start = chunk.elapsed + as_uint(least) + 0x80000000U;
    const Int<L> end = as_int(as_uint(most) + 1 - as_uint(least) + 0x80000000U);
    const std::uint32_t count = chunk.count;
    const std::uint32_t* next = chunk.next + std::size_t{column::ticks_left} * chunk.stride;
#pragma GCC unroll 2
    for (std::uint32_t first = 0; first < count; first += lanes) {
        __builtin_prefetch(next + first);
        found.mark(first, as_int(load<Uint<L>>(stored + first) - start) < end);
    }
    found.cut(count);
}

/// Ages particles whose instances all take `span` ticks, without a write.
void age_together(const EmitterPlan& plan, Chunk& chunk, std::int32_t span, Fates<L>& fates) {
    find_by_ticks(chunk, fewest_ticks_left(plan.columns), span - plan.values.linger, fates.gone);
    if (plan.death_events) find_by_ticks(chunk, 1, span, fates.died);
    chunk.elapsed += as_uint(span);
}

/// Ages any others, while the clock of their list moves by `ticks`. It fills in their Spans, and returns the
/// longest.
MOTE_KERNEL [[gnu::noinline]] std::int32_t age_each(const KernelInputs& inputs, Chunk& chunk, bool newborn,
                                                    std::int32_t ticks, std::uint32_t* spans,
                                                    Fates<L>& fates) {
    InstanceCache<L> cache;
    Context ctx(inputs, cache);
    Int<L> longest = 0;
    ctx.for_each_slot_vector(chunk, [&](std::uint32_t first) {
        const StepEntry<L> entry = enter_step(ctx, newborn);
        const Mask<L> present = ctx.running() && entry.left >= fewest_ticks_left(ctx.plan.columns);
        const Int<L> death = select(present, entry.natural_death(), Int<L>(-long_gone));
        set_ticks_left(ctx, ticks - death);
        fates.gone.mark(first, has_gone(ctx, entry, death) && present);
        fates.died.mark(first, has_just_died(entry, death) && present);
        if (!chunk.moving) return;
        const Int<L> span = select(present, start_of_substeps(ctx, entry), Int<L>(0));
        ctx.write(spans, as_uint(span));
        longest = max(longest, span);
    });
    chunk.elapsed += as_uint(ticks);
    return chunk.moving ? largest_lane(longest) : 0;
}

MOTE_KERNEL [[gnu::noinline]] void raise_deaths(const KernelInputs& inputs, const Chunk& chunk,
                                                const SlotSet<L>& died, EventSink& sink) {
    InstanceCache<L> cache;
    SimdContext<L, Access::picked> ctx(inputs, cache, &sink);
    ctx.for_each_pick(chunk, died, [&] { raise_death(ctx); });
}

/// Fills each of these slots with the chunk's last particle.
void remove(Chunk& chunk, const SlotSet<L>& slots, std::uint32_t columns) {
    std::uint32_t* words = chunk.words;
    const std::size_t stride = chunk.stride;
    std::uint32_t count = chunk.count;
    // From the back, so that the last particle is always a live one.
    slots.for_each(count, [&](std::uint32_t slot) {
        std::uint32_t* hole = words + slot;
        const std::uint32_t* last = words + --count;
        if (hole == last) return;
#pragma GCC unroll 12
        for (std::size_t c = 0; c < column::base_count; ++c) hole[c * stride] = last[c * stride];
        for (std::size_t c = column::base_count; c < columns; ++c) hole[c * stride] = last[c * stride];
    });
    chunk.count = count;
    chunk.dead = 0;
    chunk.stamp = 0;
}

SlotSet<L> find_dead(const Chunk& chunk, const Columns& columns) {
    SlotSet<L> dead;
    find_by_ticks(chunk, std::numeric_limits<std::int32_t>::min(), fewest_ticks_left(columns) - 1, dead);
    return dead;
}

MOTE_KERNEL void purge(Chunk& chunk, const Columns& columns) {
    remove(chunk, find_dead(chunk, columns), columns.count);
}

/// A purge has the chunk uploaded again, so it waits until the dead are two thirds; or a quarter among moving
/// particles, where they cost time in each step. It also comes before their ticks could wrap.
bool is_due_for_purge(const Chunk& chunk, std::int32_t span) {
    const bool clock_turned = (chunk.elapsed ^ (chunk.elapsed - as_uint(span))) >> 28U != 0;
    return chunk.dead * 12 > chunk.count * (chunk.moving ? 3 : 8) || clock_turned;
}

/// Counts those that have gone, and removes them or leaves them in place.
void bury(const KernelInputs& inputs, Chunk& chunk, const Passage& passage, SlotSet<L>& gone,
          EventSink& sink) {
    const Columns& columns = inputs.plan->columns;
    const std::uint32_t count = gone.count(chunk.count);
    if (count + chunk.dead == 0) return;
    if (chunk.row != mixed_rows || inputs.rows.last == 0) {
        sink.add_deaths(chunk.row != mixed_rows ? chunk.row : 0, count);
    } else {
        gone.for_each(chunk.count, [&](std::uint32_t slot) {
            sink.add_deaths(row_of(chunk.column(column::owner)[slot]), 1);
        });
    }

    const bool had_dead = chunk.dead != 0;
    chunk.dead += count;
    if (passage.in_place && !is_due_for_purge(chunk, passage.span)) {
        if (columns.trail == 0) return;
        gone.for_each(chunk.count, [&](std::uint32_t slot) {
            chunk.column(column::ticks_left)[slot] = as_uint(long_gone) + chunk.elapsed;
        });
        return;
    }
    if (had_dead) gone |= find_dead(chunk, columns);
    remove(chunk, gone, columns.count);
}

MOTE_KERNEL void advance_chunk(const KernelInputs& inputs, Chunk& chunk, const Passage& passage,
                               EventSink& sink) {
    const EmitterPlan& plan = *inputs.plan;
    // So that the ticks of the dead cannot wrap.
    if (chunk.dead != 0 && (!passage.is_together() || passage.span >> 28U != 0)) purge(chunk, plan.columns);
    const bool was_moving = chunk.moving;
    chunk.moving = plan.substeps ||
                   ((was_moving || passage.near_host) && disturb_chunk<native_isa>(inputs, chunk, passage));
    if (was_moving && !chunk.moving) chunk.stamp = 0;

    Fates<L> fates;
    alignas(cache_line) std::uint32_t each_span[chunk_size];
    Spans spans{max(passage.span, 0), nullptr};
    if (passage.is_together() && chunk.moving == plan.substeps) {
        age_together(plan, chunk, passage.span, fates);
    } else {
        spans = {age_each(inputs, chunk, passage.newborn, spans.longest, each_span, fates), each_span};
        if (!passage.is_together()) chunk.stamp = 0;
    }
    if (chunk.moving && spans.longest > 0) substep_chunk<native_isa>(inputs, chunk, spans, sink, fates);
    if (plan.death_events) raise_deaths(inputs, chunk, fates.died, sink);
    bury(inputs, chunk, passage, fates.gone, sink);
}

MOTE_KERNEL void move_tail(Chunk& from, Chunk& to, std::uint32_t count, std::uint32_t columns) {
    const std::uint32_t* source = from.words + (from.count - count);
    std::uint32_t* target = to.words + to.count;
    const auto each_column = [&, from_stride = from.stride, to_stride = to.stride](auto move) {
        for (std::uint32_t c = 0; c < columns; ++c, source += from_stride, target += to_stride) move();
    };
    if (count == 1) {
        each_column([&] { *target = *source; });
    } else if (count <= lanes && from.count >= lanes && to.count + count >= lanes) {
        const Mask<L> moves = lane_numbers<L>() + count >= lanes;
        each_column([&] {
            std::uint32_t* vector = target + count - lanes;
            store(vector, select(moves, load<Uint<L>>(source + count - lanes), load<Uint<L>>(vector)));
        });
    } else if (count <= lanes && from.count - count + lanes <= from.stride && to.count + lanes <= to.stride) {
        each_column([&] { store(target, load<Uint<L>>(source)); });
    } else {
        each_column([&] { std::memcpy(target, source, count * sizeof(std::uint32_t)); });
    }
    from.count -= count;
    from.stamp = 0;
    to.count += count;
    to.moving |= from.moving;
}

MOTE_KERNEL void rebase_chunk(const KernelInputs& inputs, Chunk chunk) {
    InstanceCache<L> cache;
    Context ctx(inputs, cache);
    ctx.for_each_vector(chunk, [&](std::uint32_t) { rebase(ctx); });
}

MOTE_KERNEL void translate_chunk(const KernelInputs& inputs, Chunk chunk, Vec3<float> by) {
    InstanceCache<L> cache;
    Context ctx(inputs, cache);
    ctx.for_each_vector(chunk, [&](std::uint32_t) { translate(ctx, ctx(by)); });
}

}  // namespace

template <Isa>
const StepKernels& step_kernels() {
    static constexpr StepKernels table{init_chunk, advance_chunk, purge,
                                       move_tail,  rebase_chunk,  translate_chunk};
    return table;
}

template const StepKernels& step_kernels<native_isa>();

}  // namespace mote::cpu
