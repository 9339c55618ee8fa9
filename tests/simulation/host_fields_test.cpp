// The host's forces and colliders: their masks, and the broad phase that finds them.

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "simulation/properties.hpp"

namespace mote::test {
namespace {

using testing::HasSubstr;

const std::string spray =
    "rate = 400\nlifetime = 2\ndirection = { spread = 25 }\nspeed = [4, 6]\ngravity = [0, -9.81, 0]\n";

Collider ball(glm::vec3 position, float radius) {
    return {.type = Collider::Type::sphere, .position = position, .radius = radius, .restitution = 0.5f};
}

/// Balls a metre apart, in a layer at this height.
void add_layer(World& world, int side, float height) {
    for (int index = 0; index < side * side; ++index)
        must(world.add_collider(ball({index % side - side / 2, height, index / side - side / 2}, 0.3f)));
}

TEST_P(Simulation, AGustMovesTheSmokeAndNotTheStones) {
    const std::string still = "bursts = [{ count = 1 }]\nlifetime = 9\nspeed = 0\n";
    World world = this->world();
    const Instance instance = world.play(effect(still + "category = 3\n[[emitter]]\n" + still));
    const ForceHandle gust = must(world.add_force({.strength = 2, .position = {1000, 0, 0}}, 1U << 3U));
    Pace(60).run(world, 1);
    EXPECT_THAT(must(world.particles(instance))[0].position, near({1, 0, 0}, 1e-3f));
    EXPECT_EQ(must(world.particles(instance))[1].position, glm::vec3(0));

    must(world.set_mask(gust, 1));
    Pace(60).run(world, 1);
    EXPECT_THAT(must(world.particles(instance))[0].position, near({3, 0, 0}, 1e-3f));
    EXPECT_THAT(must(world.particles(instance))[1].position, near({1, 0, 0}, 1e-3f));
    must(world.remove_force(gust));
    EXPECT_EQ(world.set_mask(gust, 1).error().kind, Error::Kind::stale_handle);
}

TEST_P(Simulation, AColliderStopsOnlyTheCategoriesInItsMask) {
    const std::string falling = "bursts = [{ count = 1 }]\nlifetime = 9\nspeed = 0\ngravity = [0, -2, 0]\n";
    World world = this->world();
    const Instance instance = world.play(effect(falling + "category = 31\n[[emitter]]\n" + falling));
    const ColliderHandle floor = must(world.add_collider({.point = {0, -1, 0}}));
    must(world.set_mask(floor, 1U << 31U));
    Pace(60).run(world, 2);
    EXPECT_THAT(must(world.particles(instance))[0].position, near({0, -1, 0}, 1e-4f));
    EXPECT_THAT(must(world.particles(instance))[1].position, near({0, -4, 0}, 1e-4f));
}

TEST_P(Simulation, FieldsChangeNoBitOfTheParticlesThatTheyDoNotReach) {
    const auto play = [&](bool among_fields) {
        World world = this->world();
        const Instance instance = world.play(effect(spray), {.seed = Seed(1)});
        if (among_fields) {
            add_layer(world, 100, 8);
            must(world.add_collider(ball({1.5f, 0, 0}, 0.5f)));
            must(world.add_force({.position = {0, 20, 0}, .radius = 5}));
        }
        Pace(60).run(world, 1.5);
        return must(world.particles(instance));
    };
    const std::vector<Particle> alone = play(false);
    const std::vector<Particle> among = play(true);
    ASSERT_EQ(alone.size(), among.size());
    std::size_t bounced = 0;
    for (std::size_t index = 0; index < alone.size(); ++index) {
        if (alone[index].velocity.x <= 0) {
            // The GPU has another shader for it, which may divide differently.
            if (GetParam() == Device::cpu) {
                EXPECT_EQ(among[index], alone[index]);
            }
            EXPECT_THAT(among[index].position, near(alone[index].position, 1e-5f));
        }
        bounced += distance(among[index].position, alone[index].position) > 0.1f ? 1 : 0;
    }
    EXPECT_GT(bounced, 5);
}

TEST(HostFields, HaveLimitsThatAnErrorNames) {
    World world;
    for (std::uint32_t index = 0; index < limits::host_colliders; ++index) {
        must(world.add_collider(ball({index, 0, 0}, 0.1f)));
        must(world.add_force({.position = {index, 0, 0}, .radius = 0.1f}));
    }
    must(world.step(0.01));
    EXPECT_THAT(world.add_collider({}).error().message, HasSubstr("65536 of the host's colliders"));
    EXPECT_THAT(world.add_force({}).error().message, HasSubstr("65536 of the host's forces"));
}

// Which chunks, blocks and clumps the broad phase passes over depends on all of these.
TEST(HostFields, GiveAnInstanceTheSameBitsWhateverElseIsInTheWorld) {
    check(60, [] {
        const Effect effect = generate({});
        const auto forces = *rc::gen::container<std::vector<Force>>(*rc::gen::element(0U, 2U), any_force());
        const auto colliders = *rc::gen::container<std::vector<Collider>>(3, any_collider());
        const float pace = *rc::gen::element(0.0f, 1.0f);
        const auto play = [&](WorldOptions options, int others) {
            World world = must(World::create(std::move(options)));
            for (const Force& force : forces) must(world.add_force(force));
            std::vector<ColliderHandle> handles;
            handles.reserve(colliders.size());
            for (const Collider& collider : colliders) handles.push_back(must(world.add_collider(collider)));
            const Instance instance = world.play(effect, {.seed = 1, .keep = true});
            for (int other = 1; other <= others; ++other)
                world.play(effect, {.transform = glm::vec3(4 * other, 0, 0), .time_scale = 0.5 * other});
            Pace(0).run(world, 1.2, [&](double time) {
                const float way = static_cast<float>(time) * pace;
                Collider moved = colliders[0];
                (moved.type == Collider::Type::plane ? moved.point : moved.position).x += way;
                must(world.set_collider(handles[0], moved));
                must(world.set_transform(instance, {{way, 0, 0}, {1, 0, way, 0}}));
                if (others != 0) Extracted(world, {Camera{}});
            });
            return hash(must(world.particles(instance)));
        };
        const auto backwards = [](std::size_t count, const std::function<void(std::size_t)>& job) {
            while (count > 0) job(--count);
        };
        const std::uint64_t alone = play({}, 0);
        RC_ASSERT(play({.isa = Isa::scalar}, 0) == alone);
        RC_ASSERT(play({.parallel_for = backwards}, 3) == alone);
    });
}

TEST_P(Simulation, NoClosedFormParticlePassesThroughAThinWall) {
    for (const double hertz : {60.0, 2.0}) {
        World world = this->world();
        const Instance instance =
            world.play(effect(spray + "drag = 0.5"), {.transform = glm::vec3(300, 0, 0)});
        // Only the tops of their arcs reach it.
        must(world.add_collider(
            {.type = Collider::Type::box, .position = {300, 1.2f, 0}, .size = {20, 0.01f, 20}}));
        float highest = 0;
        Pace(hertz).run(world, 1.5, [&](double) {
            for (const Particle& particle : must(world.particles(instance)))
                highest = std::max(highest, particle.position.y);
        });
        EXPECT_THAT(highest, testing::AllOf(testing::Gt(1.1f), testing::Lt(1.196f))) << hertz;
    }
}

// Whatever has been added, moved and removed, a particle that falls onto a ball lands on it.
RC_GTEST_PROP(HostFields, AreAllFoundAfterAnyChanges, (std::uint32_t seed, bool local, bool substeps)) {
    std::minstd_rand random(seed);
    World world;
    const Effect drop = effect(std::string("bursts = [{ count = 1 }]\nlifetime = 9\ndirection = { axis = [0, "
                                           "-1, 0], spread = 0 }\nspeed = 50\n") +
                               (local ? "space = \"local\"\n" : "") + (substeps ? "speed_limit = 99\n" : ""));
    constexpr unsigned side = 30;
    const auto place = [](unsigned cell) { return glm::vec3(cell % side, 0, cell / side) * 3.0f; };
    const auto bumper = [&](unsigned cell) {
        return Collider{.type = Collider::Type::sphere, .position = place(cell), .radius = 0.5f};
    };
    std::vector<ColliderHandle> cells(std::size_t{side} * side);
    for (int round = 0; round < 8; ++round) {
        for (auto changes = random() % (round == 0 ? 900 : 200); changes > 0; --changes) {
            const unsigned cell = random() % cells.size();
            const unsigned other = random() % cells.size();
            if (!cells[cell]) {
                cells[cell] = must(world.add_collider(bumper(cell)));
            } else if (!cells[other]) {
                must(world.set_collider(cells[other] = std::exchange(cells[cell], {}), bumper(other)));
            } else {
                must(world.remove_collider(std::exchange(cells[cell], {})));
            }
        }
        must(world.step(0.02));

        std::vector<std::pair<unsigned, Instance>> drops;
        for (int count = 0; count < 10; ++count) {
            const unsigned cell = random() % cells.size();
            drops.emplace_back(cell, world.play(drop, {.transform = place(cell) + glm::vec3(0, 3, 0)}));
        }
        Pace(50).run(world, 0.1);
        for (const auto& [cell, instance] : drops) {
            RC_ASSERT(std::abs(must(world.particles(instance))[0].position.y - (cells[cell] ? 0.5f : -2.0f)) <
                      1e-3f);
            must(world.kill(instance));
        }
    }
}

}  // namespace
}  // namespace mote::test
