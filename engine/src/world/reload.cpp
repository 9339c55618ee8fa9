#include "world/reload.hpp"

#include <numeric>

#include "plan/make_plan.hpp"
#include "world/migration.hpp"

namespace mote::world {
namespace {

using kernels::EffectPlan, kernels::EmitterPlan;
using Phase = InstanceState::Phase;

/// For each emitter of a new effect, the old one that it goes on from.
using Sources = std::vector<std::optional<std::uint32_t>>;

/// Emitters go by name, and those without one by their place.
Sources find_sources(const EffectSpec& before, const EffectSpec& after) {
    Sources sources(after.emitters.size());
    for (std::uint32_t index = 0; index < sources.size(); ++index) {
        const std::string& name = after.emitters[index].name;
        const std::uint32_t same = name.empty() ? index : plan::find_emitter(before, name);
        if (same < before.emitters.size() && before.emitters[same].name == name) sources[index] = same;
    }
    return sources;
}

bool keeps_places(const Sources& sources, std::size_t before) {
    for (std::uint32_t index = 0; index < sources.size(); ++index) {
        if (sources[index] != index) return false;
    }
    return sources.size() == before;
}

/// Whether particles that are on closed-form paths can stay as they set out.
bool same_paths(const EmitterPlan& a, const EmitterPlan& b) {
    const auto terms = [](const EmitterPlan& plan) {
        return std::tuple(plan.substeps, plan.values.category, plan.local, plan.tick_shift,
                          plan.values.drag.rate, plan::unpack(plan.values.acceleration));
    };
    return terms(a) == terms(b);
}

/// The schedule of these rows of the group, in that order, under another effect.
std::unique_ptr<Scheduler> inherit_schedule(const EffectGroup& group, const EffectSpec& spec,
                                            StepInput& input, const Sources& sources,
                                            std::span<const std::uint32_t> rows) {
    const EffectSpec& before = group.effect.spec();
    const bool same_chains = before.chains == spec.chains && keeps_places(sources, before.emitters.size());
    auto scheduler = std::make_unique<Scheduler>(spec, input);
    for (std::uint32_t row = 0; row < rows.size(); ++row) {
        const InstanceState& instance = group.instances[rows[row]];
        if (instance.phase == Phase::playing && !instance.seek)
            scheduler->inherit(row, *group.scheduler, rows[row], sources, same_chains, instance.key,
                               instance.time);
    }
    return scheduler;
}

/// The tables of these rows of the group, in that order, under another plan. `new_rows` is by old row.
std::unique_ptr<StepInput> inherit_input(const EffectGroup& group, EffectPlan plan, const Sources& sources,
                                         std::span<const std::uint32_t> rows,
                                         std::span<const std::uint32_t> new_rows) {
    const StepInput& before = *group.input;
    std::unique_ptr<StepInput> input = make_input(std::move(plan));
    for (const std::uint32_t row : rows) {
        const bool stepped = row < before.rows.size();
        input->rows.push_back(stepped ? before.rows[row] : unused_row);
        input->start_steps.push_back(stepped ? before.start_steps[row] : 0);
        for (std::size_t emitter = 0; emitter < sources.size(); ++emitter)
            input->params[emitter].push_back(
                stepped && sources[emitter] ? before.params[*sources[emitter]][row] : usual_params);
    }
    input->sites = before.sites;
    for (Site& site : input->sites) site.row = site.row == Site::unused ? site.row : new_rows[site.row];
    input->step = before.step;
    input->rows_in_use = static_cast<std::uint32_t>(rows.size());
    input->row_flags = before.row_flags;
    input->params_changed = true;
    input->size_or_tint = before.size_or_tint;
    input->mirrors = before.mirrors;
    input->clears = before.clears;

    return input;
}

/// Makes new tables and pools, with no vacant rows. On failure, the group keeps its own.
Result<> rebuild(EffectGroup& group, const Effect& effect, EffectPlan plan, const Sources& sources,
                 Backend& backend) {
    if (auto waited = group.pools->synchronize(); !waited) return waited;
    group.event_reader.hold();
    std::vector<std::uint32_t> rows;
    std::vector<std::uint32_t> new_rows(group.instances.all().size(), Site::unused);
    for (std::uint32_t row = 0; row < new_rows.size(); ++row) {
        if (group.instances[row].phase == Phase::vacant) continue;
        new_rows[row] = static_cast<std::uint32_t>(rows.size());
        rows.push_back(row);
    }

    std::unique_ptr<StepInput> input = inherit_input(group, std::move(plan), sources, rows, new_rows);
    Parameters parameters(effect.spec());
    parameters.inherit(group.parameters, rows);
    std::unique_ptr<Scheduler> scheduler = inherit_schedule(group, effect.spec(), *input, sources, rows);
    for (std::uint32_t row = 0; row < rows.size(); ++row) {
        if (!group.instances[rows[row]].seek) parameters.apply(row, group.instances[rows[row]].key, *input);
    }

    std::vector<std::vector<std::uint32_t>> particles(sources.size());
    for (std::uint32_t emitter = 0; emitter < sources.size(); ++emitter) {
        if (!sources[emitter]) continue;
        const auto words = group.pools->read_columns(*sources[emitter]);
        if (!words) return words.error();
        particles[emitter] =
            migrate(*words, group.input->plan.emitters[*sources[emitter]], new_rows, *input, emitter);
    }
    std::unique_ptr<Pools> pools = make_pools(*input, backend);
    if (auto loaded = pools->load_columns(particles); !loaded) return loaded;

    std::erase_if(group.requests, [&](EffectGroup::Request& request) {
        request.order.owner = new_rows[request.order.owner];
        request.emitter =
            static_cast<std::uint32_t>(std::ranges::find(sources, request.emitter) - sources.begin());
        return request.emitter == sources.size();
    });
    group.instances.compact();
    group.sites.forget_unused(*input);
    group.parameters = std::move(parameters);
    group.pools = std::move(pools);
    group.scheduler = std::move(scheduler);
    group.input = std::move(input);
    return {};
}

/// For a plan with the same storage.
void replan(EffectGroup& group, const Effect& effect, EffectPlan plan, const Sources& sources) {
    std::vector<std::uint32_t> rows(group.instances.all().size());
    std::iota(rows.begin(), rows.end(), 0U);
    Parameters parameters(effect.spec());
    parameters.inherit(group.parameters, rows);
    group.event_reader.hold();
    group.input->plan = std::move(plan);
    group.scheduler = inherit_schedule(group, effect.spec(), *group.input, sources, rows);
    group.parameters = std::move(parameters);
    group.pools->replan();
}

}  // namespace

Result<> reload(EffectGroup& group, Effect effect, const plan::Stretch& stretch, Backend& backend) {
    const EffectPlan& before = group.input->plan;
    EffectPlan plan = plan::make_plan(effect.spec(), group.axes);
    const Sources sources = find_sources(group.effect.spec(), effect.spec());
    std::uint64_t added = 0;
    bool bends = false;
    for (std::size_t emitter = 0; emitter < sources.size(); ++emitter) {
        EmitterPlan& own = plan.emitters[emitter];
        const std::optional<std::uint32_t> source = sources[emitter];
        // Those that are new start from the beginning, and the old ones' paths may have restarted since.
        if (!source || group.stepper.is_added(*source)) added |= std::uint64_t{1} << emitter;
        bends |= source && !same_paths(before.emitters[*source], own);
        own.own_clock |= !source || before.emitters[*source].own_clock;
        plan.own_clocks |= own.own_clock;
    }
    const bool all_new = std::ranges::none_of(sources, [](const auto& source) { return source.has_value(); });

    if (added != 0 || effect.spec().chains != group.effect.spec().chains) {
        plan::Stretch longest = stretch;
        for (const InstanceState& instance : group.instances.all()) {
            if (instance.phase == Phase::playing)
                longest.seconds = std::max(longest.seconds, to_seconds(instance.time));
        }
        longest.seconds -= to_seconds(Timeline(effect.spec(), plan).start);
        if (const plan::Work work = plan::estimate_work(effect.spec(), plan, longest); work.is_past_limit())
            return too_much_work("catching up with the new effect", work);
    }
    if (bends) {
        if (auto rebased = group.stepper.rebase(true); !rebased) return rebased;
    }
    if (keeps_places(sources, before.emitters.size()) && plan::same_storage(before, plan)) {
        replan(group, effect, std::move(plan), sources);
    } else if (auto rebuilt = rebuild(group, effect, std::move(plan), sources, backend); !rebuilt) {
        return rebuilt;
    }

    group.effect = std::move(effect);
    group.sites.extend_all(group.input->plan.horizon);
    group.stepper.replan(added);
    for (InstanceState& instance : group.instances.all()) {
        instance.parameters_changed = instance.needs_attention = true;
        instance.due = long_ago;
        instance.finished &= added == 0 && !group.is_emitting(instance);
        instance.catching_up |= added != 0;
        instance.reported_from = std::max(instance.reported_from, instance.time);
        if (all_new && !instance.seek) instance.request_seek(to_seconds(instance.time + instance.slept));
    }
    return {};
}

bool is_sparse(const EffectGroup& group) {
    const std::size_t rows = group.instances.all().size();
    if (rows <= 1024 || group.instances.size() * 8 > rows) return false;
    std::uint64_t live = 0;
    for (std::uint32_t emitter = 0; emitter < group.input->plan.emitters.size(); ++emitter)
        live += group.pools->usage(emitter).live;
    return live < 8 * rows;
}

Result<> compact(EffectGroup& group, Backend& backend) {
    const EffectSpec& spec = group.effect.spec();
    Result<> rebuilt = rebuild(group, group.effect, group.input->plan, find_sources(spec, spec), backend);
    if (rebuilt) group.stepper.forget_rows();
    return rebuilt;
}

}  // namespace mote::world
