// Properties of generated effects.

#include <cmath>
#include <cstdlib>

#include "simulation/properties.hpp"

namespace mote::test {
namespace {

std::vector<Particle> play(World world, const Effect& effect, Pace pace, double seconds) {
    const Instance instance =
        world.play(effect, {.transform = {{1, 2, 3}, {0.8f, 0, 0.6f, 0}, 1.5f}, .keep = true});
    pace.run(world, seconds);
    return must(world.particles(instance));
}

bool is_finite(const Particle& p) {
    return std::ranges::all_of(
        std::array{p.age, p.lifetime, p.position.x, p.position.y, p.position.z, p.velocity.x, p.velocity.y,
                   p.velocity.z, p.size, p.rotation, p.color.r, p.color.g, p.color.b, p.color.a},
        [](float value) { return std::isfinite(value); });
}

TEST_P(Simulation, NoValidEffectMakesANan) {
    check(GetParam() == Device::cpu ? 300 : 5, [] {
        World extreme = world({.budget = 20'000});
        if (*rc::gen::arbitrary<bool>()) {
            must(extreme.add_force(*any_force(true)));
            must(extreme.add_collider(*any_collider(true)));
        }
        const auto any_transform = [] {
            return Transform(glm::vec3(*rc::gen::element(0.0f, 1.0f, -1e9f)),
                             *rc::gen::element(glm::quat(1, 0, 0, 0), glm::quat(0, 0.6f, 0, 0.8f)),
                             *rc::gen::element(1.0f, 1.0f, 0.0f, 1e6f));
        };
        const Instance instance =
            extreme.play(generate({.extreme = true}), {.transform = any_transform(), .keep = true});
        must(extreme.set_parameter(instance, "strength", *rc::gen::element(1.0f, -1e6f)));
        for (const double dt : {0.0, 0.3, 1e-6, 0.016, 1.0}) {
            must(extreme.set_transform(instance, any_transform()));
            must(extreme.step(dt));
            for (const Particle& particle : must(extreme.particles(instance))) {
                if (!is_finite(particle)) RC_FAIL(testing::PrintToString(particle));
            }
        }
    });
}

TEST(Promise, AnyFrameRateGivesTheSameParticlesOnClosedFormPaths) {
    check(150, [] {
        const Effect effect = generate({.forces = false, .colliders = false, .capacity = false});
        const auto expected = play(World(), effect, 60, 1.7);
        const bool substeps = std::ranges::any_of(effect.spec().emitters, [](const Emitter& emitter) {
            return emitter.trail || !emitter.along_path.empty();
        });
        for (const double hertz : {0.0, 0.1}) {
            assert_same(play(World(), effect, hertz, 1.7), expected, substeps ? 0.01f : 0);
        }
    });
}

TEST(Promise, EveryInstructionSetGivesTheSameBits) {
    check(150, [] {
        const Effect effect = generate({});
        const auto budget = *rc::gen::element(100U, 1'000'000U);
        const auto on = [&](Isa isa) {
            return hash(play(must(World::create({.budget = budget, .isa = isa})), effect, 0, 1.2));
        };
        const std::uint64_t expected = on(Isa::scalar);
        for (const Isa isa : supported_isas().subspan(1)) RC_ASSERT(on(isa) == expected);
    });
}

TEST(Promise, AnInstanceIsTheSameAloneAndInACrowd) {
    check(60, [] {
        const Effect effect = generate({});
        const auto run = [&](int others) {
            World world;
            for (int other = 0; other < others; ++other) {
                world.play(effect, {.transform = {glm::vec3(static_cast<float>(other)), {0, 1, 0, 0}, 2},
                                    .time_scale = 0.7 * other});
            }
            const Instance instance = world.play(effect, {.seed = 1, .keep = true});
            Pace(30).run(world, 1.2);
            return hash(must(world.particles(instance)));
        };
        RC_ASSERT(run(0) == run(3));
    });
}

#ifdef MOTE_TEST_GPU
TEST(Promise, TheGpuAgreesWithTheCpuOnClosedFormPaths) {
    check(8, [] {
        const Effect effect = generate({.forces = false, .colliders = false, .capacity = false});
        assert_same(play(make_world(Device::gpu), effect, 0, 1.7), play(World(), effect, 0, 1.7), 1e-4f);
    });
}

TEST(Promise, TheGpuAgreesWithTheCpuOnOtherPathsForHalfASecond) {
    check(8, [] {
        const Effect effect = generate({.capacity = false});
        assert_same(play(make_world(Device::gpu), effect, 0, 0.5), play(World(), effect, 0, 0.5), 1e-3f);
    });
}
#endif

TEST_P(Simulation, AStormAgreesAcrossFrameRatesCloselyAndThenStatistically) {
    const Effect storm = must(load_effect(MOTE_SOURCE_DIR "/bench/workloads/storm.toml"));
    const auto thinned = [] {
        World thin = world();
        must(thin.set_quality(0.0625f));
        return thin;
    };
    const auto slow = play(thinned(), storm, 30, 3);
    const auto fast = play(thinned(), storm, 144, 3);
    ASSERT_TRUE(std::ranges::equal(slow, fast, {}, &Particle::id, &Particle::id));
    glm::vec3 drift{0};
    for (std::size_t k = 0; k < slow.size(); ++k) {
        if (slow[k].age < 0.25f) {
            ASSERT_THAT(slow[k].position, near(fast[k].position, 0.01f));
        }
        drift += (slow[k].position - fast[k].position) / static_cast<float>(slow.size());
    }
    EXPECT_THAT(drift, near({0, 0, 0}, 0.01f));
}

}  // namespace
}  // namespace mote::test
