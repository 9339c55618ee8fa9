#include <array>
#include <vector>

#include "c/calls.hpp"
#include "gl/fixture.hpp"

namespace mote::test {
namespace {

using Pixel = std::array<std::uint8_t, 4>;

constexpr const char* grey_square = R"(
[[emitter]]
bursts = [{ count = 1 }]
speed = 0
size = 1
color = "#808080"
sprite = "square"
layer = 2
)";

mote_gl_function load(const char* name) {
    return HeadlessContext::loader().find(name);
}

/// A renderer, and an 8-bit target of 16 by 16 pixels.
class CDrawing : public GlTest {
protected:
    void SetUp() override {
        ASSERT_NO_FATAL_FAILURE(GlTest::SetUp());
        GLuint framebuffer = 0;
        gl().GenFramebuffers(1, &framebuffer);
        gl().BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        gl().FramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, make_texture(16, nullptr), 0);
        gl().Viewport(0, 0, 16, 16);
        ASSERT_OK(mote_renderer_create(load, nullptr, &renderer, nullptr));
    }

    void TearDown() override {
        mote_renderer_destroy(renderer);
        GlTest::TearDown();
    }

    GLuint make_texture(int size, const void* pixels) {
        GLuint texture = 0;
        gl().GenTextures(1, &texture);
        gl().BindTexture(GL_TEXTURE_2D, texture);
        gl().TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        gl().TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        return texture;
    }

    static Owned<mote_world> playing(const std::string& text, bool on_gpu = false) {
        mote_world* world = nullptr;
        EXPECT_OK(on_gpu ? mote_world_create_on_gpu(load, nullptr, nullptr, &world, nullptr)
                         : mote_world_create(nullptr, &world, nullptr));
        EXPECT_OK(mote_play(world, parse(text).get(), nullptr, nullptr, nullptr));
        EXPECT_OK(mote_step(world, 0.1, nullptr));
        return {world, mote_world_destroy};
    }

    Pixel centre_of(const Owned<mote_world>& world, const mote_draw_options* options = nullptr) {
        gl().Clear(GL_COLOR_BUFFER_BIT);
        EXPECT_OK(mote_draw(renderer, world.get(), options, nullptr));
        return centre();
    }

    Pixel centre() {
        Pixel pixel{};
        gl().ReadPixels(8, 8, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel.data());
        return pixel;
    }

    mote_renderer* renderer = nullptr;
};

TEST_F(CDrawing, DrawsEitherBackEnd) {
    ASSERT_OK(mote_renderer_prepare(renderer, parse(grey_square).get(), nullptr));
    for (const bool on_gpu : {false, true}) {
        EXPECT_NEAR(centre_of(playing(grey_square, on_gpu))[0], 128, 1);
        mote_draw_statistics statistics{};
        ASSERT_OK(mote_get_draw_statistics(renderer, &statistics, nullptr));
        EXPECT_EQ(statistics.draw_calls, 1U);
    }
}

TEST_F(CDrawing, FollowsItsOptions) {
    const auto world = playing(grey_square);
    mote_draw_options options = mote_default_draw_options();
    options.target = MOTE_ENCODING_LINEAR;
    EXPECT_NEAR(centre_of(world, &options)[0], 55, 1);  // sRGB 128 is 0.216 in linear light.
    options.layers = ~4U;
    EXPECT_EQ(centre_of(world, &options), Pixel{});
    options.layers = 4;
    options.camera.view[12] = 0.9f;
    EXPECT_EQ(centre_of(world, &options), Pixel{});
    options.target = 3;
    EXPECT_EQ(mote_draw(renderer, world.get(), &options, nullptr), MOTE_INVALID);
}

TEST_F(CDrawing, DrawsExtractedDataAfterTheWorldMovesOn) {
    const auto world = playing(grey_square);
    size_t size = 0;
    ASSERT_OK(mote_instance_data_size(world.get(), ~0U, &size, nullptr));
    std::vector<char> memory(size);
    const mote_batch* batches = nullptr;
    size_t count = 0;
    ASSERT_OK(mote_extract(world.get(), nullptr, memory.data(), size, &batches, &count, nullptr));
    for (int step = 0; step < 2; ++step) ASSERT_OK(mote_step(world.get(), 5, nullptr));
    EXPECT_EQ(centre_of(world), Pixel{});

    EXPECT_EQ(mote_draw_extracted(renderer, world.get(), memory.data(), 16, nullptr, nullptr), MOTE_INVALID);
    ASSERT_OK(mote_draw_extracted(renderer, world.get(), memory.data(), size, nullptr, nullptr));
    EXPECT_NEAR(centre()[0], 128, 1);
}

