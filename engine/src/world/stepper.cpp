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

Error too_much_work(std::string_view what, const plan::Work& work) {
    const auto millions = [](double count) {
        return std::to_string(std::llround(std::min(count, 1e18) / 1e6));
    };
    return {std::string(what) + " would take about " + millions(work.steps) +
            " million sub-steps and firings; the limit is " + millions(limits::work) + " million, and " +
            std::to_string(std::lround(limits::work_per_particle)) +
            " for each particle. Make it shorter, or shorten the lifetimes"};
}

void Stepper::replan(std::uint64_t added) {
    has_local_paths_ = std::ranges::any_of(
        group_.input->plan.emitters, [](const auto& emitter) { return emitter.local && !emitter.substeps; });
    ending_.clear();
    added_ = added;
    rebased_ = true;
}

Result<> Stepper::rebase(bool all) {
    const std::span rows = std::span(group_.input->rows).first(group_.input->rows_in_use);
    rebased_ = true;
    bool any = false;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        InstanceRecord& row = rows[index];
        const bool asks = all || bends_paths(pose_of(row), group_.instances[index].pose);
        if (!asks || row.lag == 0 || (row.flags & InstanceRecord::vacant) != 0) continue;
        row.flags |= InstanceRecord::rebased;
        any = true;
    }
    Result<> rebased = any ? group_.pools->rebase() : Result<>();
    for (std::size_t index = 0; any && index < rows.size(); ++index) {
        if ((rows[index].flags & InstanceRecord::rebased) == 0) continue;
        rows[index].flags &= ~InstanceRecord::rebased;
        rows[index].lag = 0;
        for (auto& params : group_.input->params) params[index].lag = 0;
    }

    return rebased;
}

Result<plan::Work> Stepper::look_ahead(const plan::Stretch& stretch) {
    // Mostly the instances are alike.
    plan::Stretch last{-1};
    plan::Work known;
    const auto work_of = [&](std::uint32_t row, double seconds) {
        const plan::Stretch own{seconds, group_.parameters.most_rate_factor(row), stretch.host_fields,
                                stretch.budget};
        if (std::exchange(last, own) != own) known = group_.work_of(own);
        return known;
    };
    plan::Work sum;
    for (std::uint32_t row = 0; row < group_.instances.all().size(); ++row) {
        const InstanceState& instance = group_.instances[row];
        if (instance.phase != InstanceState::Phase::playing) continue;
        const double stepped = instance.paused || instance.asleep ? 0 : stretch.seconds * instance.time_scale;
        if (stepped > short_step && work_of(row, stepped).is_past_limit())
            return too_much_work("a step of " + std::to_string(stepped) + " s", known);
        const double missed = instance.seek     ? *instance.seek + group_.prewarm()
                              : instance.asleep ? 0
                                                : to_seconds(instance.slept);
        if (stepped + missed <= short_step) continue;
        const plan::Work work = work_of(row, stepped + missed);
        sum.births += work.births;
        sum.bytes += work.bytes;
        sum.busiest_horizon = std::max(sum.busiest_horizon, work.busiest_horizon);
    }
    busiest_horizon_ = sum.busiest_horizon;
    return sum;
}

void Stepper::plan_rounds(const Environment& environment) {
    const kernels::EffectPlan& plan = group_.input->plan;
    step_.round = plan.longest_round.value_or(never);
    step_.horizon = plan.stepped_horizon;
    if (among_fields_ != 0) {
        step_.horizon = std::max(step_.horizon, plan.horizon);
        // Rounds that are short for one emitter's sake would be too many over another's horizon.
        step_.round = std::max(step_.round, step_.horizon / plan::most_rounds);
        if (plan.horizon > plan::usual_round) step_.round = std::min(step_.round, plan::usual_round);
    }
    if (environment.crowded && busiest_horizon_ != 0) {
        // As short as in play, unless that would move more than some billions of particles.
        const Tick rounds = std::clamp<Tick>((Tick{1} << 32) / std::max(environment.budget, 1U), 64, 1024);
        step_.horizon = std::max(step_.horizon, busiest_horizon_);
        step_.round = std::min(step_.round, std::max(to_ticks(1.0 / 60), step_.horizon / rounds));
    }
    if (step_.round != never) step_.longest_whole = std::max(step_.round, to_ticks(short_step));
}

