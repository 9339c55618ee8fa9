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
                  Workers(std::move(parallel_for)), memory, profiler} {}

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
        extractor_.extract(plan, memory, batches);
        return {};
    }

private:
    SharedState shared_;
    Extractor extractor_{shared_};
};

}  // namespace

std::shared_ptr<Backend> make_backend(Isa isa, ParallelFor parallel_for, std::pmr::memory_resource* memory) {
    return std::make_shared<CpuBackend>(isa, std::move(parallel_for), memory);
}

}  // namespace mote::cpu
