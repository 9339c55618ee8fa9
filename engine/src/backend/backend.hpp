#pragma once

// The interface between a world, which decides what is born when, and the particles themselves.

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <mote/instance_data.hpp>
#include <mote/result.hpp>

#include "backend/draw_plan.hpp"
#include "backend/footprint.hpp"
#include "backend/profile.hpp"
#include "kernels/host_fields.hpp"
#include "kernels/instance_data.hpp"
#include "kernels/plan.hpp"

namespace mote {

using Spawn = kernels::Spawn<float>;
using Report = kernels::Report<float>;
using Extent = kernels::Extent<float>;
using ClumpBounds = kernels::ClumpBounds<float>;
using ParticleRecord = kernels::ParticleRecord<float>;

/// A place where the host has emitted particles. They and their descendants are a clump of their own, so that
/// the impacts which one instance serves are culled and ordered one by one.
struct Site {
    static constexpr std::uint32_t unused = ~0U;

    std::uint32_t row = unused;
    kernels::Vec3<float> position{};
    std::uint64_t first_step = 0;
};

/// What a world asks of one effect's particles. The world owns it, and changes it only just before a step, a
/// replan, a rebase or a translation.
struct StepInput {
    kernels::EffectPlan plan;
    std::uint64_t step = 0;  ///< Counts from 1.
    std::vector<kernels::InstanceRecord> rows;
    std::uint32_t rows_in_use = 0;                            ///< No particle refers to a later one.
    std::vector<std::vector<kernels::EmitterParams>> params;  ///< By emitter, then by row.
    std::vector<std::vector<Spawn>> spawns;                   ///< By emitter. A back end may use them up.

    std::int64_t most_ticks = 0;  ///< Of any instance's clock in this step.
    std::uint32_t row_flags = 0;  ///< Those that any playing row has.
    bool params_changed = false;  ///< In this step; or the tables have grown.
    bool size_or_tint = false;    ///< Some size or tint is not 1.
    bool mirrors = false;         ///< Some instance has been mirrored.
    bool clears = false;          ///< Some EmitterParams::cleared is set.
    bool paths_changed = false;   ///< Since the last step, closed-form paths may have been bent.

    std::vector<Site> sites;
    std::vector<std::uint32_t> new_sites;    ///< Those that came into use in this step.
    std::vector<std::uint64_t> start_steps;  ///< By row: the step in which it last began without particles.

    std::uint32_t clumps() const { return clump_of_row(rows_in_use); }
    std::uint32_t clump_of_row(std::uint32_t row) const {
        return static_cast<std::uint32_t>(sites.size()) + row;
    }
    /// Site::unused for a clump that has no instance.
    std::uint32_t row_of_clump(std::uint32_t clump) const {
        const std::uint32_t row = clump < sites.size() ? sites[clump].row : clump - clump_of_row(0);
        return row < rows_in_use && (rows[row].flags & kernels::InstanceRecord::vacant) == 0 ? row
                                                                                             : Site::unused;
    }
};

/// Puts spawns in the order in which they are admitted when not all fit: by instance, and then the oldest
/// first.
void sort_for_admission(std::vector<Spawn>& spawns);

/// What a step is like for all effects.
struct Environment {
    kernels::HostFieldSets host;
    bool colliders_move = false;
    bool colliders_turn = false;  ///< Or grow.
    std::uint32_t budget = 0;
    std::uint64_t memory_budget = 0;
    bool crowded = false;  ///< The step is long, and its births might not fit in the budgets all at once.
    std::uint32_t quality = kernels::full_quality;
    std::span<const kernels::Vec3<float>> viewpoints;
};

/// What a back end knows of one effect's particles.
struct StepOutput {
    struct Drop {
        std::uint64_t step;
        std::uint32_t row;
        std::uint64_t count;
    };

    std::uint64_t step = 0;                        ///< The one that `live` follows.
    std::vector<std::vector<std::uint32_t>> live;  ///< By emitter, then by row; later rows have none.
    std::vector<Drop> drops;                       ///< The world takes these away, and the reports.
    std::vector<Report> reports;
    std::uint64_t lost_reports = 0;

