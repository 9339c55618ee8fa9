#include <set>

#include "simulation/fixture.hpp"

namespace mote::test {
namespace {

using testing::SizeIs;

TEST_P(Simulation, ChildEventsAreNeitherLostNorDoubled) {
    const Effect shells = effect(R"(
        rate = 100
        duration = 1
        lifetime = [0.001, 0.5]
        on_death = [{ emit = "sparks", count = 3 }]
        [[emitter]]
        name = "sparks"
        speed = [1, 2]
        lifetime = 9)");
    const auto expected = after(2, shells);
    EXPECT_THAT(expected, SizeIs(300));
    std::set<std::uint64_t> ids;
    for (const Particle& child : expected) ids.insert(child.id);
    EXPECT_THAT(ids, SizeIs(300));
    at_each_pace([&](World& world, Pace& pace) {
        const Instance instance = world.play(shells);
        pace.run(world, 2);
        EXPECT_THAT(must(world.particles(instance)), same_particles(expected));
    });
}

TEST_P(Simulation, GrandchildrenInheritAsAskedAtTheExactPlaceAndTime) {
    const Effect line = effect(R"(
        name = "last"
        speed = 1
        color = [1, 1, 0.5, 1]
        [[emitter]]
        name = "middle"
        speed = 0
        lifetime = 0.003
        on_death = [{ emit = "last", inherit_color = true, align = true }]
        [[emitter]]
        bursts = [{ count = 1 }]
        direction = { axis = [1, 0, 0] }
        speed = 10
        lifetime = 0.5
        color = [0.25, 2, 1, 1]
        on_death = [{ emit = "middle", inherit_velocity = 0.5, inherit_color = true }])");
    at_each_pace([&](World& world, Pace& pace) {
        const Instance instance = world.play(line);
        pace.run(world, 1);
        const auto particles = must(world.particles(instance));
        ASSERT_THAT(particles, SizeIs(1));
        EXPECT_NEAR(particles[0].age, 0.497, 1e-6);
        EXPECT_THAT(particles[0].position, near({5 + 0.015 + 0.497, 0, 0}, 1e-4f));
        EXPECT_EQ(particles[0].color, Color(0.25f, 2, 0.5f, 1));
    });
}

TEST_P(Simulation, ChildrenOnBirthFireByTheirProbability) {
    const auto particles = after(0.1, effect(R"(
        bursts = [{ count = 10000 }]
        shape = { position = [3, 0, 0] }
        on_birth = [{ emit = "flash", count = 2, probability = 0.25 }]
        [[emitter]]
        name = "flash"
        speed = 0)"));
    const auto children = of_emitter(particles, 1);
    EXPECT_NEAR(static_cast<double>(children.size()), 5000, 350);
    EXPECT_EQ(share(children,
                    [&](const Particle& p) {
                        return p.position == glm::vec3(3, 0, 0) && p.age == particles[0].age;
                    }),
              1);
}

TEST_P(Simulation, ChildrenAlongAPathAreEvenlySpaced) {
    at_each_pace([](World& world, Pace& pace) {
        const Instance instance = world.play(effect(R"(
            bursts = [{ count = 1 }]
            speed = 20
            along_path = [{ emit = "smoke", rate = 1000 }]
            [[emitter]]
            name = "smoke"
            speed = 0
            lifetime = 9)"));
        pace.run(world, 1.5);
        auto smoke = must(world.particles(instance));
        ASSERT_THAT(smoke, SizeIs(1000));
        std::ranges::sort(smoke, std::greater(), &Particle::age);
        for (std::size_t k = 0; k < smoke.size(); ++k) {
            ASSERT_NEAR(smoke[k].age, 1.5 - 0.001 * static_cast<double>(k), 1e-6);
            ASSERT_NEAR(smoke[k].position.y, 0.02 * static_cast<double>(k), 1e-4);
        }
    });
}

TEST_P(Simulation, OnlyTheFirstImpactsFire) {
    const auto particles = after(8, effect(R"(
        bursts = [{ count = 10 }]
        lifetime = 9
        gravity = [0, -10, 0]
        collider = [{ point = [0, -1, 0], restitution = 0.9 }]
        on_collision = [{ emit = "dust", times = 3 }]
        [[emitter]]
        name = "dust"
        lifetime = 9)"));
    EXPECT_THAT(of_emitter(particles, 1), SizeIs(30));
}

TEST_P(Simulation, AFullPoolKeepsTheOldestChildrenOfEachInstance) {
    const std::string parents =
        "bursts = [{ count = 3000 }]\nlifetime = [0.1, 0.2]\non_death = [{ emit = 'child', count = 2 "
        "}]\n[[emitter]]\nname = 'child'\n";
    World full = world();
    const Effect capped = effect(parents + "capacity = 101");
    const std::array instances{full.play(capped, {.seed = 1}), full.play(capped, {.seed = 2})};
    must(full.step(0.3));
    for (const std::uint64_t seed : {1, 2}) {
        auto oldest = after(0.3, effect(parents), {.seed = seed});
        std::ranges::sort(oldest, {}, [](const Particle& p) { return std::pair(-p.age, p.id); });
        oldest.resize(101);
        std::ranges::sort(oldest, {}, &Particle::id);
        EXPECT_THAT(must(full.particles(instances[seed - 1])), same_particles(oldest));
        EXPECT_EQ(status(full, instances[seed - 1]).dropped, 6000 - 101);
    }
}

TEST_P(Simulation, QualityThinsEachLineOfDescentOnce) {
    for (const bool essential : {false, true}) {
        World thin = world();
        must(thin.set_quality(0.5f));
        const Instance instance = thin.play(effect(std::string(essential ? "essential = true" : "") + R"(
            bursts = [{ count = 10 }]
            on_death = [{ emit = "sparks", count = 100 }]
            [[emitter]]
            name = "sparks")"));
        must(thin.step(1.5));
        EXPECT_EQ(status(thin, instance).live, 500);
    }
}

TEST_P(Simulation, FinishedIsSignalledOnceAfterTheLastTrailHasGone) {
    at_each_pace([](World& world, Pace& pace) {
        const Instance instance = world.play(effect(R"(
            bursts = [{ time = 0.2, count = 3 }]
            lifetime = 0.3
            on_death = [{ emit = "sparks" }]
            [[emitter]]
            name = "sparks"
            lifetime = 0.25
            trail = { duration = 0.25 })"));
        std::size_t signals = 0;
        const auto listen = [&](double) { signals += events(world).size(); };
        pace.run(world, 0.999, listen);
        EXPECT_EQ(status(world, instance).live, 3);
        EXPECT_FALSE(world.finished(instance));
        EXPECT_EQ(signals, 0);
        pace.run(world, 0.3, listen);
        EXPECT_EQ(signals, 1);
        EXPECT_TRUE(world.finished(instance));
        EXPECT_EQ(world.status().instances, 0);
    });
}

}  // namespace
}  // namespace mote::test
