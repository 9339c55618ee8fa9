// Compiled once for each instruction set; see lanes/native.hpp.

#include "cpu/lane_machine.hpp"
#include "lanes/native.hpp"

namespace mote::cpu {
namespace {

using L = Native;
using Machine = LaneMachine<L>;
constexpr std::uint32_t lanes = width<L>;

/// Stores `count` vectors in a row, of which `vector(0)` is the first.
template <class Vector>
void send(std::byte* to, std::size_t count, bool bypass_cache, Vector vector) {
    if (bypass_cache) {
        for (std::size_t next = 0; next < count; ++next)
            store_past_cache(to + next * sizeof(L), vector(next));
    } else {
        for (std::size_t next = 0; next < count; ++next) store(to + next * sizeof(L), vector(next));
    }
}

/// Interleaves a vector's words into elements. Those with index i go `i * lanes` elements past `place`.
struct StreamWriter {
    Streams streams;
    std::size_t place;

    template <class V, std::size_t Words>
    void write(std::byte* stream, std::uint32_t index, const std::array<V, Words>& vectors) const {
        send(stream + (place + std::size_t{index} * lanes) * Words * sizeof(float), Words,
             streams.bypass_cache, [&](std::size_t next) { return vectors[next]; });
    }

    void position(std::uint32_t index, L x, L y, L z, L size) const {
        write(streams.positions, index, interleave(x, y, z, size));
    }
    void color(std::uint32_t index, const Vec4<L>& rgba) const {
        write(streams.colors, index, interleave_halves(rgba.x, rgba.y, rgba.z, rgba.w));
    }
    void spin(std::uint32_t index, L first, L second) const {
        write(streams.spins, index, interleave(first, second));
    }
    void axis(std::uint32_t index, L x, L y, L z, L w) const {
        write(streams.axes, index, interleave(x, y, z, w));
    }
};

template <Batch::Kind Kind>
MOTE_KERNEL void write_particles(const Scope& scope, Block block, std::uint32_t place, Streams streams) {
    InstanceCache<L> cache;
    Machine m(scope, cache);
    m.for_each_vector(block, [&](std::uint32_t first) {
        prefetch_columns<0, column::size + 1>(block, first);
        StreamWriter out{streams, place + first};
        write_elements(m, Kind, lane_numbers<L>() + (place + first), out);
    });
}

/// The elements of one vector's trails, in one stream.
struct Trails {
    std::size_t place, count, points;
    bool bypass_cache;

    /// The kernel makes them point by point, but they go out trail by trail; and in a row, since the stream
    /// may be a GPU's memory.
    template <class Element>
    void send_to(std::byte* stream, const std::byte* by_point, std::byte* spare) const {
        const std::size_t size = points * sizeof(Element);
        std::byte* next = bypass_cache ? spare : stream + place * size;
        for (std::size_t lane = 0; lane < count; ++lane) {
#pragma GCC unroll 4
            for (std::size_t point = 0; point < points; ++point, next += sizeof(Element))
                std::memcpy(next, by_point + (point * lanes + lane) * sizeof(Element), sizeof(Element));
        }
        if (!bypass_cache) return;
        send(stream + place * size, (count * size + sizeof(L) - 1) / sizeof(L), true,
             [&](std::size_t vector) { return load<L>(spare + vector * sizeof(L)); });
    }
};

MOTE_KERNEL void write_trails(const Scope& scope, Block block, std::uint32_t place, Streams streams,
                              std::byte* scratch) {
    InstanceCache<L> cache;
    Machine m(scope, cache);
    const std::size_t points = m.plan.trail_points();
    const auto take = [&](std::size_t size) {
        return std::exchange(scratch, scratch + points * lanes * size);
    };
    const StreamWriter by_point{
        {take(sizeof(stream::Position)), take(sizeof(stream::Color)), take(sizeof(stream::Strand))}, 0};
    m.for_each_vector(block, [&](std::uint32_t first) {
        prefetch_ahead(block, first, m.plan.columns.count);
        write_elements(m, Batch::Kind::trails, lane_numbers<L>() + (place + first), by_point);
        const Trails trails{place + first, min(block.count - first, lanes), points, streams.bypass_cache};
        trails.send_to<stream::Position>(streams.positions, by_point.streams.positions, scratch);
        trails.send_to<stream::Color>(streams.colors, by_point.streams.colors, scratch);
        trails.send_to<stream::Strand>(streams.spins, by_point.streams.spins, scratch);
    });
}

void write_block(const Scope& scope, Block block, std::uint32_t place, Batch::Kind kind, Streams streams,
                 std::byte* scratch) {
    switch (kind) {
    case Batch::Kind::particles: return write_particles<Batch::Kind::particles>(scope, block, place, streams);
    case Batch::Kind::trails: return write_trails(scope, block, place, streams, scratch);
    case Batch::Kind::ribbons: return write_particles<Batch::Kind::ribbons>(scope, block, place, streams);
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

MOTE_KERNEL Snapshot<float>* snapshot(const Scope& scope, Block block, std::uint32_t row,
                                      Snapshot<float>* next) {
    InstanceCache<L> cache;
    Machine m(scope, cache);
    m.for_each_vector(block, [&](std::uint32_t) {
        unsigned wanted = lane_bits(m.running() && m.word(column::row) == row);
        if (wanted == 0) return;
        const Transposed<L, Snapshot<float>> each(snapshot_of(m));
        for (; wanted != 0; wanted &= wanted - 1) *next++ = each.lane(std::countr_zero(wanted));
    });
    return next;
}

}  // namespace

template <Isa>
const ReadKernels& read_kernels() {
    static constexpr ReadKernels table{write_block, write_keys, measure, snapshot};
    return table;
}

template const ReadKernels& read_kernels<native_isa>();

}  // namespace mote::cpu
