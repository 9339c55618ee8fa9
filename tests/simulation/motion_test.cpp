#include <cmath>

#include "simulation/fixture.hpp"

namespace mote::test {
namespace {

Effect one(const std::string& keys) {
    return effect("bursts = [{ count = 1 }]\nlifetime = 20\n" + keys);
}

Particle only(World& world, Instance instance) {
    return must(world.particles(instance)).at(0);
}

TEST_P(Simulation, DragDoesNotDependOnTheFrameRate) {
    at_each_pace([](World& world, Pace& pace) {
        const Instance instance = world.play(one("speed = 10\ndrag = 2"));
        pace.run(world, 1);
        EXPECT_NEAR(only(world, instance).velocity.y, 1.35335, 1e-5);
        EXPECT_NEAR(only(world, instance).position.y, 4.32332, 1e-5);
    });
}

TEST_P(Simulation, GravityWindAndAnyDragFollowTheClosedForm) {
    for (const double drag : {1e-6, 0.01, 0.24, 0.26, 5.0, 1000.0}) {
        SCOPED_TRACE(drag);
        constexpr double t = 2;
        const glm::dvec3 start{0, 7, 0};
        const glm::dvec3 terminal = glm::dvec3(0, -9.81, 0) / drag + glm::dvec3(3, 0, 0);
        const glm::vec3 velocity = start + (start - terminal) * std::expm1(-drag * t);
        const glm::vec3 position = terminal * t - (start - terminal) * std::expm1(-drag * t) / drag;
        const Effect thrown =
            one("speed = 7\ngravity = [0, -9.81, 0]\nwind = [3, 0, 0]\ndrag = " + std::to_string(drag));
        const auto check = [&](const Particle& particle) {
            EXPECT_THAT(particle.position, near(position, 3e-5f));
            EXPECT_THAT(particle.velocity, near(velocity, 3e-5f));
        };
        check(after(t, thrown).at(0));
        at_each_pace([&](World& world, Pace& pace) {
            const Instance instance = world.play(thrown);
            pace.run(world, t);
            check(only(world, instance));
        });
    }
}

TEST_P(Simulation, ANewScaleGravityOrHostForceBendsPathsOnlyFromThenOn) {
    for (const std::string space : {"world", "local"}) {
        SCOPED_TRACE(space);
        World changing = world();
        const std::string keys = "speed = 0\nspace = '" + space + "'\ngravity = ";
        const Effect falling = one(keys + "[0, -2, 0]");
        const Instance scaled = changing.play(falling);
        const Instance plain = changing.play(falling);
        must(changing.step(1));
        must(changing.teleport(scaled, {{}, {0, 1, 0, 0}, 3}));
        must(changing.step(1));
        EXPECT_EQ(only(changing, plain).position.y, -4);
        // The local one is turned upside down with its instance, and grows with it.
        EXPECT_EQ(only(changing, scaled).position.y, space == "world" ? -1 - 2 - 3 : 3 + 6 - 3);

        must(changing.replace(falling, one(keys + "[0, 4, 0]")));
        must(changing.step(1));
        EXPECT_EQ(only(changing, plain).position.y, -6);
        const ColliderHandle far_floor = must(changing.add_collider({.point = {0, -99, 0}}));
        must(changing.step(1));
        must(changing.remove_collider(far_floor));
        must(changing.step(1));
        EXPECT_NEAR(only(changing, plain).position.y, 2, 1e-4);
    }
}

TEST_P(Simulation, SlowMotionDoesNotDrift) {
    at_each_pace([](World& world, Pace& pace) {
        const Instance slow =
            world.play(effect("bursts = [{ count = 1 }]"), {.time_scale = 0.1, .keep = true});
        pace.run(world, 9.9999);
        EXPECT_NEAR(only(world, slow).position.y, 0.99999, 2e-5);
        pace.run(world, 0.0002);
        EXPECT_EQ(status(world, slow).live, 0);
    });
}

TEST_P(Simulation, AgesAreAsExactAfterAYearAsAtTheStart) {
    World old = world();
    const Instance instance = old.play(effect("rate = 4"));
    for (int step = 0; step < 32; ++step) must(old.step(1e6));
    Pace(60).run(old, 0.1);
    EXPECT_NEAR(status(old, instance).time, 32e6 + 0.1, 1e-6);
    EXPECT_EQ(only(old, instance).id, 128'000'000 - 3);
    EXPECT_NEAR(only(old, instance).age, 0.85, 1e-6);
}

TEST_P(Simulation, PrecisionHoldsFarFromZero) {
    at_each_pace([](World& world, Pace& pace) {
        must(world.shift_origin({1e6, 0, 0}));
        const Instance instance = world.play(one("speed = 0.1\ndirection = { axis = [1, 0, 0] }"));
        pace.run(world, 10);
        EXPECT_NEAR(only(world, instance).position.x, 1, 0.001);
        EXPECT_EQ(world.origin().x, 1e6);
    });
}

TEST_P(Simulation, ShiftingTheOriginLeavesEverythingWhereItIs) {
    const Effect mixed = effect(R"(
        rate = 100
        speed = [1, 2]
        trail = { segments = 3 }
        gravity = [0, -9, 0]
        [[emitter]]
        rate = 100
        space = "local")");
    const auto run = [&](glm::vec3 shift) {
        World fresh = world();
        must(fresh.add_collider({.point = {0, -0.1f, 0}}));
        fresh.play(mixed, {.transform = glm::vec3(1, 0, 0)});
        Pace(60).run(fresh, 0.505);
        std::vector<glm::vec3> points;
        for (int look = 0; look < 2; ++look) {
            must(fresh.shift_origin(look == 0 ? shift : glm::vec3(0)));
            const Extracted data(fresh, {.camera = Camera{}, .cull = false});
            for (std::size_t batch = 0; batch < data.batches.size(); ++batch) {
                for (const auto& p : data.positions(batch))
                    points.push_back(glm::vec3(p.x, p.y, p.z) + shift);
            }
            Pace(60).run(fresh, 0.1);
        }
        return points;
    };
    const auto still = run({0, 0, 0});
    const auto shifted = run({64, -32, 0});
    ASSERT_EQ(shifted.size(), still.size());
    for (std::size_t index = 0; index < still.size(); ++index)
        ASSERT_THAT(shifted[index], near(still[index], 1e-3f));
}

TEST_P(Simulation, LocalParticlesMoveWithTheirInstance) {
    World moving = world();
    const Instance instance = moving.play(one("space = 'local'"));
    must(moving.step(1));
    must(moving.set_transform(instance, {{5, 0, 0}, {0, 1, 0, 0}, 3}));
    must(moving.step(1));
    EXPECT_THAT(only(moving, instance).position, near({5, -6, 0}, 1e-5f));
}

TEST_P(Simulation, AnAttractorHoldsACircularOrbit) {
    // At radius 1 and 2 m/s, a circle takes 4 m/s².
    const Effect orbit = one(
        "shape = { position = [1, 0, 0] }\nspeed = 2\n[[emitter.force]]\ntype = 'attractor'\nstrength = 4");
    at_each_pace([&](World& world, Pace& pace) {
        const Instance instance = world.play(orbit, {.transform = {{7, 0, 0}, {1, 0, 0, 0}, 3}});
        pace.run(world, 10);
        const glm::vec3 offset = (only(world, instance).position - glm::vec3(7, 0, 0)) / 3.0f;
        EXPECT_NEAR(glm::length(offset), 1, 0.002);
        EXPECT_THAT(offset, near({std::cos(20), std::sin(20), 0}, 0.01f));
    });
}

TEST_P(Simulation, AVortexTurnsAnticlockwiseAndARadiusFadesIt) {
    constexpr float dt = 0.0009765625f;
    const auto pushed = [](const std::string& x) {
        const Effect swirl =
            one("speed = 0\nshape = { position = [" + x +
                ", 5, 0] }\n[[emitter.force]]\ntype = 'vortex'\nstrength = 16\npull = 32\nradius = 2");
        return after(dt, swirl).at(0).velocity / dt;
    };
    EXPECT_THAT(pushed("1"), near({-18, 0, -9}, 1e-4f));
    EXPECT_EQ(pushed("2.5"), glm::vec3(0));
    EXPECT_EQ(pushed("0"), glm::vec3(0));
}

TEST_P(Simulation, CurlNoiseHasNoDivergenceTheStatedStrengthAndMovesOn) {
    constexpr float dt = 0.0009765625f;
    constexpr float h = 0.002f;
    World noisy = world();
    const Instance probes = noisy.play(
        effect("speed = 0\nlifetime = 0.5\n[[emitter.force]]\ntype = 'noise'\nstrength = 3\nscale = 2"));
    std::mt19937 random;
    const auto coordinate = [&] { return static_cast<float>(random() % 20'000) / 1000 - 10; };
    std::vector<Emission> places;
    for (int point = 0; point < 2000; ++point) {
        const glm::vec3 centre{coordinate(), coordinate(), coordinate()};
        for (int side = 0; side < 6; ++side)
            places.push_back({centre}), places.back().position[side / 2] += side % 2 == 0 ? h : -h;
    }
    const auto sample = [&] {
        must(noisy.emit(probes, 0, places));
        must(noisy.step(dt));
        return must(noisy.particles(probes));
    };
    const auto field = sample();
    must(noisy.step(1));
    const auto later = sample();

    double square = 0, divergence = 0, slope = 0, change = 0;
    for (std::size_t first = 0; first < field.size(); first += 6) {
        const auto derivative = [&](int axis) {
            return field[first + 2 * std::size_t(axis)].velocity[axis] -
                   field[first + 2 * std::size_t(axis) + 1].velocity[axis];
        };
        divergence += std::abs(derivative(0) + derivative(1) + derivative(2));
        slope += std::abs(derivative(0));
        square += glm::dot(field[first].velocity, field[first].velocity) / (dt * dt) / 2000;
        change += glm::distance(field[first].velocity, later[first].velocity) / dt / 2000;
    }
    EXPECT_LT(divergence, slope * 0.005);
    EXPECT_NEAR(std::sqrt(square), 3, 0.15);
    EXPECT_GT(change, 2);
}

TEST_P(Simulation, ASpeedLimitHolds) {
    at_each_pace([](World& world, Pace& pace) {
        const Instance instance = world.play(one("speed = 0\ngravity = [0, -10, 0]\nspeed_limit = 5"));
        pace.run(world, 2);
        EXPECT_NEAR(only(world, instance).velocity.y, -5, 1e-5);
        EXPECT_NEAR(only(world, instance).position.y, -1.25 - 7.5, 0.001);
    });
}

TEST_P(Simulation, TheHostsForcesActOnEveryEffectUntilRemoved) {
    World shared = world();
    const Transform turned{{0, 0, 0}, {0, 0, 1, 0}, 2};
    const std::array instances{shared.play(one("speed = 0")),
                               shared.play(one("speed = 0\nspace = 'local'"), {turned})};
    const ForceHandle force = must(shared.add_force({.strength = 1, .position = {1000, 0, 0}}));
    must(shared.step(1));
    must(shared.set_force(force, {.strength = 2, .position = {1000, 0, 0}}));
    must(shared.step(1));
    must(shared.remove_force(force));
    must(shared.step(1));
    for (const Instance instance : instances)
        EXPECT_THAT(only(shared, instance).velocity, near({3, 0, 0}, 1e-4f));
    EXPECT_EQ(shared.remove_force(force).error().kind, Error::Kind::stale_handle);
    EXPECT_FALSE(shared.add_force({.strength = NAN}));
}

}  // namespace
}  // namespace mote::test