Result<> Stepper::begin_step(double dt, const Environment& environment) {
    // When the last of the host's fields has left an emitter, its disturbed particles go back to closed-form
    // paths.
    const std::uint32_t before =
        std::exchange(among_fields_, environment.host.mask() & group_.input->plan.categories);
    const bool all = (before & ~among_fields_) != 0;
    Result<> rebased = std::exchange(may_rebase_, false) || all ? rebase(all) : Result<>();

    StepInput& input = *group_.input;
    step_ = {.ticks = take_ticks(dt / kernels::clock_tick, remainder_)};
    plan_rounds(environment);

    step_.tables_grew = input.rows.size() != group_.instances.all().size();
    input.rows.resize(group_.instances.all().size(), unused_row);
    for (auto& params : input.params) params.resize(group_.instances.all().size(), usual_params);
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

/// Tells the emitters of a row's velocity, teleports and sleep.
void Stepper::update_modes(std::uint32_t row) {
    const InstanceState& instance = group_.instances[row];
    StepInput& input = *group_.input;
    // The host moves the instance on the world's clock, and a slow clock of its own must not make that
    // faster.
    const float movement_share =
        instance.has_velocity ? 0 : static_cast<float>(std::min(instance.time_scale, 1.0));
    for (std::size_t emitter = 0; emitter < input.params.size(); ++emitter) {
        const kernels::EmitterPlan& plan = input.plan.emitters[emitter];
        kernels::EmitterParams& params = input.params[emitter][row];
        // By now its particles would all have gone, so they need not take up room.
        const std::uint32_t cleared = instance.slept > plan.horizon ? 1 : 0;
        if (cleared > params.cleared && plan.leads_to_reports) {
            const std::vector<std::uint32_t>& live = group_.pools->output().live[emitter];
            group_.scheduler->unreported += row < live.size() ? live[row] : 0;
        }
        input.params_changed |= cleared != params.cleared || movement_share != params.movement_share ||
                                instance.jumps != params.jumps ||
                                rough_length(instance.velocity - params.velocity) != 0;
        params.cleared = cleared;
        params.movement_share = movement_share;
        params.jumps = instance.jumps;
        params.velocity = instance.velocity;
    }
}

/// After a row's clock has moved by `span`: sets the emitters' own clocks, and which events they report.
void Stepper::update_clocks(std::uint32_t row, Tick span, bool cleared) {
    InstanceState& instance = group_.instances[row];
    StepInput& input = *group_.input;
    for (std::size_t emitter = 0; emitter < input.params.size(); ++emitter) {
        const kernels::EmitterPlan& plan = input.plan.emitters[emitter];
        kernels::EmitterParams& params = input.params[emitter][row];
        const TickScale scale{plan.tick_shift};
        const Tick now = scale.own(instance.time);
        if (plan.own_clock) {
            const Tick own_span = now - scale.own(instance.time - span);
            if ((added_ >> emitter & 1U) != 0) params.lag = kernels::longest_span;
            params.span = cleared ? InstanceRecord::cleared : at_most_longest(own_span);
            params.lag = at_most_longest(params.lag + own_span);
            params.per_tick = per_tick(own_span);
            params.time = kernels::split(now);
        }
        if (plan.report_deaths || plan.report_collisions) {
            const Tick most = usual_params.reported_ticks;
            const auto ticks = static_cast<std::int32_t>(
                instance.catching_up ? std::clamp<Tick>(now - scale.own(instance.reported_from), 0, most)
                                     : most);
            input.params_changed |= std::exchange(params.reported_ticks, ticks) != ticks;
        }
    }
    instance.catching_up &= instance.ahead != 0 || instance.time < instance.reported_from;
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
        start = {.empty = true, .cleared = instance.first_step != group_.input->step, .skips = true};
        const Tick target = to_ticks(*std::exchange(instance.seek, {}));
        instance.time = step_.round != never ? timeline.start : target;
        instance.ahead += target - instance.time;
        if (start.cleared || target != 0 || instance.time != 0) instance.start_pose = instance.pose;
        instance.slept = 0;
        instance.jumps = 0;
        instance.reported_from = target;
        instance.catching_up = target > timeline.start;
        instance.last_births = group_.input->step;
        group_.input->rows[row].serial = instance.serial;
        group_.input->rows[row].lag = kernels::longest_span;
        for (auto& params : group_.input->params) params[row].lag = kernels::longest_span;
        update_params(row, true);
    } else if (instance.parameters_changed) {
        update_params(row, false);
    }

    const Tick horizon = group_.input->plan.horizon;
    const bool is_over = instance.time + instance.slept > std::min(instance.stop, timeline.end) + horizon;
    if (instance.asleep && !is_over && !asked_for_births) {
        start.cleared |= instance.slept <= horizon && instance.slept + instance.ahead > horizon;
        instance.slept += std::exchange(instance.ahead, 0);
    } else if (instance.slept != 0) {
        start.empty |= instance.slept > horizon;
        start.skips |= instance.slept > step_.horizon;
        instance.ahead += std::exchange(instance.slept, 0);
        instance.start_pose = instance.pose;
    }
    if (instance.start_pose) {
        InstanceRecord& record = group_.input->rows[row];
        move_row(record, *std::exchange(instance.start_pose, {}));
        if (!start.empty && (record.flags & InstanceRecord::moving) != 0) {
            ++instance.jumps;
            group_.scheduler->break_ribbons(row);
        }
    }
    update_modes(row);
    instance.needs_attention = instance.paused || instance.asleep || instance.time_scale != 1;
    return start;
}

