#include <cmath>

#include "simulation/fixture.hpp"

namespace mote::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::SizeIs;

std::vector<float> birth_times(const std::vector<Particle>& particles, float now) {
    std::vector<float> times(particles.size());
    std::ranges::transform(particles, times.begin(),
                           [&](const Particle& particle) { return now - particle.age; });
    return times;
}

auto at(float time) {
    return FloatNear(time, 2e-6f);
}

TEST_P(Simulation, TheFrameRateDoesNotChangeEmission) {
    const auto check = [](World& world, Pace& pace) {
        const Instance instance = world.play(effect("rate = 100\nduration = 10\nlifetime = 20"));
        pace.run(world, 11);
        const auto particles = must(world.particles(instance));
        ASSERT_THAT(particles, SizeIs(1000));
        for (std::size_t k = 0; k < particles.size(); ++k) {
            ASSERT_EQ(particles[k].id, k);
            ASSERT_NEAR(particles[k].age, 11 - static_cast<double>(k) / 100, 2e-6);
        }
    };
    at_each_pace(check);
    World fast = world();
    Pace kilohertz(1000);
    check(fast, kilohertz);
}

TEST_P(Simulation, LowRatesAreNotRounded) {
    at_each_pace([](World& world, Pace& pace) {
        const Instance instance = world.play(effect("rate = 0.5\nduration = 60\nlifetime = 100"));
        pace.run(world, 61);
        EXPECT_EQ(status(world, instance).live, 30);
    });
}

