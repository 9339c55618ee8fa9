#include "gpu/gpu_extractor.hpp"

#include <algorithm>

namespace mote::gpu {

using kernels::stream_count;
using kernels::streams;

namespace {

struct DrawCommand {
    std::uint32_t vertices, instances, first, base_instance;
};

GpuPools& pools_of(const BatchSource& draw) {
    return static_cast<GpuPools&>(*draw.pools);
}

std::uint32_t vertices_of(const BatchSource& draw) {
    const Emitter& emitter = draw.effect->spec().emitters[draw.emitter];
    const bool mesh =
        draw.kind == Batch::Kind::particles && draw.plan->form.geometry == kernels::Geometry::mesh;
    return mesh ? static_cast<std::uint32_t>(emitter.mesh.data->positions.size()) : 4;
}

}  // namespace

Result<> Extractor::extract(std::span<const BatchSource> draws, const std::optional<Viewpoint>& view,
                            std::vector<GpuBatch>& batches) {
    batches.clear();
    std::size_t cursor = 0;
    for (const BatchSource& draw : draws) {
        const std::uint32_t bound = pools_of(draw).bound(draw.emitter);
        if (bound == 0) continue;
        const std::size_t command = std::exchange(cursor, cursor + BatchSource::alignment);
        batches.push_back({draw.lay_out(bound, cursor), 0, command});
    }
    // A strip's vertices read two elements past its last.
    Result<> done = device_.reserve(output_, cursor + BatchSource::alignment, Device::Contents::any,
                                    ~std::size_t{0} >> 1U);
    auto batch = batches.begin();
    for (const BatchSource& draw : draws) {
        if (!done || pools_of(draw).bound(draw.emitter) == 0) continue;
        batch->buffer = output_.buffer;
        done = write(draw, view, *batch++);
    }
    device_.gl().MemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT);
    if (!done) batches.clear();
    return done;
}

Result<> Extractor::write(const BatchSource& draw, const std::optional<Viewpoint>& view,
                          const GpuBatch& batch) {
    GpuPools& pools = pools_of(draw);
    if (auto bound = pools.bind(); !bound) return bound;

    struct {
        std::uint32_t stamp = 0;
        decltype(Viewpoint::planes) planes;
    } culling;
    if (view && view->culls) {
        culling = {device_.stamp(), view->planes};
        const auto given = std::bit_cast<std::array<std::uint32_t, words_in<decltype(culling)>>>(culling);
        if (auto culled = pools.run(draw.emitter, Kernel::cull, given); !culled) return culled;
    }
    device_.bind(4, output_, batch.command, sizeof(DrawCommand));
    device_.run(Utility::command,
                {draw.emitter, culling.stamp, vertices_of(draw), draw.elements_per_particle(),
                 draw.kind != Batch::Kind::particles ? 1U : 0U});
    if (!draw.is_sorted(view)) return write_elements(draw, batch.batch, nullptr);

    const std::uint32_t bound = pools.bound(draw.emitter);
    const auto forward =
        std::bit_cast<std::array<std::uint32_t, 3>>(view ? view->forward : kernels::Vec3<float>{});
    Result<> done = shared_.sorter.bind_keys(bound);
    if (done) done = pools.run(draw.emitter, keys_kernel(draw.kind), forward);
    if (!done) return done;
    shared_.sorter.sort(draw.emitter, bound);
    return write_elements(draw, batch.batch, &shared_.sorter.ranks(draw.emitter, bound));
}

/// The streams may be larger than a storage block. So they are written some particles at a time, and each
/// dispatch writes those streams that fit in one binding.
Result<> Extractor::write_elements(const BatchSource& draw, const Batch& batch, const Storage* ranks) {
    constexpr std::size_t margin = BatchSource::alignment;  // Holds a strip's outer points.
    const bool strip = draw.kind != Batch::Kind::particles;
    const std::uint32_t per_particle = draw.elements_per_particle();
    const std::uint32_t particles = batch.count / per_particle;
    const std::uint32_t at_once = (device_.block_size() - 2 * margin) /
                                  (sizeof(stream::Position) * per_particle * group_size) * group_size;
    device_.bind(3, ranks != nullptr ? *ranks : shared_.dead_slots);
    for (std::uint32_t first = 0; first < particles; first += at_once) {
        for (std::size_t id = 0; id < stream_count;) {
            std::array<std::uint32_t, 5 + stream_count> given{ranks != nullptr ? 1U : 0U, first, at_once,
                                                              per_particle, strip ? 1U : 0U};
            std::fill(given.begin() + 5, given.end(), ~0U);
            std::optional<std::size_t> base;
            for (; id < stream_count; ++id) {
                const auto stream = streams[id].start(batch);
                if (!stream) continue;
                const std::size_t each = per_particle * streams[id].bytes();
                const std::size_t start = *stream + first * each;
                if (!base) base = start - margin;
                if (start + std::min(particles - first, at_once) * each + margin >
                    *base + device_.block_size())
                    break;
                given[5 + id] = static_cast<std::uint32_t>((start - *base) / streams[id].bytes());
            }
            device_.bind(4, output_, *base);
            device_.bind(5, output_, *base);
            if (auto done = pools_of(draw).run(draw.emitter, elements_kernel(draw.kind), given); !done)
                return done;
        }
    }
    return {};
}

Result<> Extractor::read(std::span<const BatchSource> draws, const std::optional<Viewpoint>& view,
                         std::span<std::byte> memory, std::vector<Batch>& batches) {
    std::size_t cursor = 0;
    std::vector<GpuBatch> written;
    for (const BatchSource& draw : draws) {
        if (auto done = extract({&draw, 1}, view, written); !done) return done;
        if (written.empty()) continue;
        ++device_.counters.waits;
        DrawCommand command{};
        device_.read(output_.buffer, written[0].command, std::as_writable_bytes(std::span(&command, 1)));
        const std::size_t margin = draw.kind == Batch::Kind::particles ? 0 : 1;
        if (command.instances == 0) continue;

        const Batch& from = written[0].batch;
        const Batch& to = batches.emplace_back(
            draw.lay_out((command.instances + margin) / draw.elements_per_particle(), cursor));
        for (const kernels::StreamFormat& format : streams) {
            if (!format.start(to)) continue;
            const std::size_t size = format.bytes();
            device_.read(output_.buffer, *format.start(from) - margin * size,
                         memory.subspan(*format.start(to) - margin * size, (to.count + 2 * margin) * size));
        }
    }
    return {};
}

}  // namespace mote::gpu
