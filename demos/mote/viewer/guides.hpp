#pragma once

#include <glm/mat4x4.hpp>

#include "viewer/controls.hpp"

namespace mote::viewer {

/// Outlines an emitter's shape, forces and colliders over the picture. `to_clip` starts from the instance's
/// axes.
void draw_guides(const Area& view, const glm::mat4& to_clip, const Emitter& emitter);

}  // namespace mote::viewer
