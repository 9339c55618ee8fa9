// The calls that act on one instance.

#include "random/keys.hpp"
#include "world/detail.hpp"
#include "world/state.hpp"

namespace mote {

using world::InstanceState;

namespace {

constexpr double fastest_time = 1000;

const char* fault_in_time_scale(double scale) {
    return scale >= 0 && scale <= fastest_time ? nullptr : "a time scale must be from 0 to 1000";
}

Result<> check_births(const world::EffectGroup& group, std::uint32_t emitter, std::uint32_t count) {
    if (const std::size_t emitters = group.effect.spec().emitters.size(); emitter >= emitters) {
        return Error{"there is no emitter " + std::to_string(emitter) + "; the effect has " +
                     std::to_string(emitters) + ", counted from 0"};
    }
    if (count > limits::burst_count) {
        return Error{"a burst has at most " + std::to_string(limits::burst_count) + " particles"};
    }
    return {};
}

Result<> check_emission(const world::EffectGroup& group, std::uint32_t emitter, const Emission& emission) {
    if (auto checked = check_births(group, emitter, emission.count); !checked) return checked;
    const auto within = [](glm::vec3 v) { return world::is_within(plan::pack(v), limits::position); };
    if (!within(emission.position) || !within(emission.velocity) || !within(emission.up)) {
        return Error{"an emission's position, velocity and up must be finite and within 1e9"};
    }
    for (int channel = 0; channel < 4; ++channel) {
        if (!(emission.color[channel] >= 0 &&
              emission.color[channel] <= (channel == 3 ? 1 : limits::magnitude))) {
            return Error{"an emission's colour must be from 0 to 1000000, and its alpha from 0 to 1"};
        }
    }
    if (emission.color != Color{1} && group.input->plan.emitters[emitter].columns.color == 0) {
        return Error{"emitter " + std::to_string(emitter) +
                     " keeps no colour for each particle; set its host_color"};
    }
    return {};
}

}  // namespace

Instance World::play(const Effect& effect, const PlayOptions& options) {
    const Result<Instance> played = simulating([&]() -> Result<Instance> {
        State& state = *state_;
        if (const char* fault = world::fault_in(options.transform)) return Error{fault};
        if (const char* fault = fault_in_time_scale(options.time_scale)) return Error{fault};
        if (state.refs.size() == limits::instances) {
            return Error{"a world holds at most " + std::to_string(limits::instances) + " instances"};
        }
        world::EffectGroup& group = state.group_for(effect);
        if (auto allowed = state.allow_jump(group, group.prewarm(), 1, "the effect's prewarm"); !allowed)
            return allowed.error();
        state.may_jump |= options.time_scale > 1;
        const State::InstanceRef ref{
            &group, group.add({.pose = state.pose_of(options.transform),
                               .keep = options.keep,
                               .time_scale = options.time_scale,
                               .key = options.seed ? options.seed->key()
                                                   : random::derive_key(state.seed.key(), state.plays),
                               .serial = static_cast<std::uint32_t>(state.plays)})};
        ++state.plays;
        return ref.state().handle = state.refs.add(ref);
    });
    if (!played) state_->play_error = played.error();
    return played ? *played : Instance{};
}

const Error& World::play_error() const {
    return state_->play_error;
}

Result<> World::stop(Instance instance) {
    return state_->with(instance, [](State::InstanceRef ref) -> Result<> {
        ref.group->stop(ref.row);
        return {};
    });
}

Result<> World::kill(Instance instance) {
    return state_->with(instance, [&](State::InstanceRef ref) -> Result<> {
        ref.group->kill(ref.row);
        state_->refs.remove(instance);
        return {};
    });
}

Result<> World::pause(Instance instance, bool paused) {
    return state_->change(instance, [&](InstanceState& target) { target.paused = paused; });
}

Result<> World::sleep(Instance instance, bool asleep) {
    if (const State::InstanceRef* ref = state_->refs.find(instance);
        ref != nullptr && !asleep && ref->state().asleep && !ref->state().seek) {
        const Result<> allowed = simulating([&] {
            return state_->allow_jump(*ref->group, world::to_seconds(ref->state().slept),
                                      ref->group->parameters.most_rate_factor(ref->row), "waking");
        });
        if (!allowed) return allowed.error();
    }
    return state_->change(instance, [&](InstanceState& target) { target.asleep = asleep; });
}

Result<> World::restart(Instance instance) {
    return seek(instance, 0);
}

Result<> World::seek(Instance instance, double time) {
    if (!(time >= 0 && time <= limits::step)) {
        return Error{"a seek must be to a time from 0 to 1000000 seconds, not " + std::to_string(time)};
    }
    return state_->with(instance, [&](State::InstanceRef ref) -> Result<> {
        Result<> allowed = simulating([&] {
            return state_->allow_jump(*ref.group, time + ref.group->prewarm(),
                                      ref.group->parameters.most_rate_factor(ref.row), "the seek");
        });
        if (allowed) ref.group->seek(ref.row, time);
        return allowed;
    });
}

Result<> World::set_time_scale(Instance instance, double scale) {
    if (const char* fault = fault_in_time_scale(scale)) return Error{fault};
    state_->may_jump |= scale > 1;
    return state_->change(instance, [&](InstanceState& target) { target.time_scale = scale; });
}

Result<> World::set_transform(Instance instance, const Transform& transform) {
    if (const char* fault = world::fault_in(transform)) return Error{fault};
    return state_->with(instance, [&](State::InstanceRef ref) -> Result<> {
        ref.group->move(ref.row, state_->pose_of(transform));
        return {};
    });
}

Result<> World::teleport(Instance instance, const Transform& transform) {
    if (auto moved = set_transform(instance, transform); !moved) return moved;
    return state_->change(instance, [&](InstanceState& target) { target.start_pose = target.pose; });
}

Result<> World::set_velocity(Instance instance, std::optional<glm::vec3> velocity) {
    const kernels::Vec3<float> given = plan::pack(velocity.value_or(glm::vec3(0)));
    if (!world::is_within(given, limits::position)) return Error{"a velocity must be finite and within 1e9"};
    return state_->change(instance, [&](InstanceState& target) {
        target.has_velocity = velocity.has_value();
        target.velocity = given;
    });
}

Result<> World::set_parameter(Instance instance, std::string_view name, float value) {
    return state_->with(instance, [&](State::InstanceRef ref) {
        return ref.group->set_parameter(ref.row, name, kernels::Vec4<float>::all(value), false);
    });
}

Result<> World::set_parameter(Instance instance, std::string_view name, Color tint) {
    return state_->with(instance, [&](State::InstanceRef ref) {
        return ref.group->set_parameter(ref.row, name, plan::pack(tint), true);
    });
}

Result<> World::set_quality(Instance instance, float quality) {
    const auto steps = world::quality_steps(quality);
    if (!steps) return steps.error();
    return state_->change(instance, [&](InstanceState& target) { target.quality = *steps; });
}

Result<> World::hide(Instance instance, bool hidden) {
    return state_->change_drawing(instance, [&](InstanceState& target) { target.hidden = hidden; });
}

Result<> World::set_views(Instance instance, std::uint32_t views) {
    return state_->change_drawing(instance, [&](InstanceState& target) { target.views = views; });
}

Result<> World::set_order_bias(Instance instance, float metres) {
    if (!(lanes::abs(metres) <= limits::magnitude))
        return Error{"an order bias must be from -1000000 to 1000000 metres"};
    return state_->change_drawing(instance, [&](InstanceState& target) { target.order_bias = metres; });
}

Result<> World::burst(Instance instance, std::uint32_t emitter, std::uint32_t count) {
    return state_->with(instance, [&](State::InstanceRef ref) {
        return simulating([&] {
            Result<> checked = check_births(*ref.group, emitter, count);
            if (checked) ref.group->request_births(emitter, {.owner = ref.row, .count = count});
            return checked;
        });
    });
}

Result<> World::emit(Instance instance, std::uint32_t emitter, std::span<const Emission> emissions) {
    return state_->with(instance, [&](State::InstanceRef ref) {
        return simulating([&]() -> Result<> {
            for (const Emission& emission : emissions) {
                if (auto checked = check_emission(*ref.group, emitter, emission); !checked) return checked;
            }
            for (const Emission& emission : emissions) {
                ref.group->request_births(emitter, {.owner = ref.row,
                                                    .count = emission.count,
                                                    .flags = Spawn::placed,
                                                    .position = plan::pack(emission.position),
                                                    .velocity = plan::pack(emission.velocity),
                                                    .up = unit_or(plan::pack(emission.up), {}),
                                                    .color = plan::pack(emission.color)});
            }
            return {};
        });
    });
}

bool World::finished(Instance instance) const {
    const State::InstanceRef* ref = state_->refs.find(instance);
    return ref == nullptr || ref->state().finished;
}

Result<Status> World::status(Instance instance) const {
    return state_->with(instance,
                        [](State::InstanceRef ref) -> Result<Status> { return ref.group->status(ref.row); });
}

}  // namespace mote
