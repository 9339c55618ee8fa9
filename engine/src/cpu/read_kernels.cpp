// Compiled once for each instruction set; see lanes/native.hpp.

#include "cpu/lane_machine.hpp"
#include "lanes/native.hpp"

namespace mote::cpu {
namespace {

using L = Native;
using Machine = LaneMachine<L>;
constexpr std::uint32_t lanes = width<L>;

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
        const auto vectors = interleave(words...);
        if (per_particle != 1) {
            // These stores hop from trail to trail, so each point asks for its share of the next vector's.
            const std::size_t ahead = ((place + lanes) * per_particle + std::size_t{index} * lanes) * size;
            prefetch<lanes * sizeof...(Words)>(reinterpret_cast<std::uintptr_t>(stream) + ahead);
            for (std::size_t lane = 0; lane < particles; ++lane) {
                std::memcpy(first + lane * per_particle * size,
                            reinterpret_cast<const char*>(&vectors) + lane * size, size);
            }
        } else if (streams.bypass_cache) {
            for (const auto& vector : vectors)
                store_past_cache(std::exchange(first, first + sizeof vector), vector);
        } else {
            for (const auto& vector : vectors) store(std::exchange(first, first + sizeof vector), vector);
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
    InstanceCache<L> cache;
    Machine m(scope, cache);
    m.for_each_vector(block, [&](std::uint32_t first) {
        prefetch_columns<0, column::size + 1>(block, first);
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
    InstanceCache<L> cache;
    Machine m(scope, cache);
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
    InstanceCache<L> cache;
    Machine m(scope, cache);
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
    InstanceCache<L> cache;
    Machine m(scope, cache);
    m.for_each_vector(block, [&](std::uint32_t first) {
        const Transposed<L, Snapshot<float>> each(snapshot_of(m));
        for (std::uint32_t lane = 0; lane < min(block.count - first, lanes); ++lane) {
            particles[first + lane] = each.lane(lane);
        }
    });
}

}  // namespace

template <Isa>
const ReadKernels& read_kernels() {
    static constexpr ReadKernels table{write_block, write_keys, measure, snapshot};
    return table;
}

template const ReadKernels& read_kernels<native_isa>();

}  // namespace mote::cpu
