#include <mote/gl.hpp>

#include "c/objects.hpp"

using namespace mote;
using namespace mote::c;

static_assert(MOTE_ENCODING_PLAIN == static_cast<int>(Encoding::plain));

struct mote_renderer {
    Renderer renderer;
};

namespace {

Result<std::optional<Encoding>> to_encoding(mote_encoding encoding) {
    if (encoding == MOTE_ENCODING_OF_FORMAT) return std::optional<Encoding>();
    const auto converted = to_enum(encoding, Encoding::plain, "mote_encoding");
    if (!converted) return converted.error();
    return std::optional(*converted);
}

Result<DrawOptions> convert(const mote_draw_options* options) {
    if (options == nullptr) return DrawOptions{};
    const mote_draw_options& o = *options;
    const auto target = to_encoding(o.target);
    if (!target) return target.error();
    const Camera camera = to_cpp(o.camera);
    const glm::ivec2 viewport(o.viewport_width, o.viewport_height);
    return DrawOptions{.view = camera.view,
                       .projection = camera.projection,
                       .reversed_z = camera.reversed_z,
                       .zero_to_one = o.zero_to_one,
                       .target = *target,
                       .viewport = viewport == glm::ivec2(0) ? std::nullopt : std::optional(viewport),
                       .depth_test = o.depth_test,
                       .depth_texture = o.depth_texture,
                       .depth_multisampled = o.depth_multisampled,
                       .light = {to_cpp(o.light_direction), to_cpp(o.light_color), to_cpp(o.ambient)},
                       .layers = o.layers,
                       .cull = o.cull,
                       .views = o.views};
}

}  // namespace

mote_renderer_options mote_default_renderer_options() {
    return {RendererOptions{}.restore_state, RendererOptions{}.reset_unpacking};
}

mote_result mote_renderer_create(mote_gl_loader loader, const mote_renderer_options* options,
                                 mote_renderer** renderer, mote_error* error) {
    return call(error, {{loader, "loader"}, {renderer, "renderer"}}, [&] {
        const mote_renderer_options given = options != nullptr ? *options : mote_default_renderer_options();
        return hand_over(Renderer::create(loader, {given.restore_state, given.reset_unpacking}), renderer);
    });
}

void mote_renderer_destroy(mote_renderer* renderer) {
    delete renderer;
}

mote_result mote_renderer_abandon(mote_renderer* renderer, mote_error* error) {
    return call(error, {{renderer, "renderer"}}, [&] { renderer->renderer.abandon(); });
}

mote_result mote_renderer_prepare(mote_renderer* renderer, const mote_effect* effect, mote_error* error) {
    return call(error, {{renderer, "renderer"}, {effect, "effect"}},
                [&] { return renderer->renderer.prepare(effect->effect); });
}

mote_host_texture mote_default_host_texture(uint32_t texture) {
    return {.texture = texture, .encoding = MOTE_ENCODING_OF_FORMAT};
}

mote_result mote_renderer_set_texture(mote_renderer* renderer, const char* name,
                                      const mote_host_texture* texture, mote_error* error) {
    return call(error, {{renderer, "renderer"}, {name, "name"}, {texture, "texture"}}, [&] {
        return then(to_encoding(texture->encoding), [&](std::optional<Encoding> encoding) {
            return renderer->renderer.set_texture(
                name, {texture->texture, encoding, texture->premultiplied, texture->bottom_up});
        });
    });
}

mote_draw_options mote_default_draw_options() {
    const DrawOptions o;
    mote_draw_options options{.target = MOTE_ENCODING_OF_FORMAT,
                              .depth_test = o.depth_test,
                              .light_direction = to_c(o.light.direction),
                              .light_color = to_c(o.light.color),
                              .ambient = to_c(o.light.ambient),
                              .layers = o.layers,
                              .cull = o.cull,
                              .views = o.views};
    for (const int diagonal : {0, 5, 10, 15})
        options.camera.view[diagonal] = options.camera.projection[diagonal] = 1;
    return options;
}

mote_result mote_draw(mote_renderer* renderer, const mote_world* world, const mote_draw_options* options,
                      mote_error* error) {
    return call(error, {{renderer, "renderer"}, {world, "world"}}, [&] {
        return then(convert(options), [&](const DrawOptions& converted) {
            return renderer->renderer.draw(world->world, converted);
        });
    });
}

mote_result mote_draw_extracted(mote_renderer* renderer, const mote_world* world, const void* memory,
                                size_t size, const mote_draw_options* options, mote_error* error) {
    return call(error, {{renderer, "renderer"}, {world, "world"}, {memory, size, "memory"}}, [&] {
        const std::span data(static_cast<const std::byte*>(memory), size);
        return then(convert(options), [&](const DrawOptions& converted) {
            return renderer->renderer.draw(data, world->extracted, converted);
        });
    });
}

mote_result mote_get_draw_statistics(const mote_renderer* renderer, mote_draw_statistics* statistics,
                                     mote_error* error) {
    return call(error, {{renderer, "renderer"}, {statistics, "statistics"}}, [&] {
        const DrawStatistics& s = renderer->renderer.statistics();
        *statistics = {s.draw_calls,  s.uploaded_bytes, s.extract_time,
                       s.upload_time, s.draw_time,      s.shaders_compiled};
    });
}
