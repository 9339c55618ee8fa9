// The order of the batches and their elements, against the depth of each particle.

#include <glm/gtc/packing.hpp>

#include "simulation/properties.hpp"
#include "simulation/views.hpp"

namespace mote::test {
namespace {

/// An element, as a square on the screen. Each instance has a red of its own.
struct Drawn {
    glm::vec2 centre;
    float half_width, depth;
    int instance;
    std::uint32_t emitter;
    bool additive;
};

std::vector<Drawn> drawn_in_order(const World& world, const Camera& camera) {
    const Extracted data(world, {camera});
    std::vector<Drawn> drawn;
    for (std::size_t index = 0; index < data.batches.size(); ++index) {
        const Batch& batch = data.batches[index];
        const auto colors = data.elements<stream::Color>(batch.colors, batch.count);
        for (std::size_t k = 0; const stream::Position position : data.positions(index)) {
            const int instance = static_cast<int>(glm::unpackHalf1x16(colors[k++].r));
            if (!sees(camera, point_of(position))) continue;
            const glm::vec4 clip = camera.projection * camera.view * glm::vec4(point_of(position), 1);
            drawn.push_back({glm::vec2(clip) / clip.w, position.size / 2 * camera.projection[1][1] / clip.w,
                             depth_of(camera, point_of(position)), instance, batch.emitter,
                             batch.effect.spec().emitters[batch.emitter].blend == Blend::additive});
        }
    }
    return drawn;
}

bool overlap(const Drawn& a, const Drawn& b) {
    const glm::vec2 apart = glm::abs(a.centre - b.centre);
    return std::max(apart.x, apart.y) < a.half_width + b.half_width;
}

Emitter cloud(std::uint32_t count, glm::vec3 size) {
    return {.bursts = {{.count = count}},
            .shape = {.type = Shape::Type::box, .size = size},
            .lifetime = 100,
            .speed = 0,
            .size = 0.6f};
}

Instance play_numbered(World& world, const Effect& effect, const Transform& transform, int number) {
    const Instance instance = world.play(effect, {.transform = transform, .keep = true});
    must(world.set_parameter(instance, "tint", Color{number, 1, 1, 1}));
    return instance;
}

float any_between(float low, float high) {
    return low + (high - low) *
                     static_cast<float>(*rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, 1001))) / 1000;
}

glm::vec3 any_point(float reach) {
    return {any_between(-reach, reach), any_between(-reach / 4, reach / 4), any_between(-reach, reach)};
}

/// An effect of one emitter: a puff, a long trail or a volume of rain, sorted or additive.
Effect any_cloud() {
    Emitter emitter =
        cloud(*rc::gen::element(1U, 40U, 150U, 600U),
              *rc::gen::element(glm::vec3(1), glm::vec3(3), glm::vec3(1, 1, 20), glm::vec3(20, 4, 20)));
    if (any_between(0, 1) < 0.3f) emitter.blend = Blend::additive;
    emitter.space = *rc::gen::element(Space::world, Space::local);
    return must(make_effect({.emitters = {emitter}}));
}

// Sorting every particle by depth is the reference. Two that overlap on the screen may be in another order
// only if they are within one slice of each other, and only if their instances' depths overlap.
TEST_P(Simulation, GeneratedScenesAreInTheOrderOfASortOfEveryParticle) {
    check(GetParam() == Device::cpu ? 100 : 15, [] {
        World scene = world();
        const std::array effects{any_cloud(), any_cloud(), any_cloud()};
        std::vector<Instance> instances(*rc::gen::element(2, 4, 8));
        for (int number = 0; Instance& instance : instances) {
            const Transform at(any_point(10), glm::angleAxis(any_between(0, 6), glm::vec3(0, 1, 0)));
            instance = play_numbered(scene, effects[number % 3], at, number);
            ++number;
        }
        must(scene.step(0.1));
        const bool perspective = any_between(0, 1) < 0.6f;
        const Camera camera = looking(any_point(perspective ? 20 : 40), any_point(3) + 0.01f, perspective);
        const std::vector<Drawn> drawn = drawn_in_order(scene, camera);

        std::size_t in_view = 0;
        std::vector<float> diagonals;
        for (const Instance instance : instances) {
            for (const Particle& particle : must(scene.particles(instance)))
                in_view += sees(camera, particle.position) ? 1 : 0;
            const Effect& effect = effects[diagonals.size() % 3];
            // A turned box takes up to twice its width along the axes.
            diagonals.push_back(2 * glm::length(effect.spec().emitters[0].shape.size));
        }
        RC_ASSERT(drawn.size() == in_view);
        for (std::size_t first = 0; first < drawn.size(); ++first) {
            const Drawn& a = drawn[first];
            for (const Drawn& b : std::span(drawn).subspan(first + 1)) {
                if (a.depth >= b.depth - 1e-3f || (a.additive && b.additive) || !overlap(a, b)) continue;
                const float view_height = perspective ? b.depth * 2 / camera.projection[1][1] : 24;
                const float slice =
                    std::max(std::min(diagonals[a.instance], diagonals[b.instance]) / 16, view_height / 32);
                RC_ASSERT(a.instance != b.instance);
                RC_ASSERT(b.depth - a.depth <= slice);
            }
        }
    });
}

