#include "world/stepper.hpp"

#include <algorithm>
#include <cmath>

#include "world/detail.hpp"
#include "world/effect_group.hpp"

namespace mote::world {

using kernels::InstanceRecord;

namespace {

/// Below this scale, a metre brings no more births, or an instance that shrinks away would flood the world.
constexpr float least_scale_by_distance = 0.1f;

/// Whole ticks. The remainder carries over, so a clock never drifts from the sum of its steps.
Tick take_ticks(double ticks, double& remainder) {
    const double whole = std::floor(ticks + remainder + 0.5);
    remainder += ticks - whole;
    return static_cast<Tick>(whole);
}

std::int32_t at_most_longest(Tick span) {
    return static_cast<std::int32_t>(std::min<Tick>(span, kernels::longest_span));
}

float per_tick(Tick span) {
    return span > 0 ? 1 / static_cast<float>(span) : 0;
}

bool is_plain(const kernels::EmitterParams& params) {
    return params.size == 1 && plan::unpack(params.tint) == Color{1};
}

}  // namespace

void Stepper::replan(bool new_tick) {
    has_local_paths_ = std::ranges::any_of(
        group_.input->plan.emitters, [](const auto& emitter) { return emitter.local && !emitter.substeps; });
    ending_.clear();
    if (new_tick) remainder_ = 0;
}

Result<> Stepper::rebase(bool all) {
    const std::span rows = std::span(group_.input->rows).first(group_.input->rows_in_use);
    rebased_ = true;
    bool any = false;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        InstanceRecord& row = rows[index];
        const bool asks = all || bends_paths(row.scale, row.rotation, group_.instances[index].pose);
        if (!asks || row.lag == 0 || (row.flags & InstanceRecord::vacant) != 0) continue;
        row.flags |= InstanceRecord::rebased;
        any = true;
    }
    Result<> rebased = any ? group_.pools->rebase() : Result<>();
    for (InstanceRecord& row : rows) {
        if ((row.flags & InstanceRecord::rebased) != 0) row.lag = 0;
        row.flags &= ~InstanceRecord::rebased;
    }
    return rebased;
}

Result<> Stepper::begin_step(double dt, const Environment& environment) {
    // Among the host's forces and colliders no path has a closed form, so the columns stay up to date.
    const bool was_lagging = std::exchange(lagging_, !environment.has_host_fields());
    const bool all = was_lagging && !lagging_;
    Result<> rebased = std::exchange(may_rebase_, false) || all ? rebase(all) : Result<>();

    StepInput& input = *group_.input;
    const kernels::EffectPlan& plan = input.plan;
    step_ = {.ticks = take_ticks(dt / plan.tick, remainder_)};
    if (const Tick round = to_ticks(8, plan.tick); (plan.substeps || !lagging_) && plan.horizon > round) {
        step_.round = step_.longest_whole = round;
    }
    if (plan.capacities) {
        step_.round = std::min(step_.round, std::max<Tick>(to_ticks(1.0 / 30, plan.tick), plan.horizon / 64));
        step_.longest_whole = std::max(step_.round, to_ticks(0.1, plan.tick));
    }

    // The tables never shrink, because a chunk's idle slots may still name any row.
    step_.tables_grew = input.rows.size() != group_.instances.all().size();
    input.rows.resize(group_.instances.all().size(),
                      {.scale = 1, .rotation = {0, 0, 0, 1}, .axes = kernels::Basis<float>::identity()});
    for (auto& params : input.params)
        params.resize(group_.instances.all().size(), {.size = 1, .tint = {1, 1, 1, 1}});
    input.start_steps.resize(input.rows.size());
    input.rows_in_use = group_.instances.rows_in_use();
    return rebased;
}

void Stepper::update_params(std::uint32_t row, bool rewind) {
    InstanceState& instance = group_.instances[row];
    const std::span<const double> factors = group_.parameters.apply(row, instance.key, *group_.input);
    if (rewind) {
        group_.scheduler->rewind(row, instance.key, factors);
    } else {
        group_.scheduler->set_factors(row, factors, instance.time);
    }
    instance.due = long_ago;
    instance.parameters_changed = false;
    group_.input->params_changed = true;
}

