#pragma once

// What an effect's Scene asks for: where the camera stands, and how the instance moves.

#include <mote/world.hpp>

#include "stage/camera.hpp"

namespace mote::program {

struct Shot {
    OrbitCamera camera;
    float floor = 0;   ///< The height of the ground.
    float extent = 5;  ///< The camera's first distance, which sets the scale of the ground's shading.
    bool clear_borders = false;  ///< A transparent picture fades out before its edges.
};

enum class Framing {
    view,    ///< A few strays may leave the picture.
    sprite,  ///< All of the effect is in it, with room for its glow.
};

/// The scene's own camera. Without one, it plays a sample of the effect for up to twice `time` (the scene's
/// own when left out) and frames that in a picture of this aspect.
Shot frame_effect(const Effect& effect, float aspect, std::optional<double> time = {},
                  Framing framing = Framing::view);

/// Where the scene's orbit has the instance at `time`.
Transform scene_transform(const Scene& scene, double time);

/// Steps the world from one time to a later one, and flies the instance along the scene's orbit.
Result<> advance(World& world, Instance instance, const Scene& scene, double from, double to);

}  // namespace mote::program
