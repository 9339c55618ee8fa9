#pragma once

#include "gpu/inputs.hpp"
#include "gpu/readback.hpp"
#include "gpu/sorter.hpp"
#include "gpu/timer.hpp"

namespace mote::gpu {

/// What all the pools of a world share.
struct SharedState {
    SharedState(std::unique_ptr<gl::Context> gl, const GpuOptions& options, Profiler& backend_profiler)
        : device(std::move(gl), options), profiler(backend_profiler) {}

    Device device;
    Profiler& profiler;
    GpuTimer timer{device.gl(), profiler};
    Sorter sorter{device};
    Storage world_live;   ///< One word, which the budget is held against.
    bool recount = true;  ///< `world_live` is wrong, as after pools are destroyed with particles in them.

    // Sums over the bounds of all pools
    std::uint64_t slots = 0;
    std::uint64_t budgeted_bytes = 0;

    /// For one effect or emitter at a time.
    struct Scratch {
        Storage queues, starts, counts, dead_slots, holes, targets, records, clump_bounds;

        std::size_t bytes() const {
            return queues.bytes + starts.bytes + counts.bytes + dead_slots.bytes + holes.bytes +
                   targets.bytes + records.bytes + clump_bounds.bytes;
        }
    } scratch;
};

/// A pool of more bytes than this shrinks as soon as it can, so that other effects can have them.
constexpr std::size_t large_pool = 4 << 20;

class GpuPools final : public Pools {
public:
    GpuPools(StepInput& input, SharedState& shared);
    ~GpuPools() override;

    // A step, in three parts, inside a visit. Each is done for all effects before the next.
    /// Returns an upper bound on the effect's particles during the step.
    double update_bounds(const Environment& environment);
    void recount();
    /// `near_budget` says that the world may reach its budget.
    Result<> step(const Environment& environment, bool near_budget);

    const StepInput& input() const { return input_; }
    /// From now on, each readback has the bounds of the clumps.
    void measure_clumps() {
        if (!std::exchange(measures_clumps_, true)) requested_step_ = 0;
    }
    /// An upper bound on an emitter's particles since the last step.
    std::uint32_t bound(std::uint32_t emitter) const { return pools_[emitter].bound; }
    /// Binds the inputs and the counters, which every shader reads.
    Result<> bind();
    /// Runs a kernel on an emitter's particles, or on the step's newborn.
    Result<> run(std::uint32_t emitter, Kernel kernel, Device::Words given = {}, bool newborn = false);

    Result<> prepare() override;
    void replan() override;
    Result<> rebase() override;
    Result<> translate(kernels::Vec3<float> by) override;
    void poll() override;
    StepOutput& output() override { return readback_.output; }
    MemoryUsage usage(std::uint32_t emitter) const override;
    std::size_t overhead() const override;
    void trim() override;
    bool may_have_particles(std::uint32_t emitter) const override { return bound(emitter) != 0; }
    std::span<const ClumpBounds> clump_bounds(std::uint32_t emitter, Fit fit) override;
    bool estimates_bounds() const override { return readback_.clumps.step != input_.step; }
    std::optional<Extent> extent(std::uint32_t row, std::uint64_t since) override;
    Result<> synchronize() override;
    std::uint32_t population(std::uint32_t emitter) override;
    Result<> read_particles(std::uint32_t emitter, std::uint32_t row,
                            std::vector<ParticleRecord>& particles) override;
    Result<std::vector<std::uint32_t>> read_columns(std::uint32_t emitter) override;
    Result<> load_columns(std::span<const std::vector<std::uint32_t>> particles) override;

private:
    struct Pool {
        std::uint32_t columns;
        std::uint32_t window_slots;
        std::uint32_t most_slots;
        Storage storage;
        std::uint32_t bound = 0;
        std::uint32_t next_bound = 0;  ///< Takes effect once the step has all its buffers.
        std::uint64_t budgeted_bytes = 0;
        std::array<GLuint, static_cast<std::size_t>(Kernel::count)> programs{};

        std::size_t bytes_for(std::size_t slots) const { return bytes_in(slots * columns); }
        std::uint32_t slots() const { return storage.bytes / bytes_for(group_size) * group_size; }
    };

    Result<GLuint> program(std::uint32_t emitter, Kernel kernel);
    Result<> run_on_all(Kernel kernel, Device::Words given = {});
    void bind_slots(GLuint binding, const Pool& pool, std::uint32_t first);
    Result<> make_room(const Environment& environment);
    void set_bound(std::uint32_t emitter, std::uint32_t bound);
    bool is_oversized(std::uint32_t emitter, std::size_t least_bytes);
    void shrink(std::size_t least_bytes);  ///< Inside a visit.
    void visit_to_shrink(std::size_t least_bytes);
    void lay_out_queues();
    Result<> step_emitter(std::uint32_t emitter, const Environment& environment, bool near_budget);
    Result<> spawn_particles(std::uint32_t emitter, const Environment& environment, bool near_budget);
    void compact(std::uint32_t emitter);
    Result<> collect_last_output(bool wait);
    Result<> request_output(bool with_reports);

    StepInput& input_;
    SharedState& shared_;
    Device& device_;
    std::vector<Pool> pools_;
    std::vector<Entry> entries_;
    Inputs inputs_;
    std::uint32_t rows_ = 0;     ///< In use at the last step that reached the GPU.
    bool inputs_stale_ = false;  ///< The plan or the rows have changed since the last step.
    Storage counters_;
    Storage extents_;
    CapacityBounds capacity_;
    Readback readback_;
    LateBounds late_bounds_;
    bool measures_ = false;  ///< The host has asked for bounds.
    bool measures_clumps_ = false;
    /// Of the last readback that was asked for with all that the host wants.
    std::uint64_t requested_step_ = 0;
};

}  // namespace mote::gpu
