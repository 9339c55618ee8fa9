#include <mote/gpu.hpp>

#include "gpu/gpu_extractor.hpp"
#include "world/access.hpp"
#include "world/simulating.hpp"

namespace mote {
namespace gpu {
namespace {

/// Whether any two emitters draw in ways that do not commute.
bool order_may_show(std::span<Pools* const> all) {
    std::optional<kernels::Mixing> last;
    for (Pools* pools : all) {
        for (const kernels::EmitterPlan& plan : static_cast<GpuPools*>(pools)->input().plan.emitters) {
            if (const auto before = std::exchange(last, plan.mixing);
                before && !commute(*before, plan.mixing))
                return true;
        }
    }
    return false;
}

class GpuBackend final : public Backend {
public:
    GpuBackend(std::unique_ptr<gl::Context> gl, const GpuOptions& options)
        : shared_(std::move(gl), options, profiler) {}

    Device& device() { return shared_.device; }
    Extractor& extractor() { return *extractor_; }

    std::unique_ptr<Pools> make_pools(StepInput& input) override {
        return std::make_unique<GpuPools>(input, shared_);
    }

    Result<> step(const Environment& environment, std::span<Pools* const> all) override {
        if (all.empty() && !device().gl().abandoned()) return {};
        return device().visit([&] {
            const auto each = [&](auto act) {
                for (Pools* pools : all) act(static_cast<GpuPools&>(*pools));
            };
            Result<> done = device().prepare_utilities();
            if (done) done = device().reserve_words(shared_.world_live, 1);
            if (!done) return done;

            shared_.timer.collect(false);
            // The bounds that ordering needs take some steps to arrive, so they are asked for before the
            // first view.
            if (order_may_show(all)) each([](GpuPools& pools) { pools.measure_clumps(); });

            double particles = 0;
            each([&](GpuPools& pools) { particles += pools.update_bounds(environment); });
            if (std::exchange(shared_.recount, false)) {
                device().clear(shared_.world_live, 0, shared_.world_live.bytes);
                each([](GpuPools& pools) { pools.recount(); });
            }
            each([&](GpuPools& pools) {
                if (auto stepped = pools.step(environment, particles > environment.budget); !stepped)
                    done = stepped;
            });
            // A host that only steps would otherwise leave the commands, and so the readbacks, waiting.
            device().gl().Flush();
            return done;
        });
    }

    bool culls_each_particle() const override { return true; }

    Result<> extract(const DrawPlan& plan, std::span<std::byte> memory,
                     std::vector<Batch>& batches) override {
        return device().visit([&] { return extractor_->read(plan, memory, batches); });
    }

    std::uint64_t population() const override { return shared_.slots; }
    std::size_t overhead() const override {
        return shared_.scratch.bytes() + shared_.sorter.bytes() + extractor_->bytes();
    }
    void trim() override {}

    void release_scratch() override {
        shared_.scratch = {};
        shared_.sorter.release();
        extractor_.emplace(shared_);
    }

private:
    SharedState shared_;
    std::optional<Extractor> extractor_{std::in_place, shared_};
};

GpuBackend* backend_of(const World& world) {
    return dynamic_cast<GpuBackend*>(&WorldAccess::backend(world));
}

}  // namespace
}  // namespace gpu

Result<std::shared_ptr<Backend>> make_gpu_backend(GlLoader loader, const GpuOptions& options) {
    return simulating([&]() -> Result<std::shared_ptr<Backend>> {
        if (options.storage_block_size < (1U << 20U))
            return Error{"a storage block must have at least 1 MiB"};
        auto gl = gl::Context::load(loader, {4, 3}, "the GPU back end");
        if (!gl) return gl.error();
        return std::shared_ptr<Backend>(std::make_shared<gpu::GpuBackend>(*std::move(gl), options));
    });
}

bool runs_on_gpu(const World& world) {
    return gpu::backend_of(world) != nullptr;
}

Result<> extract_on_gpu(const World& world, std::vector<GpuBatch>& batches, const ExtractOptions& options) {
    return simulating([&]() -> Result<> {
        gpu::GpuBackend* backend = gpu::backend_of(world);
        if (backend == nullptr) return Error{"the world runs on the CPU; use World::extract"};
        const auto plan = WorldAccess::plan_draws(world, options);
        if (!plan) return plan.error();
        return backend->device().visit([&] { return backend->extractor().extract(**plan, batches); });
    });
}

GpuCounters gpu_counters(const World& world) {
    gpu::GpuBackend* backend = gpu::backend_of(world);
    return backend != nullptr ? backend->device().counters : GpuCounters{};
}

void abandon_gpu(World& world) {
    if (gpu::GpuBackend* backend = gpu::backend_of(world)) backend->device().gl().abandon();
}

}  // namespace mote
