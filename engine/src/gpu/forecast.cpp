#include "gpu/forecast.hpp"

#include <algorithm>
#include <cmath>

namespace mote::gpu {

using kernels::Trigger;

Forecast::Forecast(std::size_t emitters)
    : now_{.births = std::vector<std::uint64_t>(emitters)},
      known_(now_),
      live_(emitters),
      bounds_(emitters) {}

void Forecast::learn(const Totals& totals, std::span<const std::uint32_t> live) {
    if (totals.step < known_.step) return;
    known_ = totals;
    live_.assign(live.begin(), live.end());
}

void Forecast::replan() {
    if (known_.step == now_.step) return;
    known_ = now_;
    std::ranges::transform(bounds_, live_.begin(), &Bound::slots);
}

// The bound on an emitter's slots counts every particle that can have been alive since the census. Each of
// those can have had only so many children since.
void Forecast::foresee(const Orders& orders, const Environment& environment) {
    now_.hazards += environment.colliders.empty() ? 0 : 1;
    now_.step = orders.step;
    // A prewarmed or sought particle lives through more than the step's own span.
    std::int32_t ticks_in_step = orders.longest_span;
    for (std::size_t emitter = 0; emitter < bounds_.size(); ++emitter) {
        const std::uint32_t capacity = orders.plan.emitters[emitter].capacity;
        for (const Spawn& spawn : orders.spawns[emitter]) {
            now_.births[emitter] += std::min(spawn.count, capacity);
            ticks_in_step = std::max(ticks_in_step, spawn.ago);
        }
        bounds_[emitter] = {live_[emitter] +
                            static_cast<double>(now_.births[emitter] - known_.births[emitter])};
    }

    now_.ticks += ticks_in_step;

    reports_ = 0;
    const auto steps = static_cast<double>(now_.step - known_.step);
    const auto elapsed = static_cast<double>(now_.ticks - known_.ticks);
    for (const std::uint32_t emitter : orders.plan.order) {
        const kernels::EmitterPlan& plan = orders.plan.emitters[emitter];
        const double all = bounds_[emitter].slots;
        const double young = all - live_[emitter];
        const bool young_can_die = elapsed >= plan.shortest_life || now_.hazards != known_.hazards;
        const double deaths = young_can_die ? all : live_[emitter];
        for (std::size_t index = 0; index < plan.links.size(); ++index) {
            const kernels::LinkValues& link = plan.values.links[index];
            double firings = deaths;
            if (plan.links[index].trigger == Trigger::birth) firings = young;
            if (plan.links[index].trigger == Trigger::collision) firings = all * link.times;
            if (plan.links[index].trigger == Trigger::path) {
                const double interval = static_cast<double>(join(link.age.step)) * 0x1p-32;
                // In each step, only the firings within the child's horizon are raised.
                const double ticks = std::min(elapsed, steps * (link.horizon + interval));
                firings = all * (std::floor((ticks + 1) / interval) + 1);
            }
            Bound& child = bounds_[plan.links[index].child];
            child = {child.slots + firings * link.count, child.events + firings};
        }
        if (plan.report_deaths) reports_ += deaths;
        if (plan.report_collisions) {
            const std::int32_t substeps = ticks_in_step / plan.values.longest_substep + 1;
            reports_ += all * substeps * kernels::sweeps_per_substep;
        }
    }
}

}  // namespace mote::gpu
