// Compiled once for each instruction set; see lanes/native.hpp.

#include "cpu/plain_context.hpp"
#include "lanes/native.hpp"

namespace mote::cpu {
namespace {

using L = Native;
using Context = SimdContext<L>;
constexpr std::uint32_t lanes = width<L>;

/// Up to so many cuts, a look at each costs less than a search's gathers.
constexpr std::uint32_t most_scanned_cuts = 8 * lanes;

/// Raises each of four floats to another, if that is greater.
void grow_four(float* values, const float* others) {
    using Four = float __attribute__((vector_size(16)));
    Four a, b;
    std::memcpy(&a, values, sizeof a);
    std::memcpy(&b, others, sizeof b);
    a = a < b ? b : a;
    std::memcpy(values, &a, sizeof a);
}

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

template <Batch::Kind Kind, class Ctx = Context>
MOTE_KERNEL [[gnu::noinline]] void write_particles(const KernelInputs& inputs, Chunk chunk,
                                                   std::uint32_t place, Streams streams) {
    InstanceCache<L> cache;
    Ctx ctx(inputs, cache);
    ctx.for_each_slot_vector(chunk, [&](std::uint32_t first) {
        prefetch_columns<0, column::size + 1>(chunk, first);
        StreamWriter out{streams, std::size_t{place} + first};
        write_element(ctx, Kind, out);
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
        return with_access(inputs, chunk, [&]<Access Mode> {
            if (PlainContext<L, Mode>::suits(inputs, chunk))
                return write_particles<Batch::Kind::particles, PlainContext<L, Mode>>(inputs, chunk, place,
                                                                                      streams);
            write_particles<Batch::Kind::particles>(inputs, chunk, place, streams);
        });
    case Batch::Kind::trails: return write_trails(inputs, chunk, place, streams, scratch);
    case Batch::Kind::ribbons: return write_particles<Batch::Kind::ribbons>(inputs, chunk, place, streams);
    }
}

/// The route of each lane's clump.
template <class Ctx>
LaneRecords<Route, L> route_record(Ctx& ctx, const KernelInputs& inputs, const Routing& routing) {
    static constexpr Route plain{.target = 0};
    if (routing.routes == nullptr) return {&plain, &plain, 0U};
    // An idle slot may name any row.
    const Uint<L> clump = select(ctx.running(), clump_of(ctx.word(column::owner), inputs.sites), Uint<L>(0U));
    std::uint32_t each[lanes];
    store(each, clump);
    const std::uint32_t first = each[std::countr_zero(lane_bits(ctx.running()) | 1U << (lanes - 1))];
    return {routing.routes, ctx.any(clump != first) ? nullptr : routing.routes + first, clump};
}

MOTE_KERNEL void write_keys(const KernelInputs& inputs, Chunk chunk, std::uint32_t place, Batch::Kind kind,
                            const Routing& routing, KeyColumns keys) {
    InstanceCache<L> cache;
    Context ctx(inputs, cache);
    ctx.for_each_vector(chunk, [&](std::uint32_t first) {
        const L bias = routing.biased ? route_record(ctx, inputs, routing)[&Route::bias] : L(0.0f);
        const auto key = sort_key(ctx, kind, ctx(routing.view->forward), bias);
        for (std::uint32_t word = 0; word < key_words; ++word)
            store(keys.words[word] + place + first, key[word]);
    });
}

template <Access Mode>
MOTE_KERNEL void write_depths(const KernelInputs& inputs, const Chunk& chunk, const Routing& routing,
                              const std::uint32_t* targets, std::uint32_t first_index, Depths to) {
    InstanceCache<L> cache;
    SimdContext<L, Mode> ctx(inputs, cache);
    // Whole vectors are written here, where they cannot reach another thread's.
    std::uint32_t packed[chunk_size + lanes], indices[chunk_size + lanes];
    std::size_t count = 0;
    ctx.for_each_vector(chunk, [&](std::uint32_t first) {
        prefetch_columns<0, column::lifetime + 1>(chunk, first);
        const L bias = routing.biased ? route_record(ctx, inputs, routing)[&Route::bias] : L(0.0f);
        store(to.by_slot + first, depth_word(ctx, ctx(routing.view->forward), bias));
        const unsigned kept = lane_bits(targets != nullptr ? ctx.read(targets) != no_target : ctx.running());
        const Uint<L> picks = set_lanes<L>(kept);
        store(packed + count, gather_among(reinterpret_cast<const float*>(to.by_slot + first), lanes, picks));
        store(indices + count, picks + (first_index + first));
        count += std::popcount(kept);
    });
    std::memcpy(to.packed, packed, count * sizeof *packed);
    std::memcpy(to.indices, indices, count * sizeof *indices);
}

void write_chunk_depths(const KernelInputs& inputs, const Chunk& chunk, const Routing& routing,
                        const std::uint32_t* targets, std::uint32_t first_index, Depths to) {
    with_access(inputs, chunk,
                [&]<Access Mode> { write_depths<Mode>(inputs, chunk, routing, targets, first_index, to); });
}

MOTE_KERNEL Routed route(const KernelInputs& inputs, Chunk chunk, const Routing& routing,
                         std::uint32_t* targets) {
    InstanceCache<L> cache;
    Context ctx(inputs, cache);
    const auto cut = [&](Uint<L> index) { return LaneRecords<Cut, L>{routing.cuts, nullptr, index}; };
    const auto plane = [&](std::uint32_t index) { return ctx(routing.view->planes[index]); };
    std::uint32_t kept = 0;
    Int<L> lowest = 0x7FFFFFFF;
    Int<L> highest = -1;
    ctx.for_each_vector(chunk, [&](std::uint32_t first) {
        const LaneRecords<Route, L> own = route_record(ctx, inputs, routing);
        const auto target_at = [&](L depth) {
            if (own.shared == nullptr || own.shared->cuts > most_scanned_cuts)
                return search_cuts(ctx, own, cut, depth);
            Uint<L> target = own.shared->target;
            for (const Cut& each : std::span(routing.cuts + own.shared->first_cut, own.shared->cuts))
                target = select(depth < each.depth, Uint<L>(each.target), target);
            return target;
        };
        const Uint<L> found = target_of(ctx, own, target_at, ctx(routing.view->forward), plane);
        const Uint<L> target = select(ctx.running(), found, Uint<L>(no_target));
        store(targets + first, target);
        kept += std::popcount(lane_bits(target != no_target));
        lowest = min(lowest, as_int(target & 0x7FFFFFFFU));
        highest = max(highest, as_int(target));
    });
    std::int32_t each[lanes];
    store(each, highest);
    std::int32_t last = -1;
    for (const std::int32_t value : each) last = max(last, value);
    return {kept, lane_bits(lowest < last) == 0 ? as_uint(last) : no_target};
}

MOTE_KERNEL void pack(Chunk from, const std::uint32_t* targets, std::uint32_t columns, Chunk& to,
                      std::uint32_t* to_targets) {
    std::uint32_t count = to.count;
    for (std::uint32_t first = 0; first < from.count; first += lanes) {
        const unsigned kept = lane_bits(load<Uint<L>>(targets + first) != no_target);
        if (kept == 0) continue;
        const Uint<L> picks = set_lanes<L>(kept);
        const auto move = [&](const std::uint32_t* source, std::uint32_t* target) {
            store(target + count, gather_among(reinterpret_cast<const float*>(source + first), lanes, picks));
        };
        for (std::size_t c = 0; c < columns; ++c) move(from.column(c), to.column(c));
        std::uint32_t* left = to.column(column::ticks_left) + count;
        store(left, load<Uint<L>>(left) - from.elapsed);
        move(targets, to_targets);
        count += std::popcount(kept);
    }

    to.count = count;
    to.moving |= from.moving;
}

/// `bounds_of(ctx, first)` are those of the vector at `first`.
template <class BoundsOf>
void bound(const KernelInputs& inputs, const Chunk& chunk, ClumpBounds<float>* bounds, BoundsOf bounds_of) {
    InstanceCache<L> cache;
    Context ctx(inputs, cache);
    const std::uint32_t* owners = chunk.column(column::owner);

    const auto scatter = [&](const ClumpBounds<L>& each, unsigned chosen, auto owner_of) {
        float words[2][4 * lanes];
        const auto low = interleave(each.minus_low.x, each.minus_low.y, each.minus_low.z, each.radius);
        const auto high = interleave(each.high.x, each.high.y, each.high.z, each.tail);
        for (std::size_t part = 0; part < 4; ++part) {
            store(words[0] + part * lanes, low[part]);
            store(words[1] + part * lanes, high[part]);
        }
        for (; chosen != 0; chosen &= chosen - 1) {
            const std::size_t lane = std::countr_zero(chosen);
            auto* grown = reinterpret_cast<float*>(bounds + clump_of(owner_of(lane), inputs.sites));
            grow_four(grown, words[0] + 4 * lane);
            grow_four(grown + 4, words[1] + 4 * lane);
        }
    };
    // Vectors of the first particle's clump are joined in the lanes, and scattered once.
    ClumpBounds<L> together = ClumpBounds<L>::none();
    bool any_together = false;
    const bool one_clump = chunk.row != mixed_rows && inputs.sites == 0;
    ctx.for_each_vector(chunk, [&](std::uint32_t first) {
        const ClumpBounds<L> each = bounds_of(ctx, first);
        if (one_clump || !ctx.any(ctx.word(column::owner) != owners[0])) {
            together = select(ctx.running(), together | each, together);
            any_together |= ctx.any(true);
        } else {
            scatter(each, lane_bits(ctx.running()), [&](std::size_t lane) { return owners[first + lane]; });
        }
    });
    if (any_together) scatter(together, (1U << lanes) - 1, [&](std::size_t) { return owners[0]; });
}

MOTE_KERNEL void bound_now(const KernelInputs& inputs, Chunk chunk, ClumpBounds<float>* bounds) {
    bound(inputs, chunk, bounds, [&](Context& ctx, std::uint32_t first) {
        prefetch_columns<column::position, 3>(chunk, first);
        if (!ctx.plan.substeps || ctx.plan.form.axis == AxisSource::velocity)
            prefetch_columns<3, 3>(chunk, first);
        prefetch_columns<column::ticks_left, 3>(chunk, first);

        return bounds_without_trail(ctx, motion_of(ctx, ctx.plan.form.axis == AxisSource::velocity));
    });
}

MOTE_KERNEL void bound_until_death(const KernelInputs& inputs, Chunk chunk, ClumpBounds<float>* bounds) {
    bound(inputs, chunk, bounds, [](Context& ctx, std::uint32_t) { return bounds_until_death(ctx); });
}

MOTE_KERNEL void bound_samples(const KernelInputs& inputs, const Chunk& chunk, std::uint32_t count,
                               ClumpBounds<float>* bounds) {
    bound(inputs, chunk, bounds, [&](Context& ctx, std::uint32_t) { return bounds_of_samples(ctx, count); });
}

MOTE_KERNEL void measure(const KernelInputs& inputs, Chunk chunk, Extent<float>* extents) {
    const std::uint32_t* rows = chunk.column(column::owner);

    Extent<L> together = Extent<L>::none();
    InstanceCache<L> cache;
    Context ctx(inputs, cache);
    ctx.for_each_vector(chunk, [&](std::uint32_t first) {
        const Extent<L> extent = extent_of(ctx);
        const Mask<L> joins = ctx.word(column::owner) == rows[0];
        together = select(ctx.running() && joins, together | extent, together);
        unsigned others = lane_bits(ctx.running() && !joins);
        if (others == 0) return;
        const Transposed<L, Extent<float>> each(extent);
        for (; others != 0; others &= others - 1) {
            const int lane = std::countr_zero(others);
            Extent<float>& other = extents[row_of(rows[first + lane])];
            other = other | each.lane(lane);
        }
    });
    // The first slot may be a dead one's, of a row that has gone.
    if (lane_bits(together.low.x <= together.high.x) == 0) return;
    const Transposed<L, Extent<float>> each(together);
    Extent<float>& common = extents[row_of(rows[0])];
    for (std::uint32_t lane = 0; lane < lanes; ++lane) common = common | each.lane(lane);
}

MOTE_KERNEL ParticleRecord<float>* read_particles(const KernelInputs& inputs, Chunk chunk, std::uint32_t row,
                                                  ParticleRecord<float>* next) {
    InstanceCache<L> cache;
    Context ctx(inputs, cache);
    ctx.for_each_vector(chunk, [&](std::uint32_t) {
        unsigned wanted = lane_bits(ctx.running() && row_of(ctx.word(column::owner)) == row);
        if (wanted == 0) return;
        const Transposed<L, ParticleRecord<float>> each(record_of(ctx));
        for (; wanted != 0; wanted &= wanted - 1) *next++ = each.lane(std::countr_zero(wanted));
    });
    return next;
}

}  // namespace

template <Isa>
const ReadKernels& read_kernels() {
    static constexpr ReadKernels table{write_chunk, write_keys,    write_chunk_depths, route,
                                       pack,        bound_now,     bound_until_death,  bound_samples,
                                       measure,     read_particles};
    return table;
}

template const ReadKernels& read_kernels<native_isa>();

}  // namespace mote::cpu
