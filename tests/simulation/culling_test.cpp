// What a view leaves out, and what it must not.

#include <map>

#include "simulation/properties.hpp"
#include "simulation/views.hpp"

namespace mote::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// How often each element in view was written, by its emitter, kind, position and colour.
auto elements_in_view(const Extracted& data, const Camera& camera) {
    std::map<std::tuple<std::uint32_t, Batch::Kind, std::array<std::uint32_t, 4>, std::uint64_t>, int> counts;
    for (std::size_t index = 0; index < data.batches.size(); ++index) {
        const Batch& batch = data.batches[index];
        const auto colors = data.elements<stream::Color>(batch.colors, batch.count);
        for (std::size_t k = 0; const stream::Position position : data.positions(index)) {
            const auto color = std::bit_cast<std::uint64_t>(colors[k++]);
            if (sees(camera, point_of(position)))
                ++counts[{batch.emitter, batch.kind, std::bit_cast<std::array<std::uint32_t, 4>>(position),
                          color}];
        }
    }
    return counts;
}

glm::vec3 any_place() {
    const auto any = [] {
        return static_cast<float>(*rc::gen::resize(rc::kNominalSize, rc::gen::inRange(-20, 21)));
    };
    return {any(), any() / 4, any()};
}

/// One of the calls that move particles, or change where they will go.
void disturb(World& world, Instance instance) {
    const Transform anywhere(any_place(),
                             *rc::gen::element(glm::quat(1, 0, 0, 0), glm::quat(0.6f, 0.8f, 0, 0)),
                             *rc::gen::element(1.0f, 1.0f, 3.0f));
    const Emission emission{
        .position = any_place(), .velocity = any_place(), .count = *rc::gen::element(3U, 600U)};
    switch (*rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, 12))) {
    case 0: return must(world.set_transform(instance, anywhere));
    case 1: return must(world.teleport(instance, anywhere));
    case 2: return must(world.emit(instance, 0, {&emission, 1}));
    case 3: return must(world.burst(instance, 0, emission.count));
    case 4: return must(world.seek(instance, 0.4));
    case 5: return must(world.shift_origin(any_place()));
    case 6: return must(world.set_parameter(instance, "size", 4));
    case 7: return must(world.pause(instance, *rc::gen::arbitrary<bool>()));
    case 8: return must(world.sleep(instance, *rc::gen::arbitrary<bool>()));
    default: return;
    }
}

