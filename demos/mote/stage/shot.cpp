#include "stage/shot.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include <glm/gtc/quaternion.hpp>

#include <mote/limits.hpp>

namespace mote::program {
namespace {

/// Particles at moments that lie closer together early on, so that a brief burst is not missed.
std::vector<Particle> sample(const Effect& effect, double until) {
    constexpr std::size_t kept_per_moment = 2000;
    std::vector<Particle> samples;
    auto world = World::create({.budget = 200'000});
    if (!world) return samples;
    const Scene& scene = effect.spec().scene;
    const Instance instance = world->play(effect, {.transform = scene_transform(scene, 0), .keep = true});

    double now = 0;
    for (int moment = 1; moment <= 16; ++moment) {
        const double next = until * moment * moment / 256;
        if (!advance(*world, instance, scene, now, next)) break;
        now = next;
        const auto particles = world->particles(instance);
        if (!particles) break;
        const std::size_t stride = particles->size() / kept_per_moment + 1;
        for (std::size_t i = 0; i < particles->size(); i += stride) {
            const Particle& particle = (*particles)[i];
            const bool adds = effect.spec().emitters[particle.emitter].blend == Blend::premultiplied;
            if (particle.color.a > 0.1f || adds) samples.push_back(particle);
        }
    }
    return samples;
}

/// The bounding box without so many of the outermost particles on each side.
Bounds trimmed_bounds(const std::vector<Particle>& particles, std::ptrdiff_t strays) {
    std::vector<float> edges(particles.size());
    const auto farthest = [&](int axis, float side) {
        std::ranges::transform(particles, edges.begin(), [&](const Particle& particle) {
            return particle.position[axis] * side + particle.size / 2;
        });
        const auto nth = edges.begin() + strays;
        std::ranges::nth_element(edges, nth, std::greater());
        return *nth * side;
    };
    return {{farthest(0, -1), farthest(1, -1), farthest(2, -1)},
            {farthest(0, 1), farthest(1, 1), farthest(2, 1)}};
}

}  // namespace

Shot frame_effect(const Effect& effect, float aspect, std::optional<double> time, Framing framing) {
    const bool sprite = framing == Framing::sprite;
    const Scene& scene = effect.spec().scene;
    if (scene.camera) {
        const auto camera = OrbitCamera::looking(*scene.camera, scene.target, scene.field_of_view);
        return {.camera = camera, .extent = camera.distance, .clear_borders = sprite};
    }

    Shot shot{{.target = scene.target, .yaw = 0.35f, .pitch = 0.2f, .field_of_view = scene.field_of_view}};
    shot.clear_borders = sprite;
    std::vector<Particle> particles =
        sample(effect, std::clamp(2 * time.value_or(scene.time), 2.0, limits::step));
    // Particles below the floor are ignored. If over a third are, the floor is lowered instead.
    const auto buried = [](const Particle& particle) { return particle.position.y < -1e-3f; };
    const bool sink = 3 * std::ranges::count_if(particles, buried) > std::ssize(particles);
    if (scene.ground && !sink && !sprite) std::erase_if(particles, buried);
    if (particles.empty()) return shot;

    const auto [low, high] = trimmed_bounds(particles, sprite ? 0 : std::ssize(particles) / 200);
    const glm::vec3 half = (high - low) / 2.0f;
    shot.floor = sink ? low.y - 0.1f * half.y : 0.0f;
    shot.camera.target = low + half;
    const float slope = std::tan(glm::radians(scene.field_of_view) / 2);
    const float radius = std::max(half.x, half.z);
    const float reach = std::max(half.y + radius * std::sin(shot.camera.pitch), radius / aspect);
    shot.camera.distance = (sprite ? 1.25f : 1.15f) * reach / slope + radius / 2;
    shot.camera.zoom(0);
    shot.extent = shot.camera.distance;
    return shot;
}

Transform scene_transform(const Scene& scene, double time) {
    const double angle = 2 * std::numbers::pi * time / scene.orbit_period;
    const glm::vec3 position = scene.orbit * glm::vec3(std::cos(angle), 1, -std::sin(angle));
    const glm::vec3 heading = scene.orbit * glm::vec3(-std::sin(angle), 0, -std::cos(angle));
    if (heading == glm::vec3(0)) return {position};
    // Tip +Y over to +Z, then turn that to the heading, so that the instance never rolls.
    return {position, glm::angleAxis(std::atan2(heading.x, heading.z), glm::vec3(0, 1, 0)) *
                          glm::angleAxis(glm::radians(90.0f), glm::vec3(1, 0, 0))};
}

Result<> advance(World& world, Instance instance, const Scene& scene, double from, double to) {
    if (scene.orbit.x == 0 && scene.orbit.z == 0) return world.step(to - from);

    // An instance moves in a straight line in each step, so a curve takes short ones. Only the end of a long
    // flight can still be seen.
    constexpr double longest_step = 1.0 / 60, longest_flight = 60;
    if (to - from > longest_flight) {
        const double start = to - longest_flight;
        if (auto moved = world.teleport(instance, scene_transform(scene, start)); !moved) return moved;
        if (auto stepped = world.step(start - from); !stepped) return stepped;
        from = start;
    }
    const int steps = std::max(static_cast<int>(std::ceil((to - from) / longest_step - 1e-6)), 1);
    const double dt = (to - from) / steps;
    for (int step = 1; step <= steps; ++step) {
        if (auto moved = world.set_transform(instance, scene_transform(scene, from + step * dt)); !moved) {
            return moved;
        }
        if (auto stepped = world.step(dt); !stepped) return stepped;
    }
    return {};
}

}  // namespace mote::program
