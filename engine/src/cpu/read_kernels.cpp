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

/// One stream of a vector's trails. The kernel makes them point by point, but they go out trail by trail, and
/// in a row, since the stream may be a GPU's memory.
template <class Element>
struct TrailElements {
    alignas(L) Element by_point[limits::trail_segments + 2][lanes];

    std::byte* bytes() { return reinterpret_cast<std::byte*>(by_point); }

    void copy_to(std::byte* to, std::size_t trails, std::size_t points) const {
        for (std::size_t lane = 0; lane < trails; ++lane) {
#pragma GCC unroll 4
            for (std::size_t point = 0; point < points; ++point, to += sizeof(Element))
                std::memcpy(to, &by_point[point][lane], sizeof(Element));
        }
    }

    void send_to(std::byte* stream, std::size_t place, std::size_t trails, std::size_t points,
                 bool bypass_cache) const {
        std::byte* to = stream + place * points * sizeof(Element);
        if (!bypass_cache) return copy_to(to, trails, points);
        alignas(L) std::byte by_trail[sizeof by_point];
        copy_to(by_trail, lanes, points);
        send(to, (trails * points * sizeof(Element) + sizeof(L) - 1) / sizeof(L), true,
             [&](std::size_t next) { return load<L>(by_trail + next * sizeof(L)); });
    }
};

MOTE_KERNEL void write_trails(const Scope& scope, Block block, std::uint32_t place, Streams streams) {
    InstanceCache<L> cache;
    Machine m(scope, cache);
    TrailElements<stream::Position> positions;
    TrailElements<stream::Color> colors;
    TrailElements<stream::Strand> strands;
    m.for_each_vector(block, [&](std::uint32_t first) {
        prefetch_ahead(block, first, m.plan.columns.count);
        StreamWriter out{{positions.bytes(), colors.bytes(), strands.bytes()}, 0};
        write_elements(m, Batch::Kind::trails, lane_numbers<L>() + (place + first), out);
        const auto send_to = [&](const auto& elements, std::byte* stream) {
            elements.send_to(stream, place + first, min(block.count - first, lanes), m.plan.trail_points(),
                             streams.bypass_cache);
        };
        send_to(positions, streams.positions);
        send_to(colors, streams.colors);
        send_to(strands, streams.spins);
    });
}

void write_block(const Scope& scope, Block block, std::uint32_t place, Batch::Kind kind, Streams streams) {
    switch (kind) {
    case Batch::Kind::particles: return write_particles<Batch::Kind::particles>(scope, block, place, streams);
    case Batch::Kind::trails: return write_trails(scope, block, place, streams);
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