TEST_P(Simulation, CullingAndOrderingLoseNothingThatIsInView) {
    check(GetParam() == Device::cpu ? 120 : 4, [] {
        World scene = world({.budget = 30'000});
        const Effect effect =
            generate(*rc::gen::element(Modules{}, Modules{.forces = false, .colliders = false}));
        std::vector<Instance> instances(*rc::gen::element(1, 3, 20));
        for (Instance& instance : instances)
            instance = scene.play(effect, {.transform = any_place(), .keep = true});
        for (int step = 0; step < 10; ++step) {
            disturb(scene, *rc::gen::elementOf(instances));
            must(scene.step(*rc::gen::element(0.0, 0.02, 0.1, 0.4)));
            const Camera camera = looking(any_place(), any_place() + 0.1f, *rc::gen::arbitrary<bool>());
            const auto all = elements_in_view(Extracted(scene), camera);
            const auto culled = elements_in_view(Extracted(scene, {camera}), camera);
            const auto [expected, got] = std::ranges::mismatch(all, culled);
            if (expected != all.end())
                RC_FAIL("lost " + testing::PrintToString(*expected) + " of " + std::to_string(all.size()));
            if (got != culled.end()) RC_FAIL("made up " + testing::PrintToString(*got));
        }
    });
}

TEST(Culling, ClosedFormBoundsHoldThroughManyLifetimes) {
    World scene;
    const Instance instance =
        scene.play(effect("rate = 300\nlifetime = [0.2, 1]\nspeed = [2, 9]\ndrag = 0.5\n"
                          "direction = { spread = 50 }\ngravity = [0, -20, 0]\nblend = 'additive'"));
    const Camera camera = looking({0, 3, 2}, {0, 3, 0});
    int frames_with_some = 0;
    for (int step = 0; step < 600; ++step) {
        // Only the tops of the arcs come into view, and only as the instance passes.
        must(scene.set_transform(instance,
                                 glm::vec3(30 * std::sin(0.02f * static_cast<float>(step)), 0.2f, 0)));
        must(scene.step(1.0 / 60));
        const auto expected = elements_in_view(Extracted(scene), camera);
        ASSERT_EQ(elements_in_view(Extracted(scene, {camera}), camera), expected) << step;
        frames_with_some += expected.empty() ? 0 : 1;
    }
    EXPECT_GT(frames_with_some, 20);
    EXPECT_THAT(Extracted(scene, {looking({0, 50, 2}, {0, 50, 0})}).batches, IsEmpty());
}

TEST(Culling, ThreadsAndInstructionSetsWriteTheSameElements) {
    const Effect mixed = effect(
        "rate = 2500\nspeed = [1, 6]\ndirection = { spread = 180 }\nblend = 'additive'\nspin = 9\n"
        "[[emitter]]\nrate = 900\nspeed = 3\ndirection = { spread = 180 }\ntrail = { segments = 2 }");
    const Camera camera = looking({0, 2, 25}, {8, 0, 0});
    const auto written = [&](WorldOptions options) {
        World scene = must(World::create(std::move(options)));
        for (int number = 0; number < 90; ++number) {
            const Instance instance =
                scene.play(mixed, {.transform = glm::vec3(number % 10 * 5 - 25, 0, number / 10 * -5)});
            must(scene.set_quality(instance, number % 3 == 0 ? 0.05f : 1));
        }
        Pace(10).run(scene, 0.8);
        const auto culled = elements_in_view(Extracted(scene, {camera}), camera);
        EXPECT_TRUE(culled == elements_in_view(Extracted(scene), camera));
        return culled;
    };
    const auto backwards = [](std::size_t count, const std::function<void(std::size_t)>& job) {
        while (count > 0) job(--count);
    };
    const auto expected = written({.parallel_for = backwards});
    for (const Isa isa : supported_isas()) EXPECT_TRUE(written({.isa = isa}) == expected) << name(isa);
}

TEST_P(Simulation, OnlyTheInstanceInViewIsExtractedAwakeOrAsleep) {
    for (const std::string second : {"blend = 'additive'", "drag = 1\nspeed_limit = 5"}) {
        World scene = world();
        const Effect fire = effect("rate = 40\nblend = 'additive'\n[[emitter]]\nrate = 20\n" + second);
        const Instance seen = scene.play(fire);
        std::vector<Instance> others;
        for (int number = 1; number < 500; ++number)
            others.push_back(scene.play(fire, {.transform = glm::vec3(number % 20, 0, 20 + number / 20)}));
        Pace(10).run(scene, 1.5);
        const Camera camera = looking({0, 0, 8}, {0, 0, 0});
        EXPECT_EQ(elements_in(Extracted(scene, {camera})), status(scene, seen).live);
        for (const Instance other : others) must(scene.sleep(other));
        must(scene.step(0.1));
        EXPECT_EQ(elements_in(Extracted(scene, {camera})), status(scene, seen).live);
    }
}

TEST_P(Simulation, AnInstanceBeyondThePerspectiveFarPlaneIsLeftOut) {
    World scene = world();
    scene.play(effect("bursts = [{ count = 1 }]\nspeed = 0"), {.transform = glm::vec3(0, 0, -600)});
    must(scene.step(0.1));
    EXPECT_THAT(Extracted(scene, {looking({0, 0, 0}, {0, 0, -1})}).batches, IsEmpty());
    const Camera endless{glm::mat4(1), glm::infinitePerspective(1.0f, 1.0f, 0.1f)};
    EXPECT_EQ(elements_in(Extracted(scene, {endless})), 1U);
}

TEST_P(Simulation, HidingAndViewsActAtOnceAndLeaveTheSimulationAlone) {
    World scene = world();
    const Effect one = effect("bursts = [{ count = 10 }]\nspeed = 0");
    const Instance weapon = scene.play(one);
    const Instance body = scene.play(one);
    must(scene.burst(body, 0, 90));
    must(scene.step(0.1));
    const std::uint64_t before = hash(must(scene.particles(weapon)));
    constexpr std::uint32_t eyes = 1, mirror = 2;
    must(scene.set_views(weapon, eyes));
    must(scene.set_views(body, mirror));
    for (const auto& camera : {std::optional<Camera>(), std::optional(looking({0, 0, 5}, {0, 0, 0}))}) {
        EXPECT_EQ(elements_in(Extracted(scene, {.camera = camera})), 110U);
        EXPECT_EQ(elements_in(Extracted(scene, {.camera = camera, .views = eyes})), 10U);
        EXPECT_EQ(elements_in(Extracted(scene, {.camera = camera, .views = mirror})), 100U);
        must(scene.hide(body));
        EXPECT_EQ(elements_in(Extracted(scene, {.camera = camera})), 10U);
        must(scene.hide(body, false));
    }
    EXPECT_EQ(hash(must(scene.particles(weapon))), before);
}

TEST_P(Simulation, AViewFindsItsInstancesEvenWhenTheySleepWithoutParticles) {
    World scene = world();
    // Only the force takes the plume up into the view.
    const Effect plume =
        effect("rate = 50\nlifetime = 2\nspeed = 0\nforce = [{ position = [0, 1000, 0], strength = 10 }]");
    const Instance left = scene.play(plume, {.transform = glm::vec3(-30, 0, 0)});
    const Instance right = scene.play(plume, {.transform = glm::vec3(30, 0, 0)});
    const auto seen_at = [&](float x) {
        std::vector<Instance> found;
        must(scene.find_visible({looking({x, 15, 5}, {x, 15, 0})}, found));
        must(scene.synchronize());
        must(scene.find_visible({looking({x, 15, 5}, {x, 15, 0})}, found));
        return found;
    };
    Pace(10).run(scene, 3);
    EXPECT_THAT(seen_at(-30), ElementsAre(left));
    must(scene.sleep(right));
    Pace(10).run(scene, 3);
    ASSERT_EQ(status(scene, right).live, 0U);
    EXPECT_THAT(seen_at(30), ElementsAre(right));
    EXPECT_THAT(seen_at(0), IsEmpty());
    must(scene.hide(right));
    EXPECT_THAT(seen_at(30), IsEmpty());
}

TEST_P(Simulation, TheProfileHasEachEffectAndEmitter) {
    World scene = world();
    const Effect both =
        effect("bursts = [{ count = 3000 }]\n[[emitter]]\nbursts = [{ count = 7 }]\nlayer = 1");
    const Effect idle = effect("");
    scene.play(both);
    scene.play(both);
    scene.play(idle);
    must(scene.step(0.1));
    EXPECT_EQ(scene.profile().at(0).total.step_time, 0);
    scene.set_profiling(true);
    must(scene.step(0.1));
    const Extracted first_layer(scene, {.layers = 1});
    const Extracted all(scene);
    must(scene.synchronize());

    const std::vector<EffectProfile> profile = scene.profile();
    ASSERT_EQ(profile.size(), 2U);
    EXPECT_EQ(profile[0].effect, both);
    EXPECT_EQ(profile[0].instances, 2U);
    EXPECT_EQ(profile[0].total.particles, 6014U);
    EXPECT_EQ(profile[0].emitters.at(1).particles, 14U);
    EXPECT_EQ(profile[0].emitters[0].draws, 2U);
    EXPECT_EQ(profile[0].emitters[1].draws, 1U);
    EXPECT_GT(profile[0].total.bytes, 6014U * 32);
    EXPECT_LT(profile[0].total.bytes + profile[1].total.bytes, scene.status().bytes);
    EXPECT_GT(profile[0].emitters[0].step_time, 0);
    EXPECT_GT(profile[0].emitters[0].extract_time, 0);
    EXPECT_EQ(profile[1].total.draws, 0U);
}

}  // namespace
}  // namespace mote::test
