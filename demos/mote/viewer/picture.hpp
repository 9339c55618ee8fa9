#pragma once

#include "stage/stage.hpp"
#include "stage/target.hpp"
#include "viewer/playback.hpp"

namespace mote::viewer {

/// The stage's picture. It is kept while nothing in it changes, so that the controls stay quick over a heavy
/// effect that is paused.
class Picture {
public:
    Picture(const gl::Context& gl, program::Stage stage) : gl_(gl), stage_(std::move(stage)), kept_(gl) {}

    /// Fills the bottom left `size` of the window. `changed` says that the particles or the effect have.
    Result<> draw(const Playback& playback, bool changed, const program::Shot& shot, glm::ivec2 size);

    const DrawStatistics& statistics() const { return stage_.statistics(); }

private:
    const gl::Context& gl_;
    program::Stage stage_;
    program::Target kept_;
    glm::mat4 seen_from_{0};
};

}  // namespace mote::viewer
