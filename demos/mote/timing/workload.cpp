#include "timing/workload.hpp"

#include <algorithm>
#include <cmath>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace mote::program {
namespace {

constexpr int settling_steps = 240;

/// A square of instances on the ground.
class Grid {
public:
    explicit Grid(std::size_t cells) : side_(static_cast<std::uint32_t>(std::ceil(std::sqrt(cells)))) {}

    Transform cell(std::uint32_t index) const {
        const glm::uvec2 place{index % side_, index / side_};
        return {glm::vec3(place.x, 0, place.y) * spacing};
    }

    Camera camera() const {
        const glm::vec3 centre = glm::vec3(side_ - 1, 0, side_ - 1) * (spacing / 2);
        const glm::vec3 eye = centre + glm::vec3(0.3f, 0.3f, 1) * (12 + spacing * static_cast<float>(side_));
        return {glm::lookAt(eye, centre, {0, 1, 0}), glm::perspective(1.0f, 16.0f / 9, 0.1f, 1000.0f)};
    }

private:
    static constexpr float spacing = 3;
    std::uint32_t side_;
};

}  // namespace

Result<Effect> scaled(const Effect& effect, double factor) {
    const auto scale = [&](std::uint32_t& count) {
        if (count != 0) count = static_cast<std::uint32_t>(std::clamp(std::round(count * factor), 1.0, 4e9));
    };
    EffectSpec spec = effect.spec();
    for (Emitter& emitter : spec.emitters) {
        emitter.rate *= factor;
        emitter.rate_per_metre *= factor;
        for (Burst& burst : emitter.bursts) scale(burst.count);
        if (emitter.capacity) scale(*emitter.capacity);
    }
    for (BurstChain& chain : spec.chains) scale(chain.count);
    return make_effect(std::move(spec));
}

double typical_population(const Effect& effect) {
    auto workload = Workload::create(World(), effect);
    if (!workload) return 0;
    double sum = 0;
    for (int step = 0; step < settling_steps; ++step) sum += workload->step().items;
    return sum / settling_steps;
}

Result<Workload> Workload::create(World world, const Effect& effect, std::uint32_t instances,
                                  std::optional<Seed> seed) {
    const Grid grid(instances);
    Workload workload(std::move(world), grid.camera());
    for (std::uint32_t index = 0; index < instances; ++index) {
        const auto own_seed = seed ? std::optional(Seed(seed->key() + index)) : std::nullopt;
        const Instance instance =
            workload.world_.play(effect, {.transform = grid.cell(index), .seed = own_seed, .keep = true});
        if (!instance) return workload.world_.play_error();
        workload.instances_.emplace_back(instance, grid.cell(index));
    }
    return settled(std::move(workload));
}

Result<Workload> Workload::create(World world, std::span<const Effect> effects) {
    const Grid grid(effects.size());
    for (std::uint32_t index = 0; index < effects.size(); ++index) {
        if (!world.play(effects[index], {.transform = grid.cell(index), .keep = true}))
            return world.play_error();
    }
    return create(std::move(world), grid.camera());
}

Result<Workload> Workload::create(World world, const Camera& camera) {
    return settled(Workload(std::move(world), camera));
}

Result<Workload> Workload::settled(Workload workload) {
    // Step by step, so that the pools are in the disorder of real use.
    for (int step = 0; step < settling_steps && workload.health_; ++step) workload.step();
    workload.extract();
    workload.note(workload.world_.synchronize());
    if (!workload.health_) return workload.health_.error();
    return workload;
}

void Workload::note(Result<> result) {
    if (!result && health_) health_ = std::move(result);
}

void Workload::restart() {
    for (const auto& [instance, at] : instances_) note(world_.restart(instance));
    note(world_.step(0));
}

Timing Workload::step() {
    for (const Event& event : world_.events()) {
        if (event.kind == Event::Kind::finished) note(world_.restart(event.instance));
    }
    const float sway = ++steps_ / 60 % 2 == 0 ? 0.02f : -0.02f;
    return per_particle(seconds_for([&] {
        for (auto& [instance, at] :
             std::span(instances_).first(instances_.size() > 1 ? instances_.size() : 0)) {
            at.position.x += sway;
            world_.set_transform(instance, at);
        }
        note(world_.step(dt));
    }));
}

Timing Workload::extract(bool sorted) {
    const ExtractOptions options{sorted ? std::optional(camera_) : std::nullopt};
    if (runs_on_gpu(world_))
        return per_particle(seconds_for([&] { note(extract_on_gpu(world_, gpu_batches_, options)); }));
    return per_particle(seconds_for([&] {
        const std::size_t lines = world_.instance_data_size() / sizeof(CacheLine);
        if (lines > memory_.size()) memory_.resize(lines + lines / 8);
        note(world_.extract(std::as_writable_bytes(std::span(memory_)), batches_, options));
    }));
}

Timing Workload::frame() {
    const double stepping = step().seconds;
    Timing timing = extract();
    timing.seconds += stepping;
    return timing;
}

}  // namespace mote::program