TEST_P(Simulation, ThingsWhoseDepthsDoNotOverlapGoFromFarToNearHoweverClose) {
    World scene = world();
    Emitter unsorted = cloud(30, {1, 1, 0.01f});
    unsorted.sort = false;
    const std::array effects{must(make_effect({.emitters = {cloud(30, {1, 1, 0.01f})}})),
                             must(make_effect({.emitters = {unsorted}}))};
    for (int number = 0; number < 40; ++number) {
        const int place = number * 17 % 40;
        play_numbered(scene, effects[number % 3 / 2], glm::vec3(0, 0, 0.05f * static_cast<float>(place)),
                      place);
    }
    must(scene.step(0.1));
    for (const bool perspective : {true, false}) {
        const auto drawn = drawn_in_order(scene, looking({0, 0, 60}, {0, 0, 0}, perspective));
        EXPECT_EQ(drawn.size(), 1200U);
        EXPECT_TRUE(std::ranges::is_sorted(drawn, {}, &Drawn::instance));
    }
}

TEST_P(Simulation, ACompactEffectKeepsItsFileOrderWhateverPassesThroughIt) {
    World scene = world();
    Emitter glow = cloud(100, glm::vec3(2));
    glow.blend = Blend::additive;
    const Effect layered = must(make_effect(
        {.emitters = {cloud(100, glm::vec3(3)), glow, cloud(100, glm::vec3(1)), cloud(100, glm::vec3(2))}}));
    play_numbered(scene, layered, {}, 0);
    play_numbered(scene, layered, glm::vec3(0.5f, 0, 0.7f), 1);
    play_numbered(scene, must(make_effect({.emitters = {cloud(2000, {30, 5, 30})}})), {}, 2);
    must(scene.step(0.1));
    for (int turn = 0; turn < 12; ++turn) {
        const float angle = 0.55f * static_cast<float>(turn);
        const auto all =
            drawn_in_order(scene, looking({9 * std::sin(angle), 2, 9 * std::cos(angle)}, {0, 0, 0}));
        for (const int instance : {0, 1}) {
            std::vector<Drawn> own = all;
            std::erase_if(own, [&](const Drawn& each) { return each.instance != instance; });
            EXPECT_EQ(own.size(), 400U);
            EXPECT_TRUE(std::ranges::is_sorted(own, {}, &Drawn::emitter));
        }
    }
}

TEST_P(Simulation, EachImpactOfOneInstanceIsOrderedAsAWhole) {
    World scene = world();
    Emitter puff = cloud(1, glm::vec3(0.5f));
    puff.bursts.clear();
    const Instance server = scene.play(must(make_effect({.emitters = {puff, puff}})));
    for (const int number : {2, 0, 3, 1}) {
        const Emission impact{
            .position = {0, 0, 1.5f * static_cast<float>(number)}, .color = {number, 1, 1, 1}, .count = 20};
        for (const std::uint32_t emitter : {1, 0}) must(scene.emit(server, emitter, {&impact, 1}));
    }
    must(scene.step(0.1));
    const auto drawn = drawn_in_order(scene, looking({0, 0, 12}, {0, 0, 0}));
    EXPECT_EQ(drawn.size(), 160U);
    EXPECT_TRUE(std::ranges::is_sorted(
        drawn, {}, [](const Drawn& each) { return std::pair(each.instance, each.emitter); }));
}

