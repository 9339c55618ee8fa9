#include "gpu/gpu_extractor.hpp"

#include <algorithm>

namespace mote::gpu {
namespace {

struct DrawCommand {
    std::uint32_t vertices, instances, first, base_instance;
};

GpuPools& pools_of(const Draw& draw) {
    return static_cast<GpuPools&>(*draw.pools);
}

std::uint32_t vertices_of(const Draw& draw) {
    const Emitter& emitter = draw.effect->spec().emitters[draw.emitter];
    const bool mesh = draw.kind == Batch::Kind::particles && emitter.form == Form::mesh;
    return mesh ? static_cast<std::uint32_t>(emitter.mesh.data->positions.size()) : 4;
}

}  // namespace

Result<> Extractor::extract(std::span<const Draw> draws, const std::optional<Viewpoint>& view,
                            std::vector<GpuBatch>& batches) {
    batches.clear();
    std::size_t cursor = 0;
    for (const Draw& draw : draws) {
        const std::uint32_t bound = pools_of(draw).bound(draw.emitter);
        if (bound == 0) continue;
        const std::size_t command = std::exchange(cursor, cursor + Draw::alignment);
        batches.push_back({draw.lay_out(bound, cursor), 0, command});
    }
    // A strip's vertices read two elements past its last.
    Result<> done =
        device_.reserve(output_, cursor + Draw::alignment, Device::Contents::any, ~std::size_t{0} >> 1U);
    auto batch = batches.begin();
    for (const Draw& draw : draws) {
        if (!done || pools_of(draw).bound(draw.emitter) == 0) continue;
        batch->buffer = output_.buffer;
        done = write(draw, view, *batch++);
    }
    device_.gl().MemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT);
    if (!done) batches.clear();
    return done;
}

Result<> Extractor::write(const Draw& draw, const std::optional<Viewpoint>& view, const GpuBatch& batch) {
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
    Result<> done = shop_.sorter.bind_keys(bound);
    if (done) done = pools.run(draw.emitter, keys_kernel(draw.kind), forward);
    if (!done) return done;
    shop_.sorter.sort(draw.emitter, bound);
    return write_elements(draw, batch.batch, &shop_.sorter.ranks(draw.emitter, bound));
}

/// The streams too may be larger than a storage block, so they are written a part at a time.
Result<> Extractor::write_elements(const Draw& draw, const Batch& batch, const Storage* ranks) {
    const std::uint32_t per_particle = draw.elements_per_particle();
    const std::size_t margin = draw.kind == Batch::Kind::particles ? 0 : Draw::alignment;
    const std::uint32_t at_once =
        device_.block_size() / (sizeof(stream::Position) * per_particle * group_size) * group_size;
    device_.bind(3, ranks != nullptr ? *ranks : shop_.graves);
    for (std::uint32_t first = 0; first < batch.count / per_particle; first += at_once) {
        const std::size_t element = std::size_t{first} * per_particle;
        const std::size_t positions = batch.positions + element * sizeof(stream::Position);
        device_.bind(4, output_, positions);
        device_.bind(5, output_, batch.colors + element * sizeof(stream::Color));
        device_.bind(6, output_,
                     batch.spins ? *batch.spins + element * sizeof(stream::Spin) - margin : positions);
        device_.bind(7, output_, batch.axes ? *batch.axes + element * sizeof(stream::Axis) : positions);
        const std::array given{ranks != nullptr ? 1U : 0U, first, at_once, per_particle,
                               static_cast<std::uint32_t>(margin / sizeof(stream::Spin))};
        if (auto done = pools_of(draw).run(draw.emitter, elements_kernel(draw.kind), given); !done)
            return done;
    }
    return {};
}

Result<> Extractor::read(std::span<const Draw> draws, const std::optional<Viewpoint>& view,
                         std::span<std::byte> memory, std::vector<Batch>& batches) {
    std::size_t cursor = 0;
    std::vector<GpuBatch> written;
    for (const Draw& draw : draws) {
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
        const auto copy = [&](std::size_t source, std::size_t target, std::size_t size) {
            device_.read(output_.buffer, source - margin * size,
                         memory.subspan(target - margin * size, (to.count + 2 * margin) * size));
        };
        copy(from.positions, to.positions, sizeof(stream::Position));
        copy(from.colors, to.colors, sizeof(stream::Color));
        if (to.spins) copy(*from.spins, *to.spins, sizeof(stream::Spin));
        if (to.axes) copy(*from.axes, *to.axes, sizeof(stream::Axis));
    }
    return {};
}

}  // namespace mote::gpu
