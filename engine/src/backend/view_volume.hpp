#pragma once

#include <algorithm>

#include <mote/instance_data.hpp>

#include "kernels/routing.hpp"

namespace mote {

/// What ordering and culling need of a camera.
struct ViewVolume : kernels::ViewData {
    /// How much wider than the view its planes are. A sprite that is drawn larger than it is, as the smallest
    /// are, can reach in from there.
    static constexpr float guard_band = 1.0f / 16;

    ViewVolume(const Camera& camera, bool cull);
    /// Empty when the options have no camera.
    static Result<std::optional<ViewVolume>> of(const ExtractOptions& options);

    bool contains(kernels::Vec3<float> point) const { return meets(point, {}); }

    /// Whether a box along the axes may reach into the view.
    bool meets(kernels::Vec3<float> centre, kernels::Vec3<float> half_size) const {
        for (const kernels::Vec4<float>& plane : planes) {
            if (value_at(plane, centre) < -spread(plane, half_size)) return false;
        }
        return true;
    }

    bool meets(const kernels::Extent<float>& box) const {
        return meets((box.low + box.high) * 0.5f, (box.high - box.low) * 0.5f);
    }

    /// Whether all of a box is in view.
    bool contains(const kernels::Extent<float>& box) const {
        return std::ranges::all_of(planes, [&](const kernels::Vec4<float>& plane) {
            return value_at(plane, (box.low + box.high) * 0.5f) >= spread(plane, (box.high - box.low) * 0.5f);
        });
    }

    static float value_at(kernels::Vec4<float> row, kernels::Vec3<float> point) {
        return row.x * point.x + row.y * point.y + row.z * point.z + row.w;
    }

    /// How far the value at a box's corner can be from that at its centre.
    static float spread(kernels::Vec4<float> row, kernels::Vec3<float> half_size) {
        return lanes::rough_length(kernels::Vec3<float>{row.x, row.y, row.z} * half_size);
    }

    /// The height of the view at a depth, in the world's units.
    float height_at(float depth) const { return std::max(height_at_zero + height_per_depth * depth, 0.0f); }

    kernels::Vec4<float> clip_x, clip_y, clip_w;  ///< Rows of the matrix from the world to clip space.
    float eye_depth;                              ///< Nothing nearer is seen.
    float height_at_zero, height_per_depth;
    bool culls;
};

}  // namespace mote
