// Compiled once for each instruction set; see lanes/native.hpp.

#include "cpu/lane_machine.hpp"
#include "kernels/advance.hpp"
#include "kernels/birth.hpp"
#include "lanes/native.hpp"

namespace mote::cpu {
namespace {

using L = Native;
using Machine = LaneMachine<L>;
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
// vector's meanwhile. The dice wait in the columns that the second pass fills.
MOTE_KERNEL void give_birth_to_block(const Scope& scope, Block block, BirthCursor cursor, EventSink& sink) {
    InstanceCache<L> cache;
    Machine m(scope, cache, &sink);
    LaneRecords<Spawn<float>, L> spawns[block_size / lanes];
    m.for_each_vector(block, [&](std::uint32_t first) {
        prefetch_columns<0, column::always / 2>(block, first);
        const Births births = take_births(cursor, min(block.count - first, lanes));
        put(m, column::position, conceive(m, births.spawn, births.number));
        spawns[first / lanes] = births.spawn;
    });
    m.for_each_vector(block, [&](std::uint32_t first) {
        prefetch_columns<column::always / 2, column::always / 2>(block, first);
        give_birth(m, spawns[first / lanes], get<Dice<float>>(m, column::position));
    });
}

/// A bit for each slot of a block.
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

    /// Fills each dead slot with the block's last particle. Returns the survivors.
    std::uint32_t remove_from(Block block, std::uint32_t columns) {
        words_[block.count / 64] &= (std::uint64_t{1} << (block.count % 64)) - 1;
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
            std::uint32_t* hole = block.words + (word * 64 + bit);
            std::uint32_t* last = block.words + --block.count;
            if (hole == last) continue;
            const std::uint32_t row = hole[std::size_t{column::row} * block_size];
#pragma GCC unroll 12
            for (std::size_t c = 0; c < column::always; ++c) hole[c * block_size] = last[c * block_size];
            for (std::size_t c = column::always; c < columns; ++c)
                hole[c * block_size] = last[c * block_size];
            last[std::size_t{column::row} * block_size] = row;
        }
        return block.count;
    }

private:
    std::uint64_t words_[block_size / 64 + 1] = {};
};

MOTE_KERNEL [[gnu::noinline]] void fly_block(const Scope& scope, Block block, bool newborn, EventSink& sink,
                                             Dead& dead) {
    InstanceCache<L> cache;
    Machine m(scope, cache, &sink);
    m.for_each_vector(block, [&](std::uint32_t first) {
        prefetch_ahead(block, first, m.plan.columns.count);
        dead.mark(first, lane_bits(advance(m, enter_step(m, newborn))));
    });
}

/// The loop is a few instructions. Code for events, even unused, would push its counters out of the
/// registers.
template <bool DeathEvents>
MOTE_KERNEL [[gnu::noinline]] void age_block(const Scope& scope, Block block, bool newborn, EventSink& sink,
                                             Dead& dead) {
    InstanceCache<L> cache;
    Machine m(scope, cache, &sink);
    m.for_each_vector(block, [&](std::uint32_t first) {
        prefetch_columns<column::left, 1>(block, first);
        dead.mark(first, lane_bits(grow_older(m, enter_step(m, newborn), DeathEvents)));
    });
}

MOTE_KERNEL std::uint32_t advance_block(const Scope& scope, Block block, bool newborn, EventSink& sink) {
    const EmitterPlan& plan = *scope.plan;
    Dead dead;
    if (plan.substeps || scope.has_host_fields()) {
        fly_block(scope, block, newborn, sink, dead);
    } else if (plan.death_events) {
        age_block<true>(scope, block, newborn, sink, dead);
    } else {
        age_block<false>(scope, block, newborn, sink, dead);
    }
    return dead.remove_from(block, plan.columns.count);
}

MOTE_KERNEL void pour(Block& from, Block& to, std::uint32_t count, std::uint32_t columns) {
    const std::uint32_t* source = from.words + from.count;
    std::uint32_t* target = to.words + to.count + count;
    const bool one_vector = count <= lanes && from.count >= lanes && to.count + count >= lanes;
    const Mask<L> moves = lane_numbers<L>() + count >= lanes;
    for (std::uint32_t c = 0; c < columns; ++c, source += block_size, target += block_size) {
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

MOTE_KERNEL void rebase_block(const Scope& scope, Block block) {
    InstanceCache<L> cache;
    Machine m(scope, cache);
    m.for_each_vector(block, [&](std::uint32_t) { rebase(m); });
}

MOTE_KERNEL void translate_block(const Scope& scope, Block block, Vec3<float> by) {
    InstanceCache<L> cache;
    Machine m(scope, cache);
    m.for_each_vector(block, [&](std::uint32_t) { translate(m, m(by)); });
}

}  // namespace

template <Isa>
const StepKernels& step_kernels() {
    static constexpr StepKernels table{give_birth_to_block, advance_block, pour, rebase_block,
                                       translate_block};
    return table;
}

template const StepKernels& step_kernels<native_isa>();

}  // namespace mote::cpu
