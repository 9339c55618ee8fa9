#include "cpu/radix_sort.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace mote::cpu {
namespace {

using Item = RadixSort::Item;
using Words = std::span<const std::uint32_t* const>;

std::uint32_t key(Item item) {
    return static_cast<std::uint32_t>(item >> 32U);
}

/// Least significant digit first, in three passes over the bits in which the keys differ.
void sort_by_digits(std::span<Item> items, Item* spare, std::uint32_t least, std::uint32_t greatest) {
    const unsigned bits = (std::bit_width(greatest - least) + 2) / 3;
    const std::uint32_t digits = 1U << bits;
    const auto digit = [=](Item item, unsigned pass) {
        return ((key(item) - least) >> (pass * bits)) & (digits - 1);
    };

    std::array<std::array<std::uint32_t, 2048>, 3> starts;
    for (auto& counts : starts) std::fill_n(counts.begin(), digits, 0);
    for (const Item item : items) {
        ++starts[0][digit(item, 0)];
        ++starts[1][digit(item, 1)];
        ++starts[2][digit(item, 2)];
    }
    Item* from = items.data();
    for (unsigned pass = 0; pass < 3; ++pass, std::swap(from, spare)) {
        auto& next = starts[pass];
        std::exclusive_scan(next.begin(), next.begin() + digits, next.begin(), 0U);
        for (const Item item : std::span(from, items.size())) spare[next[digit(item, pass)]++] = item;
    }
    std::copy_n(from, items.size(), items.begin());
}

/// Sorts by the first word, then each run of ties by the words after it.
void sort_by_words(std::span<Item> items, Item* spare, Words words) {
    std::uint32_t least = ~0U;
    std::uint32_t greatest = 0;
    for (Item& item : items) {
        const std::uint32_t word = words[0][RadixSort::index(item)];
        item = Item{word} << 32U | RadixSort::index(item);
        least = std::min(least, word);
        greatest = std::max(greatest, word);
    }
    constexpr std::size_t worth_counting = 128;
    if (items.size() < worth_counting) {
        std::ranges::sort(items);
    } else if (least < greatest) {
        sort_by_digits(items, spare, least, greatest);
    }
    if (words.size() == 1) return;
    const auto tied = [](Item a, Item b) { return key(a) == key(b); };
    for (auto first = items.begin(); (first = std::adjacent_find(first, items.end(), tied)) != items.end();) {
        const auto last = std::find_if_not(first, items.end(), [&](Item item) { return tied(item, *first); });
        sort_by_words({first, last}, spare, words.subspan(1));
        first = last;
    }
}

}  // namespace

std::span<const Item> RadixSort::sort(Words words, std::uint32_t count) {
    if (items_.size() < count) {
        items_.resize(count);
        spare_.resize(count);
    }
    const std::span items = std::span(items_).first(count);
    std::iota(items.begin(), items.end(), 0);
    sort_by_words(items, spare_.data(), words);
    return items;
}

}  // namespace mote::cpu
