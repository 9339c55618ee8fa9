#include "cpu/cpu_backend.hpp"

#include "cpu/cpu_pools.hpp"
#include "cpu/view_work.hpp"
#include "lanes/dispatch.hpp"

namespace mote::cpu {
namespace {

class CpuBackend final : public ListingBackend {
public:
    CpuBackend(Isa isa, ParallelFor parallel_for, std::pmr::memory_resource* memory)
        : shared_{*lanes::dispatch(isa, []<Isa Chosen>() { return &step_kernels<Chosen>(); }),
                  *lanes::dispatch(isa, []<Isa Chosen>() { return &read_kernels<Chosen>(); }),
                  Workers(std::move(parallel_for)), ChunkStore(memory), profiler} {}

    std::unique_ptr<Pools> make_pools(StepInput& input) override {
        return std::make_unique<CpuPools>(input, shared_);
    }

    Result<> step(const Environment& environment, std::span<Pools* const> pools) override {
        if (step_pools(shared_, environment, pools)) return {};
        return Error{"out of memory for particles, so births were dropped; lower the world's budget",
                     Error::Kind::out_of_memory};
    }

    bool culls_each_particle() const override { return false; }

    Result<> extract(const DrawPlan& plan, std::span<std::byte> memory,
                     std::vector<Batch>& batches) override {
        views_->extract(plan, memory, batches);
        return {};
    }

    void measure_ahead(std::span<const BatchSource* const> sources) override { views_->measure(sources); }
    void list_draws(const DrawPlan& plan, DrawLists& lists) override { views_->list(plan, lists); }

    void extract_others(const DrawPlan& plan, const DrawLists& lists, std::span<std::byte> memory,
                        std::size_t start, std::vector<std::optional<Batch>>& batches) override {
        batches.resize(plan.draws.size());
        views_->extract(plan, lists.sources, {memory.data(), start, batches});
    }

    std::uint64_t population() const override { return shared_.live; }

    std::size_t overhead() const override {
        return shared_.store.idle_bytes() + views_->bytes() + shared_.scratch_bytes();
    }

    void trim() override { shared_.store.trim(); }

    void release_scratch() override {
        shared_.store.release();
        views_.emplace(shared_);
        shared_.release_scratch();
    }

private:
    SharedState shared_;
    std::optional<ViewWork> views_{std::in_place, shared_};
};

}  // namespace

std::shared_ptr<Backend> make_backend(Isa isa, ParallelFor parallel_for, std::pmr::memory_resource* memory) {
    return std::make_shared<CpuBackend>(isa, std::move(parallel_for), memory);
}

}  // namespace mote::cpu
