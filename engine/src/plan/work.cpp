#include "plan/work.hpp"

#include <cmath>

#include "plan/lineage.hpp"

namespace mote::plan {
namespace {

using kernels::clock_tick, kernels::EffectPlan, kernels::EmitterPlan, kernels::Trigger;

// A round should need no more memory than the particles themselves do.
constexpr double births_in_round = 1 << 22;
constexpr double firings_in_round = 1 << 17;

/// How often something happens: steadily, and so many times besides.
struct Frequency {
    double per_second = 0;
    double once = 0;

    double in(double seconds) const { return once + per_second * seconds; }
    void add(Frequency other, double times) {
        per_second += other.per_second * times;
        once += other.once * times;
    }
};

double seconds_in(std::int64_t ticks) {
    return static_cast<double>(ticks) * clock_tick;
}

/// Of something that happens `times` in each pass through an emitter's duration, at most `per_second`.
Frequency in_emitter(const Emitter& emitter, double times, double per_second) {
    if (emitter.loop) return {times / *emitter.duration, std::min(times, 1.0)};
    const bool steady = per_second > 0 && times > per_second * emitter.lifetime.high;
    return steady ? Frequency{per_second, 1} : Frequency{0, times};
}

Frequency firings_of(const Emitter& emitter, const Burst& burst) {
    if (burst.interval == 0) return in_emitter(emitter, 1, 0);
    const double fitting = emitter.duration.value_or(HUGE_VAL) / burst.interval + 1;
    return in_emitter(emitter, burst.times ? std::min<double>(*burst.times, fitting) : fitting,
                      1 / burst.interval);
}

/// By emitter.
std::array<Frequency, limits::emitters> births_of(const EffectSpec& spec, const EffectPlan& plan,
                                                  const Stretch& stretch) {
    std::array<Frequency, limits::emitters> births{};
    for (const BurstChain& chain : spec.chains) {
        std::uint64_t reached = 0;
        for (const Transition& step : chain.transitions)
            reached |= std::uint64_t{1} << find_emitter(spec, step.to);
        for (; reached != 0; reached &= reached - 1)
            births[std::countr_zero(reached)].add({1 / chain.interval, 1}, chain.count);
    }
    for (const std::uint32_t index : plan.order) {
        const Emitter& emitter = spec.emitters[index];
        const Curve& curve = emitter.rate_over_time;
        const double peak = emitter.rate * stretch.rate_factor *
                            (curve.empty() ? 1 : std::ranges::max(curve, {}, &CurvePoint::value).value);
        if (peak > 0)
            births[index].add(in_emitter(emitter, peak * emitter.duration.value_or(HUGE_VAL), peak), 1);
        for (const Burst& burst : emitter.bursts) births[index].add(firings_of(emitter, burst), burst.count);

        // Under a capacity, no more are born than can take each other's places.
        Frequency parents = births[index];
        if (emitter.capacity)
            parents = {std::min<double>(parents.per_second, *emitter.capacity / double{emitter.lifetime.low}),
                       std::min<double>(parents.once, *emitter.capacity)};
        for_each_sub_emitter(emitter, [&](Trigger trigger, std::uint32_t, const SubEmitter& sub) {
            const std::uint32_t child = find_emitter(spec, sub.emit);
            Frequency firings = parents;
            if (trigger == Trigger::path) {
                const double life = std::min<double>(emitter.lifetime.high, stretch.seconds);
                firings = {
                    parents.per_second * (life * sub.rate + 1),
                    parents.once * (std::min(life, seconds_in(plan.emitters[child].horizon)) * sub.rate + 1)};
            }
            births[child].add(firings, double{sub.probability} * sub.count *
                                           (trigger == Trigger::collision ? sub.times : 1));
        });
    }
    return births;
}

double live_of(const Emitter& emitter, Frequency births, const Stretch& stretch) {
    return std::min({births.in(std::min<double>(emitter.lifetime.high, stretch.seconds)), stretch.budget,
                     static_cast<double>(emitter.capacity.value_or(~0U))});
}

/// For each living particle, in a second.
double path_firings_of(const Emitter& emitter) {
    double sum = 0;
    for (const SubEmitter& sub : emitter.along_path) sum += sub.rate;
    return sum;
}

}  // namespace

Work estimate_work(const EffectSpec& spec, const EffectPlan& plan, const Stretch& stretch) {
    Work work;
    for (const BurstChain& chain : spec.chains)
        work.steps += std::min(stretch.seconds / chain.interval, chain.times ? *chain.times : HUGE_VAL);
    const auto births = births_of(spec, plan, stretch);
    double most = 0;
    for (std::size_t index = 0; index < spec.emitters.size(); ++index) {
        const Emitter& emitter = spec.emitters[index];
        const EmitterPlan& own = plan.emitters[index];
        const double window = std::min(
            stretch.seconds, seconds_in(own.horizon) + (own.leads_to_reports ? limits::reported_step : 0));
        const double born = births[index].in(window);
        const double live = live_of(emitter, births[index], stretch);
        const double particle_seconds =
            std::min(born * std::min<double>(emitter.lifetime.high, window), live * window);
        if (own.substeps || stretch.host_fields)
            work.steps += particle_seconds * (1 / longest_substep + path_firings_of(emitter));
        for (const Burst& burst : emitter.bursts) work.steps += firings_of(emitter, burst).in(window);
        // An effect with a capacity takes rounds anyway.
        const double admitted = emitter.capacity ? live : born;
        work.births += admitted;
        work.bytes += admitted * own.bytes_each;
        work.live += live;
        if (admitted > std::exchange(most, std::max(most, admitted)))
            work.busiest_horizon = own.family_horizon;
    }
    return work;
}

void plan_rounds(const EffectSpec& spec, EffectPlan& plan) {
    const Stretch whole{seconds_in(plan.horizon)};
    const auto births = births_of(spec, plan, whole);
    double shortest = HUGE_VAL;
    bool usual = false;
    for (std::size_t index = 0; index < spec.emitters.size(); ++index) {
        const Emitter& emitter = spec.emitters[index];
        const EmitterPlan& own = plan.emitters[index];
        const double horizon = seconds_in(own.family_horizon);
        double round =
            std::min(births_in_round / births[index].per_second,
                     firings_in_round / (live_of(emitter, births[index], whole) * path_firings_of(emitter)));
        round = round < horizon ? std::max(round, 1.0 / 60) : HUGE_VAL;
        // A capacity must see the deaths between the births.
        if (emitter.capacity) round = std::min(round, std::max(horizon / 64, 1.0 / 30));
        shortest = std::min(shortest, round);

        const std::int64_t stepped = own.family_horizon + (own.leads_to_reports ? usual_round : 0);
        const bool takes_long = own.substeps || own.leads_to_reports;
        usual |= takes_long && stepped > usual_round;
        if (takes_long || round != HUGE_VAL) plan.stepped_horizon = std::max(plan.stepped_horizon, stepped);
    }
    shortest = std::max(shortest, seconds_in(plan.stepped_horizon / most_rounds));
    if (usual) shortest = std::min(shortest, limits::reported_step);
    if (shortest != HUGE_VAL) plan.longest_round = std::llround(shortest / clock_tick);
}

}  // namespace mote::plan
