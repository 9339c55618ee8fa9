#pragma once

// What it takes to play a long stretch of an effect at once, estimated from its values.

#include "kernels/plan.hpp"

namespace mote::plan {

/// A step at 60 Hz, with its jitter, is one sub-step.
constexpr double longest_substep = 1.0 / 50;

struct Stretch {
    double seconds;
    double rate_factor = 1;
    bool host_fields = false;  ///< They may put any particle on sub-steps.
    double budget = limits::budget;

    bool operator==(const Stretch&) const = default;
};

/// Of one instance. Each figure errs on the high side.
struct Work {
    double births = 0;  ///< That are not skipped.
    double bytes = 0;   ///< Of those.
    double steps = 0;   ///< See limits::work.
    double live = 0;
    std::int64_t busiest_horizon = 0;  ///< Of the family of the emitter with the most births.

    bool is_past_limit() const { return steps > limits::work + limits::work_per_particle * live; }
};

Work estimate_work(const EffectSpec& spec, const kernels::EffectPlan& plan, const Stretch& stretch);

/// Sets a plan's `stepped_horizon` and `longest_round`.
void plan_rounds(const EffectSpec& spec, kernels::EffectPlan& plan);

/// The ticks of a round in which no shader runs for long, and all events are reported.
constexpr auto usual_round = static_cast<std::int64_t>(limits::reported_step / kernels::clock_tick);

/// Of shorter rounds, in one step.
constexpr std::int64_t most_rounds = 4096;

}  // namespace mote::plan
