#pragma once

// When an effect's births fall, as pure functions of time. Nothing here knows of steps, which is why the
// frame rate cannot change it.

#include <cstdint>
#include <limits>
#include <vector>

#include "kernels/plan.hpp"

namespace mote::world {

/// A moment on an instance's clock.
using Tick = std::int64_t;

constexpr Tick never = std::numeric_limits<Tick>::max() / 2;
constexpr Tick long_ago = -never;
constexpr double forever = std::numeric_limits<double>::infinity();

/// The nearest tick; `never` for a time too late to count.
Tick to_ticks(double seconds, double tick = kernels::clock_tick);

inline double to_seconds(Tick ticks) {
    return static_cast<double>(ticks) * kernels::clock_tick;
}

/// The integral of an emitter's rate, and its inverse. Times are seconds on the instance's clock.
class RateCurve {
public:
    explicit RateCurve(const Emitter& emitter);

    /// Where the integral passes a value.
    struct Crossing {
        double time = forever;
        double piece = -1;   ///< Equal for two crossings with one straight piece of the rate between them.
        bool level = false;  ///< The rate is constant on that piece.
    };

    double integral(double time) const;
    Crossing crossing(double births) const;
    /// How many stretches with a rate of 0 have been half passed by then.
    std::uint32_t pauses_before(double time) const;
    /// When the rate is last above 0.
    double end() const;

    bool operator==(const RateCurve&) const = default;

private:
    struct Piece {
        double start, rate, slope;
        double before;  ///< The integral up to `start`.

        double integral(double length) const { return before + (rate + slope * length / 2) * length; }
        bool operator==(const Piece&) const = default;
    };

    std::vector<Piece> pieces_;   ///< One loop, from 0 to `length_`.
    std::vector<double> pauses_;  ///< Their middles, in one loop.
    double start_;
    double length_;
    double total_ = 0;  ///< The integral of one loop.
    bool loops_;
};

/// The firings of a burst or a chain, numbered from 0.
struct Repeat {
    double first;
    double interval;
    double per_loop;  ///< May be infinite.
    double loop;      ///< Seconds; 0 for none.
    double tick;

    Tick time_of(std::uint64_t firing) const;
    /// How many fall at or before `time`.
    std::uint64_t firings_by(Tick time) const;
    Tick end() const;
};

/// Converts between an instance's ticks and an emitter's, which may be longer.
struct TickScale {
    std::uint32_t shift;

    Tick half() const { return (Tick{1} << shift) / 2; }
    /// The nearest.
    Tick own(Tick clock) const { return (clock + half()) >> shift; }
    /// The first of the instance's that is nearest to this one.
    Tick clock(Tick own) const {
        return own >= never >> shift      ? never
               : own <= long_ago >> shift ? long_ago
                                          : own * (Tick{1} << shift) - half();
    }
};

/// In the emitter's own ticks.
struct EmitterTimes {
    EmitterTimes(const Emitter& emitter, const kernels::EmitterPlan& plan);

    std::uint64_t burst_births_by(Tick time) const;
    Tick first_burst_after(Tick time) const;

    double tick;  ///< Seconds.
    TickScale scale;
    RateCurve rate;
    std::vector<std::pair<Repeat, std::uint32_t>> bursts;  ///< With their counts.
    double per_metre;
    Tick start, stop;  ///< Emission covers [start, stop).
};

struct ChainTimes {
    struct Choice {
        std::vector<std::uint32_t> states;
        std::vector<std::uint32_t> table;  ///< An alias table of their weights.
    };

    ChainTimes(const EffectSpec& spec, const BurstChain& chain);

    Repeat repeat;
    std::uint32_t count;
    /// What may follow each emitter; then, last, what may come first.
    std::vector<Choice> choices;
};

struct Timeline {
    Timeline(const EffectSpec& spec, const kernels::EffectPlan& plan);

    std::vector<EmitterTimes> emitters;
    std::vector<ChainTimes> chains;
    Tick start = 0;  ///< Nothing is born before this, which prewarming makes negative.
    /// Nothing is born after this. It is `never` for an effect that leaves all births to the host.
    Tick end = long_ago;
    bool by_distance = false;
};

}  // namespace mote::world
