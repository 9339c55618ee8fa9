// Compiled once for each instruction set; see lanes/native.hpp.

#include "cpu/block_kernels.hpp"

#include "cpu/lane_machine.hpp"
#include "kernels/advance.hpp"
#include "kernels/birth.hpp"
#include "lanes/native.hpp"

namespace mote::cpu {
namespace {

using L = Native;
using Machine = LaneMachine<L>;
constexpr std::uint32_t lanes = width<L>;

MOTE_KERNEL void give_birth_to_block(const Scope& scope, Block block, BirthCursor cursor, EventSink& sink) {
    Machine m(scope, &sink);
    m.for_each_vector(block, [&](std::uint32_t first) {
        const std::uint32_t wanted = min(block.count - first, lanes);
        LaneRecords<Spawn<float>, L> spawn{cursor.spawn, cursor.spawn, 0U};
        Uint<L> number = lane_numbers<L>() + cursor.number;
        if (cursor.number + wanted <= cursor.spawn->count) {
            cursor.number += wanted;
        } else {
            std::uint32_t indices[lanes] = {};
            std::uint32_t numbers[lanes] = {};
            for (std::uint32_t lane = 0; lane < wanted; ++lane) {
                const bool used_up = cursor.number == cursor.spawn->count;
                cursor = {cursor.spawn + (used_up ? 1 : 0), used_up ? 0 : cursor.number};
                indices[lane] = static_cast<std::uint32_t>(cursor.spawn - spawn.table);
                numbers[lane] = cursor.number++;
            }
            spawn = {spawn.table, nullptr, load<Uint<L>>(indices)};
            number = load<Uint<L>>(numbers);
        }
        if (cursor.number == cursor.spawn->count) cursor = {cursor.spawn + 1, 0};
        give_birth(m, spawn, number);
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
        // Listing the slots first leaves one hard-to-predict branch for the block, not one for each word.
        std::uint16_t slots[block_size + 2];
        std::uint32_t dead = 0;
        for (std::uint32_t word = 0; word * 64 < block.count; ++word) {
            std::uint64_t bits = words_[word];
            const std::uint32_t total = dead + std::popcount(bits);
            do {
                for (int twice = 0; twice < 2; ++twice, bits &= bits - 1) {
                    slots[dead++] = static_cast<std::uint16_t>(word * 64 + std::countr_zero(bits));
                }
            } while (bits != 0);
            dead = total;
        }
        // From the back, so that the last particle is always a live one.
        while (dead > 0) {
            std::uint32_t* hole = block.words + slots[--dead];
            std::uint32_t* last = block.words + --block.count;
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
    Machine m(scope, &sink);
    m.for_each_vector(
        block, [&](std::uint32_t first) { dead.mark(first, lane_bits(advance(m, enter_step(m, newborn)))); });
}

MOTE_KERNEL std::uint32_t advance_block(const Scope& scope, Block block, bool newborn, EventSink& sink) {
    Machine m(scope, &sink);
    Dead dead;
    if (m.plan.substeps || m.has_host_fields()) {
        fly_block(scope, block, newborn, sink, dead);
    } else {
        m.for_each_vector(block, [&](std::uint32_t first) {
            dead.mark(first, lane_bits(grow_older(m, enter_step(m, newborn))));
        });
    }
    return dead.remove_from(block, m.plan.columns.count);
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
    Machine m(scope);
    m.for_each_vector(block, [&](std::uint32_t) { rebase(m); });
}

MOTE_KERNEL void translate_block(const Scope& scope, Block block, Vec3<float> by) {
    Machine m(scope);
    m.for_each_vector(block, [&](std::uint32_t) { translate(m, m(by)); });
}

/// Stores the elements of one vector of particles, each of which has `per_particle` of them.
struct StreamWriter {
    Streams streams;
    std::size_t place;
    std::uint32_t particles;
    std::uint32_t per_particle;

    template <class... Words>
    void write(std::byte* stream, std::uint32_t index, Words... words) const {
        constexpr std::size_t size = sizeof...(Words) * sizeof(float);
        std::byte* first = stream + (place * per_particle + index) * size;
        if (per_particle == 1) return store_interleaved(first, words...);
        float elements[lanes][sizeof...(Words)];
        store_interleaved(elements, words...);
        for (std::size_t lane = 0; lane < particles; ++lane) {
            std::memcpy(first + lane * per_particle * size, elements[lane], size);
        }
    }

    void position(std::uint32_t index, L x, L y, L z, L size) const {
        write(streams.positions, index, x, y, z, size);
    }
    void color(std::uint32_t index, Uint<L> rg, Uint<L> ba) const { write(streams.colors, index, rg, ba); }
    void spin(std::uint32_t index, L first, L second) const { write(streams.spins, index, first, second); }
    void axis(std::uint32_t index, L x, L y, L z, L w) const { write(streams.axes, index, x, y, z, w); }
};

template <Batch::Kind Kind>
MOTE_KERNEL void write_kind(const Scope& scope, Block block, std::uint32_t place, Streams streams) {
    Machine m(scope);
    m.for_each_vector(block, [&](std::uint32_t first) {
        StreamWriter out{streams, place + first, min(block.count - first, lanes),
                         Kind == Batch::Kind::trails ? m.plan.trail_points() : 1};
        write_elements(m, Kind, lane_numbers<L>() + (place + first), out);
    });
}

void write_block(const Scope& scope, Block block, std::uint32_t place, Batch::Kind kind, Streams streams) {
    switch (kind) {
    case Batch::Kind::particles: return write_kind<Batch::Kind::particles>(scope, block, place, streams);
    case Batch::Kind::trails: return write_kind<Batch::Kind::trails>(scope, block, place, streams);
    case Batch::Kind::ribbons: return write_kind<Batch::Kind::ribbons>(scope, block, place, streams);
    }
}

MOTE_KERNEL void write_keys(const Scope& scope, Block block, std::uint32_t place, Batch::Kind kind,
                            Vec3<float> forward, KeyColumns keys) {
    Machine m(scope);
    m.for_each_vector(block, [&](std::uint32_t first) {
        const auto key = sort_key(m, kind, m(forward));
        for (std::uint32_t word = 0; word < key_words; ++word)
            store(keys.words[word] + place + first, key[word]);
    });
}

MOTE_KERNEL void measure(const Scope& scope, Block block, bool by_row, Extent<float>* extents) {
    const std::uint32_t* rows = block.words + std::size_t{column::row} * block_size;
    Extent<float>* common = by_row ? extents + rows[0] : extents;
    Extent<L> together = Extent<L>::none();
    Machine m(scope);
    m.for_each_vector(block, [&](std::uint32_t first) {
        const Extent<L> extent = extent_of(m);
        const Mask<L> joins = by_row ? m.word(column::row) == rows[0] : Mask<L>(true);
        together = select(m.running() && joins, together | extent, together);
        unsigned others = lane_bits(m.running() && !joins);
        if (others == 0) return;
        const Transposed<L, Extent<float>> each(extent);
        for (; others != 0; others &= others - 1) {
            const int lane = std::countr_zero(others);
            extents[rows[first + lane]] = extents[rows[first + lane]] | each.lane(lane);
        }
    });
    const Transposed<L, Extent<float>> each(together);
    for (std::uint32_t lane = 0; lane < lanes; ++lane) *common = *common | each.lane(lane);
}

MOTE_KERNEL void snapshot(const Scope& scope, Block block, Snapshot<float>* particles) {
    Machine m(scope);
    m.for_each_vector(block, [&](std::uint32_t first) {
        const Transposed<L, Snapshot<float>> each(snapshot_of(m));
        for (std::uint32_t lane = 0; lane < min(block.count - first, lanes); ++lane) {
            particles[first + lane] = each.lane(lane);
        }
    });
}

}  // namespace

template <Isa>
const BlockKernels& block_kernels() {
    static constexpr BlockKernels table{give_birth_to_block, advance_block,   pour,
                                        rebase_block,        translate_block, write_block,
                                        write_keys,          measure,         snapshot};
    return table;
}

template const BlockKernels& block_kernels<native_isa>();

}  // namespace mote::cpu
