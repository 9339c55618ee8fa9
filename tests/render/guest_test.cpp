// The renderer in a host's context: state, shaders, older and lost contexts.

#include <algorithm>
#include <array>
#include <map>

#include "gl/driver.hpp"
#include "render/studio.hpp"

namespace mote {
namespace {

using namespace test;

/// Takes every path of the renderer that uploads something or sets state.
Effect medley() {
    Emitter smoke = square(40), cube = square(12), streak = square(3);
    smoke.sprite = Sprite::smoke;
    smoke.softness = smoke.lighting = 1;
    cube.form = Form::mesh;
    cube.mesh.name = "cube";
    cube.shape.position = {10, 10, 9};
    streak.speed = 20;
    streak.bursts = {{.count = 130}};  // Enough to be resident.
    streak.trail = Trail{};
    streak.blend = Blend::multiply;
    return effect_of({quartered(50), smoke, cube, streak});
}

// clang-format off
constexpr GLenum switches[] = {
    GL_DEPTH_TEST, GL_DEPTH_CLAMP, GL_CULL_FACE, GL_FRAMEBUFFER_SRGB, GL_RASTERIZER_DISCARD, GL_COLOR_LOGIC_OP,
    GL_POLYGON_OFFSET_FILL, GL_PRIMITIVE_RESTART, GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_ALPHA_TO_ONE,
    GL_SAMPLE_COVERAGE, GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE7};
constexpr GLenum buffer_targets[] = {
    GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER, GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, GL_PIXEL_UNPACK_BUFFER,
    GL_DRAW_INDIRECT_BUFFER, GL_DISPATCH_INDIRECT_BUFFER, GL_SHADER_STORAGE_BUFFER, GL_UNIFORM_BUFFER};
constexpr GLenum settings[] = {
    GL_CURRENT_PROGRAM, GL_VERTEX_ARRAY_BINDING, GL_ACTIVE_TEXTURE, GL_DRAW_FRAMEBUFFER_BINDING,
    GL_READ_FRAMEBUFFER_BINDING, GL_VIEWPORT, GL_SCISSOR_BOX, GL_ARRAY_BUFFER_BINDING,
    GL_ELEMENT_ARRAY_BUFFER_BINDING, GL_COPY_READ_BUFFER_BINDING, GL_COPY_WRITE_BUFFER_BINDING,
    GL_PIXEL_UNPACK_BUFFER_BINDING, GL_DRAW_INDIRECT_BUFFER_BINDING, GL_DISPATCH_INDIRECT_BUFFER_BINDING,
    GL_SHADER_STORAGE_BUFFER_BINDING, GL_UNIFORM_BUFFER_BINDING, GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH,
    GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SWAP_BYTES, GL_DEPTH_FUNC, GL_DEPTH_WRITEMASK,
    GL_CULL_FACE_MODE, GL_FRONT_FACE, GL_POLYGON_MODE};
constexpr GLenum indexed_settings[] = {
    GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START, GL_SHADER_STORAGE_BUFFER_SIZE,
    GL_UNIFORM_BUFFER_BINDING, GL_BLEND, GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA,
    GL_BLEND_DST_ALPHA, GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA, GL_COLOR_WRITEMASK};
// clang-format on

/// Values by name and index.
std::map<std::pair<GLenum, GLuint>, glm::ivec4> snapshot(const gl::Context& gl) {
    std::map<std::pair<GLenum, GLuint>, glm::ivec4> state;
    const auto slot = [&](GLenum name, GLuint index) { return &(state[{name, index}] = glm::ivec4(0)).x; };
    for (const GLenum name : switches) gl.GetIntegerv(name, slot(name, 8));
    for (const GLenum name : settings) gl.GetIntegerv(name, slot(name, 8));
    const GLenum active = gl.integer(GL_ACTIVE_TEXTURE);
    for (GLuint index = 0; index < 8; ++index) {
        for (const GLenum name : indexed_settings) gl.GetIntegeri_v(name, index, slot(name, index));
        gl.ActiveTexture(GL_TEXTURE0 + index);
        for (const GLenum name :
             {GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_2D_MULTISAMPLE, GL_SAMPLER_BINDING}) {
            gl.GetIntegerv(name, slot(name, index));
        }
    }
    gl.ActiveTexture(active);
    return state;
}

/// A host that has changed all that it can.
struct OddHost {
    explicit OddHost(const gl::Context& gl)
        : buffer(gl), texture(gl), samples(gl), sampler(gl), vertex_array(gl) {
        const char* source = "#version 430\nlayout(local_size_x = 1) in; void main() {}";
        gl.UseProgram(gl.CreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source));
        gl.BindVertexArray(vertex_array);
        for (const GLenum target : buffer_targets) gl.BindBuffer(target, buffer);
        gl.BufferData(GL_ARRAY_BUFFER, 4096, nullptr, GL_STATIC_DRAW);
        for (GLuint index = 0; index < 8; ++index) {
            gl.BindBufferRange(GL_SHADER_STORAGE_BUFFER, index, buffer, GLintptr{256} * index, 64);
            gl.BindBufferBase(GL_UNIFORM_BUFFER, index, buffer);
            gl.ActiveTexture(GL_TEXTURE0 + index);
            gl.BindTexture(GL_TEXTURE_2D, texture);
            gl.BindTexture(GL_TEXTURE_2D_MULTISAMPLE, samples);
            gl.BindSampler(index, sampler);
            gl.VertexAttrib4f(index, 9, 9, 9, 9);
            gl.BlendFuncSeparatei(index, GL_ZERO, index % 2 ? GL_ONE : GL_SRC_COLOR, GL_DST_ALPHA, GL_ZERO);
            gl.ColorMaski(index, GL_FALSE, index % 2, GL_FALSE, GL_TRUE);
        }
        for (const GLenum name : switches) (name == GL_DEPTH_TEST ? gl.Disable : gl.Enable)(name);
        for (const GLenum name : {GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS,
                                  GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SWAP_BYTES}) {
            gl.PixelStorei(name, 8);
        }
        gl.Enablei(GL_BLEND, 1);
        gl.BlendEquation(GL_MIN);
        gl.DepthFunc(GL_NEVER);
        gl.DepthMask(GL_FALSE);
        gl.CullFace(GL_FRONT_AND_BACK);
        gl.FrontFace(GL_CW);
        gl.PolygonMode(GL_FRONT_AND_BACK, GL_LINE);
        gl.PolygonOffset(0, 1e9f);
    }

