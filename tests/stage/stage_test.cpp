#include "stage/stage.hpp"

#include <glm/gtc/quaternion.hpp>

#include "effect_argument.hpp"
#include "gl/fixture.hpp"
#include "stage/image.hpp"
#include "world_arguments.hpp"

namespace mote::program {
namespace {

using test::pixel;
using testing::AllOf;
using testing::Ge;
using testing::Le;

class Staging : public test::GlTest {
protected:
    void SetUp() override {
        ASSERT_NO_FATAL_FAILURE(GlTest::SetUp());
        stage = *Stage::create(HeadlessContext::loader());
    }

    Image photograph(const Effect& effect, bool transparent = false, BackendKind backend = BackendKind::cpu) {
        World world = *make_world({.backend = backend}, HeadlessContext::loader());
        const Scene& scene = effect.spec().scene;
        const Instance instance = world.play(effect, {.transform = scene_transform(scene, 0), .keep = true});
        EXPECT_TRUE(advance(world, instance, scene, 0, scene.time));
        return *stage->photograph(world, effect, frame_effect(effect, 1), {64, 64}, transparent);
    }

    std::optional<Stage> stage;
};

/// One square, whose centre is the picture's, in front of a black sky.
Effect card(const std::string& scene, const std::string& emitter) {
    const auto effect = parse_effect(
        "[scene]\ncamera = [0, 1, 10]\nsky = '#000'\nhorizon = '#000'\n" + scene +
        "\n[[emitter]]\nbursts = [{ count = 1 }]\nshape = { position = [0, 1, 0] }\nlifetime = 9\nspeed = 0\n"
        "size = 1\nsprite = 'square'\n" +
        emitter);
    if (!effect) throw std::runtime_error(effect.error().message);
    return *effect;
}

TEST_F(Staging, AMiddleGreyComesOutAsItWentIn) {
    EXPECT_NEAR(pixel(photograph(card("bloom = 0", "color = '#808080'")), 32, 32).r, 128, 1);
}

TEST_F(Staging, ABrightThingTurnsWhiteAndBlooms) {
    const std::string bright = "color = '#f00'\nbrightness = 100";
    const Image plain = photograph(card("bloom = 0", bright));
    EXPECT_GT(pixel(plain, 32, 32).g, 240);
    EXPECT_LE(pixel(plain, 32, 16).r, 1);
    EXPECT_GT(pixel(photograph(card("", bright)), 32, 16).r, 40);
}

TEST_F(Staging, ATransparentPictureHasStraightAlpha) {
    const Image image = photograph(card("bloom = 0", "color = '#00800080'"), true);
    EXPECT_NEAR(pixel(image, 32, 32).g, 128, 1);
    EXPECT_NEAR(pixel(image, 32, 32).a, 128, 1);
    EXPECT_EQ(pixel(image, 0, 63), glm::ivec4(0));
    EXPECT_NEAR(pixel(photograph(card("bloom = 0", "color = '#008000'\nblend = 'additive'"), true), 32, 32).a,
                128, 1);
}

TEST_F(Staging, AGlossyFloorMirrorsWhatIsAboveItAndNothingBelow) {
    // The image is 2 m below the square, and the picture is 7.28 m high there.
    constexpr int row = 32 + static_cast<int>(2 / 7.28 * 64);
    const std::string floor = "bloom = 0\nground_color = '#000'\n";
    EXPECT_LE(pixel(photograph(card(floor, "")), 32, row).r, 1);
    EXPECT_GT(pixel(photograph(card(floor + "ground_gloss = 1", "")), 32, row).r, 100);

    EffectSpec buried = card(floor + "ground_gloss = 1", "").spec();
    buried.emitters[0].shape.position.y = -0.6f;
    buried.scene.camera->y = 4;
    const Image image = photograph(*make_effect(buried));
    for (std::size_t y = 0; y < 64; ++y) EXPECT_LE(pixel(image, 32, y).r, 1);
}

TEST_F(Staging, AnEffectWithNoCameraFillsThePictureWhereverItIs) {
    for (const std::string place : {"[0, 0, 0]", "[500, 80, -30]", "[0, -40, 0]"}) {
        const Image image = photograph(*parse_effect(
            "[[emitter]]\nrate = 3000\nsize = 0.03\ncolor = '#f00'\ndirection = { spread = 180 }\n"
            "shape = { position = " +
            place + " }"));
        int top = 64, bottom = 0;
        for (int i = 0; i < 64 * 64; ++i) {
            const glm::ivec4 color = pixel(image, i % 64, i / 64);
            if (color.r < color.b + 30) continue;
            top = std::min(top, i / 64);
            bottom = std::max(bottom, i / 64);
        }
        EXPECT_THAT(top, AllOf(Ge(1), Le(16))) << place;
        EXPECT_THAT(bottom, AllOf(Ge(48), Le(62))) << place;
    }
}

TEST_F(Staging, EveryBuiltInEffectShows) {
    for (const std::string& name : built_in_names()) {
        const auto effect = open_effect(name);
        ASSERT_TRUE(effect) << effect.error().message;
        const Image image = photograph(*effect, true);
        int covered = 0;
        for (int i = 0; i < 64 * 64; ++i) covered += pixel(image, i % 64, i / 64).a > 50;
        EXPECT_GT(covered, 64 * 64 / 20) << name;
    }
}

TEST_F(Staging, BothBackEndsGiveTheSamePicture) {
    const Effect rocket = *open_effect("rocket");
    const Image cpu = photograph(rocket), gpu = photograph(rocket, false, BackendKind::gpu);
    for (std::size_t i = 0; i < cpu.rgba.size(); ++i) ASSERT_NEAR(cpu.rgba[i], gpu.rgba[i], 1) << i;
}

TEST(Orbit, KeepsTheInstancesYAxisAhead) {
    const Scene scene{.orbit = {3, 2, 5}, .orbit_period = 8};
    EXPECT_LT(glm::distance(scene_transform(scene, 2).position, {0, 2, -5}), 1e-5f);
    for (int second = 0; second < 8; ++second) {
        const Transform now = scene_transform(scene, second);
        const glm::vec3 heading =
            glm::normalize(scene_transform(scene, second + 0.01).position - now.position);
        EXPECT_GT(glm::dot(now.rotation * glm::vec3(0, 1, 0), heading), 0.999f);
    }
}

TEST(OrbitCamera, LooksFromItsEyeEvenStraightDown) {
    for (const glm::vec3 eye : {glm::vec3(4, -2, -7), glm::vec3(1, 9, 3)}) {
        const OrbitCamera camera = OrbitCamera::looking(eye, {1, 2, 3}, 40);
        EXPECT_LT(glm::distance(camera.eye(), eye), 1e-5f);
        const glm::vec3 target = camera.view() * glm::vec4(1, 2, 3, 1);
        EXPECT_LT(glm::distance(target, {0, 0, -camera.distance}), 1e-5f);
    }
}

}  // namespace
}  // namespace mote::program
