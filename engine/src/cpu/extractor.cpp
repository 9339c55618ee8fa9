#include "cpu/extractor.hpp"

#include <algorithm>

namespace mote::cpu {
namespace {

constexpr std::size_t chunks_per_job = 32;

/// About the share of the last cache that one core can count on.
constexpr std::size_t cache_bytes = 12 << 20;

Streams streams_of(const Batch& batch, std::byte* memory) {
    Streams streams;
    for (std::size_t id = 0; id < kernels::stream_count; ++id) {
        if (const auto start = kernels::streams[id].start(batch)) streams.starts[id] = memory + *start;
    }
    return streams;
}

template <class T>
T* at_least(std::vector<T>& scratch, std::size_t size) {
    if (scratch.size() < size) scratch.resize(size);
    return scratch.data();
}

template <std::size_t Bytes>
void gather_elements(const std::byte* from, std::byte* to, std::span<const RadixSort::Item> order,
                     std::size_t first, std::uint32_t per_particle) {
    if (to == nullptr) return;
    const auto gather = [&](auto size) {
        std::byte* next = to + first * size;
        for (const RadixSort::Item item : order) {
            std::memcpy(next, from + RadixSort::index(item) * size, size);
            next += size;
        }
    };
    if (per_particle != 1) return gather(per_particle * Bytes);
    // With a constant size, the copy is one move.
    gather(std::integral_constant<std::size_t, Bytes>{});
}

void close_strip(const Batch& batch, std::byte* strands) {
    constexpr stream::Strand none{0, -1};
    std::memcpy(strands - sizeof none, &none, sizeof none);
    std::memcpy(strands + batch.count * sizeof none, &none, sizeof none);
}

}  // namespace

void Extractor::extract(std::span<const BatchSource> draws, const std::optional<Viewpoint>& view,
                        std::span<std::byte> memory, std::vector<Batch>& batches) {
    std::size_t cursor = 0;
    for (const BatchSource& draw : draws) {
        auto& pools = static_cast<CpuPools&>(*draw.pools);
        Pool& pool = pools.pool(draw.emitter);
        const KernelInputs inputs = pools.inputs(draw.emitter);
        if (pool.population() == 0 || (view && view->culls && !is_visible(inputs, pool, *view))) continue;

        const std::size_t start = cursor;
        const Batch& batch = batches.emplace_back(draw.lay_out(pool.population(), cursor));
        Streams streams = streams_of(batch, memory.data());
        if (draw.is_sorted(view)) {
            std::size_t size = 0;
            const Batch layout = draw.lay_out(pool.population(), size);
            const Streams unsorted = streams_of(layout, at_least(unsorted_, size));
            const auto order = sort(inputs, pool, draw.kind, view ? view->forward : kernels::Vec3<float>{});
            write(inputs, pool, draw.kind, unsorted);
            reorder(unsorted, streams, order, draw.elements_per_particle());
        } else {
            streams.bypass_cache = pool.bytes_in_use() + (cursor - start) > cache_bytes &&
                                   reinterpret_cast<std::uintptr_t>(memory.data()) % lanes::cache_line == 0;
            write(inputs, pool, draw.kind, streams);
        }
        if (draw.kind != Batch::Kind::particles) close_strip(batch, streams.starts[kernels::spin_stream]);
    }
}

/// Stops as soon as the box of the particles so far is in view, which is mostly after the first few.
bool Extractor::is_visible(const KernelInputs& inputs, Pool& pool, const Viewpoint& view) const {
    Extent box = Extent::none();
    const auto brings_into_view = [&](Chunk chunk) {
        shared_.read.measure(inputs, chunk, false, &box);
        return is_in_view(box, view.planes);
    };
    const Chunk first = pool.chunks().front();
    return brings_into_view({first.words, std::min(first.count, 16U), first.next}) ||
           std::ranges::any_of(pool.chunks(), brings_into_view);
}

void Extractor::write(const KernelInputs& inputs, Pool& pool, Batch::Kind kind, Streams streams) {
    const std::span<Chunk> chunks = pool.chunks();
    const std::size_t lines = kind == Batch::Kind::trails ? inputs.plan->trail_points() *
                                                                ReadKernels::scratch_per_point / sizeof(Line)
                                                          : 0;
    Line* scratch = at_least(scratch_, lines * shared_.workers.jobs(chunks.size(), chunks_per_job));
    shared_.workers.run(
        chunks.size(), chunks_per_job, [&](std::size_t job, std::size_t first, std::size_t last) {
            for (std::size_t index = first; index < last; ++index) {
                shared_.read.write_elements(inputs, chunks[index], index * chunk_size, kind, streams,
                                            reinterpret_cast<std::byte*>(scratch + job * lines));
            }
            if (streams.bypass_cache) lanes::finish_stores();
        });
}

std::span<const RadixSort::Item> Extractor::sort(const KernelInputs& inputs, Pool& pool, Batch::Kind kind,
                                                 kernels::Vec3<float> forward) {
    const std::span<Chunk> chunks = pool.chunks();
    const std::size_t slots = chunks.size() * chunk_size;
    std::uint32_t* words = at_least(keys_, slots * kernels::key_words);
    const KeyColumns keys{{words, words + slots, words + 2 * slots, words + 3 * slots}};
    shared_.workers.run(chunks.size(), chunks_per_job, [&](std::size_t, std::size_t first, std::size_t last) {
        for (std::size_t index = first; index < last; ++index) {
            shared_.read.write_keys(inputs, chunks[index], index * chunk_size, kind, forward, keys);
        }
    });
    return sorter_.sort({keys.words, kernels::key_words}, pool.population(), kind != Batch::Kind::ribbons);
}

void Extractor::reorder(Streams from, Streams to, std::span<const RadixSort::Item> order,
                        std::uint32_t per_particle) const {
    shared_.workers.run(order.size(), chunks_per_job * chunk_size,
                        [&](std::size_t, std::size_t first, std::size_t last) {
                            const auto share = order.subspan(first, last - first);
                            kernels::for_each_stream([&]<kernels::StreamId Id>() {
                                gather_elements<kernels::streams[Id].bytes()>(from.starts[Id], to.starts[Id],
                                                                              share, first, per_particle);
                            });
                        });
}

}  // namespace mote::cpu
