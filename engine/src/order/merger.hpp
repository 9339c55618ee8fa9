#pragma once

#include <array>
#include <span>
#include <vector>

#include "backend/footprint.hpp"
#include "order/pieces.hpp"

namespace mote::order {

/// Takes segments from back to front, and puts each into the earliest draw of its source that comes after all
/// that it must cover. So draws merge wherever the order cannot show.
class Merger {
public:
    /// Sets each segment's draw. Sources are numbered below `sources`. If it would take more than
    /// `most_extra_draws` beyond one for each source, the furthest segments go by source alone.
    void merge(std::span<const Piece> pieces, std::span<Segment> segments, std::uint32_t sources,
               std::uint32_t most_extra_draws);

    /// The source of each draw.
    std::span<const std::uint32_t> draws() const { return draws_; }
    /// The segments' indices, from back to front.
    std::span<const std::uint32_t> sequence() const { return sequence_; }
    std::size_t bytes() const {
        return footprint(keyed_, sequence_, draws_, earlier_draw_, latest_draw_, earliest_,
                         sources_unordered_, open_, grids_);
    }

private:
    /// A piece of which some segments have been placed, and some not.
    struct Open {
        TileRect tiles;
        Mixing mixing;
        std::uint32_t piece;
        std::uint32_t last_draw;
    };

    /// For each tile, the last draw of a finished piece that touches it.
    using Grid = std::array<std::array<std::int16_t, tiles_across>, tiles_across>;

    bool try_to_merge(std::span<const Piece> pieces, std::span<Segment> segments, std::size_t unordered,
                      std::uint32_t most_extra_draws);
    std::uint32_t last_draw_under(const Piece& piece) const;
    void cover(const Piece& piece, std::uint32_t draw);
    std::uint32_t draw_from(std::uint32_t earliest, std::uint32_t source);

    std::vector<std::pair<std::uint64_t, std::uint32_t>> keyed_;
    std::vector<std::uint32_t> sequence_;
    std::vector<std::uint32_t> draws_;
    std::vector<std::uint32_t> earlier_draw_;  ///< By draw: the one before it of the same source.
    std::vector<std::uint32_t> latest_draw_;   ///< By source.
    std::vector<std::uint32_t> earliest_;      ///< By piece: the first draw that its next segment may join.
    std::vector<std::uint8_t> sources_unordered_;
    std::vector<Open> open_;
    std::vector<Grid> grids_;  ///< By Mixing.
    std::uint32_t extra_draws_ = 0;
    unsigned mixings_drawn_ = 0;  ///< A bit for each grid that is in use.
};

}  // namespace mote::order
