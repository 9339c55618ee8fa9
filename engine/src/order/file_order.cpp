#include "order/file_order.hpp"

#include "kernels/instance_data.hpp"

namespace mote::order {
namespace {

/// Two boxes mingle in full once they overlap by this share of the smaller.
constexpr float full_overlap = 0.1f;

/// From 1, where the file's order holds, to 0, where depth decides.
float weight_of_file_order(const Piece& a, const Piece& b) {
    const auto overlap = min(a.box.high, b.box.high) - max(a.box.low, b.box.low);
    const auto needed = min(a.box.high - a.box.low, b.box.high - b.box.low) * full_overlap;
    const auto share = [](float part, float whole) {
        return part >= whole ? 1 : std::max(part, 0.0f) / std::max(whole, lanes::tiny);
    };
    const float compact_depth = std::max(a.compact_depth, b.compact_depth);
    const float thickness = std::max(a.depths.thickness(), b.depths.thickness());
    return std::min({share(overlap.x, needed.x), share(overlap.y, needed.y), share(overlap.z, needed.z),
                     share(2 * compact_depth - thickness, compact_depth)});
}

}  // namespace

void keep_file_order(Clump& clump, std::span<Piece> pieces) {
    std::array<float, kernels::batch_kinds.size() * limits::emitters> weights, ceilings;
    std::fill_n(ceilings.begin(), pieces.size(), HUGE_VALF);
    for (std::size_t index = 0; index < pieces.size(); ++index) {
        // The earlier pieces have lowered its ceiling, which is the furthest that its keys may go.
        Piece& piece = pieces[index];
        const DepthRange own = piece.keys;

        float front = own.front;
        for (std::size_t later = index + 1; later < pieces.size(); ++later) {
            const Piece& other = pieces[later];
            weights[later] = commute(piece.mixing, other.mixing) ? 0 : weight_of_file_order(piece, other);
            if (weights[later] == 0) continue;
            // Each piece gets its share of the keys that the two have in common.
            const float pivot = lanes::mix(std::min(own.back, other.keys.back),
                                           std::max(own.front, other.keys.front), piece.share_of_file);
            front = std::max(front, lanes::mix(own.front, pivot, weights[later]));
        }
        piece.keys.back = std::min(std::max(own.back, front), ceilings[index]);
        piece.keys.front = std::min(front, piece.keys.back);
        for (std::size_t later = index + 1; later < pieces.size(); ++later) {
            if (weights[later] == 0) continue;
            const Piece& other = pieces[later];
            const float slack = std::max(other.keys.back - piece.keys.front, 0.0f) * (1 - weights[later]);
            ceilings[later] = std::min(ceilings[later], piece.keys.front + slack);
        }
    }

    for (std::size_t index = 0; index < pieces.size(); ++index) {
        Piece& piece = pieces[index];
        piece.keys = {piece.keys.back - clump.bias, piece.keys.front - clump.bias};
        clump.keys = index == 0 ? piece.keys : clump.keys | piece.keys;
        clump.tiles = index == 0 ? piece.tiles : clump.tiles | piece.tiles;
        clump.mixing = index == 0 || clump.mixing == piece.mixing ? piece.mixing : Mixing::covers;
        for (const Piece& earlier : pieces.first(index)) {
            clump.interleaves |= !commute(earlier.mixing, piece.mixing) &&
                                 earlier.tiles.overlaps(piece.tiles) &&
                                 earlier.keys.front < piece.keys.back && piece.keys.front < earlier.keys.back;
        }
    }
}

}  // namespace mote::order