TEST_F(CDrawing, CountsTheWorkOfAGpuWorld) {
    const auto world = playing(grey_square, true);
    ASSERT_OK(mote_synchronize(world.get(), nullptr));
    mote_gpu_counters counters{};
    ASSERT_OK(mote_get_gpu_counters(world.get(), &counters, nullptr));
    EXPECT_EQ(counters.waits, 1U);
    EXPECT_GT(counters.shaders_compiled, 0U);

    const mote_gpu_counters before = counters;
    ASSERT_OK(mote_step(world.get(), 0.1, nullptr));
    ASSERT_OK(mote_get_gpu_counters(world.get(), &counters, nullptr));
    EXPECT_EQ(counters.dispatches, 2 * before.dispatches);
    EXPECT_EQ(counters.shaders_compiled, before.shaders_compiled);
}

TEST_F(CDrawing, TakesTheHostsTexture) {
    const Pixel green{0, 255, 0, 255};
    const mote_host_texture texture = mote_default_host_texture(make_texture(1, green.data()));
    ASSERT_OK(mote_renderer_set_texture(renderer, "leaf", &texture, nullptr));
    EXPECT_EQ(centre_of(playing("[[emitter]]\nrate = 1\nspeed = 0\nsize = 1\nhost_texture = 'leaf'")), green);
}

TEST_F(CDrawing, LendsTheBuffersOfAGpuWorld) {
    const auto world = playing("[[emitter]]\nbursts = [{ count = 37 }]", true);
    const mote_gpu_batch* batches = nullptr;
    size_t count = 0;
    ASSERT_OK(mote_extract_on_gpu(world.get(), nullptr, &batches, &count, nullptr));
    ASSERT_EQ(count, 1U);

    std::array<GLuint, 2> command{};
    gl().MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    gl().BindBuffer(GL_COPY_READ_BUFFER, batches->buffer);
    gl().GetBufferSubData(GL_COPY_READ_BUFFER, static_cast<GLintptr>(batches->command), sizeof command,
                          command.data());
    EXPECT_THAT(command, testing::ElementsAre(4, 37));
    EXPECT_NE(mote_extract_on_gpu(make_world().get(), nullptr, &batches, &count, nullptr), MOTE_OK);
}

TEST_F(CDrawing, OutlivesItsContext) {
    const auto world = playing(grey_square, true);
    context.reset();
    ASSERT_OK(mote_renderer_abandon(renderer, nullptr));
    ASSERT_OK(mote_world_abandon_gpu(world.get(), nullptr));
    EXPECT_NE(mote_step(world.get(), 0.1, nullptr), MOTE_OK);
    EXPECT_NE(mote_draw(renderer, world.get(), nullptr, nullptr), MOTE_OK);
}

TEST_F(CDrawing, ALoaderThatFindsNothingIsUnsupported) {
    const mote_gl_loader nothing = [](const char*) -> mote_gl_function { return nullptr; };
    mote_renderer* other = nullptr;
    mote_world* world = nullptr;
    EXPECT_EQ(mote_renderer_create(nothing, nullptr, &other, nullptr), MOTE_UNSUPPORTED);
    EXPECT_EQ(mote_world_create_on_gpu(nothing, nullptr, nullptr, &world, nullptr), MOTE_UNSUPPORTED);
}

TEST_F(CDrawing, RefusesNulls) {
    const auto owner = make_world();
    mote_world* world = owner.get();
    mote_host_texture texture{};
    mote_draw_statistics statistics{};
    mote_gpu_counters counters{};
    const mote_gpu_batch* batches = nullptr;
    size_t count = 0;
    EXPECT_REFUSES_NULLS(mote_renderer_create, load, nullptr, &renderer);
    EXPECT_REFUSES_NULLS(mote_renderer_abandon, renderer);
    EXPECT_REFUSES_NULLS(mote_renderer_prepare, renderer, parse(grey_square).get());
    EXPECT_REFUSES_NULLS(mote_renderer_set_texture, renderer, "leaf", &texture);
    EXPECT_REFUSES_NULLS(mote_draw, renderer, world, nullptr);
    EXPECT_REFUSES_NULLS(mote_draw_extracted, renderer, world, &count, sizeof count, nullptr);
    EXPECT_REFUSES_NULLS(mote_get_gpu_counters, world, &counters);
    EXPECT_REFUSES_NULLS(mote_get_draw_statistics, renderer, &statistics);
    EXPECT_REFUSES_NULLS(mote_world_create_on_gpu, load, nullptr, nullptr, &world);
    EXPECT_REFUSES_NULLS(mote_world_abandon_gpu, world);
    EXPECT_REFUSES_NULLS(mote_extract_on_gpu, world, nullptr, &batches, &count);
}

}  // namespace
}  // namespace mote::test
