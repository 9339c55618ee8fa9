#pragma once

#include "backend/backend.hpp"
#include "world/instances.hpp"

namespace mote::world {

struct EffectGroup;

/// Moves the clocks of a group's instances on, and writes the back end's StepInput.
///
/// Mostly a step is one round of input. A long one is taken in several where that matters: so that a capacity
/// sees deaths between the births, as it does in play, and so that no shader runs for minutes.
class Stepper {
public:
    explicit Stepper(EffectGroup& group) : group_(group) {}

    /// The group has a new plan. With `new_tick`, its ticks have another length.
    void replan(bool new_tick);
    void note_move(const Pose& from, const Pose& to) {
        may_rebase_ |= bends_paths(from.scale, from.rotation, to);
    }
    /// Restarts closed-form paths from where their particles are: those of all instances, or of those whose
    /// next pose bends their paths.
    Result<> rebase(bool all);

    Result<> begin_step(double dt, const Environment& environment);
    /// After each round, `is_stepping` says whether the step needs another.
    void write_round(const Environment& environment);
    bool is_stepping() const { return !step_.done; }
    /// Rows with no more births to come, as of the last step.
    std::span<const std::uint32_t> ending() const { return ending_; }

private:
    struct Step {
        Tick ticks = 0;
        Tick longest_whole = never;  ///< An instance with more ahead of it takes several rounds.
        Tick round = never;          ///< The length of each of those.
        Tick rounds = 0;
        bool tables_grew = false;
        bool done = false;
    };

    /// How an instance enters a step.
    struct Start {
        bool empty = false;    ///< None of its particles lives on into it.
        bool cleared = false;  ///< The back end is to remove them.
    };

    /// Whether gravity acts differently in a new pose, on particles that are already under way.
    bool bends_paths(float scale, kernels::Vec4<float> rotation, const Pose& pose) const {
        return scale != pose.scale ||
               (has_local_paths_ && dot(rotation - pose.rotation, rotation - pose.rotation) != 0);
    }
    Start apply_requests(std::uint32_t row);
    Tick take_round(const InstanceState& instance, kernels::InstanceRecord& row, bool empty) const;
    void schedule(std::uint32_t index, Tick span);
    void schedule_requests(const Environment& environment);
    void update_detail(std::uint32_t row, const Environment& environment);
    void update_detail_near_sites(const Environment& environment);
    void update_params(std::uint32_t row, bool rewind);

    EffectGroup& group_;
    std::vector<std::uint32_t> ending_;
    Step step_{.done = true};
    double remainder_ = 0;          ///< Of a tick: what rounding took from the steps so far.
    bool has_local_paths_ = false;  ///< Closed-form ones.
    bool may_rebase_ = false;       ///< Some new pose may bend paths.
    bool rebased_ = false;          ///< Since the last round.
    std::uint32_t world_quality_ = kernels::full_quality;  ///< In the last step.
    std::vector<float> nearest_;  ///< Scratch: by row, the view distance of it or of its nearest site.
    bool lagging_ = false;        ///< The last step left closed-form paths to be worked out.
};

}  // namespace mote::world