TEST_P(Simulation, ADurationThatIsNoRoundFloatEndsOnTime) {
    EXPECT_THAT(after(1, effect("rate = 10\nduration = 0.3\nlifetime = 2")), SizeIs(3));
    EXPECT_THAT(after(1, effect("rate = 2e6\nduration = 0.07\nlifetime = 2")), SizeIs(140'000));
}

TEST_P(Simulation, ARateOfZeroSavesNothingUp) {
    at_each_pace([](World& world, Pace& pace) {
        const Instance by_host = world.play(effect("rate = 100"));
        const Instance by_curve = world.play(effect("rate = 100\nrate_over_time = [[10, 0], [10, 1]]"));
        must(world.set_parameter(by_host, "rate", 0));
        pace.run(world, 10);
        EXPECT_EQ(status(world, by_host).live, 0);
        must(world.set_parameter(by_host, "rate", 1));
        pace.run(world, 1.0 / 60);
        EXPECT_EQ(status(world, by_host).live, 2);
        EXPECT_EQ(status(world, by_curve).live, 2);
    });
}

TEST_P(Simulation, ChangingTheRateKillsNothing) {
    at_each_pace([](World& world, Pace& pace) {
        const Instance instance = world.play(effect("rate = 100\nlifetime = 2"));
        pace.run(world, 3.005);
        must(world.set_parameter(instance, "rate", 0));
        pace.run(world, 1);
        EXPECT_EQ(status(world, instance).live, 100);
    });
}

TEST_P(Simulation, ABirthFallsWhereTheIntegralOfARateCurveReachesIt) {
    at_each_pace([](World& world, Pace& pace) {
        // The rate is 20000 t, so birth k is at sqrt(k / 10000).
        const Instance instance =
            world.play(effect("rate = 20000\nrate_over_time = [[0, 0], [1, 1]]\nduration = 1\nlifetime = 2"));
        pace.run(world, 1.5);
        const auto times = birth_times(must(world.particles(instance)), 1.5f);
        ASSERT_THAT(times, SizeIs(10'000));
        for (std::size_t k = 0; k < times.size(); ++k)
            ASSERT_NEAR(times[k], std::sqrt(static_cast<double>(k) / 1e4), 5e-6);
    });
}

TEST_P(Simulation, ALoopCarriesTheFractionOfABirthOver) {
    // Each loop has 2.5 births, all in its first half.
    const Effect pulsing =
        effect("rate = 5\nrate_over_time = [[0.5, 1], [0.5, 0]]\nduration = 1\nloop = true\nlifetime = 9");
    EXPECT_THAT(birth_times(after(2.1, pulsing), 2.1f),
                ElementsAre(at(0), at(0.2f), at(0.4f), at(1.1f), at(1.3f), at(2)));
}

TEST_P(Simulation, BurstsRepeatAndLoopAfterTheDelay) {
    at_each_pace([](World& world, Pace& pace) {
        const Instance instance = world.play(effect(R"(
            bursts = [{ time = 0.1, count = 1, interval = 0.4 }, { time = 0.2, count = 1, interval = 0.05, times = 2 }]
            delay = 0.5
            duration = 0.9
            loop = true
            lifetime = 9)"));
        pace.run(world, 1.7);
        EXPECT_THAT(birth_times(must(world.particles(instance)), 1.7f),
                    ElementsAre(at(0.6f), at(0.7f), at(0.75f), at(1), at(1.5f), at(1.6f), at(1.65f)));
    });
}

TEST_P(Simulation, BurstsAndRateShareOneSequenceOfIds) {
    const auto particles = after(0.25, effect("rate = 10\nbursts = [{ time = 0.15, count = 2 }]"));
    EXPECT_THAT(birth_times(particles, 0.25f), ElementsAre(at(0), at(0.1f), at(0.15f), at(0.15f), at(0.2f)));
    EXPECT_EQ(particles.back().id, 4);
}

TEST_P(Simulation, AFastEmitterLeavesNoClumps) {
    at_each_pace([](World& world, Pace& pace) {
        const Instance instance = world.play(effect("rate = 1000\nspeed = 0"));
        pace.run(world, 0.5005,
                 [&](double time) { world.set_transform(instance, glm::vec3(100 * time, 0, 0)); });
        const auto particles = must(world.particles(instance));
        ASSERT_THAT(particles, SizeIs(501));
        for (const Particle& particle : particles) {
            ASSERT_NEAR(particle.position.x, 0.1 * static_cast<double>(particle.id), 1e-4);
            ASSERT_NEAR(particle.age, 0.5005 - 0.001 * static_cast<double>(particle.id), 1e-6);
        }
    });
}

TEST_P(Simulation, EmissionByDistanceDoesNotDependOnSpeed) {
    at_each_pace([](World& world, Pace& pace) {
        for (const double seconds : {0.05, 1.0}) {
            const Instance instance = world.play(effect("rate_per_metre = 10\nspeed = 0\nlifetime = 9"));
            pace.run(world, 0.2);
            pace.run(world, seconds, [&](double time) {
                world.set_transform(instance, glm::vec3(5 * time / seconds, 0, 0));
            });
            pace.run(world, 0.2);
            const auto particles = must(world.particles(instance));
            ASSERT_THAT(particles, SizeIs(50));
            for (std::size_t k = 0; k < 50; ++k)
                ASSERT_NEAR(particles[k].position.x, 0.1 * static_cast<double>(k) + 0.05, 1e-4);
        }
    });
}

TEST_P(Simulation, ATeleportLeavesNoStreak) {
    at_each_pace([](World& world, Pace& pace) {
        const Instance instance =
            world.play(effect("rate = 1000\nrate_per_metre = 10\nspeed = 0\ninherit_velocity = 1"));
        pace.run(world, 0.1005);
        must(world.teleport(instance, glm::vec3(100, 0, 0)));
        pace.run(world, 0.1);
        const auto particles = must(world.particles(instance));
        ASSERT_THAT(particles, SizeIs(201));
        for (const Particle& particle : particles) {
            ASSERT_EQ(particle.position.x, particle.id <= 100 ? 0 : 100);
            ASSERT_EQ(particle.velocity, glm::vec3(0));
        }
    });
}

TEST_P(Simulation, ParticlesInheritTheInstancesVelocity) {
    at_each_pace([](World& world, Pace& pace) {
        const Instance instance = world.play(effect("rate = 100\nspeed = 0\ninherit_velocity = 0.5"));
        pace.run(world, 0.3, [&](double time) { world.set_transform(instance, glm::vec3(0, 0, 8 * time)); });
        for (const Particle& particle : must(world.particles(instance)))
            ASSERT_THAT(particle.velocity, near({0, 0, 4}, 2e-3f));
    });
}

TEST_P(Simulation, ALongStepSkipsThoseThatWouldHaveGone) {
    const auto particles = after(60.01, effect("rate = 50\nlifetime = 1"));
    ASSERT_THAT(particles, SizeIs(50));
    EXPECT_EQ(particles.front().id, 2951);

    // Ten thousand million births are skipped, and ids do not wrap.
    World late = world();
    const Instance instance =
        late.play(effect("rate = 10000\nlifetime = 0.1\nbursts = [{ count = 1, interval = 0.001 }]"));
    must(late.step(999'999.00005));
    EXPECT_EQ(status(late, instance).live, 1100);
    EXPECT_EQ(must(late.particles(instance)).back().id, 9'999'990'000 + 999'999'000 + 1);
    EXPECT_LT(late.status().slots, 5000);
}

TEST_P(Simulation, PrewarmFillsTheFirstFrame) {
    const auto warm =
        after(0.005, effect("rate = 100\nlifetime = 2\nprewarm = 5\ngravity = [0, -1, 0]"), {.seed = 1});
    EXPECT_THAT(warm, SizeIs(200));
    EXPECT_THAT(warm, same_particles(after(5.005, effect("rate = 100\nlifetime = 2\ngravity = [0, -1, 0]"),
                                           {.seed = 1})));
}

TEST_P(Simulation, FiringAgainKeepsTheLastShot) {
    at_each_pace([](World& world, Pace& pace) {
        const Instance instance = world.play(effect("bursts = [{ count = 50 }]"));
        pace.run(world, 0.1);
        must(world.burst(instance, 0, 50));
        pace.run(world, 0.1);
        const auto particles = must(world.particles(instance));
        ASSERT_THAT(particles, SizeIs(100));
        EXPECT_NEAR(particles.back().age, 0.1, 1e-6);
    });
}

TEST_P(Simulation, AFullPoolDropsTheNewestAndCountsThem) {
    World full = world();
    const Effect capped = effect("capacity = 100\nbursts = [{ count = 1000 }]");
    const std::array instances{full.play(capped), full.play(capped)};
    must(full.step(0.1));
    for (const Instance instance : instances) {
        EXPECT_EQ(status(full, instance).live, 100);
        EXPECT_EQ(status(full, instance).dropped, 900);
        EXPECT_EQ(must(full.particles(instance)).back().id, 99);
    }
}

TEST_P(Simulation, DeathsMakeRoomForTheBirthsOfTheSameStep) {
    at_each_pace([](World& world, Pace& pace) {
        const Instance instance = world.play(
            effect("capacity = 100\nlifetime = 0.25\nbursts = [{ count = 100, interval = 0.25 }]"));
        pace.run(world, 1.1);
        EXPECT_EQ(status(world, instance).live, 100);
        EXPECT_EQ(status(world, instance).dropped, 0);
    });
}

TEST_P(Simulation, TheBudgetHoldsAcrossEffects) {
    World small = world({.budget = 1500});
    const Effect burst = effect("bursts = [{ count = 1000 }]");
    const Instance first = small.play(burst);
    const Instance second = small.play(effect("bursts = [{ count = 100000000 }]"));
    must(small.step(0.1));
    EXPECT_EQ(status(small, first).live, 1000);
    EXPECT_EQ(status(small, second).live, 500);
    EXPECT_EQ(small.status().dropped, 100'000'000 - 500);

    // Both kinds of ending give their share back.
    must(small.kill(second));
    must(small.replace(burst, effect("bursts = [{ count = 10 }]\nname = 'another'")));
    must(small.step(0.1));
    const Instance third = small.play(effect("bursts = [{ count = 2000 }]"));
    must(small.step(0.1));
    EXPECT_EQ(status(small, third).live, 1490);
}

TEST_P(Simulation, QualityThinsBirthsByIdAndChangesNothingElse) {
    const Effect spray = effect(R"(
        rate = 2560
        bursts = [{ time = 0.3, count = 512 }]
        lifetime = [2, 3]
        [[emitter]]
        bursts = [{ count = 7 }]
        lifetime = 2
        essential = true)");
    const auto all = after(0.9999, spray);
    at_each_pace([&](World& world, Pace& pace) {
        must(world.set_quality(0.375f));
        const Instance instance = world.play(spray);
        pace.run(world, 0.9999);
        const auto kept = must(world.particles(instance));
        ASSERT_THAT(of_emitter(kept, 0), SizeIs(3072 * 3 / 8));
        EXPECT_THAT(of_emitter(kept, 1), SizeIs(7));
        std::vector<Particle> expected = of_emitter(all, 0);
        std::erase_if(expected,
                      [](const Particle& p) { return p.id % 8 != 0 && p.id % 8 != 2 && p.id % 8 != 5; });
        EXPECT_THAT(of_emitter(kept, 0), same_particles(expected));
        EXPECT_EQ(status(world, instance).dropped, 0);
    });
}

TEST_P(Simulation, AChainNeverRepeatsAShellAndSkipsLikeItPlays) {
    const Effect show = effect(R"(
        name = "a"
        lifetime = 2.005
        [[emitter]]
        name = "b"
        lifetime = 2.005
        [[emitter]]
        name = "c"
        lifetime = 2.005
        [[chain]]
        interval = 0.01
        transitions = [{ from = "a", to = "b", weight = 9 }, { from = "a", to = "c" }, { from = "b", to = "a" },
                       { from = "c", to = "a" }, { from = "c", to = "b", weight = 0 }])");
    auto shells = after(3.002, show);
    at_each_pace([&](World& world, Pace& pace) {
        const Instance instance = world.play(show);
        pace.run(world, 3.002);
        EXPECT_THAT(must(world.particles(instance)), same_particles(shells));
    });
    ASSERT_THAT(shells, SizeIs(201));
    EXPECT_NEAR(share(shells, [](const Particle& p) { return p.emitter == 2; }), 0.05, 0.04);
    std::ranges::sort(shells, {}, &Particle::age);
    for (std::size_t k = 1; k < shells.size(); ++k)
        ASSERT_NE(shells[k].emitter == 0, shells[k - 1].emitter == 0);
}

}  // namespace
}  // namespace mote::test
