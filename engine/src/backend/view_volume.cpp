#include "backend/view_volume.hpp"

#include <cmath>

namespace mote {

using namespace kernels;

ViewVolume::ViewVolume(const Camera& camera, bool cull) : culls(cull) {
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
    const auto normal = [](Vec4<float> row) { return Vec3<float>{row.x, row.y, row.z}; };
    const Vec4<float> w = clip_w = clip_row(3);
    clip_x = clip_row(0);
    clip_y = clip_row(1);
    const Vec4<float> z = clip_row(2) * (camera.reversed_z ? -1.0f : 1.0f);
    const float w_per_depth = length(normal(w));
    const bool perspective = w_per_depth > 0;
    forward = unit_or(normal(perspective ? w : z), {});
    eye_depth = perspective ? -w.w / w_per_depth : -HUGE_VALF;
    const float height_per_w = 2 / std::max(length(normal(clip_y)), tiny);
    height_at_zero = w.w * height_per_w;
    height_per_depth = w_per_depth * height_per_w;

    // z <= w holds under every depth convention. An orthographic view is not culled by depth, because the
    // range of a 2D host's is arbitrary.
    const Vec4<float> wide = w * (1 + guard_band);
    planes = {wide + clip_x, wide - clip_x, wide + clip_y, wide - clip_y, w, perspective ? w - z : w};
    for (Vec4<float>& plane : planes) {
        // An infinite far plane has a normal of mere rounding.
        const float size = length(normal(plane));
        plane = size > std::max(w_per_depth * 1e-5f, tiny) ? plane * (1 / size) : Vec4<float>{};
    }
}

Result<std::optional<ViewVolume>> ViewVolume::of(const ExtractOptions& options) {
    if (!options.camera) return std::optional<ViewVolume>();
    for (int index = 0; index < 16; ++index) {
        const float sum =
            options.camera->view[index / 4][index % 4] + options.camera->projection[index / 4][index % 4];
        if (!std::isfinite(sum)) return Error{"the camera's view and projection must be finite"};
    }
    return std::optional(ViewVolume(*options.camera, options.cull));
}

}  // namespace mote
