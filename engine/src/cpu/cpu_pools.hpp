#pragma once

#include "backend/backend.hpp"
#include "cpu/clump_tracker.hpp"
#include "cpu/pool.hpp"
#include "cpu/workers.hpp"

namespace mote::cpu {

/// What all the pools of a world share.
struct SharedState {
    const StepKernels& step;
    const ReadKernels& read;
    Workers workers;
    ChunkStore store;
    Profiler& profiler;
    std::uint64_t live = 0;
    std::uint64_t budgeted_bytes = 0;  ///< Of the living; see EmitterPlan::bytes_each.

    // Scratch, kept so that a steady step allocates nothing.
    std::vector<EventSink> sinks;
    std::vector<std::uint32_t> counts_before;
    std::vector<BirthCursor> cursors;
    std::vector<Chunk*> chunks;
    std::vector<std::uint32_t> spawn_lists, list_ends;
    std::vector<Spawn> spawns_by_list;
};

class CpuPools final : public Pools {
public:
    CpuPools(StepInput& input, SharedState& shared);
    ~CpuPools() override;

    /// Returns false when births were dropped for want of memory.
    bool step(const Environment& environment);

    Pool& pool(std::uint32_t emitter) { return pools_[emitter]; }
    KernelInputs inputs(std::uint32_t emitter) const;
    const StepInput& input() const { return input_; }

    Result<> prepare() override { return {}; }
    void replan() override { forget_bounds(); }
    Result<> rebase() override;
    Result<> translate(kernels::Vec3<float> by) override;
    void poll() override {}
    StepOutput& output() override { return output_; }
    MemoryUsage usage(std::uint32_t emitter) const override;
    std::size_t overhead() const override;
    void trim() override {
        output_.drops.shrink_to_fit();
        output_.reports.shrink_to_fit();
    }
    bool may_have_particles(std::uint32_t emitter) const override {
        return pools_[emitter].population() != 0;
    }
    std::span<const ClumpBounds> clump_bounds(std::uint32_t emitter, Fit fit) override;
    bool estimates_bounds() const override { return false; }
    std::optional<Extent> extent(std::uint32_t row, std::uint64_t since) override;
    Result<> synchronize() override { return {}; }
    std::uint32_t population(std::uint32_t emitter) override { return pools_[emitter].population(); }
    Result<> read_particles(std::uint32_t emitter, std::uint32_t row,
                            std::vector<ParticleRecord>& particles) override;
    Result<std::vector<std::uint32_t>> read_columns(std::uint32_t emitter) override;
    Result<> load_columns(std::span<const std::vector<std::uint32_t>> particles) override;

private:
    void refresh_tables();
    void forget_bounds();
    void count_bytes(std::uint32_t emitter, std::uint64_t particles);
    template <class Visit>
    void for_each_chunk(Visit visit);
    ClumpTracker::Subject subject(std::uint32_t emitter, const KernelInputs& inputs) {
        return {input_, inputs, shared_.read, pools_[emitter], output_.live[emitter]};
    }
    bool step_emitter(std::uint32_t emitter, const Environment& environment);
    void advance(std::uint32_t emitter, const KernelInputs& inputs, bool newborn);
    std::uint32_t admit(std::uint32_t emitter, std::uint32_t room);
    bool spawn_by_list(std::uint32_t emitter, const KernelInputs& inputs);
    bool spawn(std::uint32_t emitter, const KernelInputs& inputs, std::uint32_t list,
               std::span<Spawn> spawns);

    StepInput& input_;
    SharedState& shared_;
    std::vector<Pool> pools_;
    std::vector<ClumpTracker> trackers_;
    Table<kernels::InstanceRecord> rows_{};
    std::vector<Table<kernels::EmitterParams>> params_;
    std::vector<std::uint64_t> budgeted_bytes_;  ///< By emitter: its part of the world's.
    StepOutput output_;
    std::vector<Extent> extents_;  ///< By row; current while `measured_`.
    bool measured_ = false;
};

}  // namespace mote::cpu
