#include "world/effect_group.hpp"

#include <algorithm>

#include "plan/make_plan.hpp"

namespace mote::world {

using kernels::InstanceRecord;
using kernels::Vec3;

std::unique_ptr<StepInput> make_input(kernels::EffectPlan plan) {
    auto input = std::make_unique<StepInput>(StepInput{.plan = std::move(plan)});
    input->params.resize(input->plan.emitters.size());
    input->spawns.resize(input->plan.emitters.size());
    return input;
}

std::unique_ptr<Pools> make_pools(StepInput& input, Backend& backend) {
    std::unique_ptr<Pools> pools = backend.make_pools(input);
    pools->costs = std::make_shared<EmitterCosts[]>(input.plan.emitters.size());
    return pools;
}

EffectGroup::EffectGroup(Effect played, const std::optional<Axes>& world_axes, Backend& backend)
    : effect(std::move(played)),
      axes(world_axes),
      input(make_input(plan::make_plan(effect.spec(), axes))),
      scheduler(std::make_unique<Scheduler>(effect.spec(), *input)),
      pools(make_pools(*input, backend)),
      parameters(effect.spec()) {
    stepper.replan(0);
}

std::size_t EffectGroup::overhead() const {
    std::size_t bytes = sizeof *this + sizeof *input + scheduler->bytes() + pools->overhead() +
                        parameters.bytes() + instances.bytes() + sites.bytes() + stepper.bytes() +
                        footprint(requests, input->plan.emitters, input->rows, input->params, input->spawns,
                                  input->sites, input->new_sites, input->start_steps);
    for (const kernels::EmitterPlan& plan : input->plan.emitters)
        bytes += footprint(plan.tables, plan.sub_emitters, plan.forces, plan.colliders, plan.sub_values);
    return bytes;
}

void EffectGroup::trim() {
    for (std::vector<Spawn>& spawns : input->spawns) release(spawns);
    requests.shrink_to_fit();
    scheduler->drops.shrink_to_fit();
    pools->trim();
}

std::uint32_t EffectGroup::add(const InstanceState& instance) {
    drawn_alike |= instances.size() == 0;
    const std::uint32_t row = instances.next_row();
    parameters.reset(row);
    InstanceState& added = instances.add(instance);
    added.first_step = input->step + 1;
    added.start_pose = instance.pose;
    added.request_seek(0);
    return row;
}

void EffectGroup::stop(std::uint32_t row) {
    InstanceState& instance = instances[row];
    const Tick now = instance.seek ? to_ticks(*instance.seek) : instance.time + instance.slept;
    instance.stop = std::min(instance.stop, now);
}

Result<> EffectGroup::set_parameter(std::uint32_t row, std::string_view name, kernels::Vec4<float> value,
                                    bool is_color) {
    instances[row].parameters_changed = instances[row].needs_attention = true;
    return parameters.set(row, name, value, is_color);
}

void EffectGroup::kill(std::uint32_t row) {
    seek(row, 0);
    instances[row].phase = InstanceState::Phase::killed;
}

void EffectGroup::seek(std::uint32_t row, double seconds) {
    ++instances[row].restarts;
    instances[row].last_births = std::min(instances[row].last_births, input->step);
    instances[row].stop = never;
    instances[row].request_seek(seconds);
}

void EffectGroup::request_births(std::uint32_t emitter, const Spawn& order) {
    if (order.count == 0) return;
    requests.push_back({emitter, instances[kernels::row_of(order.owner)].restarts, order});
    instances[kernels::row_of(order.owner)].finished = false;
    instances[kernels::row_of(order.owner)].last_births = input->step + 1;
}

bool EffectGroup::can_shift(Vec3<float> by) const {
    return std::ranges::all_of(instances.all(), [&](const InstanceState& instance) {
        return instance.phase != InstanceState::Phase::playing ||
               is_within(instance.pose.position + by, limits::position);
    });
}

Result<> EffectGroup::shift(Vec3<float> by) {
    for (InstanceState& instance : instances.all()) {
        instance.pose.position = instance.pose.position + by;
        if (instance.start_pose) instance.start_pose->position = instance.start_pose->position + by;
    }
    for (InstanceRecord& row : input->rows) row.position = row.position + by;
    for (Site& site : input->sites) site.position = site.position + by;
    for (Request& request : requests) request.order.position = request.order.position + by;
    return pools->translate(by);
}

Status EffectGroup::status(std::uint32_t row) const {
    const InstanceState& instance = instances[row];
    const StepOutput& output = pools->output();
    return {.time = instance.seek.value_or(to_seconds(instance.time + instance.slept)),
            .live = output.step >= instance.first_step ? output.live_in(row) : 0,
            .dropped = instance.dropped,
            .emitting = instance.seek ? instance.stop == never : is_emitting(instance)};
}

}  // namespace mote::world