    gl::Buffer buffer;
    gl::Texture texture;
    gl::Texture samples;
    gl::Sampler sampler;
    gl::VertexArray vertex_array;
};

class Guest : public Studio {
protected:
    void start() {
        play(medley());
        must(world->step(0.5));
    }

    /// The medley, as a plain host sees it.
    Picture reference() {
        reset();
        start();
        Picture picture = shoot();
        EXPECT_GT(picture.sum().a, 2000);
        return picture;
    }
};

ON_BOTH_BACK_ENDS(Guest);

TEST_P(Guest, StateLeaksNeitherWay) {
    const Picture expected = reference();
    const Screen screen(gl());
    screen.clear();
    const OddHost host(gl());
    const auto before = snapshot(gl());

    renderer = *Renderer::create(HeadlessContext::loader());
    reset();
    start();
    must(renderer->draw(*world, pixel_view()));
    EXPECT_THAT(snapshot(gl()), testing::ContainerEq(before));
    EXPECT_EQ(screen.read().difference(expected), 0);
}

TEST_P(Guest, TheHostsScissorAndErrorQueueAreLeftToIt) {
    play(square(32));
    const Screen screen(gl());
    screen.clear();
    gl().Enable(GL_SCISSOR_TEST);
    gl().Scissor(0, 0, 32, 20);
    gl().Enable(GL_TEXTURE0);  // The host's own mistake.
    must(renderer->draw(*world, pixel_view()));
    EXPECT_EQ(gl().GetError(), GL_INVALID_ENUM);
    EXPECT_THAT(context->take_errors(), testing::SizeIs(1));
    EXPECT_EQ(screen.read().extent(), glm::ivec4(16, 31, 16, 19));
}

// What a draw leaves in a buffer that its shader has no output for is up to the driver.
TEST_P(Guest, TheHostsOtherDrawBuffersAreMaskedWhileItDraws) {
    std::vector<GLboolean> masks(8, GL_TRUE);
    const auto look = [&] {
        for (GLuint index = 0; index < masks.size(); ++index) {
            std::array<GLboolean, 4> mask{};
            gl().GetBooleani_v(GL_COLOR_WRITEMASK, index, mask.data());
            masks[index] = std::ranges::max(mask);
        }
    };
    renderer = must(Renderer::create(Driver()
                                         .watch<PFNGLDRAWARRAYSINSTANCEDPROC>("glDrawArraysInstanced", look)
                                         .watch<PFNGLDRAWARRAYSINDIRECTPROC>("glDrawArraysIndirect", look)));
    portrait(square(32));
    EXPECT_THAT(masks, testing::ElementsAre(1, 0, 0, 0, 0, 0, 0, 0));
}

TEST_P(Guest, AHostThatTracksStatePaysForNoQuery) {
    const Picture expected = reference();
    DrawOptions options = pixel_view();
    options.target = Encoding::linear;
    options.viewport = {side, side};
    int queries = 0;
    const auto count = [&] { ++queries; };
    Driver counting;
    counting.watch<PFNGLGETINTEGERVPROC>("glGetIntegerv", count)
        .watch<PFNGLISENABLEDPROC>("glIsEnabled", count);
    for (const bool restore : {true, false}) {
        renderer = *Renderer::create(counting, {.restore_state = restore});
        shoot(options);
        gl().DepthMask(GL_TRUE);
        queries = 0;
        EXPECT_EQ(shoot(options).difference(expected), 0);
        EXPECT_EQ(queries > 0, restore);
    }
}

TEST_P(Guest, APreparedEffectCompilesNothingMore) {
    must(renderer->prepare(medley()));
    // Each of its five sources, from streams and resident.
    EXPECT_EQ(renderer->statistics().shaders_compiled, 10);
    reference();
    EXPECT_EQ(renderer->statistics().shaders_compiled, 10);
    EXPECT_EQ(renderer->statistics().draw_calls, 5);
}

TEST_P(Guest, InstancesShareTheirDraws) {
    const Effect effect = effect_of({square(1)});
    for (int i = 0; i < 2000; ++i) world->play(effect, {.transform = glm::vec3(i % 50, i / 50, 0) - 24.5f});
    must(world->step(0.01));
    EXPECT_NEAR(shoot().sum().a, 2000, 1);
    EXPECT_EQ(renderer->statistics().draw_calls, 1);
}

TEST_P(Guest, ExtractedDataDrawsTheSameAfterTheWorldMovesOn) {
    const Picture expected = reference();
    std::vector<std::byte> data(world->instance_data_size());
    std::vector<Batch> batches;
    must(world->extract(data, batches, pixel_view().extraction()));
    reset();

    const Screen screen(gl());
    screen.clear();
    EXPECT_FALSE(renderer->draw(std::span(data).first(16), batches, pixel_view()));
    must(renderer->draw(data, batches, pixel_view()));
    EXPECT_EQ(screen.read().difference(expected), 0);
}

TEST_P(Guest, OpenGl33DrawsTheSame) {
    const Picture expected = reference();
    world.emplace();  // Such a host has only the CPU back end.
    start();
    // No function of a later version is loaded.
    const auto old = [](auto real, GLenum name) {
        return name == GL_VERSION ? reinterpret_cast<const GLubyte*>("3.3") : real(name);
    };
    renderer = *Renderer::create(Driver().replace<PFNGLGETSTRINGPROC>("glGetString", old));
    EXPECT_LT(shoot().difference(expected), 0.01f);
}

TEST_P(Guest, ALostContextIsAbandonedAndAllIsRebuilt) {
    const Picture expected = reference();
    context = *HeadlessContext::create({.version = {4, 3}, .debug = true});
    // These take the names that the lost objects had.
    const gl::Buffer buffer(gl());
    const gl::Sampler sampler(gl());
    gl().BindBuffer(GL_ARRAY_BUFFER, buffer);

    renderer->abandon();
    if (runs_on_gpu(*world)) abandon_gpu(*world);
    EXPECT_FALSE(renderer->draw(*world, pixel_view()));
    renderer.reset();
    world.reset();
    EXPECT_TRUE(gl().IsBuffer(buffer) && gl().IsSampler(sampler));

    renderer = *Renderer::create(HeadlessContext::loader());
    EXPECT_EQ(reference().difference(expected), 0);
}

}  // namespace
}  // namespace mote
