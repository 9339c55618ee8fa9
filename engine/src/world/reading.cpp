// The calls that read particles: as instance data, as bounds, or one by one.

#include <algorithm>

#include "random/keys.hpp"
#include "world/access.hpp"
#include "world/state.hpp"

namespace mote {

Backend& WorldAccess::backend(const World& world) {
    return *world.state_->backend;
}

Result<const DrawPlan*> WorldAccess::plan_draws(const World& world, const ExtractOptions& options) {
    const auto view = ViewVolume::of(options);
    if (!view) return view.error();
    World::State& state = *world.state_;
    return &state.planner.plan(state.groups, options, *view, *state.backend);
}

std::size_t World::instance_data_size(std::uint32_t layers) const {
    const auto size =
        simulating([&]() -> Result<std::size_t> { return world::most_bytes(state_->groups, layers); });
    return size ? *size : 0;
}

Result<> World::extract(std::span<std::byte> memory, std::vector<Batch>& batches,
                        const ExtractOptions& options) const {
    return simulating([&]() -> Result<> {
        if (const std::size_t size = world::most_bytes(state_->groups, options.layers);
            size > memory.size()) {
            return Error{"the instance data needs " + std::to_string(size) + " bytes, but was given " +
                         std::to_string(memory.size()) + "; ask instance_data_size"};
        }
        if (reinterpret_cast<std::uintptr_t>(memory.data()) % alignof(float) != 0) {
            return Error{"memory for instance data must be aligned to 4 bytes"};
        }
        const auto plan = WorldAccess::plan_draws(*this, options);
        if (!plan) return plan.error();
        batches.clear();
        return state_->backend->extract(**plan, memory, batches);
    });
}

Result<> World::find_visible(const ExtractOptions& view, std::vector<Instance>& instances) const {
    return simulating([&]() -> Result<> {
        const auto volume = ViewVolume::of(view);
        if (!volume) return volume.error();
        instances.clear();
        for (const auto& group : state_->groups) state_->visibility.find(*group, view, *volume, instances);
        return {};
    });
}

std::optional<Bounds> World::bounds(Instance instance) const {
    const auto extent = state_->with(instance, [](State::InstanceRef ref) {
        return simulating([&]() -> Result<std::optional<Extent>> {
            return ref.group->pools->extent(ref.row, ref.state().first_step);
        });
    });
    if (!extent || !*extent) return std::nullopt;
    return Bounds{plan::unpack((*extent)->low), plan::unpack((*extent)->high)};
}

Result<std::vector<Particle>> World::particles(Instance instance) const {
    return state_->with(instance, [](State::InstanceRef ref) {
        return simulating([&]() -> Result<std::vector<Particle>> {
            std::vector<Particle> particles;
            const StepInput& input = *ref.group->input;
            if (input.step < ref.state().first_step) return particles;
            std::vector<ParticleRecord> records;
            for (std::uint32_t emitter = 0; emitter < input.plan.emitters.size(); ++emitter) {
                if (auto read = ref.group->pools->read_particles(emitter, ref.row, records); !read)
                    return read.error();
                std::erase_if(records, [](const ParticleRecord& each) { return each.left <= 0; });
                std::ranges::sort(records, {}, [](const ParticleRecord& each) { return join(each.id); });
                for (const ParticleRecord& each : records) {
                    particles.push_back({emitter, join(each.id), each.age, each.lifetime,
                                         plan::unpack(each.position), plan::unpack(each.velocity), each.size,
                                         each.rotation, plan::unpack(each.color)});
                }
            }
            return particles;
        });
    });
}

std::uint64_t hash(std::span<const Particle> particles) {
    std::uint64_t digest = particles.size();
    const auto mix = [&](std::uint64_t word) { digest = random::split_mix(digest ^ word); };
    for (const Particle& p : particles) {
        mix(p.emitter);
        mix(p.id);
        for (const float value :
             {p.age, p.lifetime, p.position.x, p.position.y, p.position.z, p.velocity.x, p.velocity.y,
              p.velocity.z, p.size, p.rotation, p.color.r, p.color.g, p.color.b, p.color.a}) {
            mix(lanes::as_uint(value));
        }
    }
    return digest;
}

}  // namespace mote
