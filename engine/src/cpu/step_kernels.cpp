// Compiled once for each instruction set; see lanes/native.hpp.

#include "cpu/simd_context.hpp"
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
MOTE_KERNEL void init_chunk(const KernelInputs& inputs, Chunk chunk, BirthCursor cursor, EventSink& sink) {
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

/// A bit for each slot of a chunk.
class Dead {
public:
    void mark(std::uint32_t first, unsigned bits) {
        if constexpr (lanes >= 8) {
            // Whole bytes need no read, so one vector does not wait for the last.
            std::memcpy(reinterpret_cast<char*>(words_) + first / 8, &bits, lanes / 8);
        } else {
            words_[first / 64] |= std::uint64_t{bits} << (first % 64);
        }
    }

    /// Fills each dead slot with the chunk's last particle. Returns the survivors.
    std::uint32_t remove_from(Chunk chunk, std::uint32_t columns) {
        words_[chunk.count / 64] &= (std::uint64_t{1} << (chunk.count % 64)) - 1;
        std::uint32_t occupied = 0;
        for (std::uint32_t word = 0; word < std::size(words_); ++word)
            occupied |= (words_[word] != 0 ? 1U : 0U) << word;
        // One loop for all words has one hard-to-predict branch. It goes from the back, so that the last
        // particle is always a live one.
        while (occupied != 0) {
            const std::uint32_t word = 31 - std::countl_zero(occupied);
            const std::uint32_t bit = 63 - std::countl_zero(words_[word]);
            words_[word] ^= std::uint64_t{1} << bit;
            occupied ^= (words_[word] == 0 ? 1U : 0U) << word;
            std::uint32_t* hole = chunk.words + (word * 64 + bit);
            std::uint32_t* last = chunk.words + --chunk.count;
            if (hole == last) continue;
            const std::uint32_t owner = hole[std::size_t{column::owner} * chunk_size];
#pragma GCC unroll 12
            for (std::size_t c = 0; c < column::base_count; ++c) hole[c * chunk_size] = last[c * chunk_size];
            for (std::size_t c = column::base_count; c < columns; ++c)
                hole[c * chunk_size] = last[c * chunk_size];
            last[std::size_t{column::owner} * chunk_size] = owner;
        }
        return chunk.count;
    }

private:
    std::uint64_t words_[chunk_size / 64 + 1] = {};
};

MOTE_KERNEL [[gnu::noinline]] void substep_chunk(const KernelInputs& inputs, Chunk chunk, bool newborn,
                                                 EventSink& sink, Dead& dead) {
    InstanceCache<L> cache;
    Context ctx(inputs, cache, &sink);
    ctx.for_each_vector(chunk, [&](std::uint32_t first) {
        prefetch_ahead(chunk, first, ctx.plan.columns.count);
        dead.mark(first, lane_bits(advance(ctx, enter_step(ctx, newborn))));
    });
}

/// The loop is a few instructions. Code for events, even unused, would push its counters out of the
/// registers.
template <bool DeathEvents>
MOTE_KERNEL [[gnu::noinline]] void age_chunk(const KernelInputs& inputs, Chunk chunk, bool newborn,
                                             EventSink& sink, Dead& dead) {
    InstanceCache<L> cache;
    Context ctx(inputs, cache, &sink);
    ctx.for_each_vector(chunk, [&](std::uint32_t first) {
        prefetch_columns<column::ticks_left, 1>(chunk, first);
        dead.mark(first, lane_bits(advance_age(ctx, enter_step(ctx, newborn), DeathEvents)));
    });
}

MOTE_KERNEL std::uint32_t advance_chunk(const KernelInputs& inputs, Chunk chunk, bool newborn,
                                        EventSink& sink) {
    const EmitterPlan& plan = *inputs.plan;
    Dead dead;
    if (plan.substeps || inputs.has_host_fields()) {
        substep_chunk(inputs, chunk, newborn, sink, dead);
    } else if (plan.death_events) {
        age_chunk<true>(inputs, chunk, newborn, sink, dead);
    } else {
        age_chunk<false>(inputs, chunk, newborn, sink, dead);
    }
    return dead.remove_from(chunk, plan.columns.count);
}

MOTE_KERNEL void move_tail(Chunk& from, Chunk& to, std::uint32_t count, std::uint32_t columns) {
    const std::uint32_t* source = from.words + from.count;
    std::uint32_t* target = to.words + to.count + count;
    const bool one_vector = count <= lanes && from.count >= lanes && to.count + count >= lanes;
    const Mask<L> moves = lane_numbers<L>() + count >= lanes;
    for (std::uint32_t c = 0; c < columns; ++c, source += chunk_size, target += chunk_size) {
        if (one_vector) {
            store(target - lanes,
                  select(moves, load<Uint<L>>(source - lanes), load<Uint<L>>(target - lanes)));
        } else {
            std::memcpy(target - count, source - count, count * sizeof(std::uint32_t));
        }
    }
    from.count -= count;
    to.count += count;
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
    static constexpr StepKernels table{init_chunk, advance_chunk, move_tail, rebase_chunk, translate_chunk};
    return table;
}

template const StepKernels& step_kernels<native_isa>();

}  // namespace mote::cpu