TEST_P(Simulation, DrawsMergeWhereOrderCannotShow) {
    Emitter glow = cloud(10, glm::vec3(1));
    glow.blend = Blend::additive;
    const auto batches = [](const std::vector<Emitter>& emitters, glm::vec3 spacing) {
        World scene = world();
        const Effect effect = must(make_effect({.emitters = emitters}));
        for (int number = -2; number <= 2; ++number)
            scene.play(effect, {.transform = spacing * static_cast<float>(number)});
        must(scene.step(0.1));
        return Extracted(scene, {looking({0, 0, 40}, {0, 0, 0})}).batches.size();
    };
    EXPECT_EQ(batches({glow, glow}, {0, 0, 4}), 2U);
    EXPECT_EQ(batches({glow, cloud(10, glm::vec3(1))}, {0, 0, 4}), 10U);
    EXPECT_EQ(batches({glow, cloud(10, glm::vec3(1))}, {6, 0, 4}), 2U);
}

TEST_P(Simulation, PastTheCapOnDrawsTheNearestStayInOrderAndNoneIsLost) {
    World scene = world();
    const Effect effect = must(make_effect({.emitters = {cloud(1, {}), cloud(1, {})}}));
    constexpr int count = 2000;
    for (int number = 0; number < count; ++number)
        play_numbered(scene, effect, glm::vec3(0, 0, 0.1f * static_cast<float>(number)), number);
    must(scene.step(0.1));
    const Camera camera = looking({0, 0, 210}, {0, 0, 0});
    EXPECT_LE(Extracted(scene, {camera}).batches.size(), 1026U);
    const auto drawn = drawn_in_order(scene, camera);
    ASSERT_EQ(drawn.size(), 2U * count);
    const auto nearest = std::span(drawn).last(500);
    EXPECT_EQ(nearest.front().instance, count - 250);
    EXPECT_TRUE(std::ranges::is_sorted(
        nearest, {}, [](const Drawn& each) { return std::pair(each.instance, each.emitter); }));
}

TEST_P(Simulation, ABiasOrdersAnInstanceAsIfItWereNearer) {
    for (const bool same_effect : {true, false}) {
        World scene = world();
        const auto puff = [] { return must(make_effect({.emitters = {cloud(20, glm::vec3(1))}})); };
        const Effect effect = puff();
        const Instance behind = play_numbered(scene, effect, glm::vec3(0, 0, -3), 0);
        play_numbered(scene, same_effect ? effect : puff(), {}, 1);
        must(scene.step(0.1));
        const Camera camera = looking({0, 0, 10}, {0, 0, 0});
        must(scene.set_order_bias(behind, 1.5f));
        EXPECT_TRUE(std::ranges::is_sorted(drawn_in_order(scene, camera), {}, &Drawn::instance));
        must(scene.set_order_bias(behind, 4.5f));
        EXPECT_TRUE(std::ranges::is_sorted(drawn_in_order(scene, camera), std::greater(), &Drawn::instance));
        EXPECT_FALSE(scene.set_order_bias(behind, NAN));
    }
}

TEST_P(Simulation, SolidMeshesComeFirstUnlessATintFadesThem) {
    World scene = world();
    Emitter rocks = cloud(3, glm::vec3(1));
    rocks.form = Form::mesh;
    rocks.mesh.name = "cube";
    const Effect effect = must(make_effect({.emitters = {rocks}}));
    scene.play(must(make_effect({.emitters = {cloud(5, glm::vec3(1))}})), {.transform = glm::vec3(0, 0, -5)});
    scene.play(effect);
    must(scene.set_parameter(scene.play(effect, {.transform = glm::vec3(0, 0, 3)}), "tint",
                             Color{1, 1, 1, 0.5f}));
    must(scene.step(0.1));
    std::vector<std::pair<bool, std::uint32_t>> batches;
    const Extracted data(scene, {looking({0, 0, 10}, {0, 0, 0})});
    batches.reserve(data.batches.size());
    for (const Batch& batch : data.batches) batches.emplace_back(batch.solid, batch.count);
    EXPECT_THAT(batches, testing::ElementsAre(std::pair(true, 3), std::pair(false, 5), std::pair(false, 3)));
}

}  // namespace
}  // namespace mote::test
