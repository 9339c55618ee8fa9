// The calls that act on a world as a whole.

#include <algorithm>
#include <cmath>

#include "cpu/cpu_backend.hpp"
#include "effect/access.hpp"
#include "world/detail.hpp"
#include "world/reload.hpp"
#include "world/state.hpp"

namespace mote {

using world::EffectGroup;

World::World() : World(*create({})) {}
World::World(std::unique_ptr<State> state) : state_(std::move(state)) {}
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

Result<World> World::create(WorldOptions options) {
    return simulating([&]() -> Result<World> {
        const Isa isa = options.isa.value_or(best_isa());
        if (!is_supported(isa)) {
            return Error{"this CPU cannot run " + std::string(name(isa)) + "; its best instruction set is " +
                             std::string(name(best_isa())),
                         Error::Kind::unsupported};
        }
        if (options.memory == nullptr) return Error{"a world needs a memory resource"};
        if (options.backend && options.backend->claimed) return Error{"a back end serves only one world"};

        World world(std::make_unique<State>());
        if (auto budgeted = world.set_budget(options.budget); !budgeted) return budgeted.error();
        world.state_->seed = options.seed;
        world.state_->memory_budget = options.memory_budget;
        if (options.axes) {
            const auto pose = world::pose_of(*options.axes);
            if (!pose) return pose.error();
            world.state_->axes = options.axes;
            world.state_->axes_pose = *pose;
        }
        world.state_->backend = options.backend
                                    ? std::move(options.backend)
                                    : cpu::make_backend(isa, std::move(options.parallel_for), options.memory);
        world.state_->backend->claimed = true;
        return world;
    });
}

EffectGroup& World::State::group_for(const Effect& effect) {
    if (const auto found = open_groups.find(&effect.spec()); found != open_groups.end())
        return *found->second;
    EffectGroup& group = *groups.emplace_back(std::make_unique<EffectGroup>(effect, axes, *backend));
    open_groups[&effect.spec()] = &group;
    return group;
}

bool World::State::is_open(const EffectGroup& group) const {
    const auto found = open_groups.find(&group.effect.spec());
    return found != open_groups.end() && found->second == &group;
}

/// An effect's tables stay for its next play, for as long as anyone else holds it. Returns whether any went.
bool World::State::retire_groups() {
    return 0 != std::erase_if(groups, [&](const std::unique_ptr<EffectGroup>& group) {
               if (group->instances.size() != 0) return false;
               if (is_open(*group)) {
                   if (EffectAccess::watch(group->effect).use_count() > 1) return false;
                   open_groups.erase(&group->effect.spec());
               }
               dropped_by_retired += group->event_reader.dropped();
               unreported_by_retired += group->event_reader.unreported();
               return true;
           });
}

void World::State::read_events(EffectGroup& group) {
    const std::size_t first = events.size();
    group.event_reader.read(events);
    for (const Event& event : std::span(events).subspan(first)) {
        const bool left = event.kind == Event::Kind::finished && !refs.find(event.instance)->state().keep;
        if (left) refs.remove(event.instance);
    }
}

void World::State::renumber_refs(EffectGroup& group) {
    for (std::uint32_t row = 0; row < group.instances.all().size(); ++row) {
        if (InstanceRef* ref = refs.find(group.instances[row].handle)) ref->row = row;
    }
}

Result<> World::State::allow_jump(const EffectGroup& group, double seconds, double rate_factor,
                                  std::string_view what) {
    if (seconds <= world::Stepper::short_step) return {};
    if (const plan::Work work = group.work_of(stretch(seconds, rate_factor)); work.is_past_limit())
        return world::too_much_work(what, work);
    may_jump = true;
    return {};
}

Result<> World::State::look_ahead(double dt, Environment& environment) {
    if (!may_jump && dt <= world::Stepper::short_step) return {};
    double births = 0;
    double bytes = 0;
    bool fast = false;
    for (const auto& group : groups) {
        const auto work = group->stepper.look_ahead(stretch(dt));
        if (!work) return work.error();
        births += work->births;
        bytes += work->bytes;
        fast |= std::ranges::any_of(group->instances.all(), [](const world::InstanceState& instance) {
            return instance.phase == world::InstanceState::Phase::playing && instance.time_scale > 1;
        });
    }
    may_jump = fast;
    const auto live = static_cast<double>(backend->population());
    environment.crowded = births + live > budget || bytes > static_cast<double>(environment.memory_budget);
    demand.jumped |= births > 4096;
    return {};
}

Result<> World::step(double dt) {
    if (!(dt >= 0 && dt <= limits::step)) {
        return Error{"a step must be from 0 to 1000000 seconds, not " + std::to_string(dt)};
    }
    return simulating([&]() -> Result<> {
        State& state = *state_;
        Environment environment{.budget = state.budget,
                                .memory_budget = state.bytes_allowed(),
                                .quality = state.quality,
                                .viewpoints = state.viewpoints};
        if (auto allowed = state.look_ahead(dt, environment); !allowed) return allowed;
        state.events.clear();
        state.tidy_up(dt, state.retire_groups());
        ++state.backend->profiler.step;
        state.fields.step(dt, environment);
        Result<> stepped;
        std::uint64_t requested = 0;
        const auto note = [&](Result<> result) {
            if (!result) stepped = std::move(result);
        };
        // There may be thousands of effects, more than the caches hold, so they are gone through as seldom as
        // can be.
        for (bool first_round = true, more = true; std::exchange(more, false); first_round = false) {
            state.stepping.clear();
            for (const auto& group : state.groups) {
                if (first_round) {
                    // Without memory for a copy, it stays as it is.
                    if (world::is_sparse(*group) && world::compact(*group, *state.backend))
                        state.renumber_refs(*group);
                    if (group->instances.size() != 0) note(group->stepper.begin_step(dt, environment));
                    // These may all have gone again by the end of the step.
                    for (const EffectGroup::Request& request : group->requests)
                        requested += request.order.count;
                }
                if (!group->stepper.is_stepping()) continue;
                if (!first_round) group->event_reader.count_drops();
                group->stepper.write_round(environment);
                more |= group->stepper.is_stepping();
                state.stepping.push_back(group->pools.get());
            }
            note(state.backend->step(environment, state.stepping));
            state.fields.hold_still();
            const std::uint64_t load = std::max(state.backend->population(), requested) + state.refs.size();
            state.demand.recent_load = std::max(state.demand.recent_load, load);
        }
        for (const auto& group : state.groups) state.read_events(*group);
        return stepped;
    });
}

Result<> World::synchronize() {
    return simulating([&]() -> Result<> {
        for (const auto& group : state_->groups) {
            if (auto waited = group->pools->synchronize(); !waited) return waited;
            state_->read_events(*group);
        }
        return {};
    });
}

Result<> World::prepare(const Effect& effect) {
    return simulating([&] { return state_->group_for(effect).pools->prepare(); });
}

Result<> World::replace(const Effect& effect, const Effect& replacement) {
    return simulating([&, old = effect]() -> Result<> {
        for (const auto& group : state_->groups) {
            if (group->effect != old) continue;
            state_->open_groups.erase(&old.spec());
            Result<> replaced = world::reload(*group, replacement, state_->stretch(0), *state_->backend);
            state_->renumber_refs(*group);
            state_->may_jump = true;
            state_->open_groups.try_emplace(&group->effect.spec(), group.get());
            if (!replaced) return replaced;
        }
        return {};
    });
}

Result<ForceHandle> World::add_force(const Force& force, std::uint32_t mask) {
    return simulating([&] { return state_->fields.add(force, mask); });
}

Result<> World::set_force(ForceHandle handle, const Force& force) {
    return simulating([&] { return state_->fields.set(handle, force); });
}

Result<> World::set_mask(ForceHandle handle, std::uint32_t mask) {
    return state_->fields.set_mask(handle, mask);
}

Result<> World::remove_force(ForceHandle handle) {
    return state_->fields.remove(handle);
}

Result<ColliderHandle> World::add_collider(const Collider& collider, std::uint32_t mask) {
    return simulating([&] { return state_->fields.add(collider, mask); });
}

Result<> World::set_collider(ColliderHandle handle, const Collider& collider) {
    return simulating([&] { return state_->fields.set(handle, collider); });
}

Result<> World::set_mask(ColliderHandle handle, std::uint32_t mask) {
    return state_->fields.set_mask(handle, mask);
}

Result<> World::remove_collider(ColliderHandle handle) {
    return state_->fields.remove(handle);
}

Result<> World::set_budget(std::uint32_t particles) {
    if (particles > limits::budget) {
        return Error{"a budget must be at most " + std::to_string(limits::budget) + " particles"};
    }
    state_->budget = particles;
    return {};
}

Result<> World::set_quality(float quality) {
    const auto steps = world::quality_steps(quality);
    if (!steps) return steps.error();
    state_->quality = *steps;
    return {};
}

Result<> World::set_viewpoints(std::span<const glm::vec3> positions) {
    if (positions.size() > limits::viewpoints)
        return Error{"a world has at most " + std::to_string(limits::viewpoints) + " viewpoints"};
    const auto is_sound = [](glm::vec3 position) {
        return world::is_within(plan::pack(position), limits::position);
    };
    if (!std::ranges::all_of(positions, is_sound))
        return Error{"a viewpoint must be finite and within 1e9 m of the origin"};
    return guarded([&]() -> Result<> {
        state_->viewpoints.resize(positions.size());
        std::ranges::transform(positions, state_->viewpoints.begin(),
                               [](glm::vec3 position) { return plan::pack(position); });
        return {};
    });
}

Result<> World::shift_origin(glm::dvec3 offset) {
    return simulating([&]() -> Result<> {
        const kernels::Vec3<float> by = -plan::pack(glm::vec3(offset));
        const auto can_shift = [&](const auto& group) { return group->can_shift(by); };
        if (!world::is_within(by, 1e30f) || !std::ranges::all_of(state_->groups, can_shift)) {
            return Error{"a shift must be finite and leave every instance within 1e9 m of the origin"};
        }
        state_->origin += offset;
        state_->fields.shift(by);
        for (kernels::Vec3<float>& viewpoint : state_->viewpoints) viewpoint = viewpoint + by;
        for (const auto& group : state_->groups) {
            if (auto shifted = group->shift(by); !shifted) return shifted;
        }
        return {};
    });
}

glm::dvec3 World::origin() const {
    return state_->origin;
}

void World::set_profiling(bool on) {
    state_->backend->profiler.on = on;
}

std::vector<EffectProfile> World::profile() const {
    const Profiler& profiler = state_->backend->profiler;
    std::vector<EffectProfile> profiles;
    for (const auto& group : state_->groups) {
        const auto playing = std::ranges::count(group->instances.all(), world::InstanceState::Phase::playing,
                                                &world::InstanceState::phase);
        EffectProfile& profile =
            profiles.emplace_back(EffectProfile{group->effect, static_cast<std::uint32_t>(playing)});
        for (std::uint32_t emitter = 0; emitter < group->input->plan.emitters.size(); ++emitter) {
            const MemoryUsage usage = group->pools->usage(emitter);
            const EmitterCosts& costs = group->pools->costs[emitter];
            Cost& cost = profile.emitters.emplace_back(Cost{usage.live, usage.bytes});
            if (profiler.on) {
                cost.draws = static_cast<std::uint32_t>(costs.draws.in(profiler.step));
                cost.step_time = costs.step_seconds.in(profiler.timed_step);
                cost.extract_time = costs.extract_seconds.in(profiler.timed_step);
            }
            Cost& total = profile.total;
            total = {total.particles + cost.particles, total.bytes + cost.bytes, total.draws + cost.draws,
                     total.step_time + cost.step_time, total.extract_time + cost.extract_time};
        }
    }
    return profiles;
}

std::span<const Event> World::events() const {
    return state_->events;
}

}  // namespace mote
