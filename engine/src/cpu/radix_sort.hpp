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

    static constexpr std::size_t most_words = 4;

    /// Whole keys, which are read only where their first words leave the order open.
    class Keys {
    public:
        /// Writes a word of each item's key. Word 0 is the most significant.
        virtual void read(std::size_t word, std::span<const Item> items, std::uint32_t* to) const = 0;

        const std::size_t words;

    protected:
        explicit Keys(std::size_t count) : words(count) {}
        ~Keys() = default;
    };

    /// Returns the things in rising order. `first_words` are those of the keys of `things`. With `depths`,
    /// each is the lanes::ordered_word of a float; that only makes it faster.
    std::span<const Item> sort(std::span<const std::uint32_t> things, const std::uint32_t* first_words,
                               const Keys& keys, bool depths);

    /// Likewise, where `words[w][i]` is word w of thing i.
    std::span<const Item> sort(std::span<const std::uint32_t* const> words,
                               std::span<const std::uint32_t> things, bool depths);
    /// Likewise, for all things below `count`.
    std::span<const Item> sort(std::span<const std::uint32_t* const> words, std::uint32_t count, bool depths);

    std::size_t bytes() const { return footprint(items_, spare_, ranks_, things_, counts_); }
    static std::uint32_t index(Item item) { return static_cast<std::uint32_t>(item); }

private:
    class Sorting;

    void reserve(std::size_t count);

    std::vector<Item> items_, spare_;
    std::vector<std::uint32_t> ranks_, things_, counts_;
};

}  // namespace mote::cpu
