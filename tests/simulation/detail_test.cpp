// An instance's own quality, and levels of detail.

#include "simulation/fixture.hpp"

namespace mote::test {
namespace {

std::size_t count_of(World& world, Instance instance, std::uint32_t emitter) {
    return of_emitter(must(world.particles(instance)), emitter).size();
}

constexpr const char* shower = R"(
bursts = [{ count = 256 }]
lifetime = 9
[[emitter]]
bursts = [{ count = 1 }]
lifetime = 9
essential = true
on_birth = [{ emit = "spark", count = 64 }]
[[emitter]]
name = "spark"
lifetime = 9
max_distance = 60
[[emitter]]
rate = 100
lifetime = 9
max_distance = 30
[lod]
quality_by_distance = [[10, 1], [50, 0.25]]
)";

TEST_P(Simulation, AnInstancesQualityThinsItsBurstsAndMultipliesTheWorlds) {
    World scene = world();
    const Effect both = effect(shower);
    const Instance full = scene.play(both, {.seed = 1});
    const Instance thin = scene.play(both, {.seed = 1});
    must(scene.set_quality(0.5f));
    must(scene.set_quality(thin, 0.5f));
    must(scene.step(0.5));
    EXPECT_EQ(count_of(scene, full, 0), 128U);
    EXPECT_EQ(count_of(scene, thin, 0), 64U);
    EXPECT_EQ(count_of(scene, thin, 1), 1U);
    EXPECT_EQ(count_of(scene, thin, 2), 16U);
    EXPECT_THAT(must(scene.particles(thin)), testing::IsSubsetOf(must(scene.particles(full))));
    EXPECT_FALSE(scene.set_quality(thin, 1.5f));
}

TEST_P(Simulation, DistanceThinsAnEffectAndStopsSingleEmitters) {
    const auto counts = [](std::vector<glm::vec3> viewpoints, float scale = 1) {
        World scene = world();
        const Instance instance =
            scene.play(effect(shower), {.transform = {{100, 0, 0}, {1, 0, 0, 0}, scale}});
        must(scene.set_viewpoints(viewpoints));
        must(scene.shift_origin({1000, 0, 0}));
        must(scene.step(0.315));
        return std::array{count_of(scene, instance, 0), count_of(scene, instance, 1),
                          count_of(scene, instance, 2), count_of(scene, instance, 3)};
    };
    using testing::ElementsAre;
    EXPECT_THAT(counts({}), ElementsAre(256, 1, 64, 32));
    EXPECT_THAT(counts({{100, 0, 5}}), ElementsAre(256, 1, 64, 32));
    EXPECT_THAT(counts({{100, 0, 30}}), ElementsAre(160, 1, 40, 20));
    EXPECT_THAT(counts({{100, 0, 55}}), ElementsAre(64, 1, 16, 0));
    EXPECT_THAT(counts({{100, 0, 70}}), ElementsAre(64, 1, 0, 0));
    EXPECT_THAT(counts({{100, 0, 70}, {100, 30, 0}}), ElementsAre(160, 1, 40, 20));
    EXPECT_THAT(counts({{100, 0, 70}}, 10), ElementsAre(256, 1, 64, 32));
}

TEST_P(Simulation, AnEmitterStartsAgainWhenTheViewpointComesNear) {
    World scene = world();
    const Instance instance = scene.play(effect("rate = 10\nlifetime = 9\nmax_distance = 20"));
    for (const float distance : {50.0f, 5.0f, 50.0f}) {
        must(scene.set_viewpoint({distance, 0, 0}));
        must(scene.step(1));
    }
    const std::vector<Particle> particles = must(scene.particles(instance));
    ASSERT_EQ(particles.size(), 10U);
    EXPECT_EQ(particles.front().id, 11U);
    EXPECT_FALSE(scene.set_viewpoint({NAN, 0, 0}));
    EXPECT_FALSE(scene.set_viewpoints(std::vector<glm::vec3>(65)));
}

TEST_P(Simulation, AnEmissionGoesByItsOwnDistance) {
    World scene = world();
    const Instance server =
        scene.play(effect("max_distance = 20\non_birth = [{ emit = 'spark', count = 3 }]\n"
                          "[[emitter]]\nname = 'spark'\nmax_distance = 20"));
    must(scene.set_viewpoint({500, 0, 0}));
    must(scene.emit(server, 0,
                    std::array{Emission{.position = {505, 0, 0}}, Emission{.position = {5, 0, 0}}}));
    must(scene.step(0.1));
    const std::vector<Particle> particles = must(scene.particles(server));
    EXPECT_EQ(particles.size(), 4U);
    for (const Particle& particle : particles) EXPECT_THAT(particle.position, near({505, 0, 0}, 1));
}

}  // namespace
}  // namespace mote::test
