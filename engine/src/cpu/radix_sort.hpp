#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "backend/footprint.hpp"

namespace mote::cpu {

/// Orders things by keys of several words. It keeps its memory from one sort to the next.
class RadixSort {
public:
    /// Scratch in the high half, and a thing's index in the low.
    using Item = std::uint64_t;

    /// `words[w][i]` is word w of thing i, the most significant first. Returns the things in rising order.
    /// With `depths`, the first word is the lanes::ordered_word of a float; that only makes it faster.
    std::span<const Item> sort(std::span<const std::uint32_t* const> words, std::uint32_t count, bool depths);

    /// Likewise, but only the things whose indices are given.
    std::span<const Item> sort(std::span<const std::uint32_t* const> words, std::span<const Item> things,
                               bool depths);

    std::size_t bytes() const { return footprint(items_, spare_, counts_); }
    static std::uint32_t index(Item item) { return static_cast<std::uint32_t>(item); }

private:
    template <class Thing>
    std::span<const Item> sort_each(std::span<const std::uint32_t* const> words, std::size_t count,
                                    bool depths, Thing thing);

    std::vector<Item> items_, spare_;
    std::vector<std::uint32_t> counts_;
};

}  // namespace mote::cpu