/// Deals with an instance's requests and modes, and says how many ticks of its own lie ahead of it.
Stepper::Start Stepper::apply_requests(std::uint32_t row) {
    InstanceState& instance = group_.instances[row];
    const Timeline& timeline = group_.scheduler->timeline();
    const bool asked_for_births = instance.last_births == group_.input->step;
    Start start;
    instance.ahead = instance.paused ? 0
                                     : take_ticks(static_cast<double>(step_.ticks) * instance.time_scale,
                                                  instance.remainder);
    if (instance.seek) {
        // A new instance has nothing to clear, and so has the same span as the others.
        start = {.empty = true, .cleared = instance.first_step != group_.input->step};
        const Tick target = to_ticks(*std::exchange(instance.seek, {}), timeline.tick);
        instance.time = step_.round != never ? timeline.start : target;
        instance.ahead += target - instance.time;
        if (start.cleared || target != 0 || instance.time != 0) instance.start_pose = instance.pose;
        instance.slept = 0;
        instance.last_births = group_.input->step;
        group_.input->rows[row].serial = instance.serial;
        group_.input->rows[row].lag = kernels::longest_span;
        update_params(row, true);
    } else if (instance.parameters_changed) {
        update_params(row, false);
    }

    const Tick horizon = group_.input->plan.horizon;
    const bool is_over = instance.time + instance.slept > std::min(instance.stop, timeline.end) + horizon;
    if (instance.asleep && !is_over && !asked_for_births) {
        // By now its particles would all have gone, so they need not take up room.
        start.cleared |= instance.slept <= horizon && instance.slept + instance.ahead > horizon;
        instance.slept += std::exchange(instance.ahead, 0);
    } else if (instance.slept != 0) {
        start.empty |= instance.slept > horizon;
        instance.ahead += std::exchange(instance.slept, 0);
        instance.start_pose = instance.pose;
    }
    if (instance.start_pose) move_row(group_.input->rows[row], *std::exchange(instance.start_pose, {}));
    instance.needs_attention = instance.paused || instance.asleep || instance.time_scale != 1;
    return start;
}

/// Moves a row over the next round of a long step, and returns that round.
Tick Stepper::take_round(const InstanceState& instance, InstanceRecord& row, bool empty) const {
    // Once the particles from before the step have gone, all but the last horizon can be skipped.
    const Tick horizon = group_.input->plan.horizon;
    const bool skips =
        (empty || step_.rounds * step_.round >= horizon) && instance.ahead > horizon + step_.round;
    const Tick span = skips ? instance.ahead - horizon : step_.round;
    move_row(row,
             part_way(row, instance.pose, static_cast<float>(span) / static_cast<float>(instance.ahead)));
    return span;
}

void Stepper::schedule(std::uint32_t index, Tick span) {
    InstanceState& instance = group_.instances[index];
    const InstanceRecord& row = group_.input->rows[index];
    const Timeline& timeline = group_.scheduler->timeline();
    const Window window{instance.time, std::min(instance.time, instance.stop), instance.ahead};
    if (instance.due <= window.until) instance.due = group_.scheduler->play(index, window);
    if (timeline.by_distance && (row.flags & InstanceRecord::moving) != 0 &&
        instance.time - span < std::min(window.until, timeline.end)) {
        group_.scheduler->travel(index, length(row.moved) / std::max(row.scale, least_scale_by_distance),
                                 span, window);
    }
    if (group_.scheduler->has_queued()) instance.last_births = group_.input->step;
}

void Stepper::schedule_requests(const Environment& environment) {
    StepInput& input = *group_.input;
    for (auto& [emitter, order] : group_.requests) {
        const std::uint32_t row = order.owner;
        InstanceState& instance = group_.instances[row];
        const bool placed = (order.flags & Spawn::placed) != 0;
        const kernels::Vec3<float> position = placed ? order.position : instance.pose.position;
        const Detail detail(group_.effect.spec(), environment.quality, instance.quality,
                            view_distance(environment, position, instance.pose.scale));
        if (placed) order.owner = group_.sites.owner_for(input, row, instance.pose, position);
        group_.sites.keep_until(order.owner, instance.time + input.plan.horizon);
        // A seek or a sleep is not part of the step that the births were asked for.
        const auto span = static_cast<Tick>(static_cast<double>(step_.ticks) * instance.time_scale);
        group_.scheduler->place(emitter, order, detail.quality(emitter), instance.paused ? 0 : span,
                                instance.time);
        if (group_.scheduler->has_queued()) instance.last_births = input.step;
    }
    group_.requests.clear();
}

