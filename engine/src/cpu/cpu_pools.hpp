#pragma once

#include "backend/backend.hpp"
#include "cpu/clump_tracker.hpp"
#include "cpu/job_list.hpp"
#include "cpu/pool.hpp"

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
    JobList jobs{step, workers};
    std::vector<BirthCursor> cursors;
    std::vector<std::uint32_t> spawn_lists, list_ends;
    std::vector<Spawn> spawns_by_list;

    std::size_t scratch_bytes() const {
        return jobs.bytes() + footprint(cursors, spawn_lists, list_ends, spawns_by_list);
    }
    void release_scratch() {
        jobs.release();
        release(cursors, spawn_lists, list_ends, spawns_by_list);
    }
};

/// One step of these pools, which share that state. Returns false when births were dropped for want of
/// memory.
bool step_pools(SharedState& shared, const Environment& environment, std::span<Pools* const> all);

class CpuPools final : public Pools {
public:
    CpuPools(StepInput& input, SharedState& shared);
    ~CpuPools() override;

    // The parts of step_pools
    void begin_step(const Environment& environment);
    /// Adds jobs for all living particles, which `finish_step` then expects to have run.
    void add_living();
    /// Returns false when births were dropped for want of memory.
    bool finish_step(const Environment& environment);

    Pool& pool(std::uint32_t emitter) { return emitters_[emitter].pool; }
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
        return emitters_[emitter].pool.population() != 0;
    }
    std::span<const ClumpBounds> clump_bounds(std::uint32_t emitter, Fit fit) override;
    bool estimates_bounds() const override { return false; }
    std::optional<Extent> extent(std::uint32_t row, std::uint64_t since) override;
    Result<> synchronize() override { return {}; }
    std::uint32_t population(std::uint32_t emitter) override { return pool(emitter).population(); }
    Result<> read_particles(std::uint32_t emitter, std::uint32_t row,
                            std::vector<ParticleRecord>& particles) override;
    Result<std::vector<std::uint32_t>> read_columns(std::uint32_t emitter) override;
    Result<> load_columns(std::span<const std::vector<std::uint32_t>> particles) override;

private:
    struct EmitterState {
        Pool pool;
        KernelInputs
            inputs{};  ///< Of the step that is under way; only its `params` and its clock last beyond.
        std::optional<JobList::Range> living;  ///< The jobs that add_living has made.
        std::uint64_t budgeted_bytes = 0;      ///< Its part of the world's.
        ClumpTracker tracker;
        std::vector<std::uint32_t> near_rows;  ///< See Passage.
    };

    void refresh_tables();
    void forget_bounds();
    void count_bytes(std::uint32_t emitter, std::uint64_t particles);
    template <class Visit>
    void for_each_chunk(Visit visit);
    ClumpTracker::Subject subject(std::uint32_t emitter, const KernelInputs& inputs) {
        return {input_, inputs, shared_.read, pool(emitter), output_.live[emitter]};
    }
    bool step_emitter(std::uint32_t emitter, const Environment& environment);
    bool find_near_rows(std::uint32_t emitter);
    JobList::Range add_living(std::uint32_t emitter);
    void take_events(std::uint32_t emitter, JobList::Range jobs);
    std::uint32_t admit(std::uint32_t emitter, std::uint32_t room);
    bool spawn_by_list(std::uint32_t emitter);
    bool spawn(std::uint32_t emitter, std::uint32_t list, std::span<Spawn> spawns);

    StepInput& input_;
    SharedState& shared_;
    std::vector<EmitterState> emitters_;
    Table<kernels::InstanceRecord> rows_{};
    StepOutput output_;
    std::vector<Extent> extents_;  ///< By row; current while `measured_`.
    bool measured_ = false;
};

}  // namespace mote::cpu
