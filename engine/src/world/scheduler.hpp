#pragma once

#include "world/emission_state.hpp"

namespace mote::world {

/// The part of an instance's time that births are wanted for.
struct Window {
    Tick now;    ///< The end of this round of input.
    Tick until;  ///< No birth falls after it.
    Tick ahead;  ///< The step goes on for so long after `now`.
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
        qualities_[row * emitters_ + emitter] = static_cast<std::uint16_t>(quality);
    }
    /// Follows a new description from now on; `now` holds each row's time.
    void replace(const EffectSpec& spec, std::span<const Tick> now);

    /// Returns when the row next has something to do.
    Tick play(std::uint32_t row, const Window& window);
    void travel(std::uint32_t row, double metres, Tick span, const Window& window);
    void place(std::uint32_t emitter, const Spawn& order, std::uint32_t quality, Tick span, Tick now);
    /// Whether those three have queued anything since this was last asked.
    bool has_queued() { return std::exchange(queued_, false); }

    const Timeline& timeline() const { return timeline_; }
    /// Births that did not even reach the back end.
    std::vector<StepOutput::Drop> drops;

private:
    struct ChainState {
        ChainWalk walk;
        std::uint64_t key;
    };

    template <class Use>
    void with_queue(std::uint32_t row, std::uint32_t emitter, const Window& window, Use use);
    Tick walk_chains(std::uint32_t row, const Window& window);
    /// What is born before this has gone by the end of the step, with all its descendants.
    Tick cutoff(std::uint32_t emitter, const Window& window) const {
        return window.now + window.ahead - input_.plan.emitters[emitter].horizon;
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