/// Sets the quality of an instance's own births.
void Stepper::update_detail(std::uint32_t row, const Environment& environment) {
    const InstanceState& instance = group_.instances[row];
    const Detail detail(group_.effect.spec(), environment.quality, instance.quality,
                        view_distance(environment, instance.pose.position, instance.pose.scale));
    StepInput& input = *group_.input;
    for (std::size_t emitter = 0; emitter < input.plan.emitters.size(); ++emitter) {
        group_.scheduler->set_quality(row, emitter, detail.quality(emitter));
        input.params_changed |=
            detail.apply_to_children(input.plan.emitters[emitter], input.params[emitter][row]);
    }
}

/// Children go by the nearest of the places that their instance serves.
void Stepper::update_detail_near_sites(const Environment& environment) {
    StepInput& input = *group_.input;
    if (!input.plan.has_lod || input.sites.empty() || environment.viewpoints.empty()) return;
    nearest_.assign(input.rows_in_use, HUGE_VALF);
    for (const Site& site : input.sites) {
        if (site.row == Site::unused) continue;
        const Pose& pose = group_.instances[site.row].pose;
        const float distance = std::min(*view_distance(environment, site.position, pose.scale),
                                        *view_distance(environment, pose.position, pose.scale));
        if (distance >= nearest_[site.row]) continue;
        nearest_[site.row] = distance;
        const Detail detail(group_.effect.spec(), environment.quality, group_.instances[site.row].quality,
                            distance);
        for (std::size_t emitter = 0; emitter < input.plan.emitters.size(); ++emitter)
            input.params_changed |=
                detail.apply_to_children(input.plan.emitters[emitter], input.params[emitter][site.row]);
    }
}

void Stepper::write_round(const Environment& environment) {
    StepInput& input = *group_.input;
    ++input.step;
    input.params_changed = std::exchange(step_.tables_grew, false);
    input.closed_form = lagging_;
    input.paths_changed = std::exchange(rebased_, false);
    input.new_sites.clear();
    input.most_ticks = 0;
    input.row_flags = 0;
    group_.scheduler->begin_step(environment);
    ending_.clear();
    step_.done = true;

    const bool all_detail =
        std::exchange(world_quality_, environment.quality) != environment.quality || input.plan.has_lod;
    const float usual_per_tick = per_tick(step_.ticks);
    const Timeline& timeline = group_.scheduler->timeline();
    for (std::uint32_t index = 0; index < input.rows_in_use; ++index) {
        InstanceState& instance = group_.instances[index];
        InstanceRecord& row = input.rows[index];
        if (instance.phase == InstanceState::Phase::vacant) {
            row.flags = InstanceRecord::vacant;
            continue;
        }
        if (instance.phase == InstanceState::Phase::killed) {
            row.span = InstanceRecord::cleared;
            group_.instances.remove(index);
            continue;
        }
        Start start;
        if (step_.rounds == 0 && instance.needs_attention) {
            start = apply_requests(index);
            update_detail(index, environment);
            if (start.empty || start.cleared) input.start_steps[index] = input.step;
        } else if (step_.rounds == 0) {
            instance.ahead = step_.ticks;
            if (all_detail) update_detail(index, environment);
        }
        Tick span = instance.ahead;
        if (span > step_.longest_whole) {
            span = take_round(instance, row, start.empty);
            step_.done = false;
        } else {
            move_row(row, instance.pose);
        }
        instance.ahead -= span;
        instance.time += span;
        row.span = start.cleared ? InstanceRecord::cleared : at_most_longest(span);
        row.lag = lagging_ ? at_most_longest(row.lag + span) : 0;
        row.per_tick = span == step_.ticks ? usual_per_tick : per_tick(span);
        row.time = kernels::split(instance.time);
        input.row_flags |= row.flags;
        input.most_ticks = std::max(input.most_ticks, row.span);

        if (instance.due <= instance.time || timeline.by_distance) schedule(index, span);
        if (!instance.finished && !group_.is_emitting(instance)) ending_.push_back(index);
    }
    ++step_.rounds;
    if (step_.done) {
        schedule_requests(environment);
        group_.sites.free_expired(input, group_.instances);
    }
    update_detail_near_sites(environment);
    if (input.params_changed) {
        input.size_or_tint = !std::ranges::all_of(input.params, [&](const auto& params) {
            return std::ranges::all_of(std::span(params).first(input.rows_in_use), is_plain);
        });
    }
}

}  // namespace mote::world
