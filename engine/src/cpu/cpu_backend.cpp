#include "cpu/cpu_backend.hpp"

#include "cpu/cpu_pools.hpp"
#include "cpu/extractor.hpp"
#include "lanes/dispatch.hpp"

namespace mote::cpu {
namespace {

class CpuBackend final : public Backend {
public:
    CpuBackend(Isa isa, ParallelFor parallel_for, std::pmr::memory_resource* memory)
        : shared_{*lanes::dispatch(isa, []<Isa Chosen>() { return &step_kernels<Chosen>(); }),
                  *lanes::dispatch(isa, []<Isa Chosen>() { return &read_kernels<Chosen>(); }),
                  Workers(std::move(parallel_for)), ChunkStore(memory), profiler} {}

    std::unique_ptr<Pools> make_pools(StepInput& input) override {
        return std::make_unique<CpuPools>(input, shared_);
    }

    Result<> step(const Environment& environment, std::span<Pools* const> pools) override {
        bool had_memory = true;
        for (Pools* effect : pools) had_memory &= static_cast<CpuPools*>(effect)->step(environment);
        if (had_memory) return {};
        return Error{"out of memory for particles, so births were dropped; lower the world's budget",
                     Error::Kind::out_of_memory};
    }

    bool culls_each_particle() const override { return false; }

    Result<> extract(const DrawPlan& plan, std::span<std::byte> memory,
                     std::vector<Batch>& batches) override {
        extractor_->extract(plan, memory, batches);
        return {};
    }

    std::uint64_t population() const override { return shared_.live; }

    std::size_t overhead() const override {
        std::size_t bytes = shared_.store.idle_bytes() + extractor_->bytes() +
                            footprint(shared_.sinks, shared_.counts_before, shared_.cursors, shared_.chunks,
                                      shared_.spawn_lists, shared_.list_ends, shared_.spawns_by_list);
        for (const EventSink& sink : shared_.sinks) bytes += footprint(sink.spawns, sink.reports);
        return bytes;
    }

    void trim() override { shared_.store.trim(); }

    void release_scratch() override {
        shared_.store.release();
        extractor_.emplace(shared_);
        release(shared_.sinks, shared_.counts_before, shared_.cursors, shared_.chunks, shared_.spawn_lists,
                shared_.list_ends, shared_.spawns_by_list);
    }

private:
    SharedState shared_;
    std::optional<Extractor> extractor_{std::in_place, shared_};
};

}  // namespace

std::shared_ptr<Backend> make_backend(Isa isa, ParallelFor parallel_for, std::pmr::memory_resource* memory) {
    return std::make_shared<CpuBackend>(isa, std::move(parallel_for), memory);
}

}  // namespace mote::cpu
