// Sorting, culling and soft edges, under every convention of depth and axes.

#include <algorithm>

#include <rapidcheck.h>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "render/studio.hpp"

namespace mote {
namespace {

using namespace test;
using Cameras = Studio;
ON_BOTH_BACK_ENDS(Cameras);

struct Convention {
    std::string name;
    DrawOptions options;
};

/// Cameras at z = 40 that look at the origin, where each has one unit to a pixel.
std::vector<Convention> depth_conventions() {
    const float angle = 2 * std::atan(32.0f / 40);
    const std::pair<std::string, glm::mat4> projections[] = {
        {"perspective", glm::perspective(angle, 1.0f, 1.0f, 200.0f)},
        {"infinite", glm::infinitePerspective(angle, 1.0f, 1.0f)},
        {"orthographic", glm::ortho(-32.0f, 32.0f, -32.0f, 32.0f, 1.0f, 200.0f)}};
    std::vector<Convention> conventions;
    for (const auto& [name, projection] : projections) {
        for (const bool reversed : {false, true}) {
            for (const bool zero_to_one : {false, true}) {
                glm::mat4 remap = glm::scale(glm::mat4(1), {1, 1, reversed ? -1 : 1});
                if (zero_to_one)
                    remap = glm::scale(glm::translate(glm::mat4(1), {0, 0, 0.5f}), {1, 1, 0.5f}) * remap;
                conventions.push_back(
                    {name + (reversed ? ", reversed" : "") + (zero_to_one ? ", zero to one" : ""),
                     {.view = glm::translate(glm::mat4(1), {0, 0, -40}),
                      .projection = remap * projection,
                      .reversed_z = reversed,
                      .zero_to_one = zero_to_one}});
            }
        }
    }
    return conventions;
}

/// Tells OpenGL of the convention, through a function of 4.5.
void set_clip_control(const DrawOptions& options) {
    constexpr GLenum minus_one_to_one = 0x935E, zero_to_one = 0x935F;
    const auto set =
        reinterpret_cast<void (*)(GLenum, GLenum)>(HeadlessContext::loader().find("glClipControl"));
    set(GL_LOWER_LEFT, options.zero_to_one ? zero_to_one : minus_one_to_one);
}

/// What the depth buffer holds for a wall at this z.
float depth_of(const DrawOptions& options, float z) {
    const glm::vec4 clip = options.projection * options.view * glm::vec4(0, 0, z, 1);
    return options.zero_to_one ? clip.z / clip.w : clip.z / clip.w / 2 + 0.5f;
}

/// Has no births of its own.
Emitter on_demand(float size) {
    Emitter emitter = square(size);
    emitter.bursts.clear();
    return emitter;
}

TEST_P(Cameras, SortingAndCullingHoldUnderEveryDepthConvention) {
    const Instance pair = play(on_demand(16));
    const Emission near_then_far[] = {{.position = {0, 0, 5}, .color = red},
                                      {.position = {0, 0, -5}, .color = blue}};
    must(world->emit(pair, 0, near_then_far));
    play(square(4), glm::vec3(0, 0, 60));  // Behind the camera.
    for (const auto& [name, options] : depth_conventions()) {
        set_clip_control(options);
        EXPECT_THAT(shoot(options).centre(), is_near(red)) << name;
    }
}

TEST_P(Cameras, SoftEdgesHoldUnderEveryDepthConvention) {
    Emitter emitter = square(32);
    emitter.softness = 8;
    play(emitter);
    for (const int samples : {0, 4}) {
        const Screen copy(gl(), {.samples = samples});
        for (const Convention& convention : depth_conventions()) {
            SCOPED_TRACE(convention.name);
            DrawOptions options = convention.options;
            set_clip_control(options);
            options.depth_texture = copy.depth_texture();
            options.depth_multisampled = samples > 0;
            const auto alpha_before = [&](float depth) {
                copy.clear(black, depth);
                return shoot(options).at(20, 40).a;
            };
            EXPECT_NEAR(alpha_before(depth_of(options, 1)), 0, 0.002);
            EXPECT_NEAR(alpha_before(depth_of(options, -4)), 0.5, 0.002);
            EXPECT_NEAR(alpha_before(depth_of(options, -9)), 1, 0.002);
            EXPECT_NEAR(alpha_before(options.reversed_z ? 0 : 1), 1, 0.002);
        }
    }
    set_clip_control({});
    EXPECT_THAT(shoot().centre(), is_near(white)) << "without a depth texture";
}

TEST_P(Cameras, TheHostsDepthHidesWhatIsBehindIt) {
    play(square(32));
    const Screen screen(gl());
    for (auto [name, options] : depth_conventions()) {
        set_clip_control(options);
        for (const auto& [wall, test, seen] : {std::tuple(1.0f, true, black), std::tuple(-1.0f, true, white),
                                               std::tuple(1.0f, false, white)}) {
            screen.clear(black, depth_of(options, wall));
            options.depth_test = test;
            must(renderer->draw(*world, options));
            EXPECT_THAT(screen.read().centre(), is_near(seen)) << name << ", wall at " << wall;
        }
    }
}

TEST_P(Cameras, NoAxisConventionMirrorsOrLosesASprite) {
    const float angle = 2 * std::atan(32.0f / 40);
    const glm::vec3 origin(0);
    const std::vector<Convention> conventions{
        {"Z up",
         {glm::lookAtRH({0, -40, 0}, origin, {0, 0, 1}), glm::perspectiveRH(angle, 1.0f, 1.0f, 99.0f)}},
        {"left-handed",
         {glm::lookAtLH({0, 0, -40}, origin, {0, 1, 0}), glm::perspectiveLH(angle, 1.0f, 1.0f, 99.0f)}},
        {"y-down pixels", {glm::translate(glm::mat4(1), {32, 32, 0}), glm::ortho(0.0f, 64.0f, 64.0f, 0.0f)}},
        {"one matrix for both",
         {.projection =
              glm::perspective(angle, 1.0f, 1.0f, 99.0f) * glm::lookAt({40, 0, 0}, origin, {0, 1, 0})}}};
    Emitter ball = square(1);
    ball.form = Form::mesh;
    ball.mesh.name = "sphere";
    ball.lighting = 1;
    for (auto [name, options] : conventions) {
        const Picture picture = portrait(quartered(32), options);
        EXPECT_EQ(picture.extent(), glm::ivec4(16, 47, 16, 47)) << name;
        EXPECT_THAT(quarters(picture), are_quarters(red, green, blue, white)) << name;

        // Lit from the camera, a ball is bright only if its front is drawn and its back is not.
        const glm::vec3 nearer = -glm::vec3(glm::transpose(options.projection * options.view)[2]);
        options.light = {.direction = nearer, .color = glm::vec3(1), .ambient = glm::vec3(0)};
        ball.color = Color(1, 1, 1, 0.5f);
        ball.size = 1.9f;
        EXPECT_GT(portrait(ball, options).centre().r, 0.25f) << name;
        EXPECT_NEAR(portrait(ball, options).centre().a, 0.5f, 0.004f) << name;
    }
}

TEST_P(Cameras, ABillboardIsUprightHoweverTheWorldIsTurnedOrMirrored) {
    play(quartered(32));
    const std::vector<Convention> conventions = depth_conventions();
    EXPECT_TRUE(rc::check([&] {
        DrawOptions options = conventions[*rc::gen::inRange<std::size_t>(0, conventions.size())].options;
        for (int axis = 0; axis < 3; ++axis) {
            const glm::vec3 unit = glm::mat3(1)[axis];
            const auto degrees = static_cast<float>(*rc::gen::resize(100, rc::gen::inRange(0, 360)));
            options.view = glm::rotate(options.view, glm::radians(degrees), unit);
            if (*rc::gen::arbitrary<bool>()) options.view = glm::scale(options.view, 1.0f - 2.0f * unit);
        }
        set_clip_control(options);
        const Picture picture = shoot(options);
        RC_ASSERT(picture.extent() == glm::ivec4(16, 47, 16, 47));
        RC_ASSERT(testing::Value(quarters(picture), are_quarters(red, green, blue, white)));
    }));
}

TEST_P(Cameras, ParticlesStayWhenTheirEmitterLeavesTheView) {
    Emitter emitter = square(20);
    emitter.speed = 200;
    play(emitter, glm::vec3(0, -200, 0));
    play(square(20), glm::vec3(39, 0, 0));  // Only its edge is in view.
    must(world->step(1));
    DrawOptions options = pixel_view();
    const Picture culled = shoot(options);
    options.cull = false;
    EXPECT_EQ(culled.difference(shoot(options)), 0);
    EXPECT_EQ(culled.extent(), glm::ivec4(22, 63, 22, 41));
}

TEST_P(Cameras, EachPixelShowsItsNearestParticleAndTiesGoToTheNewest) {
    for (const std::uint32_t count : {0U, 1U, 1025U, 7328U, 65537U}) {
        // Each particle fills one pixel, at one of a few depths, in a colour that spells its number.
        std::vector<Emission> emissions;
        Picture expected{std::vector<glm::vec4>(std::size_t{side} * side)};
        std::vector<float> nearest(expected.pixels.size(), -100);
        for (std::uint32_t i = 0; i < count; ++i) {
            const std::uint32_t scrambled = i * 2654435761U, pixel = (scrambled >> 8U) % 499 * 8;
            const auto z = static_cast<float>(scrambled >> 28U) - 8;
            const Color color = Color(i % 64, i / 64 % 64, i / 4096, 64) / 64.0f;
            emissions.push_back(
                {.position = glm::vec3(pixel % side, pixel / side, z) - glm::vec3(31.5f, 31.5f, 0),
                 .color = color});
            if (z < nearest[pixel]) continue;
            nearest[pixel] = z;
            expected.pixels[pixel] = color;
        }
        reset();
        must(world->emit(play(on_demand(1)), 0, emissions));
        must(world->step(0));
        EXPECT_LT(shoot().difference(expected), 0.005f) << count << " particles";
    }
}

TEST_P(Cameras, EachViewIsSortedForItselfAndChangesNothing) {
    const Instance pair = play(on_demand(32));
    const Emission emissions[] = {{.position = {0, 0, 5}, .color = red},
                                  {.position = {0, 0, -5}, .color = blue}};
    must(world->emit(pair, 0, emissions));
    must(world->step(0));
    const std::vector<Particle> before = *world->particles(pair);

    const Screen screen(gl());
    screen.clear();
    DrawOptions options = pixel_view();
    gl().Viewport(0, 0, side / 2, side / 2);
    must(renderer->draw(*world, options));
    options.view = glm::rotate(glm::mat4(1), glm::radians(180.0f), {0, 1, 0});
    gl().Viewport(side / 2, 0, side / 2, side / 2);
    must(renderer->draw(*world, options));

    const Picture picture = screen.read();
    EXPECT_THAT(picture.at(16, 16), is_near(red));
    EXPECT_THAT(picture.at(48, 16), is_near(blue));
    EXPECT_TRUE(*world->particles(pair) == before);
}

TEST_P(Cameras, LayersDrawInOrderAndByMask) {
    Emitter top = square(32), bottom = square(32);
    top.color = red;
    top.layer = 31;
    play(effect_of({top, bottom}));
    DrawOptions options = pixel_view();
    EXPECT_THAT(shoot(options).centre(), is_near(red));
    options.layers = 1;
    EXPECT_THAT(shoot(options).centre(), is_near(white));
}

TEST_P(Cameras, AMatrixWithNoInverseIsAnError) {
    play(square(32));
    const Screen screen(gl());
    screen.clear();
    for (const float value : {0.0f, NAN, INFINITY}) {
        EXPECT_FALSE(renderer->draw(*world, {.projection = glm::mat4(value)}));
    }
}

}  // namespace
}  // namespace mote
