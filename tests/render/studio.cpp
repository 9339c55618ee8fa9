#include "render/studio.hpp"

#include <array>
#include <numeric>
#include <stdexcept>

#include <glm/ext/matrix_clip_space.hpp>

namespace mote::test {
namespace {

bool within(glm::vec4 a, glm::vec4 b, float tolerance) {
    return glm::all(glm::lessThanEqual(glm::abs(a - b), glm::vec4(tolerance)));
}

MATCHER_P2(IsNear, expected, tolerance, "is near " + testing::PrintToString(expected)) {
    return within(arg, expected, tolerance);
}

}  // namespace

glm::vec4 Picture::sum() const {
    return std::accumulate(pixels.begin(), pixels.end(), glm::vec4(0));
}

glm::ivec4 Picture::extent() const {
    glm::ivec2 low(side), high(-1);
    for (int i = 0; i < side * side; ++i) {
        if (pixels[i].r < 0.01f) continue;
        low = glm::min(low, {i % side, i / side});
        high = glm::max(high, {i % side, i / side});
    }
    return {low.x, high.x, low.y, high.y};
}

float Picture::difference(const Picture& other) const {
    float greatest = 0;
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        const glm::vec4 gap = glm::abs(pixels[i] - other.pixels[i]);
        if (glm::any(glm::isnan(gap))) return INFINITY;
        greatest = std::max({greatest, gap.r, gap.g, gap.b, gap.a});
    }
    return greatest;
}

testing::Matcher<glm::vec4> is_near(glm::vec4 expected, float tolerance) {
    return IsNear(expected, tolerance);
}

std::vector<glm::vec4> quarters(const Picture& picture) {
    return {picture.at(24, 40), picture.at(40, 40), picture.at(24, 24), picture.at(40, 24)};
}

Screen::Screen(const gl::Context& gl, ScreenFormat format)
    : gl_(gl), format_(format), framebuffer_(gl), color_(gl), depth_(gl) {
    gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    const auto attach = [&](GLenum attachment, GLuint texture, GLenum internal_format) {
        if (format.samples > 0) {
            gl.BindTexture(GL_TEXTURE_2D_MULTISAMPLE, texture);
            gl.TexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, format.samples, internal_format, side, side,
                                       GL_TRUE);
        } else {
            gl.BindTexture(GL_TEXTURE_2D, texture);
            gl.TexStorage2D(GL_TEXTURE_2D, 1, internal_format, side, side);
        }
        gl.FramebufferTexture(GL_FRAMEBUFFER, attachment, texture, 0);
    };
    attach(GL_COLOR_ATTACHMENT0, color_, format.color);
    attach(GL_DEPTH_ATTACHMENT, depth_, GL_DEPTH_COMPONENT32F);
}

void Screen::clear(glm::vec4 color, float depth) const {
    gl_.BindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    gl_.Viewport(0, 0, side, side);
    gl_.ClearBufferfv(GL_COLOR, 0, &color.r);
    gl_.ClearBufferfv(GL_DEPTH, 0, &depth);
}

Picture Screen::read() const {
    if (format_.samples > 0) {
        const Screen resolved(gl_, {format_.color});
        gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_);
        gl_.BlitFramebuffer(0, 0, side, side, 0, 0, side, side, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        return resolved.read();
    }
    Picture picture{std::vector<glm::vec4>(std::size_t{side} * side)};
    gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_);
    gl_.ReadPixels(0, 0, side, side, GL_RGBA, GL_FLOAT, picture.pixels.data());
    return picture;
}

DrawOptions pixel_view() {
    constexpr float half = side / 2.0f;
    return {.projection = glm::ortho(-half, half, -half, half, -100.0f, 100.0f)};
}

Emitter square(float size) {
    return {.bursts = {{.count = 1}}, .lifetime = 100, .speed = 0, .size = size, .sprite = Sprite::square};
}

Emitter quartered(float size) {
    Image image{16, 16};
    for (int i = 0; i < 16 * 16; ++i) {
        const glm::vec4 color = std::array{red, green, blue, white}[i / 128 * 2 + i % 16 / 8];
        for (int channel = 0; channel < 4; ++channel) image.rgba.push_back(color[channel] > 0 ? 255 : 0);
    }
    Emitter emitter = square(size);
    emitter.sprite = Emitter{}.sprite;
    emitter.texture.data = std::make_shared<Image>(image);
    return emitter;
}

Effect effect_of(std::vector<Emitter> emitters) {
    return must(make_effect({.emitters = std::move(emitters)}));
}

void Studio::SetUp() {
    ASSERT_NO_FATAL_FAILURE(GlTest::SetUp());
    renderer = must(Renderer::create(HeadlessContext::loader()));
    reset();
}

void Studio::TearDown() {
    world.reset();
    renderer.reset();
    GlTest::TearDown();
}

void Studio::reset() {
    WorldOptions options;
    if (GetParam() == Simulation::gpu) options.backend = must(make_gpu_backend(HeadlessContext::loader()));
    world = must(World::create(options));
}

Instance Studio::play(const Effect& effect, const Transform& transform) {
    const Instance instance = world->play(effect, {.transform = transform, .keep = true});
    if (!instance) throw std::runtime_error(world->play_error().message);
    must(world->step(1e-6));
    return instance;
}

Instance Studio::play(const Emitter& emitter, const Transform& transform) {
    return play(effect_of({emitter}), transform);
}

Picture Studio::shoot(const DrawOptions& options, glm::vec4 background, ScreenFormat format) {
    const Screen screen(gl(), format);
    screen.clear(background, options.reversed_z ? 0 : 1);
    must(renderer->draw(*world, options));
    return screen.read();
}

Picture Studio::portrait(const Emitter& emitter, const DrawOptions& options) {
    const Instance instance = play(emitter);
    Picture picture = shoot(options);
    must(world->kill(instance));
    must(world->step(0));
    return picture;
}

}  // namespace mote::test
