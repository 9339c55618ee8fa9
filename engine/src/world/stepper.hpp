#pragma once

#include "backend/backend.hpp"
#include "plan/work.hpp"
#include "world/instances.hpp"

namespace mote::world {

struct EffectGroup;

/// Moves the clocks of a group's instances on, and writes the back end's StepInput.
///
/// Mostly a step is one round of input. A long one is taken in several where that matters: so that a capacity
/// or a budget sees deaths between the births, as it does in play, so that a round's births and events take
/// little memory, and so that no shader runs for minutes.
class Stepper {
public:
    explicit Stepper(EffectGroup& group) : group_(group) {}

    /// The group has a new plan. `added` has a bit for each emitter that is new to its instances.
    void replan(std::uint64_t added);
    bool is_added(std::size_t emitter) const { return (added_ >> emitter & 1U) != 0; }
    /// The instances have other rows.
    void forget_rows() { release(ending_, nearest_); }
    void note_move(const Pose& from, const Pose& to) { may_rebase_ |= bends_paths(from, to); }
    /// Restarts closed-form paths from where their particles are: those of all instances, or of those whose
    /// next pose bends their paths.
    Result<> rebase(bool all);

    /// The sum over the instances that have a long step ahead of them. `stretch` is that of the world's
    /// clock. Fails if that is too much work for one of them.
    Result<plan::Work> look_ahead(const plan::Stretch& stretch);
    Result<> begin_step(double dt, const Environment& environment);
    /// After each round, `is_stepping` says whether the step needs another.
    void write_round(const Environment& environment);
    bool is_stepping() const { return !step_.done; }
    /// Rows with no more births to come, as of the last step.
    std::span<const std::uint32_t> ending() const { return ending_; }
    std::size_t bytes() const { return footprint(ending_, nearest_); }

    /// A step of up to so many seconds is never divided.
    static constexpr double short_step = 0.1;

private:
    struct Step {
        Tick ticks = 0;
        Tick longest_whole = never;  ///< An instance with more ahead of it takes several rounds.
        Tick round = never;          ///< The length of each of those.
        Tick horizon = 0;            ///< Of the emitters that the rounds are for.
        Tick rounds = 0;
        bool tables_grew = false;
        bool done = false;
    };

    /// How an instance enters a step.
    struct Start {
        bool empty = false;    ///< None of its particles lives on into it.
        bool cleared = false;  ///< The back end is to remove them.
        bool skips = false;    ///< Those that the rounds are for do not live on into it.
    };

    /// Whether gravity acts differently in a new pose, on particles that are already under way.
    bool bends_paths(const Pose& from, const Pose& to) const {
        const kernels::Vec4<float> turn = to.rotation - from.rotation;
        return from.scale != to.scale ||
               (has_local_paths_ && (dot(turn, turn) != 0 || from.mirror != to.mirror));
    }
    void plan_rounds(const Environment& environment);
    void update_modes(std::uint32_t row);
    void update_clocks(std::uint32_t row, Tick span, bool cleared);
    Start apply_requests(std::uint32_t row);
    Tick take_round(const InstanceState& instance, kernels::InstanceRecord& row, bool may_skip) const;
    void schedule(std::uint32_t index, Tick span);
    void schedule_requests(const Environment& environment);
    void update_detail(std::uint32_t row, const Environment& environment);
    void update_detail_near_sites(const Environment& environment);
    void update_params(std::uint32_t row, bool rewind);

    EffectGroup& group_;
    std::vector<std::uint32_t> ending_;
    Step step_{.done = true};
    std::uint64_t added_ = 0;       ///< See replan.
    Tick busiest_horizon_ = 0;      ///< See plan::Work.
    double remainder_ = 0;          ///< Of a tick: what rounding took from the steps so far.
    bool has_local_paths_ = false;  ///< Closed-form ones.
    bool may_rebase_ = false;       ///< Some new pose may bend paths.
    bool rebased_ = false;          ///< Since the last round.
    std::uint32_t world_quality_ = kernels::full_quality;  ///< In the last step.
    std::vector<float> nearest_;      ///< Scratch: by row, the view distance of it or of its nearest site.
    std::uint32_t among_fields_ = 0;  ///< Its categories that the host's fields acted on in the last step.
};

/// For a row that no instance has had.
constexpr kernels::InstanceRecord unused_row{.scale = 1,
                                             .flags = kernels::InstanceRecord::vacant,
                                             .rotation = {0, 0, 0, 1},
                                             .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
constexpr kernels::EmitterParams usual_params{
    .size = 1, .tint = {1, 1, 1, 1}, .movement_share = 1, .reported_ticks = kernels::longest_span / 2};

/// Says that `what`, such as "a seek", would pass limits::work.
Error too_much_work(std::string_view what, const plan::Work& work);

}  // namespace mote::world
