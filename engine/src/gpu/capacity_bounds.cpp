#include "gpu/capacity_bounds.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace mote::gpu {

using kernels::Trigger;

namespace {

/// The most impacts that one particle can have in its life.
double most_impacts(const kernels::EmitterPlan& plan, bool host_colliders) {
    if (host_colliders || !std::ranges::all_of(plan.colliders, &kernels::ColliderData::kill)) {
        return std::numeric_limits<double>::infinity();
    }
    return plan.colliders.empty() ? 0 : 1;
}

/// By Bernstein's inequality, more tosses than this succeed less than once in 2^64 times. Instances with one
/// seed draw alike, so a result may stand for up to `copies` of them.
double most_successes(double tosses, float probability, double copies) {
    const double mean = tosses * (probability + 0x1p-24);  // A toss has 24 bits.
    const double margin = 64 * std::numbers::ln2 * copies;
    return std::min(tosses, std::ceil(mean + std::sqrt(2 * margin * mean) + margin * 2 / 3));
}

}  // namespace

CapacityBounds::CapacityBounds(std::size_t emitters)
    : now_{.births = std::vector<std::uint64_t>(emitters)},
      known_(now_),
      live_(emitters),
      bounds_(emitters) {}

void CapacityBounds::learn(const Totals& totals, std::span<const std::uint32_t> live) {
    if (totals.step < known_.step) return;
    known_ = totals;
    live_.assign(live.begin(), live.end());
}

void CapacityBounds::replan() {
    if (known_.step == now_.step) return;
    known_ = now_;
    std::ranges::transform(bounds_, live_.begin(), &Bound::slots);
}

// The bound on an emitter's slots counts every particle that can have been alive since the last readback.
// Each of those can have had only so many children since.
void CapacityBounds::update_bounds(const StepInput& input, const Environment& environment) {
    now_.collider_steps += (environment.host.colliders.mask & input.plan.categories) == 0 ? 0 : 1;
    now_.step = input.step;
    // A prewarmed or sought particle lives through more than the step's own span.
    std::int64_t ticks_in_step = input.most_ticks;
    for (std::size_t emitter = 0; emitter < bounds_.size(); ++emitter) {
        const std::uint32_t capacity = input.plan.emitters[emitter].capacity;
        for (const Spawn& spawn : input.spawns[emitter]) {
            now_.births[emitter] += std::min(spawn.count, capacity);
            ticks_in_step =
                std::max(ticks_in_step, std::int64_t{spawn.ago} << input.plan.emitters[emitter].tick_shift);
        }
        bounds_[emitter] = {live_[emitter] +
                            static_cast<double>(now_.births[emitter] - known_.births[emitter])};
    }

    now_.ticks += ticks_in_step;

    reports_ = 0;
    const auto steps = static_cast<double>(now_.step - known_.step);

    const bool host_colliders = now_.collider_steps != known_.collider_steps;
    // For one step, a row that restarts has both its old particles and its new ones.
    const double copies = 2.0 * static_cast<double>(input.rows.size());
    for (const std::uint32_t emitter : input.plan.order) {
        const kernels::EmitterPlan& plan = input.plan.emitters[emitter];
        // In the emitter's own ticks, to which each step is rounded.
        const auto own = [&](std::uint64_t ticks) {
            return static_cast<double>(ticks >> plan.tick_shift) + (plan.tick_shift != 0 ? steps + 1 : 0);
        };
        const double elapsed = own(now_.ticks - known_.ticks);
        const double all = bounds_[emitter].slots;
        const double young = all - live_[emitter];
        const bool young_can_die = elapsed >= plan.shortest_life || host_colliders;
        const double deaths = young_can_die ? all : live_[emitter];
        const double impacts = most_impacts(plan, host_colliders);
        for (std::size_t index = 0; index < plan.sub_emitters.size(); ++index) {
            const kernels::SubEmitterValues& sub = plan.sub_values[index];
            double firings = deaths;
            if (plan.sub_emitters[index].trigger == Trigger::birth) firings = young;
            if (plan.sub_emitters[index].trigger == Trigger::collision)
                firings = all * std::min<double>(sub.times, impacts);
            if (plan.sub_emitters[index].trigger == Trigger::path) {
                const double interval = static_cast<double>(join(sub.age.step)) * 0x1p-32;
                // In each step, only the firings within the child's horizon are raised.
                const double ticks = std::min(elapsed, steps * (sub.horizon + interval));
                firings = all * (std::floor((ticks + 1) / interval) + 1);
            }
            firings = most_successes(firings, sub.probability, copies);
            Bound& child = bounds_[plan.sub_emitters[index].child];
            child = {child.slots + firings * sub.count, child.events + firings};
        }
        if (plan.report_deaths) reports_ += deaths;
        if (plan.report_collisions) {
            const double substeps = std::floor(own(ticks_in_step) / plan.values.longest_substep) + 1;
            reports_ += all * std::min(substeps * kernels::sweeps_per_substep, impacts);
        }
    }
}

}  // namespace mote::gpu
