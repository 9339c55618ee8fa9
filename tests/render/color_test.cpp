// Encodings, blending and light.

#include "render/studio.hpp"

namespace mote {
namespace {

using namespace test;
using Colour = Studio;
ON_BOTH_BACK_ENDS(Colour);

constexpr float grey = 0.2158605f;  // #808080 in linear light.
constexpr float byte = 1.01f / 255;

Emitter coloured(Color color, Blend blend = Blend::alpha) {
    Emitter emitter = square(32);
    emitter.color = color;
    emitter.blend = blend;
    return emitter;
}

glm::vec4 opaque(float level) {
    return {level, level, level, 1};
}

TEST_P(Colour, IsEncodedOnceOnEveryTarget) {
    play(coloured(opaque(grey)));
    for (const int samples : {0, 4}) {
        const auto centre = [&](GLenum format) {
            return shoot(pixel_view(), black, {format, samples}).centre();
        };
        EXPECT_THAT(centre(GL_RGBA8), is_near(opaque(128 / 255.0f), byte));
        EXPECT_THAT(centre(GL_SRGB8_ALPHA8), is_near(opaque(128 / 255.0f), byte));
        EXPECT_THAT(centre(GL_RGBA16F), is_near(opaque(grey), 0.001f));
    }
}

TEST_P(Colour, BlendsInTheTargetsOwnSpace) {
    play(coloured({1, 1, 1, 0.5f}));
    EXPECT_THAT(shoot(pixel_view(), black, {GL_SRGB8_ALPHA8}).centre(), is_near(opaque(188 / 255.0f), byte));
    EXPECT_THAT(shoot(pixel_view(), black, {GL_RGBA8}).centre(), is_near(opaque(128 / 255.0f), byte));
}

TEST_P(Colour, TheHostsWordOverridesTheFormat) {
    play(coloured(opaque(grey)));
    DrawOptions options = pixel_view();
    options.target = Encoding::linear;
    EXPECT_THAT(shoot(options, black, {GL_RGBA8}).centre(), is_near(opaque(grey), byte));
    options.target = Encoding::plain;
    EXPECT_THAT(shoot(options, black, {GL_SRGB8_ALPHA8}).centre(), is_near(opaque(128 / 255.0f), byte));
}

TEST_P(Colour, WhiteSpritesOnWhiteLeaveNoHalo) {
    std::vector<Emitter> emitters;
    for (int sprite = 0; sprite <= static_cast<int>(Sprite::square); ++sprite) {
        emitters.emplace_back(square(50)).sprite = static_cast<Sprite>(sprite);
    }
    // Painting programs leave black under transparent texels.
    emitters.emplace_back(quartered(50)).texture.data =
        std::make_shared<Image>(Image{2, 1, {255, 255, 255, 255, 0, 0, 0, 0}});
    play(effect_of(emitters));
    for (const GLenum format : {GL_RGBA8, GL_SRGB8_ALPHA8}) {
        EXPECT_THAT(shoot(pixel_view(), white, {format}).pixels, testing::Each(white));
    }
}

TEST_P(Colour, TwoHalfLayersCoverThreeQuarters) {
    const Emitter half = coloured({1, 1, 1, 0.5f});
    play(effect_of({half, half}));
    EXPECT_THAT(shoot().centre(), is_near(glm::vec4(0.75f)));
}

TEST_P(Colour, EachBlendFollowsItsFormula) {
    const auto over_grey = [&](Blend blend) {
        reset();
        play(coloured({0.8f, 0.4f, 0, 0.25f}, blend));
        return shoot(pixel_view(), glm::vec4(0.5f)).centre();
    };
    EXPECT_THAT(over_grey(Blend::alpha), is_near({0.575f, 0.475f, 0.375f, 0.625f}));
    EXPECT_THAT(over_grey(Blend::additive), is_near({0.7f, 0.6f, 0.5f, 0.5f}));
    EXPECT_THAT(over_grey(Blend::premultiplied), is_near({1.175f, 0.775f, 0.375f, 0.625f}));
    EXPECT_THAT(over_grey(Blend::multiply), is_near({0.475f, 0.425f, 0.375f, 0.5f}));
}

TEST_P(Colour, BrightnessPassesOneAndNeverMakesANaN) {
    Emitter emitter = coloured({1, 0.5f, 0, 1});
    emitter.brightness = 8;
    EXPECT_THAT(portrait(emitter).centre(), is_near({8, 4, 0, 1}));
    emitter.brightness = 1e6f;
    emitter.sprite = Sprite::flame;
    EXPECT_TRUE(std::isfinite(portrait(emitter).sum().r));
}

TEST_P(Colour, AMeshIsLitByLambertsLaw) {
    Emitter emitter = square(32);
    emitter.form = Form::mesh;
    emitter.mesh.name = "cube";
    emitter.lighting = 1;
    DrawOptions options = pixel_view();
    options.light = {.direction = {std::sqrt(3.0f), 0, 1}, .color = {1, 0, 0}, .ambient = {0, 0, 0.25f}};
    EXPECT_THAT(portrait(emitter, options).centre(), is_near({0.5f, 0, 0.25f, 1}));
    emitter.lighting = 0.5f;
    EXPECT_THAT(portrait(emitter, options).centre(), is_near({0.75f, 0.5f, 0.625f, 1}));
}

TEST_P(Colour, SmokeIsBrighterOnTheSideOfTheLightHoweverItTurns) {
    Emitter emitter = square(60);
    emitter.sprite = Sprite::smoke;
    emitter.lighting = 1;
    DrawOptions options = pixel_view();
    options.light = {.direction = {1, 0, 0}, .ambient = glm::vec3(0)};
    for (const float rotation : {0.0f, 90.0f, 180.0f}) {
        emitter.rotation = rotation;
        const Picture picture = portrait(emitter, options);
        float left = 0, right = 0;
        for (int i = 0; i < side * side; ++i) (i % side < side / 2 ? left : right) += picture.pixels[i].r;
        EXPECT_GT(right, 2 * left) << rotation;
    }
}

}  // namespace
}  // namespace mote
