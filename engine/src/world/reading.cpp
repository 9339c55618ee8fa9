// The calls that read particles: as instance data, as bounds, or one by one.

#include <algorithm>

#include "random/keys.hpp"
#include "world/access.hpp"
#include "world/state.hpp"

namespace mote {
namespace {

std::size_t size_of(std::span<const BatchSource> draws) {
    std::size_t size = 0;
    for (const BatchSource& draw : draws) {
        if (const std::uint32_t particles = draw.pools->population(draw.emitter))
            draw.lay_out(particles, size);
    }
    return size;
}

}  // namespace

std::span<const BatchSource> World::State::list_sources(std::uint32_t layers,
                                                        const std::optional<Viewpoint>& view) {
    by_depth.clear();
    std::uint32_t in_use = 0;
    for (std::size_t index = 0; index < groups.size(); ++index) {
        if (groups[index]->instances.size() == 0) continue;
        by_depth.emplace_back(0, index);
        for (const Emitter& emitter : groups[index]->effect.spec().emitters) in_use |= 1U << emitter.layer;
    }
    if (view && by_depth.size() > 1) {
        for (auto& [nearness, index] : by_depth) nearness = -dot(groups[index]->centre(), view->forward);
        std::ranges::sort(by_depth);
    }

    draws.clear();
    for (layers &= in_use; layers != 0; layers &= layers - 1) {
        const auto layer = static_cast<std::uint32_t>(std::countr_zero(layers));
        for (const auto& [nearness, index] : by_depth) {
            const world::EffectGroup& group = *groups[index];
            const std::vector<Emitter>& emitters = group.effect.spec().emitters;
            for (std::uint32_t emitter = 0; emitter < emitters.size(); ++emitter) {
                if (emitters[emitter].layer != layer) continue;
                const kernels::EmitterPlan& plan = group.input->plan.emitters[emitter];
                for (const Batch::Kind kind : kernels::batch_kinds) {
                    if (draws_kind(plan, kind))
                        draws.push_back({group.pools.get(), &group.effect, &plan, emitter, kind});
                }
            }
        }
    }
    return draws;
}

Backend& WorldAccess::backend(const World& world) {
    return *world.state_->backend;
}

std::span<const BatchSource> WorldAccess::draws(const World& world, std::uint32_t layers,
                                                const std::optional<Viewpoint>& view) {
    return world.state_->list_sources(layers, view);
}

std::size_t World::instance_data_size(std::uint32_t layers) const {
    const auto size =
        simulating([&]() -> Result<std::size_t> { return size_of(state_->list_sources(layers, {})); });
    return size ? *size : 0;
}

Result<> World::extract(std::span<std::byte> memory, std::vector<Batch>& batches,
                        const ExtractOptions& options) const {
    return simulating([&]() -> Result<> {
        const auto view = Viewpoint::of(options);
        if (!view) return view.error();
        const std::span<const BatchSource> draws = state_->list_sources(options.layers, *view);
        if (const std::size_t size = size_of(draws); size > memory.size()) {
            return Error{"the instance data needs " + std::to_string(size) + " bytes, but was given " +
                         std::to_string(memory.size()) + "; ask instance_data_size"};
        }
        if (reinterpret_cast<std::uintptr_t>(memory.data()) % alignof(float) != 0) {
            return Error{"memory for instance data must be aligned to 4 bytes"};
        }
        batches.clear();
        return state_->backend->extract(draws, *view, memory, batches);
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
