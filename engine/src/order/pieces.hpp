#pragma once

// What the order of drawing is worked out from. It takes three passes over one layer of one view:
//
//   file_order.hpp  gives each piece a range of keys: its depths, changed where the file's order must hold
//   cutter.hpp      cuts pieces into segments where they pass through each other
//   merger.hpp      puts segments into as few draws as it can, from the greatest key to the least

#include <algorithm>
#include <cstdint>

#include "kernels/extent.hpp"

namespace mote::order {

using kernels::Mixing;

/// `back` is at least `front`.
struct DepthRange {
    float back, front;

    float thickness() const { return back - front; }
    friend DepthRange operator|(DepthRange a, DepthRange b) {
        return {std::max(a.back, b.back), std::min(a.front, b.front)};
    }
};

/// The screen is a grid of so many tiles each way.
constexpr int tiles_across = 64;

/// The first and last tile that something touches, each way.
struct TileRect {
    std::uint8_t left, bottom, right, top;

    bool overlaps(TileRect other) const {
        return left <= other.right && other.left <= right && bottom <= other.top && other.bottom <= top;
    }
    friend TileRect operator|(TileRect a, TileRect b) {
        return {std::min(a.left, b.left), std::min(a.bottom, b.bottom), std::max(a.right, b.right),
                std::max(a.top, b.top)};
    }
};

/// The particles of one clump in one source.
struct Piece {
    std::uint32_t source;
    std::uint32_t route;
    kernels::Extent<float> box;  ///< Of all that it draws.
    DepthRange depths;           ///< Of its particles' centres.
    DepthRange keys;             ///< Keys run evenly over this as depths do over theirs.
    TileRect tiles;
    Mixing mixing;
    float compact_depth;  ///< Up to this thickness it counts as compact.
    float share_of_file;  ///< Of its effect's sources, the share that end with its own.
};

/// Consecutive pieces, in the order of their effect's file.
struct Clump {
    std::uint32_t first_piece, pieces;
    std::uint32_t serial;  ///< Of its instance.
    float bias;
    float slice;  ///< The thickness that it is cut to where it must be.

    bool deep = false;  ///< Its cuts move to the nearest line of a grid that all deep clumps share.

    // Set by keep_file_order
    DepthRange keys{};
    TileRect tiles{};
    Mixing mixing{};           ///< `covers` unless all its pieces commute.
    bool interleaves = false;  ///< Its own pieces pass through each other.
};

/// The part of a piece between two depths.
struct Segment {
    std::uint32_t piece;
    std::uint32_t serial;
    float key;         ///< Of its front.
    bool flat;         ///< All its particles have that key.
    float back_depth;  ///< Where it takes over from the segment before it, if that is of the same piece.
    std::uint32_t draw = 0;
};

}  // namespace mote::order
