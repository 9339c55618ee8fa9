#include "stage/stage.hpp"

#include <algorithm>

#include "embedded/stage_shaders.hpp"
#include "stage/backdrop.hpp"

namespace mote::program {
namespace {

/// A stage has no textures to give, so it shows a host's texture as plain white.
gl::Texture make_white(const gl::Context& gl) {
    constexpr std::uint32_t white = 0xffffffff;
    gl::Texture texture(gl);
    gl.BindTexture(GL_TEXTURE_2D, texture);
    gl.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &white);
    return texture;
}

DrawOptions options_for(const Camera& camera, const Light& light) {
    return {.view = camera.view, .projection = camera.projection, .target = Encoding::linear, .light = light};
}

}  // namespace

struct Stage::State {
    /// Leaves the solids and the particles in `hdr`.
    Result<> draw_scene(const World& world, const Composition& composition, glm::ivec2 size) {
        const int samples = composition.multisample && size.x * size.y <= 3840 * 2160 ? most_samples : 0;
        const TargetFormat sampled{.size = size, .depth = true, .samples = samples};
        const TargetFormat resolved{.size = size, .depth = true};

        if (auto bound = raw.bind(sampled); !bound) return bound;
        composition.draw_solids ? composition.draw_solids() : raw.clear();
        if (auto bound = hdr.bind(resolved); !bound) return bound;
        hdr.copy_from(raw, GL_DEPTH_BUFFER_BIT);

        DrawOptions options = options_for(composition.camera, composition.light);
        options.depth_texture = hdr.depth();
        raw.bind(sampled);
        if (auto drawn = renderer.draw(world, options); !drawn) return drawn;
        hdr.bind(resolved);
        hdr.copy_from(raw, GL_COLOR_BUFFER_BIT);
        return {};
    }

    /// Reads back what `draw` puts in the framebuffer that it is given.
    Result<Image> capture(glm::ivec2 size, const std::function<Result<>(GLuint)>& draw) {
        if (const auto bound = print.bind({size, GL_RGBA8}); !bound) return bound.error();
        if (const auto drawn = draw(print.framebuffer()); !drawn) return drawn.error();

        Image image{static_cast<std::uint32_t>(size.x), static_cast<std::uint32_t>(size.y)};
        const std::ptrdiff_t row = std::ptrdiff_t{4} * size.x;
        image.rgba.resize(row * size.y);
        gl->ReadPixels(0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, image.rgba.data());
        for (int y = 0; y < size.y / 2; ++y) {  // OpenGL's rows go up.
            const auto top = image.rgba.begin() + y * row;
            std::swap_ranges(top, top + row, image.rgba.end() - (y + 1) * row);
        }
        return image;
    }

    std::unique_ptr<gl::Context> gl;
    Renderer renderer;
    Backdrop backdrop;
    Blur blur;
    Filter finish;
    gl::Texture white = make_white(*gl);
    int most_samples =
        std::min({4, gl->integer(GL_MAX_COLOR_TEXTURE_SAMPLES), gl->integer(GL_MAX_DEPTH_TEXTURE_SAMPLES)});
    Target raw{*gl};  ///< What is drawn into.
    Target hdr{*gl};  ///< Copies of its depth and colour, which shaders can read.
    Pyramid bloom{};
    Target print{*gl};
};

Result<Stage> Stage::create(const GlLoader& loader) {
    auto gl = gl::Context::load(loader, {3, 3}, "drawing");
    if (!gl) return gl.error();
    auto renderer = Renderer::create(loader);
    if (!renderer) return renderer.error();
    auto backdrop = Backdrop::create(**gl);
    if (!backdrop) return backdrop.error();
    auto blur = Blur::create(**gl);
    if (!blur) return blur.error();
    auto finish = Filter::create(**gl, embedded::stage_shaders::finish_frag);
    if (!finish) return finish.error();
    return Stage(std::make_unique<State>(State{*std::move(gl), *std::move(renderer), *std::move(backdrop),
                                               *std::move(blur), *std::move(finish)}));
}

Stage::Stage(std::unique_ptr<State> state) : state_(std::move(state)) {}
Stage::Stage(Stage&&) noexcept = default;
Stage& Stage::operator=(Stage&&) noexcept = default;
Stage::~Stage() = default;

Result<> Stage::prepare(const Effect& effect) {
    return state_->renderer.prepare(effect);
}

Result<> Stage::draw(const World& world, const Effect& effect, const Shot& shot,
                     const Destination& destination) {
    if (destination.size.x <= 0 || destination.size.y <= 0) return {};
    State& state = *state_;
    for (const Emitter& emitter : effect.spec().emitters) {
        if (!emitter.host_texture.empty()) state.renderer.set_texture(emitter.host_texture, {state.white});
    }
    const Scene& scene = effect.spec().scene;
    const float aspect = static_cast<float>(destination.size.x) / static_cast<float>(destination.size.y);
    Composition composition{
        .camera = {shot.camera.view(), shot.camera.projection(aspect)},
        .light = {scene.light_direction, scene.light, scene.ambient},
        .bloom = scene.bloom,
        .exposure = scene.exposure,
        // Sprites smooth their own edges.
        .multisample = std::ranges::count(effect.spec().emitters, Form::mesh, &Emitter::form) > 0,
        .clear_borders = shot.clear_borders};
    if (!destination.transparent) {
        const auto draw_particles = [&](const glm::mat4& view, const glm::mat4& projection) {
            return state.renderer.draw(world, options_for({view, projection}, composition.light));
        };
        if (auto prepared = state.backdrop.prepare(scene, shot, destination.size, state.blur, draw_particles);
            !prepared)
            return prepared;
        composition.draw_solids = [&] { state.backdrop.draw(scene, shot, aspect); };
    }
    return draw(world, composition, destination);
}

Result<> Stage::draw(const World& world, const Composition& composition, const Destination& destination) {
    if (destination.size.x <= 0 || destination.size.y <= 0) return {};
    State& state = *state_;
    if (auto drawn = state.draw_scene(world, composition, destination.size); !drawn) return drawn;
    const auto halo = state.blur.apply(state.hdr, state.bloom, {.spread = 0.75f, .highlights = true});
    if (!halo) return halo.error();

    state.gl->BindFramebuffer(GL_FRAMEBUFFER, destination.framebuffer);
    state.gl->Viewport(0, 0, destination.size.x, destination.size.y);
    state.finish.use();
    state.finish.set_texture("u_source", 0, state.hdr.color());
    state.finish.set_texture("u_halo", 1, *halo);
    state.finish.set("u_bloom", 0.3f * composition.bloom);
    state.finish.set("u_exposure", composition.exposure);
    state.finish.set("u_transparent", destination.transparent);
    state.finish.set("u_clear_borders", composition.clear_borders);
    state.finish.run();
    state.gl->ActiveTexture(GL_TEXTURE0);
    return {};
}

Result<Image> Stage::photograph(const World& world, const Effect& effect, const Shot& shot, glm::ivec2 size,
                                bool transparent) {
    return state_->capture(size, [&](GLuint framebuffer) {
        return draw(world, effect, shot, {size, framebuffer, transparent});
    });
}

Result<Image> Stage::photograph(const World& world, const Composition& composition, glm::ivec2 size) {
    return state_->capture(size,
                           [&](GLuint framebuffer) { return draw(world, composition, {size, framebuffer}); });
}

const DrawStatistics& Stage::statistics() const {
    return state_->renderer.statistics();
}

}  // namespace mote::program
