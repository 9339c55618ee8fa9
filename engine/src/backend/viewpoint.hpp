#pragma once

#include <array>

#include <mote/instance_data.hpp>

#include "kernels/extent.hpp"

namespace mote {

/// What sorting and culling need of a camera.
struct Viewpoint {
    Viewpoint(const Camera& camera, bool cull);
    /// Empty when the options have no camera.
    static Result<std::optional<Viewpoint>> of(const ExtractOptions& options);

    kernels::Vec3<float> forward;  ///< Depth grows along it.
    std::array<kernels::Vec4<float>, kernels::view_planes> planes;
    bool culls;
};

}  // namespace mote