/// Moves a row over the next round of a long step, and returns that round.
Tick Stepper::take_round(const InstanceState& instance, InstanceRecord& row, bool may_skip) const {
    // Once the particles from before the step have gone, all but the last horizon can be skipped.
    const Tick horizon = step_.horizon;
    const bool skips =
        (may_skip || step_.rounds * step_.round >= horizon) && instance.ahead > horizon + step_.round;
    const Tick span = skips ? instance.ahead - horizon : step_.round;
    move_row(row,
             part_way(row, instance.pose, static_cast<float>(span) / static_cast<float>(instance.ahead)));
    return span;
}

void Stepper::schedule(std::uint32_t index, Tick span) {
    InstanceState& instance = group_.instances[index];
    const InstanceRecord& row = group_.input->rows[index];
    const Timeline& timeline = group_.scheduler->timeline();
    const Tick reported =
        std::clamp<Tick>(instance.time + instance.ahead - instance.reported_from, 0, plan::usual_round);
    const Window window{instance.time, std::min(instance.time, instance.stop), instance.ahead, reported};
    if (instance.due <= window.until) instance.due = group_.scheduler->play(index, window);
    if (timeline.by_distance && (row.flags & InstanceRecord::moving) != 0 &&
        instance.time - span < std::min(window.until, timeline.end)) {
        const float least_scale = least_scale_by_distance * (group_.axes ? group_.axes->metre : 1);
        group_.scheduler->travel(index, length(row.moved) / std::max(row.scale, least_scale), span, window);
    }
    if (group_.scheduler->has_queued()) instance.last_births = group_.input->step;
}

void Stepper::schedule_requests(const Environment& environment) {
    StepInput& input = *group_.input;
    for (auto& [emitter, restarts, order] : group_.requests) {
        const std::uint32_t row = order.owner;
        InstanceState& instance = group_.instances[row];
        if (restarts != instance.restarts) continue;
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

    input.paths_changed = std::exchange(rebased_, false);
    input.new_sites.clear();
    input.most_ticks = 0;
    input.row_flags = 0;
    group_.scheduler->begin_step(environment);
    ending_.clear();
    step_.done = true;

    const bool all_detail =
        std::exchange(world_quality_, environment.quality) != environment.quality || input.plan.has_lod;
    const bool has_clocks = input.plan.own_clocks || input.plan.reports;
    const float usual_per_tick = per_tick(step_.ticks);
    const Timeline& timeline = group_.scheduler->timeline();
    for (std::uint32_t index = 0; index < input.rows_in_use; ++index) {
        InstanceState& instance = group_.instances[index];
        InstanceRecord& row = input.rows[index];
        if (instance.phase == InstanceState::Phase::vacant) {
            row.flags = InstanceRecord::vacant | (row.flags & mirror_flags);
            continue;
        }
        if (instance.phase == InstanceState::Phase::killed) {
            row.span = InstanceRecord::cleared;
            for (auto& params : input.params) params[index].span = InstanceRecord::cleared;
            group_.instances.remove(index);
            continue;
        }
        Start start;
        if (input.plan.reports && step_.rounds == 0)
            instance.reported_from = std::max(instance.reported_from, instance.time);
        if (step_.rounds == 0 && instance.needs_attention) {
            start = apply_requests(index);
            update_detail(index, environment);
            if (start.empty || start.cleared) input.start_steps[index] = input.step;
        } else if (step_.rounds == 0) {
            instance.ahead = step_.ticks;
            if (all_detail) update_detail(index, environment);
        }
        Tick span = instance.ahead;
        if (span > (step_.rounds == 0 ? step_.longest_whole : step_.round)) {
            span = take_round(instance, row, start.skips);
            step_.done = false;
        } else {
            move_row(row, instance.pose);
        }
        instance.ahead -= span;
        instance.time += span;
        row.span = start.cleared ? InstanceRecord::cleared : at_most_longest(span);
        row.lag = at_most_longest(row.lag + span);
        row.per_tick = span == step_.ticks ? usual_per_tick : per_tick(span);
        row.time = kernels::split(instance.time);
        row.flags |= instance.has_velocity ? InstanceRecord::moving : 0;
        input.row_flags |= row.flags;
        input.most_ticks = std::max(input.most_ticks, span);
        if (has_clocks) update_clocks(index, span, start.cleared);

        if (instance.due <= instance.time || timeline.by_distance) schedule(index, span);
        if (!instance.finished && !group_.is_emitting(instance)) ending_.push_back(index);
    }
    ++step_.rounds;
    added_ = 0;
    input.mirrors |= (input.row_flags & mirror_flags) != 0;
    if (step_.done) {
        schedule_requests(environment);
        group_.sites.free_expired(input, group_.instances);
    }
    update_detail_near_sites(environment);
    if (input.params_changed) {
        input.size_or_tint = !std::ranges::all_of(input.params, [&](const auto& params) {
            return std::ranges::all_of(std::span(params).first(input.rows_in_use), is_plain);
        });
        input.clears = std::ranges::any_of(input.params, [&](const auto& params) {
            return std::ranges::any_of(std::span(params).first(input.rows_in_use),
                                       &kernels::EmitterParams::cleared);
        });
    }
}

}  // namespace mote::world