    std::uint64_t live_in(std::uint32_t row) const {
        std::uint64_t sum = 0;
        for (const auto& counts : live) sum += row < counts.size() ? counts[row] : 0;
        return sum;
    }
};

struct MemoryUsage {
    std::uint64_t live = 0;
    std::uint64_t slots = 0;
    std::uint64_t bytes = 0;
};

/// How closely bounds must fit. Each is dearer than the one before.
enum class Fit {
    sample,  ///< They hold only some of the particles.
    loose,   ///< They may hold all that closed-form paths have yet to cover.
    tight,
};

/// The particles of all instances of one effect.
class Pools {
public:
    virtual ~Pools() = default;

    /// Does ahead of time whatever a first step or draw would have to.
    virtual Result<> prepare() = 0;
    /// The plan has been replaced by one with the same storage, after a rebase.
    virtual void replan() = 0;
    /// Runs the rebase kernel, with the rows as they are now.
    virtual Result<> rebase() = 0;
    /// The rows have already moved.
    virtual Result<> translate(kernels::Vec3<float> by) = 0;

    /// Takes in what has arrived from the back end, as a step would. It never waits.
    virtual void poll() = 0;
    /// It may be some steps old.
    virtual StepOutput& output() = 0;
    virtual MemoryUsage usage(std::uint32_t emitter) const = 0;
    /// The bytes that it holds besides those of its slots.
    virtual std::size_t overhead() const = 0;
    /// Gives back memory that its particles do not need.
    virtual void trim() = 0;
    /// Never waits, and so may be true of an emitter that has none.
    virtual bool may_have_particles(std::uint32_t emitter) const = 0;
    /// By clump; valid until the next call for this emitter and fit. It never waits.
    virtual std::span<const ClumpBounds> clump_bounds(std::uint32_t emitter, Fit fit) = 0;
    /// Whether those are only estimates, which particles may lie outside.
    virtual bool estimates_bounds() const = 0;
    /// Never waits. Empty when the row has no particles, or none were measured since step `since`.
    virtual std::optional<Extent> extent(std::uint32_t row, std::uint64_t since) = 0;

    // These wait for the last step.
    virtual Result<> synchronize() = 0;
    virtual std::uint32_t population(std::uint32_t emitter) = 0;
    /// Replaces `particles` with those of one row, the lingering dead among them.
    virtual Result<> read_particles(std::uint32_t emitter, std::uint32_t row,
                                    std::vector<ParticleRecord>& particles) = 0;

    /// All of an emitter's particles, each as its columns in a row.
    virtual Result<std::vector<std::uint32_t>> read_columns(std::uint32_t emitter) = 0;
    /// Fills new pools with such particles, by emitter, as they are after the StepInput's last step.
    virtual Result<> load_columns(std::span<const std::vector<std::uint32_t>> particles) = 0;

    /// By emitter. It is shared with timings that are still under way on a GPU.
    std::shared_ptr<EmitterCosts[]> costs;
};

class Backend {
public:
    virtual ~Backend() = default;

    /// `input` outlives the pools, and the back end outlives both.
    virtual std::unique_ptr<Pools> make_pools(StepInput& input) = 0;
    /// Runs the StepInput of these pools, which this back end made.
    virtual Result<> step(const Environment& environment, std::span<Pools* const> pools) = 0;
    /// Whether it can hold each particle against a view for less than it can tell where clumps are.
    virtual bool culls_each_particle() const = 0;
    /// The tight bounds of these sources, no two of one emitter, are about to be asked for.
    virtual void measure_ahead(std::span<const BatchSource* const> /*sources*/) {}
    /// Appends the batches that have something to show. `memory` has room for all the draws.
    virtual Result<> extract(const DrawPlan& plan, std::span<std::byte> memory,
                             std::vector<Batch>& batches) = 0;

    /// About how many particles it has. It never waits.
    virtual std::uint64_t population() const = 0;
    /// The bytes that it holds for no effect in particular.
    virtual std::size_t overhead() const = 0;
    /// Gives back the room for particles that has been idle since the last call.
    virtual void trim() = 0;
    /// Gives back all that it can make again when it is needed.
    virtual void release_scratch() = 0;

    Profiler profiler;
    bool claimed = false;  ///< By a world.
};

}  // namespace mote
