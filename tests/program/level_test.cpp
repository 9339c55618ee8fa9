#include "level/terrain.hpp"
#include "level/walker.hpp"
#include "program/shell.hpp"
#include "stage/image.hpp"

namespace mote::program {
namespace {

using testing::HasSubstr;

class LevelCommand : public test::Shell {
protected:
    /// The colour in the middle of a tiny still.
    glm::ivec4 centre_of(const std::string& options) const {
        const test::Outcome outcome =
            run("mote level -o still.png --size 64x36 --time 0 --quality 0.3 " + options);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        const auto effect = make_effect({.emitters = {{.texture = {(folder / "still.png").string()}}}});
        if (!effect) throw std::runtime_error(effect.error().message);
        return test::pixel(*effect->spec().emitters[0].texture.data, 32, 18);
    }
};

class LevelStill : public LevelCommand, public testing::WithParamInterface<std::string> {};

// From so low, the flames at (15, 0, 45) stand against the dark sky, and not the ground that they light.
TEST_P(LevelStill, ShowsACampfire) {
    const glm::ivec4 flame = centre_of("--eye 15,0.3,47 --target 15,0.55,45 --backend " + GetParam());
    EXPECT_GT(flame.r, 220);
    EXPECT_GT(flame.r, flame.b + 30);
}

INSTANTIATE_TEST_SUITE_P(Backends, LevelStill, testing::Values("cpu", "gpu"),
                         [](const auto& test) { return test.param; });

// From outside that campfire's stone circle: through a gap, and from behind a stone.
TEST_F(LevelCommand, ASolidHidesTheEffectBehindIt) {
    EXPECT_GT(centre_of("--eye 15.9,0.55,51.6 --target 15.2,0.45,45").r, 220);
    EXPECT_LT(centre_of("--eye 18.6,0.55,50.5 --target 15.2,0.45,45").r, 100);
}

TEST_F(LevelCommand, RefusesBadUsage) {
    const std::pair<std::string, std::string> mistakes[] = {
        {"--eye 1,2", "expected a point"},
        {"--eye 1,2,3,4", "expected a point"},
        {"--target 1,nan,3", "expected a point"},
        {"--eye 0,401,0", "from -400 to 400"},
        {"--eye 1,2,3 --target 1,2,3", "different"},
        {"--size 8x8", "without --output"},
        {"-o a.png --resolution 1", "for the window"},
    };
    for (const auto& [arguments, cause] : mistakes) {
        const test::Outcome outcome = run("mote level " + arguments);
        EXPECT_EQ(outcome.status, 2) << arguments;
        EXPECT_THAT(outcome.err, HasSubstr(cause)) << arguments;
    }
}

TEST(LevelTerrain, IsFlatUnderEffectsAndCapsulesAndBelowEveryRocket) {
    const auto level = Level::create();
    ASSERT_TRUE(level);
    for (const Collider& capsule : level->capsules) EXPECT_EQ(terrain_height(on_map(capsule.position)), 0);
    for (const Site& site : make_sites(*level)) {
        for (const glm::vec2 offset : {glm::vec2(0, 0), {6, 0}, {-6, 0}, {0, 6}, {0, -6}})
            EXPECT_EQ(terrain_height(on_map(site.position) + offset), 0);
        if (site.kind != Site::Kind::rocket) continue;
        for (int step = 0; step < 200; ++step) {
            const glm::vec3 rocket = site.transform(site.lap_seconds * step / 200).position;
            EXPECT_GT(rocket.y, terrain_height(on_map(rocket)) + 1);
        }
    }
}

TEST(LevelWalker, IsStoppedByAnObstacleEvenInASlowFrameAndFliesOverIt) {
    const Obstacle post[] = {{.centre = {15, 13}, .radius = 0.4f, .top = 2}};
    const Steering run_forwards{.move = {0, 0, 1}, .run = true};
    Walker walker = Walker::looking({15, 1.7f, 15}, {15, 1.7f, 0});
    walker.steer(run_forwards, 0.25f, post);
    EXPECT_GT(walker.eye.z, 13.4f);
    EXPECT_LT(walker.eye.z, 14);

    Walker flier = Walker::looking({15, 5, 15}, {15, 5, 0});
    flier.steer(run_forwards, 0.1f, post);
    EXPECT_LT(flier.eye.z, 12);
    EXPECT_FLOAT_EQ(flier.eye.y, 5);
}

}  // namespace
}  // namespace mote::program
