#pragma once

#include "plan/work.hpp"
#include "world/emission_state.hpp"

namespace mote::world {

/// The part of an instance's time that births are wanted for.
struct Window {
    Tick now;       ///< The end of this round of input.
    Tick until;     ///< No birth falls after it.
    Tick ahead;     ///< The step goes on for so long after `now`.
    Tick reported;  ///< The host is to hear of all events in so many of its last ticks.
};

/// Decides the births of all instances of one effect, and writes them into its StepInput.
class Scheduler {
public:
    Scheduler(const EffectSpec& spec, StepInput& input);

    /// The limits of the step that is about to be scheduled.
    void begin_step(const Environment& environment);

    /// Starts a row from the beginning. `factors` multiply each emitter's rate.
    void rewind(std::uint32_t row, std::uint64_t key, std::span<const double> factors);
    void set_factors(std::uint32_t row, std::span<const double> factors, Tick now);
    /// Of the births by rate, burst, chain and distance.
    void set_quality(std::uint32_t row, std::size_t emitter, std::uint32_t quality) {
        const std::uint16_t before =
            std::exchange(qualities_[row * emitters_ + emitter], static_cast<std::uint16_t>(quality));
        if (quality == 0 && before != 0) state(row, emitter).break_ribbon();
    }
    /// The row's instance has jumped.
    void break_ribbons(std::uint32_t row);
    /// Has a row go on from one of another description's. `sources` has that one's emitter for each of its
    /// own, if any.
    void inherit(std::uint32_t row, const Scheduler& other, std::uint32_t other_row,
                 std::span<const std::optional<std::uint32_t>> sources, bool same_chains, std::uint64_t key,
                 Tick now);

    /// Returns when the row next has something to do.
    Tick play(std::uint32_t row, const Window& window);
    void travel(std::uint32_t row, double metres, Tick span, const Window& window);
    void place(std::uint32_t emitter, const Spawn& order, std::uint32_t quality, Tick span, Tick now);
    /// Whether those three have queued anything since this was last asked.
    bool has_queued() { return std::exchange(queued_, false); }

    const Timeline& timeline() const { return timeline_; }
    /// Births that did not even reach the back end.
    std::vector<StepOutput::Drop> drops;
    std::uint64_t unreported = 0;  ///< See WorldStatus.

    std::size_t bytes() const {
        return sizeof *this +
               footprint(drops, timeline_.emitters, qualities_, states_, chain_states_, firings_);
    }

private:
    struct ChainState {
        ChainWalk walk;
        std::uint64_t key;
    };

    template <class Use>
    void with_queue(std::uint32_t row, std::uint32_t emitter, const Window& window, Use use);
    void count_skipped(std::uint32_t emitter, const Window& window, std::uint64_t births);
    Tick walk_chains(std::uint32_t row, const Window& window);
    /// What is born before this has gone with all its descendants by the end of the step, or of its
    /// unreported part.
    Tick cutoff(std::uint32_t emitter, const Window& window) const {
        const kernels::EmitterPlan& plan = input_.plan.emitters[emitter];
        return window.now + window.ahead - plan.horizon - (plan.leads_to_reports ? window.reported : 0);
    }
    EmissionState& state(std::uint32_t row, std::size_t emitter) {
        return states_[row * emitters_ + emitter];
    }

    StepInput& input_;
    Timeline timeline_;
    std::size_t emitters_;
    std::vector<std::uint16_t> qualities_;  ///< By row, then by emitter.
    std::vector<EmissionState> states_;     ///< By row, then by emitter.
    std::vector<ChainState> chain_states_;  ///< By row, then by chain.
    std::vector<Firing> firings_;           ///< Scratch.
    bool queued_ = false;

    std::uint32_t budget_ = 0;
};

}  // namespace mote::world
