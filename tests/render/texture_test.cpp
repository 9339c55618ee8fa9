#include "render/studio.hpp"

namespace mote {
namespace {

using namespace test;
using Textures = Studio;
ON_BOTH_BACK_ENDS(Textures);

TEST_P(Textures, RotationIsAnticlockwise) {
    Emitter emitter = quartered(32);
    emitter.rotation = 90;
    EXPECT_THAT(quarters(portrait(emitter)), are_quarters(green, white, red, blue));
}

TEST_P(Textures, AFlatQuadStandsUprightOnAWall) {
    Emitter emitter = quartered(32);
    emitter.form = Form::flat;
    emitter.normal = {0, 0, 1};
    EXPECT_THAT(quarters(portrait(emitter)), are_quarters(red, green, blue, white));
}

TEST_P(Textures, AStretchedQuadsTopLeads) {
    Emitter emitter = quartered(32);
    emitter.form = Form::stretched;
    emitter.speed = 1;
    emitter.direction.axis = {1, 0, 0};
    EXPECT_THAT(quarters(portrait(emitter)), are_quarters(blue, red, white, green));
}

TEST_P(Textures, AMeshsCoordinatesStartAtTheBottomLeft) {
    Emitter emitter = quartered(32);
    emitter.form = Form::mesh;
    emitter.mesh.name = "cube";
    EXPECT_THAT(quarters(portrait(emitter)), are_quarters(red, green, blue, white));
}

TEST_P(Textures, FlipbookFramesGoAcrossThenDownAndNeverBleed) {
    Emitter emitter = quartered(32);
    emitter.flipbook = {.columns = 2, .rows = 2, .fps = 1, .blend = false};
    play(emitter);
    must(world->step(0.5));
    for (const glm::vec4 frame : {red, green, blue, white, red}) {
        EXPECT_THAT(shoot().sum(), is_near(frame * 1024.0f, 0.5f));
        DrawOptions distant = pixel_view();
        distant.view = glm::mat4(glm::mat3(1 / 64.0f));
        EXPECT_THAT(shoot(distant).sum(), is_near(frame / 4.0f));
        must(world->step(1));
    }
}

TEST_P(Textures, FlipbookFramesCrossFadeFromTheLastToTheFirst) {
    Emitter emitter = quartered(32);
    emitter.frame = 3;
    emitter.flipbook = {.columns = 2, .rows = 2, .fps = 1};
    play(emitter);
    must(world->step(0.25));
    EXPECT_THAT(shoot().centre(), is_near({1, 0.75f, 0.75f, 1}));
}

TEST_P(Textures, AnImageIsSrgbAndTakesTheParticlesColour) {
    Emitter emitter = quartered(32);
    emitter.texture.data = std::make_shared<Image>(Image{1, 1, {128, 255, 255, 51}});
    emitter.color = Color(1, 0.5f, 1, 1);
    EXPECT_THAT(portrait(emitter).centre(), is_near({0.2158605f * 0.2f, 0.1f, 0.2f, 0.2f}, 0.001f));
    emitter.blend = Blend::premultiplied;
    EXPECT_THAT(portrait(emitter).centre(), is_near({0.2158605f, 0.5f, 1, 0.2f}, 0.001f));
}

TEST_P(Textures, AHostsTextureIsReadAsItsFormatSays) {
    Emitter emitter = square(32);
    emitter.host_texture = "atlas";
    play(emitter);
    constexpr std::uint8_t rows[] = {128, 128, 128, 255, 255, 0, 0, 255};
    for (const auto& [format, level] :
         {std::pair(GL_RGBA8, 0.2158605f), std::pair(GL_SRGB8_ALPHA8, 0.2158605f),
          std::pair(GL_RGBA16F, 128 / 255.0f)}) {
        const gl::Texture texture(gl());
        gl().BindTexture(GL_TEXTURE_2D, texture);
        gl().TexImage2D(GL_TEXTURE_2D, 0, format, 1, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, rows);
        gl().TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        must(renderer->set_texture("atlas", {texture}));
        EXPECT_THAT(shoot().at(32, 44), is_near({level, level, level, 1}));
        must(renderer->set_texture("atlas", {.texture = texture, .bottom_up = true}));
        EXPECT_THAT(shoot().at(32, 44), is_near(red));
    }
}

TEST_P(Textures, AHostsTextureLeavesNoHaloAndKeepsItsFilter) {
    Emitter emitter = square(32);
    emitter.host_texture = "atlas";
    play(emitter);
    constexpr std::uint8_t white_then_clear[] = {255, 255, 255, 255, 0, 0, 0, 0};
    const gl::Texture texture(gl());
    gl().BindTexture(GL_TEXTURE_2D, texture);
    gl().TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, white_then_clear);
    for (const auto& [filter, alpha] : {std::pair(GL_LINEAR, 15 / 32.0f), std::pair(GL_NEAREST, 0.0f)}) {
        gl().BindTexture(GL_TEXTURE_2D, texture);
        gl().TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
        gl().TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
        must(renderer->set_texture("atlas", {texture}));
        EXPECT_THAT(shoot(pixel_view(), white, {GL_RGBA8}).pixels, testing::Each(white));
        EXPECT_NEAR(shoot().centre().a, alpha, 0.004f);
    }
}

TEST_P(Textures, AMissingHostTextureIsNamedAndAllElseIsDrawn) {
    Emitter emitter = square(32);
    emitter.host_texture = "atlas";
    play(effect_of({emitter, square(8)}));
    const Screen screen(gl());
    screen.clear();
    EXPECT_FALSE(renderer->set_texture("atlas", {12345}));
    const Result<> drawn = renderer->draw(*world, pixel_view());
    ASSERT_FALSE(drawn);
    EXPECT_THAT(drawn.error().message, testing::HasSubstr("\"atlas\""));
    EXPECT_THAT(screen.read().sum(), is_near(glm::vec4(8 * 8), 0.5f));
}

TEST_P(Textures, AHostsTextureOfAnotherKindIsRefused) {
    const gl::Texture layers(gl());
    gl().BindTexture(GL_TEXTURE_2D_ARRAY, layers);
    const Result<> set = renderer->set_texture("atlas", {layers});
    ASSERT_FALSE(set);
    EXPECT_THAT(set.error().message, testing::HasSubstr("is not a GL_TEXTURE_2D"));
    context->take_errors();  // OpenGL 3.3 can tell a texture's kind only by refusing to bind it.
}

TEST_P(Textures, AnImageLeavesTheGpuWithItsLastEffect) {
    const auto textures = [&] {
        int count = 0;
        for (GLuint name = 1; name < 100; ++name) count += gl().IsTexture(name);
        return count;
    };
    const int before = textures();
    std::weak_ptr<const Image> image;
    {
        const Emitter emitter = quartered(32);
        image = emitter.texture.data;
        portrait(emitter);
        EXPECT_EQ(textures(), before + 1);
    }
    reset();
    EXPECT_TRUE(image.expired());
    shoot();
    EXPECT_EQ(textures(), before);
}

TEST_P(Textures, AFlipbookThatPlaysOnceEndsOnItsLastFrame) {
    Emitter emitter = quartered(32);
    emitter.lifetime = 2;
    emitter.flipbook = {.columns = 2, .rows = 2, .cycles = 1};
    play(emitter);
    must(world->step(1.95));
    EXPECT_THAT(shoot().centre(), is_near(white));
}

TEST_P(Textures, NoCellBleedsIntoItsNeighbourAtAnySize) {
    // Three by three cells of 21 pixels, of which the middle one is clear.
    Image image{63, 63};
    for (int i = 0; i < 63 * 63; ++i)
        image.rgba.insert(image.rgba.end(), 4, i % 63 / 21 == 1 && i / 63 / 21 == 1 ? 0 : 255);
    Emitter emitter = quartered(1);
    emitter.texture.data = std::make_shared<Image>(image);
    emitter.flipbook = {.columns = 3, .rows = 3};
    emitter.frame = 4;
    emitter.rotation = 20;
    for (const float size : {0.5f, 2.0f, 3.3f, 7.0f, 15.0f, 60.0f}) {
        emitter.size = size;
        EXPECT_NEAR(portrait(emitter).sum().a, 0, 1e-5) << size;
    }
}

TEST_P(Textures, AQuadHasItsPicturesOrCellsProportions) {
    Emitter emitter = quartered(32);
    emitter.texture.data = std::make_shared<Image>(Image{8, 16, std::vector<std::uint8_t>(512, 255)});
    EXPECT_EQ(portrait(emitter).extent(), glm::ivec4(24, 39, 16, 47));
    emitter.form = Form::flat;
    emitter.normal = {0, 0, 1};
    emitter.flipbook.rows = 8;
    EXPECT_EQ(portrait(emitter).extent(), glm::ivec4(16, 47, 28, 35));
}

TEST_P(Textures, AMeshsPictureTilesOnlyWhereItsCoordinatesAskForIt) {
    Emitter emitter = quartered(1);
    emitter.form = Form::mesh;
    const auto corner_with = [&](float tiles, int x) {
        emitter.mesh.data =
            std::make_shared<Mesh>(Mesh{.positions = {{-32, -32, 0}, {32, -32, 0}, {-32, 32, 0}},
                                        .uvs = {{0, 0}, {tiles, 0}, {0, tiles}}});
        return portrait(emitter).at(x, x == 0 ? 0 : 8);
    };
    EXPECT_THAT(corner_with(1, 0), is_near(blue));
    EXPECT_THAT(corner_with(2, 24), is_near(white));
    EXPECT_THAT(corner_with(2, 40), is_near(blue));
}

}  // namespace
}  // namespace mote
