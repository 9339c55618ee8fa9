#include "viewer/picture.hpp"

#include <utility>

namespace mote::viewer {

Result<> Picture::draw(const Playback& playback, bool changed, const program::Shot& shot, glm::ivec2 size) {
    const glm::mat4 camera = shot.camera.projection(1) * shot.camera.view();
    Result<> result;
    if (std::exchange(seen_from_, camera) != camera || changed || kept_.format().size != size) {
        if (Result<> bound = kept_.bind({.size = size, .color = GL_RGBA8}); !bound) return bound;
        result = stage_.draw(playback.world(), playback.effect(), shot, {size, kept_.framebuffer()});
    }
    gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, kept_.framebuffer());
    gl_.BlitFramebuffer(0, 0, size.x, size.y, 0, 0, size.x, size.y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    return result;
}

}  // namespace mote::viewer
