#pragma once

// Where a clump lies in a view.

#include <cmath>

#include "backend/view_volume.hpp"
#include "order/pieces.hpp"

namespace mote::order {

/// Of a box's points.
inline DepthRange depths_of(kernels::Vec3<float> centre, kernels::Vec3<float> half_size,
                            const ViewVolume& view) {
    const float middle = dot(centre, view.forward);
    const float spread = rough_length(half_size * view.forward);
    return {middle + spread, middle - spread};
}

struct Footprint {
    TileRect tiles;
    bool mostly_outside;  ///< Less than half of the box's picture, or of its depth, is in view.
};

/// Of a box that meets the view. It is interval arithmetic on x / w and y / w.
inline Footprint footprint_of(kernels::Vec3<float> centre, kernels::Vec3<float> half_size,
                              const ViewVolume& view) {
    constexpr std::uint8_t last = tiles_across - 1;
    const float w = ViewVolume::value_at(view.clip_w, centre);
    const float w_spread = ViewVolume::spread(view.clip_w, half_size);
    const bool reaches_eye = !(w - w_spread > w * 1e-6f);
    const float per_far_w = 1 / std::max(w + w_spread, lanes::tiny);
    const float per_near_w = reaches_eye ? 1e6f * per_far_w : 1 / (w - w_spread);

    Footprint footprint{};
    float share_in_view = 1;
    const auto span = [&](kernels::Vec4<float> row, std::uint8_t& first_tile, std::uint8_t& last_tile) {
        const float middle = ViewVolume::value_at(row, centre);
        const float low = middle - ViewVolume::spread(row, half_size);
        const float high = middle + ViewVolume::spread(row, half_size);
        const float from = std::min(low * per_far_w, low * per_near_w);
        const float to = std::max(high * per_far_w, high * per_near_w);
        if (from < -1 || to > 1)
            share_in_view *=
                std::max(std::min(to, 1.0f) - std::max(from, -1.0f), 0.0f) / std::max(to - from, lanes::tiny);
        // A quarter of a tile more, for sprites that are drawn larger than they are.
        const auto tile = [&](float x, float margin) {
            return static_cast<std::uint8_t>(
                std::min<float>(last, std::max(0.0f, (x + 1) * (tiles_across / 2.0f) + margin)));
        };
        first_tile = tile(from, -0.25f);
        last_tile = std::max(tile(to, 0.25f), first_tile);
    };
    span(view.clip_x, footprint.tiles.left, footprint.tiles.right);
    span(view.clip_y, footprint.tiles.bottom, footprint.tiles.top);
    footprint.mostly_outside = share_in_view < 0.5f || ViewVolume::value_at(view.planes.back(), centre) < 0;
    return footprint;
}

}  // namespace mote::order
