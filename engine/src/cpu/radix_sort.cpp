// Counting passes go over a rough rank with only a few bits more than it takes to tell the things apart. The
// few that share a rank are then sorted among themselves.

#include "cpu/radix_sort.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "lanes/math.hpp"

namespace mote::cpu {
namespace {

using lanes::from_ordered_word;
using Item = RadixSort::Item;
using Words = std::span<const std::uint32_t* const>;

/// With so many more, few things share a rank even where they crowd.
constexpr unsigned spare_bits = 7;
/// Wider digits write to more places at once than the caches hold.
constexpr unsigned most_digit_bits = 12;
constexpr std::size_t worth_counting = 24;

std::uint32_t rank(Item item) {
    return static_cast<std::uint32_t>(item >> 32U);
}

/// Room for as many items as are being sorted, and for the counts of all passes.
struct Spare {
    Item* items;
    std::uint32_t* counts;
};

/// Least significant digit first. Each pass goes from one array to the other.
template <unsigned Passes>
void sort_by_digits(Item* from, Item* to, std::size_t count, unsigned bits, std::uint32_t* counts) {
    const std::uint32_t digits = 1U << bits;
    const auto digit = [=](Item item, unsigned pass) { return (item >> (32 + pass * bits)) & (digits - 1); };
    std::array<std::uint32_t*, Passes> starts;
    for (unsigned pass = 0; pass < Passes; ++pass) starts[pass] = counts + (std::size_t{pass} << bits);
    std::fill_n(counts, Passes << bits, 0);
    for (const Item item : std::span(from, count)) {
        for (unsigned pass = 0; pass < Passes; ++pass) ++starts[pass][digit(item, pass)];
    }
    for (unsigned pass = 0; pass < Passes; ++pass, std::swap(from, to)) {
        std::uint32_t* next = starts[pass];
        std::exclusive_scan(next, next + digits, next, 0U);
#pragma GCC unroll 4
        for (const Item item : std::span(from, count)) to[next[digit(item, pass)]++] = item;
    }
}

void sort_by_comparing(std::span<Item> items, Words words) {
    const auto before = [&](Item a, Item b) {
        for (const std::uint32_t* word : words) {
            if (word[RadixSort::index(a)] != word[RadixSort::index(b)])
                return word[RadixSort::index(a)] < word[RadixSort::index(b)];
        }
        return false;
    };
    std::ranges::sort(items, before);
}

/// Fills `items` with the things `thing(0)`, `thing(1)`, ... in order.
template <class Thing>
void sort_things(std::span<Item> items, Spare spare, Words words, bool depths, Thing thing);

void sort_run(std::span<Item> items, Spare spare, Words words) {
    if (items.size() < worth_counting) return sort_by_comparing(items, words);
    sort_things(items, spare, words, false,
                [items](std::size_t place) { return RadixSort::index(items[place]); });
}

template <class Thing>
void sort_things(std::span<Item> items, Spare spare, Words words, bool depths, Thing thing) {
    const std::size_t count = items.size();
    const std::uint32_t* keys = words[0];
    std::uint32_t least = ~0U;
    std::uint32_t greatest = 0;
    for (std::size_t place = 0; place < count; ++place) {
        least = std::min(least, keys[thing(place)]);
        greatest = std::max(greatest, keys[thing(place)]);
    }
    if (least == greatest && words.size() > 1)
        return sort_things(items, spare, words.subspan(1), false, thing);

    const auto range_bits = static_cast<unsigned>(std::bit_width(greatest - least));
    const unsigned rough = std::min(static_cast<unsigned>(std::bit_width(count)) + spare_bits, range_bits);
    const unsigned passes = rough <= 2 * most_digit_bits ? 2 : 3;
    const unsigned wanted = passes == 2 ? rough : range_bits;  // Three passes can take in every bit.
    const unsigned bits = (wanted + passes - 1) / passes;
    Item* ranked = passes == 2 ? items.data() : spare.items;
    const auto give_ranks = [&](auto rank_of) {
        for (std::size_t place = 0; place < count; ++place)
            ranked[place] = Item{rank_of(keys[thing(place)])} << 32U | thing(place);
    };
    // Most of the floats between two depths lie close to 0, and most of the depths do not.
    const float lowest = from_ordered_word(least);
    const float scale = static_cast<float>(1U << rough) * 0.999f / (from_ordered_word(greatest) - lowest);
    if (depths && wanted < range_bits && std::isnormal(scale)) {
        give_ranks([=](std::uint32_t key) {
            return static_cast<std::uint32_t>(
                static_cast<std::int32_t>((from_ordered_word(key) - lowest) * scale));
        });
    } else {
        give_ranks([=](std::uint32_t key) { return (key - least) >> (range_bits - wanted); });
    }
    if (passes == 2) sort_by_digits<2>(ranked, spare.items, count, bits, spare.counts);
    if (passes == 3) sort_by_digits<3>(ranked, items.data(), count, bits, spare.counts);

    if (wanted == range_bits) words = words.subspan(1);
    if (words.empty()) return;
    const auto tied = [](Item a, Item b) { return rank(a) == rank(b); };
    for (auto first = items.begin(); (first = std::adjacent_find(first, items.end(), tied)) != items.end();) {
        const auto last = std::find_if_not(first, items.end(), [&](Item item) { return tied(item, *first); });
        sort_run({first, last}, spare, words);
        first = last;
    }
}

}  // namespace

template <class Thing>
std::span<const Item> RadixSort::sort_each(Words words, std::size_t count, bool depths, Thing thing) {
    if (items_.size() < count) {
        items_.resize(count);
        spare_.resize(count);
    }
    static_assert(2U << most_digit_bits >= 3U << 11U);
    counts_.resize(2U << most_digit_bits);
    const std::span items = std::span(items_).first(count);
    sort_things(items, {spare_.data(), counts_.data()}, words, depths, thing);
    return items;
}

std::span<const Item> RadixSort::sort(Words words, std::uint32_t count, bool depths) {
    return sort_each(words, count, depths, [](std::size_t place) { return place; });
}

std::span<const Item> RadixSort::sort(Words words, std::span<const Item> things, bool depths) {
    return sort_each(words, things.size(), depths, [things](std::size_t place) { return things[place]; });
}

}  // namespace mote::cpu
