// Instances that turn, mirror and move, in a host with axes of its own.

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include "simulation/fixture.hpp"

namespace mote::test {
namespace {

using testing::SizeIs;

glm::quat turn(float degrees, glm::vec3 axis) {
    return glm::angleAxis(glm::radians(degrees), axis);
}

/// Where an axis of the first particle points.
glm::vec3 own_axis(const World& world, glm::vec3 axis) {
    const Extracted data(world);
    const auto [x, y, z, w] =
        data.elements<stream::Orientation>(data.batches.at(0).orientations.value(), 1)[0];
    return glm::quat(w, x, y, z) * axis;
}

TEST_P(Simulation, AParticleKeepsTheTurnOfItsBirthInTheWorldAndFollowsItsInstanceLocally) {
    for (const std::string form : {"form = 'mesh'\nmesh = 'cube'", "form = 'flat'\nnormal = [0, 0, 1]"}) {
        for (const bool local : {false, true}) {
            World scene = world();
            const Instance instance =
                scene.play(effect("bursts = [{ count = 1 }]\n" + form + (local ? "\nspace = 'local'" : "")),
                           {.transform = {{}, turn(90, {0, 0, 1})}});
            must(scene.step(0.1));
            EXPECT_THAT(own_axis(scene, {1, 0, 0}), near({0, 1, 0}, 1e-3f));
            must(scene.set_transform(instance, {{}, turn(90, {0, 1, 0})}));
            must(scene.step(0.1));
            EXPECT_THAT(own_axis(scene, {1, 0, 0}),
                        near(local ? glm::vec3(0, 0, -1) : glm::vec3(0, 1, 0), 1e-3f));
        }
    }
}

TEST_P(Simulation, ASlightTiltTurnsAFlatParticleSlightly) {
    const Effect decal = effect("bursts = [{ count = 1 }]\nform = 'flat'");
    for (const glm::vec3 axis : {glm::vec3(1, 0, 0), {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}}) {
        World scene = world();
        scene.play(decal, {.transform = {{}, turn(0.2f, axis)}});
        must(scene.step(0.1));
        EXPECT_THAT(own_axis(scene, {1, 0, 0}), near({1, 0, 0}, 0.01f));
    }
}

TEST_P(Simulation, AMatrixMirrorsEachAxisAsItSays) {
    const Effect spray = effect(
        "bursts = [{ count = 20 }]\nshape = { type = 'box', position = [3, 2, 1] }\n"
        "direction = { axis = [1, 2, 3], spread = 20 }");
    const auto plain = after(0.5, spray);
    for (const glm::vec3 signs : {glm::vec3(-1, 1, 1), {1, -1, 1}, {1, 1, -1}, {-1, -1, 1}, {-1, -1, -1}}) {
        auto expected = plain;
        for (Particle& particle : expected) {
            particle.position *= signs;
            particle.velocity *= signs;
        }
        EXPECT_THAT(after(0.5, spray, {.transform = glm::scale(glm::mat4(1), signs)}),
                    same_particles(expected));
    }
}

TEST_P(Simulation, AnEffectStandsUprightInTheHostsAxesAndUnit) {
    const Effect fountain = effect(
        "rate = 40\nspeed = [2, 5]\ndirection = { spread = 30 }\ngravity = [0, -9, 0]\n"
        "drag = 1\nwind = [1, 0, 2]\nshape = { type = 'disc' }");
    const auto plain = after(0.9, fountain);
    for (const Axes& axes : {Axes::z_up(100), Axes::y_down(32)}) {
        const glm::mat3 to_host = glm::mat3(axes.right, axes.up, axes.back) * axes.metre;
        auto expected = plain;
        for (Particle& particle : expected) {
            particle.position = to_host * particle.position;
            particle.velocity = to_host * particle.velocity;
            particle.size *= axes.metre;
        }
        World host = world({.axes = axes});
        const Instance instance = host.play(fountain);
        must(host.step(0.9));
        EXPECT_THAT(must(host.particles(instance)), same_particles(expected));
    }
    EXPECT_FALSE(World::create({.axes = Axes{.up = {1, 0, 0}}}));
    EXPECT_FALSE(World::create({.axes = Axes::z_up(0)}));
}

TEST_P(Simulation, APrewarmStandsStillWhereverTheFirstStepGoes) {
    World scene = world();
    const Instance instance =
        scene.play(effect("rate = 50\nprewarm = 3\nlifetime = 3\nspeed = 0\ninherit_velocity = 1"));
    must(scene.set_transform(instance, glm::vec3(0, 0, 0.8f)));
    must(scene.step(0.01));
    const auto particles = must(scene.particles(instance));
    ASSERT_THAT(particles, SizeIs(150));
    for (const Particle& particle : particles) {
        if (particle.age > 0.011f) {
            EXPECT_THAT(particle.position, near({}, 1e-5f));
        }
    }
}

TEST_P(Simulation, BirthsInheritTheVelocityThatTheHostGives) {
    World scene = world();
    const Instance instance = scene.play(effect("rate = 500\nspeed = 0\ninherit_velocity = 1"));
    must(scene.set_velocity(instance, glm::vec3(20, 0, 0)));
    for (int move = 1; move <= 10; ++move) {
        must(scene.set_transform(instance, glm::vec3(0.4f * static_cast<float>(move), 0, 0)));
        for (int half = 0; half < 2; ++half) must(scene.step(0.01));
    }
    EXPECT_THAT(must(scene.particles(instance)),
                testing::AllOf(SizeIs(101),
                               testing::Each(testing::Field(&Particle::velocity, near({20, 0, 0}, 1e-3f)))));
    EXPECT_FALSE(scene.set_velocity(instance, glm::vec3(NAN)));
}

TEST_P(Simulation, SlowMotionFlingsNothing) {
    World scene = world();
    const Instance instance =
        scene.play(effect("rate = 5000\nspeed = 0\ninherit_velocity = 1"), {.time_scale = 0.02});
    Pace(50).run(scene, 0.2,
                 [&](double end) { must(scene.set_transform(instance, glm::vec3(4 * end, 0, 0))); });
    EXPECT_THAT(must(scene.particles(instance)),
                testing::AllOf(SizeIs(21),
                               testing::Each(testing::Field(&Particle::velocity, near({4, 0, 0}, 0.01f)))));
}

TEST_P(Simulation, AChildInheritsTheVelocityOfItsLocalParentsInstance) {
    World scene = world();
    const Instance instance = scene.play(effect(
        "bursts = [{ count = 1 }]\nspace = 'local'\nlifetime = 0.25\nspeed = 2\n"
        "on_death = [{ emit = 'ash', inherit_velocity = 0.25 }]\n[[emitter]]\nname = 'ash'\nspeed = 0"));
    Pace(30).run(scene, 0.5,
                 [&](double end) { must(scene.set_transform(instance, glm::vec3(8 * end, 0, 0))); });
    EXPECT_THAT(must(scene.particles(instance)).at(0).velocity, near({2, 0.5f, 0}, 1e-3f));
}

TEST_P(Simulation, ASlowParticleMovesFarFromTheOrigin) {
    World scene = world();
    const Instance instance = scene.play(effect("bursts = [{ count = 1 }]\nlifetime = 5\nspeed = "
                                                "0.05\ndirection.axis = [0, 0, 1]\nspeed_limit = 9"),
                                         {.transform = glm::vec3(0, 0, 12'000)});
    Pace(240).run(scene, 1);
    EXPECT_NEAR(must(scene.particles(instance)).at(0).position.z - 12'000, 0.05, 0.003);
}

/// Still particles in a box.
Effect dust(const std::string& shape, const std::string& more = "") {
    return effect("bursts = [{ count = 400 }]\nlifetime = 100\nspeed = 0\nshape = { type = 'box', " + shape +
                  " }\n" + more);
}

TEST_P(Simulation, ATurningColliderPushesAllThatItMeets) {
    World scene = world();
    const Instance instance = scene.play(dust("size = [2, 0.5, 2]"));
    Collider paddle{.type = Collider::Type::box, .size = {4, 1, 0.02f}};
    const ColliderHandle handle = must(scene.add_collider(paddle));
    must(scene.step(0.01));
    const auto before = must(scene.particles(instance));
    Pace(30).run(scene, 1, [&](double end) {
        paddle.rotation.y = 200 * static_cast<float>(end);
        must(scene.set_collider(handle, paddle));
    });
    const auto pushed = must(scene.particles(instance));
    ASSERT_THAT(pushed, SizeIs(400));
    for (std::size_t k = 0; k < pushed.size(); ++k) {
        if (std::hypot(before[k].position.x, before[k].position.z) > 0.1f) {
            EXPECT_NE(pushed[k].position, before[k].position);
        }
    }
}

TEST_P(Simulation, AGrowingColliderPushesAllThatItMeets) {
    World scene = world();
    const Instance instance = scene.play(dust("size = [2, 2, 2]"));
    Collider ball{.type = Collider::Type::sphere, .radius = 0.01f};
    const ColliderHandle handle = must(scene.add_collider(ball));
    Pace(30).run(scene, 0.5, [&](double end) {
        ball.radius = 4 * static_cast<float>(end);
        must(scene.set_collider(handle, ball));
    });
    EXPECT_EQ(share(must(scene.particles(instance)),
                    [](const Particle& p) {
                        return glm::length(p.position) > 1.99f && glm::length(p.velocity) > 3.9f;
                    }),
              1);
}

TEST_P(Simulation, NothingFallsThroughAThinPlankThatTilts) {
    at_each_pace([](World& scene, Pace& pace) {
        const Instance instance =
            scene.play(dust("size = [3, 0, 3], position = [0, 0.1, 0]", "gravity = [0, -10, 0]"));
        Collider plank{.type = Collider::Type::box, .size = {20, 0.03f, 20}};
        const ColliderHandle handle = must(scene.add_collider(plank));
        pace.run(scene, 0.3);
        pace.run(scene, 0.25, [&](double end) {
            plank.rotation.z = 140 * static_cast<float>(end);
            must(scene.set_collider(handle, plank));
        });
        const glm::vec3 up = turn(35, {0, 0, 1}) * glm::vec3(0, 1, 0);
        EXPECT_EQ(share(must(scene.particles(instance)),
                        [&](const Particle& p) { return glm::dot(p.position, up) > 0.01f; }),
                  1);
    });
}

TEST_P(Simulation, AColliderThatIsAddedRoundParticlesPushesThemOutOrKillsThem) {
    for (const Collider::Type type : {Collider::Type::sphere, Collider::Type::box, Collider::Type::capsule}) {
        for (const bool kill : {false, true}) {
            World scene = world();
            const Instance instance = scene.play(dust("size = [0.4, 0.4, 0.4]"), {.keep = true});
            must(scene.step(0.1));
            must(scene.add_collider({.type = type, .kill = kill}));
            must(scene.step(0.02));
            const auto left = must(scene.particles(instance));
            EXPECT_THAT(left, SizeIs(kill ? 0 : 400));
            for (const Particle& particle : left) {
                EXPECT_GE(glm::length(particle.position), 0.499f);
                EXPECT_THAT(particle.velocity, near({}, 1e-3f));
            }
        }
    }
}

TEST_P(Simulation, AParticleAtRestStopsTurning) {
    World scene = world();
    const Instance instance = scene.play(
        effect("bursts = [{ count = 1 }]\nlifetime = 9\nspin = 100\ngravity = [0, -10, 0]\nspeed = 2\n"
               "collider = [{ type = 'plane', restitution = 0.2, friction = 1 }]"));
    const auto rotation_after = [&](double seconds) {
        Pace(30).run(scene, seconds);
        return must(scene.particles(instance)).at(0).rotation;
    };
    EXPECT_NEAR(rotation_after(0.2), 20, 0.01);
    const float at_rest = rotation_after(1);
    EXPECT_NEAR(at_rest, 50, 10);
    EXPECT_NEAR(rotation_after(1), at_rest, 0.01);
}

}  // namespace
}  // namespace mote::test
