#include "order/cutter.hpp"

#include <cmath>

namespace mote::order {
namespace {

/// Pairs of clumps that are looked at, which bounds the time that a dense crowd takes.
constexpr std::size_t most_pairs = 200'000;
constexpr int most_slices = 32;

/// However many things pass through a deep clump, it is cut once for each line at most. Deep clumps that pass
/// through each other are cut at the same depths, so their draws merge. The line lies behind the depth, so
/// that all of the clump that is behind it is drawn before whatever asked for the cut.
float grid_line_behind(float depth, const ViewVolume& view) {
    constexpr float grid_spacing = Cutter::grid_spacing;
    const auto snap = [](float value, float spacing) { return std::ceil(value / spacing) * spacing; };
    const float line = view.height_per_depth == 0
                           ? snap(depth, view.height_at_zero * grid_spacing)
                           : view.eye_depth + std::exp(snap(std::log(depth - view.eye_depth),
                                                            view.height_per_depth * grid_spacing));
    return std::isfinite(line) ? line : depth;  // Behind the eye there is no grid.
}

/// Calls `take` with the keys at which a clump is cut when it is sliced, and at which it then cuts others.
template <class Take>
void for_each_slice(const Clump& clump, std::span<const Piece> pieces, Take take) {
    if (clump.keys.thickness() <= clump.slice) return;
    for (const Piece& piece : pieces.subspan(clump.first_piece, clump.pieces)) {
        if (piece.keys.back < clump.keys.back) take(piece.keys.back);
        if (piece.keys.front > clump.keys.front) take(piece.keys.front);
    }
    for (int slice = 1; slice <= most_slices; ++slice) {
        const float key = clump.keys.front + clump.slice * static_cast<float>(slice);
        if (key >= clump.keys.back) break;
        take(key);
    }
}

}  // namespace

void Cutter::find_overlaps(std::span<const Clump> clumps, std::span<const Piece> pieces, float eye_depth) {
    by_depth_.clear();
    for (std::uint32_t index = 0; index < clumps.size(); ++index)
        by_depth_.push_back({clumps[index].keys, clumps[index].tiles, clumps[index].mixing, index});
    std::ranges::sort(by_depth_, {},
                      [](const Entry& entry) { return std::pair(entry.keys.front, entry.clump); });

    const auto cut_by = [&](std::uint32_t index, const Clump& other, bool finely) {
        const Clump& clump = clumps[index];
        const auto take = [&](float key) {
            if (key < clump.keys.back && key > clump.keys.front && key + clump.bias > eye_depth)
                cuts_.push_back({index, key});
        };
        take(other.keys.back);
        take(other.keys.front);
        if (!finely) return;
        for_each_slice(other, pieces, take);
        sliced_[index] = 1;
    };
    std::size_t pairs = 0;
    for (auto first = by_depth_.begin(); first != by_depth_.end(); ++first) {
        for (auto second = first + 1; second != by_depth_.end() && second->keys.front < first->keys.back;
             ++second) {
            if (++pairs > most_pairs || cuts_.size() >= most_cuts) return;
            if (!first->tiles.overlaps(second->tiles) || commute(first->mixing, second->mixing)) continue;
            const bool finely = cuts_.size() < most_cuts / 2;
            cut_by(first->clump, clumps[second->clump], finely);
            cut_by(second->clump, clumps[first->clump], finely);
        }
    }
}

void Cutter::cut(std::span<const Clump> clumps, std::span<const Piece> pieces, const ViewVolume& view,
                 std::vector<Segment>& segments) {
    cuts_.clear();
    sliced_.assign(clumps.size(), 0);
    find_overlaps(clumps, pieces, view.eye_depth);
    std::ranges::sort(cuts_, {}, &Cut::clump);

    segments.clear();
    auto foreign = cuts_.begin();
    for (std::uint32_t index = 0; index < clumps.size(); ++index) {
        const Clump& clump = clumps[index];
        keys_.clear();
        for (; foreign != cuts_.end() && foreign->clump == index; ++foreign) keys_.push_back(foreign->key);
        if (clump.interleaves || sliced_[index] != 0)
            for_each_slice(clump, pieces, [&](float key) { keys_.push_back(key); });
        if (clump.deep) {
            for (float& key : keys_) key = grid_line_behind(key, view);
        }
        std::ranges::sort(keys_, std::greater());

        for (std::uint32_t number = clump.first_piece; number < clump.first_piece + clump.pieces; ++number) {
            const Piece& piece = pieces[number];
            Segment segment{number, clump.serial, piece.keys.back, piece.keys.thickness() == 0,
                            piece.depths.back};
            for (const float key : keys_) {
                if (key >= segment.key || key <= piece.keys.front) continue;
                segment.key = key;
                segments.push_back(segment);
                segment.back_depth = lanes::mix(piece.depths.front, piece.depths.back,
                                                (key - piece.keys.front) / piece.keys.thickness());
            }
            segment.key = piece.keys.front;
            segments.push_back(segment);
        }
    }
}

}  // namespace mote::order
