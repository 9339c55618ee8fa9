#pragma once

#include <array>

#include <mote/instance_data.hpp>

#include "kernels/appearance.hpp"

namespace mote {

/// What sorting and culling need of a camera.
struct Viewpoint {
    Viewpoint(const Camera& camera, bool cull);
    /// Empty when the options have no camera.
    static Result<std::optional<Viewpoint>> of(const ExtractOptions& options);

    bool sees(const kernels::Extent<float>& box) const;

    kernels::Vec3<float> forward;  ///< Depth grows along it.
    /// The four sides and the plane of the eye, facing in; all zero when nothing is culled. The near and far
    /// planes are left to the rasteriser, as they depend on the host's depth convention.
    std::array<kernels::Vec4<float>, 5> planes{};
    bool culls;
};

}  // namespace mote
