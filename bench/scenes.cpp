#include "scenes.hpp"

#include "embedded/workloads.hpp"

namespace mote::bench {
namespace {

constexpr double standard_population = 100'000;

}  // namespace

std::string_view fountain_text() {
    return embedded::workloads::fountain_toml;
}

Effect fountain(double particles) {
    return must(program::scaled(must(parse_effect(fountain_text())), particles / standard_population));
}

Effect storm(double particles) {
    return must(program::scaled(must(parse_effect(embedded::workloads::storm_toml)),
                                particles / standard_population));
}

Effect bounce(double particles) {
    EffectSpec spec = storm(particles).spec();
    std::erase_if(spec.emitters.front().forces,
                  [](const Force& force) { return force.type == Force::Type::noise; });
    return must(make_effect(std::move(spec)));
}

Effect burst(std::uint32_t births) {
    EffectSpec spec = fountain(0).spec();
    spec.emitters.front().bursts = {{.time = 0.001, .count = births}};
    return must(make_effect(std::move(spec)));
}

std::vector<Effect> variations(const Effect& effect, std::size_t count) {
    std::vector<Effect> effects;
    for (std::size_t index = 0; index < count; ++index) {
        const float factor = 0.9f + 0.2f * static_cast<float>(index) / static_cast<float>(count);
        EffectSpec spec = effect.spec();
        Emitter& emitter = spec.emitters.front();
        emitter.speed.high *= factor;
        emitter.size.high *= factor;
        emitter.direction.spread *= factor;
        emitter.gravity *= factor;
        emitter.drag *= factor;
        emitter.size_over_life.back().value *= factor;
        emitter.color_over_life.back().color.g *= factor;
        for (Force& force : emitter.forces) force.strength *= factor;
        for (Collider& collider : emitter.colliders) collider.restitution *= factor;
        effects.push_back(must(make_effect(std::move(spec))));
    }
    return effects;
}

Workload workload(const Effect& effect, std::uint32_t instances, WorldOptions options) {
    return must(Workload::create(must(World::create(std::move(options))), effect, instances));
}

}  // namespace mote::bench
