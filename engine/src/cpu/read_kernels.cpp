// Compiled once for each instruction set; see lanes/native.hpp.

#include "cpu/simd_context.hpp"
#include "lanes/native.hpp"

namespace mote::cpu {
namespace {

using L = Native;
using Context = SimdContext<L>;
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

    template <StreamId Id, class... Components>
    void put(std::uint32_t index, Components... components) const {
        static_assert(sizeof...(components) == kernels::streams[Id].components);
        if constexpr (kernels::streams[Id].halves) {
            write(streams.starts[Id], index, interleave_halves(components...));
        } else {
            write(streams.starts[Id], index, interleave(components...));
        }
    }
};

template <Batch::Kind Kind>
MOTE_KERNEL void write_particles(const KernelInputs& inputs, Chunk chunk, std::uint32_t place,
                                 Streams streams) {
    InstanceCache<L> cache;
    Context ctx(inputs, cache);
    ctx.for_each_vector(chunk, [&](std::uint32_t first) {
        prefetch_columns<0, column::size + 1>(chunk, first);
        StreamWriter out{streams, place + first};
        write_elements(ctx, Kind, lane_numbers<L>() + (place + first), out);
    });
}

/// The elements of one vector's trails, in one stream.
struct Trails {
    std::size_t place, count, points;
    bool bypass_cache;

    /// The kernel makes them point by point, but they go out trail by trail; and in a row, since the stream
    /// may be a GPU's memory.
    template <std::size_t Bytes>
    void send_to(std::byte* stream, const std::byte* by_point, std::byte* spare) const {
        const std::size_t size = points * Bytes;
        std::byte* next = bypass_cache ? spare : stream + place * size;
        for (std::size_t lane = 0; lane < count; ++lane) {
#pragma GCC unroll 4
            for (std::size_t point = 0; point < points; ++point, next += Bytes)
                std::memcpy(next, by_point + (point * lanes + lane) * Bytes, Bytes);
        }
        if (!bypass_cache) return;
        send(stream + place * size, (count * size + sizeof(L) - 1) / sizeof(L), true,
             [&](std::size_t vector) { return load<L>(spare + vector * sizeof(L)); });
    }
};

MOTE_KERNEL void write_trails(const KernelInputs& inputs, Chunk chunk, std::uint32_t place, Streams streams,
                              std::byte* scratch) {
    InstanceCache<L> cache;
    Context ctx(inputs, cache);
    const std::size_t points = ctx.plan.trail_points();
    StreamWriter by_point{{}, 0};
    for_each_stream([&]<StreamId Id>() {
        by_point.streams.starts[Id] =
            std::exchange(scratch, scratch + points * lanes * kernels::streams[Id].bytes());
    });
    ctx.for_each_vector(chunk, [&](std::uint32_t first) {
        prefetch_ahead(chunk, first, ctx.plan.columns.count);
        write_elements(ctx, Batch::Kind::trails, lane_numbers<L>() + (place + first), by_point);
        const Trails trails{place + first, min(chunk.count - first, lanes), points, streams.bypass_cache};
        for_each_stream([&]<StreamId Id>() {
            if constexpr (kernels::streams[Id].in_strips)
                trails.send_to<kernels::streams[Id].bytes()>(streams.starts[Id], by_point.streams.starts[Id],
                                                             scratch);
        });
    });
}

void write_chunk(const KernelInputs& inputs, Chunk chunk, std::uint32_t place, Batch::Kind kind,
                 Streams streams, std::byte* scratch) {
    switch (kind) {
    case Batch::Kind::particles:
        return write_particles<Batch::Kind::particles>(inputs, chunk, place, streams);
    case Batch::Kind::trails: return write_trails(inputs, chunk, place, streams, scratch);
    case Batch::Kind::ribbons: return write_particles<Batch::Kind::ribbons>(inputs, chunk, place, streams);
    }
}

MOTE_KERNEL void write_keys(const KernelInputs& inputs, Chunk chunk, std::uint32_t place, Batch::Kind kind,
                            Vec3<float> forward, KeyColumns keys) {
    InstanceCache<L> cache;
    Context ctx(inputs, cache);
    ctx.for_each_vector(chunk, [&](std::uint32_t first) {
        const auto key = sort_key(ctx, kind, ctx(forward));
        for (std::uint32_t word = 0; word < key_words; ++word)
            store(keys.words[word] + place + first, key[word]);
    });
}

MOTE_KERNEL void measure(const KernelInputs& inputs, Chunk chunk, bool by_row, Extent<float>* extents) {
    const std::uint32_t* rows = chunk.words + std::size_t{column::row} * chunk_size;
    Extent<float>* common = by_row ? extents + rows[0] : extents;
    Extent<L> together = Extent<L>::none();
    InstanceCache<L> cache;
    Context ctx(inputs, cache);
    ctx.for_each_vector(chunk, [&](std::uint32_t first) {
        const Extent<L> extent = extent_of(ctx);
        const Mask<L> joins = by_row ? ctx.word(column::row) == rows[0] : Mask<L>(true);
        together = select(ctx.running() && joins, together | extent, together);
        unsigned others = lane_bits(ctx.running() && !joins);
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

MOTE_KERNEL ParticleRecord<float>* read_particles(const KernelInputs& inputs, Chunk chunk, std::uint32_t row,
                                                  ParticleRecord<float>* next) {
    InstanceCache<L> cache;
    Context ctx(inputs, cache);
    ctx.for_each_vector(chunk, [&](std::uint32_t) {
        unsigned wanted = lane_bits(ctx.running() && ctx.word(column::row) == row);
        if (wanted == 0) return;
        const Transposed<L, ParticleRecord<float>> each(record_of(ctx));
        for (; wanted != 0; wanted &= wanted - 1) *next++ = each.lane(std::countr_zero(wanted));
    });
    return next;
}

}  // namespace

template <Isa>
const ReadKernels& read_kernels() {
    static constexpr ReadKernels table{write_chunk, write_keys, measure, read_particles};
    return table;
}

template const ReadKernels& read_kernels<native_isa>();

}  // namespace mote::cpu
