#pragma once

// How far one instance has come through its effect's timeline.

#include <span>

#include "world/birth_queue.hpp"

namespace mote::world {

/// A burst that a chain has given to an emitter.
struct Firing {
    std::uint32_t emitter;
    Tick time;
    std::uint32_t count;
};

/// The births of one emitter of one instance, in the emitter's own ticks.
///
/// Births by rate, burst and chain share one sequence of ids, from 0 in order of time. Births by distance and
/// from the host depend on the calls that were made, so each has a sequence of its own.
class EmissionState {
public:
    /// As if nothing had been born yet. `factor` multiplies the rates.
    void rewind(const EmitterTimes& times, double factor);
    void set_factor(const RateCurve& rate, double tick, double factor, Tick now);
    /// Follows `times` from `now` on. Until then, it followed `before`.
    void retime(const EmitterTimes& before, const EmitterTimes& times, Tick now);

    /// Later births start a new ribbon.
    void break_ribbon() { ++breaks_; }
    /// The Spawn::strand of a birth at this time.
    std::uint32_t strand(const EmitterTimes& times, Tick time) const {
        return breaks_ + times.rate.pauses_before(static_cast<double>(time) * times.tick);
    }

    /// The time of the next birth by rate or burst.
    Tick due() const { return std::min(next_.whole, next_burst_); }

    /// Queues the births up to `until`, with `firings` among them.
    void play(const EmitterTimes& times, Tick until, std::span<const Firing> firings, BirthQueue& queue);
    /// Counts births that a chain fired too long ago to matter.
    void skip_firing(std::uint32_t count) { other_births_ += count; }
    /// Queues the births along a move of `metres` that took the `span` ticks up to the end of the step.
    void travel(const EmitterTimes& times, double metres, Tick span, Tick until, BirthQueue& queue);
    /// Queues births for the host.
    void place(const Spawn& order, Tick time, BirthQueue& queue);

private:
    void anchor(const RateCurve& before, const RateCurve& rate, double seconds);
    void find_run(const RateCurve& rate, double tick);
    void take_rate(const RateCurve& rate, double tick, Tick until, BirthQueue* queue);
    void skip_rate(const RateCurve& rate, double tick, Tick until);
    std::uint64_t next_id() const { return rate_births_ + burst_births_ + other_births_; }

    // The run of births by rate that is under way
    FineTime next_;
    std::uint32_t left_in_run_ = 0;
    std::uint64_t interval_ = 0;

    Tick next_burst_ = never;
    std::uint64_t rate_births_ = 0;
    std::uint64_t burst_births_ = 0;
    std::uint64_t other_births_ = 0;

    // Birth k falls where the timeline's integral reaches anchor_integral_ + (k - anchor_births_) / factor_.
    double factor_ = 1;
    double anchor_integral_ = 0;
    double anchor_births_ = 0;

    double travelled_ = 0;  ///< In births.
    std::uint64_t host_births_ = 0;
    std::uint32_t breaks_ = 0;
};

/// The walk of one instance along one chain.
struct ChainWalk {
    std::uint64_t firings = 0;
    std::uint32_t emitter = 0;  ///< Of the last firing.

    /// Draws the emitter of the next firing.
    void step(const ChainTimes& chain, std::uint64_t key);
};

}  // namespace mote::world
