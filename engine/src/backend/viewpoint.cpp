#include "backend/viewpoint.hpp"

#include <cmath>

namespace mote {

using namespace kernels;

Viewpoint::Viewpoint(const Camera& camera, bool cull) : culls(cull) {
    // Multiplied here and not by GLM, whose inline code the linker may take from the host, with its flags.
    const auto clip_row = [&](int row) {
        Vec4<float> sum{};
        for (int k = 0; k < 4; ++k) {
            const auto& view = camera.view;
            sum =
                sum + Vec4<float>{view[0][k], view[1][k], view[2][k], view[3][k]} * camera.projection[k][row];
        }
        return sum;
    };
    const Vec4<float> w = clip_row(3);
    const bool perspective = w.x != 0 || w.y != 0 || w.z != 0;
    const Vec4<float> depth = perspective ? w : clip_row(2) * (camera.reversed_z ? -1.0f : 1.0f);
    forward = {depth.x, depth.y, depth.z};
    planes = {w + clip_row(0), w - clip_row(0), w + clip_row(1), w - clip_row(1), w};
}

Result<std::optional<Viewpoint>> Viewpoint::of(const ExtractOptions& options) {
    if (!options.camera) return std::optional<Viewpoint>();
    for (int index = 0; index < 16; ++index) {
        const float sum =
            options.camera->view[index / 4][index % 4] + options.camera->projection[index / 4][index % 4];
        if (!std::isfinite(sum)) return Error{"the camera's view and projection must be finite"};
    }
    return std::optional(Viewpoint(*options.camera, options.cull));
}

}  // namespace mote
