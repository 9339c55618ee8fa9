#include "stage/blur.hpp"

#include "embedded/stage_shaders.hpp"

namespace mote::program {

Result<Blur> Blur::create(const gl::Context& gl) {
    auto shrink = Filter::create(gl, embedded::stage_shaders::shrink_frag);
    if (!shrink) return shrink.error();
    auto grow = Filter::create(gl, embedded::stage_shaders::grow_frag);
    if (!grow) return grow.error();
    return Blur(gl, *std::move(shrink), *std::move(grow));
}

Result<GLuint> Blur::apply(const Target& source, Pyramid& pyramid, const BlurOptions& options) {
    // Levels taller than this add nothing, so that the blur looks the same in a larger picture.
    constexpr int finest_rows = 400, coarsest_rows = 8;

    shrink_.use();
    std::size_t levels = 0;
    glm::ivec2 size = source.format().size;
    do {
        if (pyramid.size() == levels) pyramid.emplace_back(gl_);
        size = (size + 1) / 2;
        if (const auto bound = pyramid[levels].bind({size}); !bound) return bound.error();
        shrink_.set_texture("u_source", 0, levels == 0 ? source.color() : pyramid[levels - 1].color());
        shrink_.set("u_highlights", options.highlights && levels == 0);
        shrink_.run();
        ++levels;
    } while (size.y > coarsest_rows);

    grow_.use();
    gl_.Enable(GL_BLEND);
    gl_.BlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
    while (--levels > 0) {
        Target& finer = pyramid[levels - 1];
        finer.bind(finer.format());
        gl_.BlendColor(0, 0, 0, finer.format().size.y > finest_rows ? 1 : options.spread);
        grow_.set_texture("u_source", 0, pyramid[levels].color());
        grow_.run();
    }
    gl_.Disable(GL_BLEND);
    return pyramid.front().color();
}

}  // namespace mote::program
