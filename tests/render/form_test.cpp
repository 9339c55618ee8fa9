// The shapes on the screen: quads, meshes and strips.

#include <numeric>

#include <glm/ext/matrix_transform.hpp>

#include "render/studio.hpp"

namespace mote {
namespace {

using namespace test;
using Forms = Studio;
ON_BOTH_BACK_ENDS(Forms);

Emitter mesh_of(std::vector<glm::vec3> positions) {
    Emitter emitter = square(1);
    emitter.form = Form::mesh;
    emitter.mesh.data = std::make_shared<Mesh>(Mesh{std::move(positions)});
    return emitter;
}

TEST_P(Forms, AParticleOfNoSizeDrawsNothing) {
    Emitter emitter = square(0);
    for (const Form form : {Form::billboard, Form::stretched, Form::flat}) {
        emitter.form = form;
        EXPECT_EQ(portrait(emitter).sum(), glm::vec4(0));
    }
}

TEST_P(Forms, AStretchedQuadGrowsByItsPathAlongItsVelocity) {
    Emitter emitter = square(4);
    emitter.form = Form::stretched;
    emitter.stretch = 0.5f;
    emitter.speed = 40;
    emitter.direction.axis = {1, 0, 0};
    EXPECT_EQ(portrait(emitter).extent(), glm::ivec4(20, 43, 30, 33));
    emitter.direction.axis = {0, 0, 1};  // At the camera.
    EXPECT_EQ(portrait(emitter).extent(), glm::ivec4(30, 33, 30, 33));
    emitter.speed = 0;
    EXPECT_EQ(portrait(emitter).extent(), glm::ivec4(30, 33, 30, 33));
}

TEST_P(Forms, AFlatQuadIsForeshortenedAndHasTwoSides) {
    Emitter emitter = square(32);
    emitter.form = Form::flat;
    for (const float facing : {1.0f, -1.0f}) {
        emitter.normal = {0, std::sqrt(3.0f), facing};  // 60 degrees from the line of sight.
        EXPECT_EQ(portrait(emitter).extent(), glm::ivec4(16, 47, 24, 39));
    }
}

TEST_P(Forms, AClosedMeshShowsOnlyItsFrontAndAnOpenOneBothSides) {
    Emitter cube = square(32);
    cube.form = Form::mesh;
    cube.mesh.name = "cube";
    cube.color = Color(1, 1, 1, 0.5f);
    EXPECT_THAT(portrait(cube).sum(), is_near(glm::vec4(32 * 32 * 0.5f), 1));
    EXPECT_THAT(portrait(mesh_of({{-9, -9, 0}, {0, 9, 0}, {9, -9, 0}})).centre(), is_near(glm::vec4(1)));
}

TEST_P(Forms, ASolidMeshHidesWhatIsDrawnBehindItLater) {
    Emitter behind = square(32);
    behind.shape.position = {0, 0, -5};
    behind.color = Color(0, 0, 1, 1);
    Emitter mesh = mesh_of({{-9, -9, 0}, {9, -9, 0}, {0, 9, 0}});
    play(effect_of({mesh, behind}));
    EXPECT_THAT(shoot().centre(), is_near(glm::vec4(1)));

    reset();
    mesh.color = Color(1, 1, 1, 0.5f);
    play(effect_of({mesh, behind}));
    EXPECT_THAT(shoot().centre(), is_near({0, 0, 1, 1}));
}

TEST_P(Forms, ATinyParticleKeepsItsLightWhereverItFallsInAPixel) {
    for (const Sprite sprite : {Sprite::square, Sprite::disc, Sprite::glow, Sprite::spark, Sprite::flake}) {
        Emitter emitter = square(0.25f);
        emitter.sprite = sprite;
        emitter.blend = Blend::additive;
        reset();
        play(emitter);
        std::vector<float> totals;
        for (const int samples : {0, 4}) {
            for (const float shift : {0.0f, 0.2f, 0.5f, 0.85f}) {
                DrawOptions options = pixel_view();
                options.view = glm::translate(glm::mat4(1), {shift, shift * 0.7f, 0});
                totals.push_back(shoot(options, glm::vec4(0), {GL_RGBA32F, samples}).sum().r);
            }
        }
        const float mean =
            std::accumulate(totals.begin(), totals.end(), 0.0f) / static_cast<float>(totals.size());
        EXPECT_THAT(totals, testing::Each(testing::FloatNear(mean, 0.1f * mean))) << static_cast<int>(sprite);

        // It has the light of a large one, in proportion to its area.
        reset();
        emitter.size = 32;
        const float large = portrait(emitter).sum().r;
        EXPECT_NEAR(mean * 128 * 128 / large, 1, 0.25) << static_cast<int>(sprite);
    }
}

TEST_P(Forms, SpritesStayWithinTheirQuadAndVaryByFrame) {
    for (const Sprite sprite : {Sprite::smoke, Sprite::flame, Sprite::flake}) {
        Emitter emitter = square(side);
        emitter.sprite = sprite;
        const Picture first = portrait(emitter);
        emitter.frame = 7;
        const Picture second = portrait(emitter);
        EXPECT_GT(first.difference(second), 0.2f);
        for (int i = 0; i < side; ++i) {
            EXPECT_LT(
                second.at(i, 0).a + second.at(i, side - 1).a + second.at(0, i).a + second.at(side - 1, i).a,
                0.06f);
        }
    }
}

TEST_P(Forms, ACurvedTrailHasNoGapOrOverlapAtItsJoints) {
    Emitter emitter = square(6);
    emitter.form = Form::none;
    emitter.color = Color(1, 1, 1, 0.5f);
    emitter.shape.position = {-24, -20, 0};
    emitter.direction.axis = {3, 10, 0};
    emitter.speed = std::hypot(48.0f, 160.0f);
    emitter.gravity = {0, -320, 0};
    emitter.trail = Trail{.duration = 1, .segments = 8};
    play(emitter);
    must(world->step(1));
    const Picture picture = shoot();
    // The parabola's chords stay within a pixel and a half of it.
    for (int step = 6; step < 194; ++step) {
        const float t = static_cast<float>(step) / 200;
        const glm::ivec2 pixel(8 + 48 * t, 12 + 160 * t * (1 - t));
        EXPECT_NEAR(picture.at(pixel.x, pixel.y).a, 0.5f, 0.004f) << "at t = " << t;
    }
    for (int i = 0; i < side * side; ++i)
        EXPECT_LE(picture.pixels[i].a, 0.504f) << i % side << ", " << i / side;
}

TEST_P(Forms, TrailsOfDifferentParticlesAreNotJoined) {
    Emitter emitter = square(4);
    emitter.form = Form::none;
    emitter.speed = 32;
    emitter.trail = Trail{.duration = 4, .segments = 16};  // Most of its points are still at the start.
    const Effect effect = effect_of({emitter});
    play(effect, glm::vec3(-16, -16, 0));
    play(effect, glm::vec3(16, -16, 0));
    must(world->step(1));
    const Picture picture = shoot();
    EXPECT_THAT(picture.sum(), is_near(glm::vec4(2 * 4 * 32), 1));
    EXPECT_EQ(picture.extent(), glm::ivec4(14, 49, 16, 47));
}

TEST_P(Forms, ARibbonJoinsTheParticlesOfAnInstance) {
    Emitter emitter = square(8);
    emitter.form = Form::none;
    emitter.bursts = {{.count = 1, .interval = 0.25, .times = 5}};
    emitter.speed = 16;
    emitter.direction.axis = {1, 0, 0};
    emitter.ribbon = Ribbon{};
    play(emitter, glm::vec3(-16, 0, 0));
    must(world->step(1.5));
    const Picture picture = shoot();
    EXPECT_EQ(picture.extent(), glm::ivec4(24, 39, 28, 35));
    EXPECT_THAT(picture.sum(), is_near(glm::vec4(16 * 8), 1));
}

TEST_P(Forms, AMeshThatFadesLaterHidesItsFarSideWhileItIsOpaque) {
    // A red face in front of a blue one.
    Emitter emitter = quartered(1);
    emitter.form = Form::mesh;
    Mesh mesh;
    for (const auto& [z, v] : {std::pair(4.0f, 0.75f), {-4, 0.25f}}) {
        mesh.positions.insert(mesh.positions.end(), {{-9, -9, z}, {9, -9, z}, {0, 9, z}});
        mesh.uvs.insert(mesh.uvs.end(), 3, {0.25f, v});
    }
    emitter.mesh.data = std::make_shared<Mesh>(mesh);
    emitter.color_over_life = {{0.5f, Color(1)}, {1, Color(1, 1, 1, 0)}};
    EXPECT_THAT(portrait(emitter).centre(), is_near(red));
}

TEST_P(Forms, AMeshThatATintFadesShowsWhatIsBehindIt) {
    Emitter cube = square(16), wall = square(32);
    cube.form = Form::mesh;
    cube.mesh.name = "cube";
    wall.color = green;
    must(world->set_parameter(play(cube), "tint", Color(1, 0, 0, 0.1f)));
    play(wall, glm::vec3(0, 0, -30));
    EXPECT_THAT(shoot().centre(), is_near({0.1f, 0.9f, 0, 1}));
}

TEST_P(Forms, ATrailKeepsItsWidthRoundAHairpin) {
    Emitter emitter = square(10);
    emitter.form = Form::none;
    emitter.shape.position = {-1, -20, 0};
    emitter.direction.axis = {2, 120, 0};
    emitter.speed = std::hypot(2.0f, 120.0f);
    emitter.gravity = {0, -240, 0};
    emitter.trail = Trail{.duration = 1, .segments = 8};
    play(emitter);
    must(world->step(1));
    const Picture picture = shoot();
    // It turns 10 pixels above the middle.
    for (int y = 16; y < 42; ++y) {
        float width = 0;
        for (int x = 0; x < side; ++x) width += picture.at(x, y).a;
        EXPECT_NEAR(width, 11, 1.5) << y;
    }
}

TEST_P(Forms, ARibbonBreaksAtATeleportAndWhileItsRateIsZero) {
    Emitter emitter = square(4);
    emitter.form = Form::none;
    emitter.bursts.clear();
    emitter.rate = 20;
    emitter.ribbon = Ribbon{};
    for (const bool teleports : {true, false}) {
        reset();
        const Instance instance = play(emitter, glm::vec3(-30, 0, 0));
        const auto move_to = [&](float x, float rate) {
            must(world->set_parameter(instance, "rate", rate));
            must(world->set_transform(instance, glm::vec3(x, 0, 0)));
            must(world->step(0.5));
        };
        move_to(-10, 1);
        teleports ? must(world->teleport(instance, glm::vec3(10, 0, 0))) : move_to(10, 0);
        move_to(30, 1);
        const Picture picture = shoot();
        EXPECT_THAT((std::array{picture.at(12, 32).a, picture.centre().a, picture.at(52, 32).a}),
                    testing::ElementsAre(1, 0, 1));
    }
}

TEST_P(Forms, EachParentHasARibbonOfItsOwn) {
    Emitter parents = square(0), wake = square(4);
    parents.bursts.clear();
    parents.along_path = {{.emit = "wake", .rate = 10}};
    wake.name = "wake";
    wake.form = Form::none;
    wake.bursts.clear();
    wake.ribbon = Ribbon{};
    const Instance instance = play(effect_of({parents, wake}));
    const std::array<Emission, 2> rockets{{{{-16, -20, 0}, {0, 40, 0}}, {{16, -20, 0}, {0, 40, 0}}}};
    must(world->emit(instance, 0, rockets));
    must(world->step(1));
    const Picture picture = shoot();
    for (int y = 20; y < 44; ++y)
        EXPECT_THAT((std::array{picture.at(16, y).a, picture.at(32, y).a, picture.at(48, y).a}),
                    testing::ElementsAre(1, 0, 1));
}

}  // namespace
}  // namespace mote
