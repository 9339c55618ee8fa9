#pragma once

// The interface between a world, which decides what is born when, and the particles themselves.

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <mote/instance_data.hpp>
#include <mote/result.hpp>

#include "backend/viewpoint.hpp"
#include "kernels/instance_data.hpp"
#include "kernels/plan.hpp"

namespace mote {

using Spawn = kernels::Spawn<float>;
using Report = kernels::Report<float>;
using Extent = kernels::Extent<float>;
using ParticleRecord = kernels::ParticleRecord<float>;

/// What a world asks of one effect's particles. The world owns it, and changes it only just before a step, a
/// replan, a rebase or a translation.
struct StepInput {
    kernels::EffectPlan plan;
    std::uint64_t step = 0;  ///< Counts from 1.
    std::vector<kernels::InstanceRecord> rows;
    std::uint32_t rows_in_use = 0;                            ///< No particle refers to a later one.
    std::vector<std::vector<kernels::EmitterParams>> params;  ///< By emitter, then by row.
    std::vector<std::vector<Spawn>> spawns;                   ///< By emitter. A back end may use them up.

    std::int32_t most_ticks = 0;  ///< Of any row's span.
    std::uint32_t row_flags = 0;  ///< Those that any playing row has.
    bool params_changed =
        false;                  ///< Some EmitterParams have changed, or the tables have grown, in this step.
    bool size_or_tint = false;  ///< Some size or tint is not 1.
};

/// Puts spawns in the order in which they are admitted when not all fit: by instance, and then the oldest
/// first.
void sort_for_admission(std::vector<Spawn>& spawns);

/// What a step is like for all effects.
struct Environment {
    kernels::Conditions conditions;
    std::span<const kernels::ForceData> forces;
    std::span<const kernels::ColliderData> colliders;
    bool colliders_move = false;
    std::uint32_t budget = 0;

    bool has_host_fields() const { return !forces.empty() || !colliders.empty(); }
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

/// The particles of one effect: a pool for each emitter, shared by all instances.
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
    virtual MemoryUsage usage() const = 0;
    /// Never waits. Empty when the row has no particles, or none were measured since step `since`.
    virtual std::optional<Extent> extent(std::uint32_t row, std::uint64_t since) = 0;

    // These wait for the last step.
    virtual Result<> synchronize() = 0;
    virtual std::uint32_t population(std::uint32_t emitter) = 0;
    /// Replaces `particles` with those of one row, the lingering dead among them.
    virtual Result<> read_particles(std::uint32_t emitter, std::uint32_t row,
                                    std::vector<ParticleRecord>& particles) = 0;
};

/// A batch that is yet to be counted, laid out and written.
struct BatchSource {
    /// Of each stream: the strictest that OpenGL may ask of a buffer range. It also leaves room for a whole
    /// vector of lanes at the stream's end.
    static constexpr std::size_t alignment = 256;

    Pools* pools;
    const Effect* effect;
    const kernels::EmitterPlan* plan;
    std::uint32_t emitter;
    Batch::Kind kind;

    bool is_sorted(const std::optional<Viewpoint>& view) const {
        return kind == Batch::Kind::ribbons || (view && plan->sorted);
    }

    std::uint32_t elements_per_particle() const {
        return kind == Batch::Kind::trails ? plan->trail_points() : 1;
    }

    /// Places the streams of so many particles from `cursor` on, and moves it past them.
    Batch lay_out(std::uint32_t particles, std::size_t& cursor) const;
};

class Backend {
public:
    virtual ~Backend() = default;

    /// `input` outlives the pools, and the back end outlives both.
    virtual std::unique_ptr<Pools> make_pools(StepInput& input) = 0;
    /// Runs the StepInput of these pools, which this back end made.
    virtual Result<> step(const Environment& environment, std::span<Pools* const> pools) = 0;
    /// Appends the batches that have something to show. `memory` has room for all the draws.
    virtual Result<> extract(std::span<const BatchSource> draws, const std::optional<Viewpoint>& view,
                             std::span<std::byte> memory, std::vector<Batch>& batches) = 0;

    bool claimed = false;  ///< By a world.
};

}  // namespace mote
