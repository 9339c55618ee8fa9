#pragma once

#include <span>
#include <vector>

#include "backend/footprint.hpp"
#include "backend/view_volume.hpp"
#include "order/pieces.hpp"

namespace mote::order {

/// Cuts pieces where clumps overlap both in depth and on the screen. Each of two such clumps is cut at the
/// other's ends and slices, so that between two cuts they share a key. Cuts move smoothly with the camera,
/// and a tie always goes the same way, so particles change places one by one.
class Cutter {
public:
    /// Cuts in one layer. They go to the nearest clumps; after the first half, clumps are cut only at each
    /// other's ends.
    static constexpr std::size_t most_cuts = 4096;
    /// The lines of the grid that deep clumps are cut on are this share of the view's height apart.
    static constexpr float grid_spacing = 1.0f / 64;

    /// Replaces `segments` with those of each piece in turn, from back to front. Nothing is cut nearer than
    /// `eye_depth`.
    void cut(std::span<const Clump> clumps, std::span<const Piece> pieces, const ViewVolume& view,
             std::vector<Segment>& segments);
    std::size_t bytes() const { return footprint(by_depth_, cuts_, sliced_, keys_); }

private:
    struct Cut {
        std::uint32_t clump;
        float key;
    };

    /// What the sweep over depth reads of a clump.
    struct Entry {
        DepthRange keys;
        TileRect tiles;
        Mixing mixing;
        std::uint32_t clump;
    };

    void find_overlaps(std::span<const Clump> clumps, std::span<const Piece> pieces, float eye_depth);

    std::vector<Entry> by_depth_;
    std::vector<Cut> cuts_;
    std::vector<std::uint8_t> sliced_;  ///< By clump.
    std::vector<float> keys_;
};

}  // namespace mote::order
