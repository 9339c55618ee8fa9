#include "order/merger.hpp"

namespace mote::order {
namespace {

constexpr std::uint32_t none = ~0U;
constexpr std::array mixings{Mixing::covers, Mixing::adds, Mixing::multiplies};

/// A grid holds draws in 15 bits. This stands for any later one, and is read as the last of all.
constexpr std::int16_t late_draw = 0x7FFF;

}  // namespace

std::uint32_t Merger::last_draw_under(const Piece& piece) const {
    std::int16_t last = 0;
    for (const Mixing mixing : mixings) {
        if (commute(mixing, piece.mixing) || (mixings_drawn_ >> static_cast<unsigned>(mixing) & 1U) == 0)
            continue;
        const Grid& grid = grids_[static_cast<std::size_t>(mixing)];
        for (int y = piece.tiles.bottom; y <= piece.tiles.top; ++y) {
            for (int x = piece.tiles.left; x <= piece.tiles.right; ++x) last = std::max(last, grid[y][x]);
        }
    }
    return last == late_draw ? static_cast<std::uint32_t>(draws_.size() - 1) : last;
}

void Merger::cover(const Piece& piece, std::uint32_t draw) {
    Grid& grid = grids_[static_cast<std::size_t>(piece.mixing)];
    const unsigned bit = 1U << static_cast<unsigned>(piece.mixing);
    if ((std::exchange(mixings_drawn_, mixings_drawn_ | bit) & bit) == 0) grid = {};
    const auto value = static_cast<std::int16_t>(std::min<std::uint32_t>(draw, late_draw));
    const TileRect tiles = piece.tiles;
    for (int y = tiles.bottom; y <= tiles.top; ++y) {
        for (int x = tiles.left; x <= tiles.right; ++x) grid[y][x] = std::max(grid[y][x], value);
    }
}

std::uint32_t Merger::draw_from(std::uint32_t earliest, std::uint32_t source) {
    std::uint32_t found = none;
    for (std::uint32_t draw = latest_draw_[source]; draw != none && draw >= earliest;
         draw = earlier_draw_[draw])
        found = draw;
    if (found != none) return found;
    extra_draws_ += latest_draw_[source] != none ? 1 : 0;
    earlier_draw_.push_back(std::exchange(latest_draw_[source], static_cast<std::uint32_t>(draws_.size())));
    draws_.push_back(source);
    return latest_draw_[source];
}

bool Merger::try_to_merge(std::span<const Piece> pieces, std::span<Segment> segments, std::size_t unordered,
                          std::uint32_t most_extra_draws) {
    draws_.clear();
    earlier_draw_.clear();
    std::ranges::fill(latest_draw_, none);
    earliest_.assign(pieces.size(), none);
    open_.clear();
    mixings_drawn_ = 0;
    extra_draws_ = 0;

    // The unordered segments take a draw for each source, in the order of the sources.
    const std::span furthest = std::span(sequence_).first(unordered);
    sources_unordered_.assign(latest_draw_.size(), 0);
    for (const std::uint32_t index : furthest) sources_unordered_[pieces[segments[index].piece].source] = 1;
    for (std::uint32_t source = 0; source < latest_draw_.size(); ++source) {
        if (sources_unordered_[source] != 0) draw_from(0, source);
    }
    for (const std::uint32_t index : furthest)
        segments[index].draw = latest_draw_[pieces[segments[index].piece].source];
    const auto floor = static_cast<std::uint32_t>(std::max<std::size_t>(draws_.size(), 1) - 1);

    // A piece reads the grids at its first segment and writes one at its last. In between it is open, and
    // open pieces hear of each segment directly, which costs less than a large rectangle each time.
    for (const std::uint32_t index : std::span(sequence_).subspan(unordered)) {
        Segment& segment = segments[index];
        const Piece& piece = pieces[segment.piece];
        const auto conflicts = [&](const Open& other) {
            return other.tiles.overlaps(piece.tiles) && !commute(other.mixing, piece.mixing);
        };
        std::uint32_t& earliest = earliest_[segment.piece];
        if (earliest == none) {
            earliest = std::max(last_draw_under(piece), floor);
            for (const Open& other : open_)
                earliest = conflicts(other) ? std::max(earliest, other.last_draw) : earliest;
            open_.push_back({piece.tiles, piece.mixing, segment.piece, 0});
        }
        segment.draw = draw_from(earliest, piece.source);
        if (extra_draws_ > most_extra_draws) return false;

        Open* own = nullptr;
        for (Open& other : open_) {
            if (other.piece == segment.piece) own = &other;
            if (conflicts(other)) earliest_[other.piece] = std::max(earliest_[other.piece], segment.draw);
        }
        own->last_draw = segment.draw;
        if (index + 1 == segments.size() || segments[index + 1].piece != segment.piece) {
            *own = open_.back();
            open_.pop_back();
            cover(piece, segment.draw);
        }
    }
    return true;
}

void Merger::merge(std::span<const Piece> pieces, std::span<Segment> segments, std::uint32_t sources,
                   std::uint32_t most_extra_draws) {
    // A segment that ends at a key lies behind a flat one at that key. Of flat ones, the later instance is in
    // front. Others go by source, so that the slices of several instances share draws.
    keyed_.clear();
    for (std::uint32_t index = 0; index < segments.size(); ++index) {
        const Segment& segment = segments[index];
        const std::uint32_t tie = segment.flat ? 0x80000000U | segment.serial : pieces[segment.piece].source;
        keyed_.emplace_back(std::uint64_t{lanes::ordered_word(-segment.key)} << 32U | tie, index);
    }
    std::ranges::sort(keyed_);
    sequence_.resize(keyed_.size());
    std::ranges::transform(keyed_, sequence_.begin(), [](const auto& entry) { return entry.second; });

    latest_draw_.resize(sources);
    grids_.resize(mixings.size());
    std::size_t ordered = segments.size();
    while (!try_to_merge(pieces, segments, segments.size() - ordered, most_extra_draws)) ordered /= 2;
}

}  // namespace mote::order
