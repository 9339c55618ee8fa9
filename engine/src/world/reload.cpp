#include "world/reload.hpp"

#include "plan/make_plan.hpp"

namespace mote::world {
namespace {

/// Whether instances can go on from one description to the other without starting again.
bool same_emitters(const EffectSpec& a, const EffectSpec& b) {
    return a.chains == b.chains &&
           std::ranges::equal(a.emitters, b.emitters, {}, &Emitter::name, &Emitter::name);
}

bool same_paths(const kernels::EffectPlan& a, const kernels::EffectPlan& b) {
    const auto terms = [](const kernels::EmitterPlan& plan) {
        return std::tuple(plan.substeps, plan.values.drag.rate, plan::unpack(plan.values.acceleration));
    };
    return std::ranges::equal(a.emitters, b.emitters, {}, terms, terms);
}

}  // namespace

Result<> reload(EffectGroup& group, Effect effect, Backend& backend) {
    kernels::EffectPlan plan = plan::make_plan(effect.spec());
    const bool carry_on =
        same_emitters(group.effect.spec(), effect.spec()) && plan::same_storage(group.input->plan, plan);
    if (carry_on && !same_paths(group.input->plan, plan)) {
        if (auto rebased = group.stepper.rebase(true); !rebased) return rebased;
    }
    group.effect = std::move(effect);
    const Parameters before = std::exchange(group.parameters, Parameters(group.effect.spec()));
    group.parameters.inherit(before);

    std::vector<Tick> times;
    for (InstanceState& instance : group.instances.all()) {
        times.push_back(instance.time);
        instance.parameters_changed = instance.needs_attention = true;
        instance.due = long_ago;
    }
    if (carry_on) {
        group.sites.extend_all(plan.horizon);
        group.input->plan = std::move(plan);
        group.scheduler->replace(group.effect.spec(), times);
        group.stepper.replan(false);
        for (InstanceState& instance : group.instances.all())
            instance.finished &= !group.is_emitting(instance);
        group.pools->replan();
        return {};
    }
    const double tick = group.input->plan.tick;
    for (InstanceState& instance : group.instances.all()) {
        if (!instance.seek) instance.request_seek(static_cast<double>(instance.time + instance.slept) * tick);
        if (instance.stop != never)
            instance.stop = to_ticks(static_cast<double>(instance.stop) * tick, plan.tick);
        instance.first_step = 1;
        instance.last_births = 0;
        instance.start_pose = instance.pose;
    }
    group.requests.clear();

    group.build(std::move(plan), backend);
    return {};
}

}  // namespace mote::world
