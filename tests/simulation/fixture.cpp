#include "simulation/fixture.hpp"

#include <algorithm>

#ifdef MOTE_TEST_GPU
#include <mote/gpu.hpp>

#include "headless/headless.hpp"
#endif

namespace mote {

void PrintTo(const Particle& p, std::ostream* stream) {
    *stream << "{emitter " << p.emitter << ", id " << p.id << ", age " << p.age << " of " << p.lifetime
            << ", at " << p.position.x << " " << p.position.y << " " << p.position.z << ", velocity "
            << p.velocity.x << " " << p.velocity.y << " " << p.velocity.z << ", size " << p.size << "}";
}

}  // namespace mote

namespace mote::test {
namespace {

#ifdef MOTE_TEST_GPU
HeadlessContext& context() {
    static const auto shared = must(HeadlessContext::create({.version = {4, 3}, .debug = true}));
    return *shared;
}
#endif

MATCHER_P2(IsNear, expected, distance,
           testing::PrintToString(std::vector{expected.x, expected.y, expected.z})) {
    *result_listener << "it is " << arg.x << " " << arg.y << " " << arg.z;
    return glm::distance(arg, expected) <= distance;
}

MATCHER_P2(AreSameParticles, expected, tolerance, "are the same particles") {
    *result_listener << arg.size() << " against " << expected.size();
    const auto close = [&](auto a, auto b) {
        return glm::distance(a, b) <= tolerance * std::max(glm::length(b), 1.0f);
    };
    const auto [got, wanted] =
        std::ranges::mismatch(arg, expected, [&](const Particle& a, const Particle& b) {
            return a.emitter == b.emitter && a.id == b.id && a.age == b.age && a.lifetime == b.lifetime &&
                   a.rotation == b.rotation && close(a.position, b.position) &&
                   close(a.velocity, b.velocity) && close(a.size, b.size) && close(a.color, b.color);
        });
    if (got != arg.end() && wanted != expected.end()) {
        *result_listener << "; " << testing::PrintToString(*got) << " should be "
                         << testing::PrintToString(*wanted);
    }
    return got == arg.end() && wanted == expected.end();
}

}  // namespace

Effect effect(const std::string& keys) {
    return must(parse_effect("[[emitter]]\n" + keys));
}

World make_world([[maybe_unused]] Device device, WorldOptions options) {
#ifdef MOTE_TEST_GPU
    if (device == Device::gpu) options.backend = must(make_gpu_backend(context().loader()));
#endif
    return must(World::create(std::move(options)));
}

void Pace::run(World& world, double seconds, const std::function<void(double)>& before_step) {
    for (double time = 0; time < seconds;) {
        const double dt = hertz_ > 0 ? 1 / hertz_ : 0.001 * static_cast<double>(1 + jitter_() % 50);
        const double end = time + dt < seconds - 1e-9 ? time + dt : seconds;
        if (before_step) before_step(end);
        must(world.step(end - std::exchange(time, end)));
    }
}

void Simulation::TearDown() {
#ifdef MOTE_TEST_GPU
    if (GetParam() == Device::gpu) {
        EXPECT_THAT(context().take_errors(), testing::IsEmpty());
    }
#endif
}

void Simulation::at_each_pace(const std::function<void(World&, Pace&)>& check) {
    for (const double hertz : {30, 60, 144, 0}) {
        SCOPED_TRACE(hertz > 0 ? std::to_string(hertz) + " Hz" : "jittered");
        World fresh = world();
        Pace pace(hertz);
        check(fresh, pace);
    }
}

std::vector<Particle> Simulation::after(double seconds, const Effect& effect, PlayOptions options) {
    World fresh = world();
    options.keep = true;
    const Instance instance = fresh.play(effect, options);
    must(fresh.step(seconds));
    return must(fresh.particles(instance));
}

Status status(World& world, Instance instance) {
    must(world.synchronize());
    return must(world.status(instance));
}

std::vector<Event> events(World& world) {
    must(world.synchronize());
    return {world.events().begin(), world.events().end()};
}

std::vector<Particle> of_emitter(std::vector<Particle> particles, std::uint32_t emitter) {
    std::erase_if(particles, [&](const Particle& particle) { return particle.emitter != emitter; });
    return particles;
}

double share(const std::vector<Particle>& particles, const std::function<bool(const Particle&)>& holds) {
    return static_cast<double>(std::ranges::count_if(particles, holds)) /
           static_cast<double>(particles.size());
}

testing::Matcher<glm::vec3> near(glm::vec3 expected, float distance) {
    return IsNear(expected, distance);
}

testing::Matcher<std::vector<Particle>> same_particles(const std::vector<Particle>& expected,
                                                       float tolerance) {
    return AreSameParticles(expected, tolerance);
}

Extracted::Extracted(const World& world, const ExtractOptions& options) : memory(world.instance_data_size()) {
    must(world.extract(memory, batches, options));
}

}  // namespace mote::test
