#include <cmath>

#include <glm/gtc/quaternion.hpp>

#include "simulation/fixture.hpp"

namespace mote::test {
namespace {

using testing::SizeIs;

/// One particle that falls from `height` at 10 m/s², onto a collider with these keys.
Effect drop(double height, const std::string& collider, const std::string& keys = "speed = 0") {
    return effect(
        "bursts = [{ count = 1 }]\nlifetime = 20\ngravity = [0, -10, 0]\nshape = { position = [0, " +
        std::to_string(height) + ", 0] }\n" + keys + "\n[[emitter.collider]]\n" + collider);
}

/// Each has its top at y = 0, above the origin.
const char* const floors[] = {
    "type = 'plane'",
    "type = 'box'\nsize = [1, 8, 8]\nrotation = [0, 0, 90]\nposition = [0, -0.5, 0]",
    "type = 'sphere'\nradius = 2\nposition = [0, -2, 0]",
    "type = 'capsule'\naxis = [1, 0, 0]\nlength = 4\nposition = [1, -1, 0]",
};

TEST_P(Simulation, ParticlesDoNotTunnel) {
    for (const char* solid : {"type = 'box'\nsize = [100, 0.1, 100]", "type = 'sphere'\nradius = 0.05",
                              "type = 'capsule'\nradius = 0.05\naxis = [1, 0, 0]"}) {
        SCOPED_TRACE(solid);
        const Effect bullets = effect(std::string("rate = 997\nspeed = 100\nshape = { position = [0, -3, 0] "
                                                  "}\n[[emitter.collider]]\nrestitution = 1\n") +
                                      solid);
        at_each_pace([&](World& world, Pace& pace) {
            const Instance instance = world.play(bullets);
            pace.run(world, 0.3);
            const auto particles = must(world.particles(instance));
            ASSERT_THAT(particles, SizeIs(300));
            for (const Particle& p : particles)
                ASSERT_NEAR(p.position.y, -0.05 - std::abs(2.95 - 100 * p.age), 1e-3);
        });
    }
}

TEST_P(Simulation, ABounceKeepsItsShareOfTheSpeed) {
    for (const std::string floor : floors) {
        SCOPED_TRACE(floor);
        at_each_pace([&](World& world, Pace& pace) {
            // It lands at 1 s with 10 m/s, and leaves with 5.
            const Instance instance = world.play(drop(5, floor + "\nrestitution = 0.5"));
            pace.run(world, 1.5);
            const Particle particle = must(world.particles(instance)).at(0);
            EXPECT_THAT(particle.position, near({0, 1.25, 0}, 2e-3f));
            EXPECT_THAT(particle.velocity, near({0, 0, 0}, 2e-3f));
        });
    }
}

TEST_P(Simulation, EveryColliderTurnsAndGrowsWithItsInstance) {
    const Transform transform{{3, -1, 2}, {0.5f, 0.1f, 0.7f, 0.5f}, 2};
    for (const std::string floor : floors) {
        const Effect spray = effect(
            "bursts = [{ count = 100 }]\nspeed = 5\nshape = { position = [0, 1, 0] }\n"
            "direction = { axis = [0, -1, 0], spread = 20 }\n[[emitter.collider]]\nrestitution = "
            "0.8\nfriction = 0.1\n" +
            floor);
        const auto plain = after(0.5, spray, {.seed = 1});
        const auto turned = after(0.5, spray, {.transform = transform, .seed = 1});
        ASSERT_THAT(turned, SizeIs(100));
        for (std::size_t k = 0; k < turned.size(); ++k) {
            ASSERT_GT(plain.at(k).velocity.y, 0) << floor;
            ASSERT_THAT(turned[k].position,
                        near(transform.position + transform.rotation * plain[k].position * 2.0f, 1e-3f))
                << floor;
        }
    }
}

TEST_P(Simulation, WhatStartsAtTheCentreOfARoundColliderLeavesFreely) {
    for (const std::string solid : {"type = 'sphere'", "type = 'capsule'\nlength = 1"}) {
        const auto particles = after(
            0.5, effect("bursts = [{ count = 100 }]\ndirection = { spread = 180 }\n[[emitter.collider]]\n" +
                        solid));
        ASSERT_THAT(particles, SizeIs(100));
        for (const Particle& p : particles) ASSERT_NEAR(glm::length(p.position), 0.5, 1e-5) << solid;
    }
}

TEST_P(Simulation, WhatMovesAlongTheAxisOfACapsuleLeavesFreely) {
    const auto particles = after(
        1,
        effect("bursts = [{ count = 300 }]\nlifetime = 2\nspeed = [1, 9]\ndirection = { axis = [1, 2, 3] }\n"
               "[[emitter.collider]]\ntype = 'capsule'\naxis = [1, 2, 3]\nlength = 4\nkill = true"));
    EXPECT_THAT(particles, SizeIs(300));
}

TEST_P(Simulation, ParticlesComeToRestWithoutJitter) {
    for (const std::string floor : floors) {
        SCOPED_TRACE(floor);
        at_each_pace([&](World& world, Pace& pace) {
            const Instance instance = world.play(drop(1, floor + "\nrestitution = 0.5\nfriction = 0.5",
                                                      "speed = 0\nsize = 0.2\ncollision_radius = 1"));
            pace.run(world, 2);
            const Particle rested = must(world.particles(instance)).at(0);
            EXPECT_THAT(rested.position, near({0, 0.1, 0}, 1e-5f));
            pace.run(world, 0.2, [&](double) {
                const Particle now = must(world.particles(instance)).at(0);
                EXPECT_THAT(now.position, near(rested.position, 2e-7f));
                EXPECT_THAT(now.velocity, near({0, 0, 0}, 1e-6f));
            });
        });
    }
}

TEST_P(Simulation, FrictionIsCoulombs) {
    at_each_pace([](World& world, Pace& pace) {
        const std::string sideways = "speed = 5\ndirection = { axis = [1, 0, 0] }";
        const Instance skid = world.play(drop(0, "friction = 0.5", sideways));
        // A slope of 3 in 4 holds a particle when the coefficient is above 0.75.
        const Instance held = world.play(drop(0, "normal = [3, 4, 0]\nfriction = 0.8"));
        const Instance slid = world.play(drop(0, "normal = [3, 4, 0]\nfriction = 0.5"));
        pace.run(world, 2);
        EXPECT_THAT(must(world.particles(skid)).at(0).position, near({2.5, 0, 0}, 0.06f));
        EXPECT_THAT(must(world.particles(held)).at(0).position, near({0, 0, 0}, 1e-5f));
        EXPECT_THAT(must(world.particles(slid)).at(0).velocity, near({3.2, -2.4, 0}, 0.01f));
    });
}

TEST_P(Simulation, NothingLeavesARoomThroughItsCorners) {
    std::string room =
        "rate = 500\nspeed = [0, 300]\nlifetime = 5\ndirection = { spread = 180 }\ngravity = [0, -50, 0]\n";
    for (const char* side :
         {"[1, 0, 0]", "[-1, 0, 0]", "[0, 1, 0]", "[0, -1, 0]", "[0, 0, 1]", "[0, 0, -1]"}) {
        room.append(
                "[[emitter.collider]]\ntype = 'box'\nsize = [1.5, 1.5, 1.5]\nrestitution = 0.6\nposition = ")
            .append(side)
            .append("\n");
    }
    at_each_pace([&](World& world, Pace& pace) {
        const Instance instance = world.play(effect(room));
        pace.run(world, 1);
        for (const Particle& p : must(world.particles(instance))) {
            ASSERT_LE(std::max({std::abs(p.position.x), std::abs(p.position.y), std::abs(p.position.z)}),
                      0.2501f);
        }
    });
}

TEST_P(Simulation, AnImpactsChildIsBornOnTheFloorAtTheMoment) {
    for (const char* trigger : {"on_collision", "on_death"}) {
        const Effect rain = drop(20, "kill = true\n[[emitter]]\nname = 'splash'\nspeed = 0",
                                 std::string("speed = 0\n") + trigger + " = [{ emit = 'splash' }]");
        at_each_pace([&](World& world, Pace& pace) {
            const Instance instance = world.play(rain);
            pace.run(world, 2.25);
            const auto particles = must(world.particles(instance));
            ASSERT_THAT(particles, SizeIs(1));
            EXPECT_EQ(particles[0].emitter, 1);
            EXPECT_NEAR(particles[0].position.y, 0, 1e-6);
            EXPECT_NEAR(particles[0].age, 0.25, 1e-4);
        });
    }
}

TEST_P(Simulation, TheHostHearsOfEachImpactAndDeathOnce) {
    at_each_pace([](World& world, Pace& pace) {
        const Instance instance = world.play(effect(R"(
            bursts = [{ count = 1 }]
            lifetime = 4
            speed = 0
            gravity = [0, -10, 0]
            report_collisions = true
            report_deaths = true
            collider = [{ point = [0, -5, 0], restitution = 0.1 }])"));
        std::vector<Event> heard;
        pace.run(world, 4.2, [&](double) { std::ranges::copy(events(world), std::back_inserter(heard)); });
        // It lands with 10 m/s, and again with 1 m/s; after that it rests.
        ASSERT_THAT(heard, SizeIs(4));
        EXPECT_EQ(heard[0].kind, Event::Kind::collision);
        EXPECT_EQ(heard[0].instance, instance);
        EXPECT_NEAR(heard[0].time, 1, 1e-3);
        EXPECT_THAT(heard[0].position, near({0, -5, 0}, 1e-5f));
        EXPECT_THAT(heard[0].velocity, near({0, -10, 0}, 1e-2f));
        EXPECT_THAT(heard[0].normal, near({0, 1, 0}, 0));
        EXPECT_NEAR(heard[1].time, 1.2, 2e-3);
        EXPECT_EQ(heard[2].kind, Event::Kind::death);
        EXPECT_EQ(heard[2].time, 4);
        EXPECT_EQ(heard[3].kind, Event::Kind::finished);
    });
}

TEST_P(Simulation, TheHostsMovingColliderBatsParticlesAway) {
    at_each_pace([](World& world, Pace& pace) {
        const std::string still = "bursts = [{ count = 1 }]\nspeed = 0\n";
        const std::array instances{world.play(effect(still)), world.play(effect(still + "space = 'local'"),
                                                                         {{{0, 0, 0}, {0, 1, 0, 0}, 2}})};
        Collider bat{
            .type = Collider::Type::box, .position = {-10.05f, 0, 0}, .size = {0.1f, 1, 1}, .restitution = 1};
        const ColliderHandle handle = must(world.add_collider(bat));
        pace.run(world, 0.5, [&](double time) {
            bat.position.x = static_cast<float>(50 * time - 10.05);
            must(world.set_collider(handle, bat));
        });
        for (const Instance instance : instances) {
            EXPECT_THAT(must(world.particles(instance)).at(0).position, near({30, 0, 0}, 0.05f));
        }
    });
}

TEST_P(Simulation, AColliderStoodStillBeforeTheStepInWhichItMoves) {
    World sought = world();
    const ColliderHandle floor = must(sought.add_collider({.point = {0, -1, 0}}));
    must(sought.seek(sought.play(effect("rate = 50\nlifetime = 3\ngravity = [0, -10, 0]")), 2));
    must(sought.set_collider(floor, {.point = {0, -1.1f, 0}}));
    must(sought.step(1.0 / 60));
    const Extracted data(sought);
    for (const stream::Position& particle : data.positions(0)) ASSERT_GE(particle.y, -1.1001f);
}

TEST_P(Simulation, AnEffectsCollidersFollowItsInstance) {
    // Upside down and twice the size, the ceiling at y = 1 is a floor 2 below the instance.
    const Effect jet = effect(
        "bursts = [{ count = 1 }]\nspeed = 5\ncollider = [{ point = [0, 1, 0], normal = [0, -1, 0] }]");
    EXPECT_THAT(after(0.9, jet, {{{0, 7, 0}, {0, 1, 0, 0}, 2}}).at(0).position, near({0, 5, 0}, 1e-5f));
}

}  // namespace
}  // namespace mote::test
