// Each key's first word becomes a rank, which is spread over 32 bits. Two counting passes go over only a few
// more of its bits than it takes to tell the things apart, and the few that share those are then sorted among
// themselves. Where the items would not fit in the cache, one pass over the highest bits divides them first.

#include "cpu/radix_sort.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cmath>
#include <numeric>
#include <utility>

#include "lanes/math.hpp"

namespace mote::cpu {
namespace {

using lanes::from_ordered_word;
using Item = RadixSort::Item;

template <unsigned Value>
using Constant = std::integral_constant<unsigned, Value>;

constexpr unsigned rank_bits = 32;
/// With so many more, few things share their digits even where they crowd.
constexpr unsigned spare_bits = 5;
/// Wider digits write to more places at once than the caches hold.
constexpr unsigned most_digit_bits = 12;
constexpr std::size_t worth_counting = 24;
constexpr std::size_t worth_dividing = 1 << 18;
constexpr unsigned dividing_bits = 8;

std::uint32_t rank(Item item) {
    return static_cast<std::uint32_t>(item >> rank_bits);
}

class ColumnKeys final : public RadixSort::Keys {
public:
    explicit ColumnKeys(std::span<const std::uint32_t* const> columns)
        : Keys(columns.size()), columns_(columns) {}

    void read(std::size_t word, std::span<const Item> items, std::uint32_t* to) const override {
        for (const Item item : items) *to++ = columns_[word][RadixSort::index(item)];
    }

private:
    std::span<const std::uint32_t* const> columns_;
};

/// Writes ranks that never fall as the words rise. Returns whether words that differ get ranks that do.
bool give_ranks(std::span<const std::uint32_t> words, bool depths, std::uint32_t* ranks) {
    // Signed, which SSE2 can compare.
    std::int32_t low = INT32_MAX;
    std::int32_t high = INT32_MIN;
    constexpr std::uint32_t sign = 1U << 31U;
    for (const std::uint32_t word : words) {
        low = std::min(low, static_cast<std::int32_t>(word ^ sign));
        high = std::max(high, static_cast<std::int32_t>(word ^ sign));
    }
    const std::uint32_t least = static_cast<std::uint32_t>(low) ^ sign;
    const std::uint32_t greatest = static_cast<std::uint32_t>(high) ^ sign;
    const auto spread = [&](auto number) {
        const std::uint32_t first = number(least);
        const int shift = std::countl_zero((number(greatest) - first) | 1U);
        std::ranges::transform(words, ranks,
                               [=](std::uint32_t word) { return (number(word) - first) << shift; });
    };

    // Most of the floats between two depths lie close to 0, and most of the depths do not. In fixed point,
    // only those below 2^-7 of the greatest lose a bit.
    const float bound = std::abs(from_ordered_word(least)) + std::abs(from_ordered_word(greatest));
    if (depths && greatest - least > 1U << 24U && bound > 1e-20f && bound < 1e30f) {
        const float scale = std::ldexp(1.0f, 30 - std::ilogb(bound));
        spread([=](std::uint32_t word) {
            return static_cast<std::uint32_t>(static_cast<std::int32_t>(from_ordered_word(word) * scale));
        });
        return false;
    }
    spread([](std::uint32_t word) { return word; });
    return true;
}

}  // namespace

/// One sort. Where a function takes `known`, the ranks agree in so many of their highest bits; and `next` is
/// the word of the keys that parts those which agree in all.
class RadixSort::Sorting {
public:
    Sorting(RadixSort& memory, const Keys& keys) : memory_(memory), keys_(keys) {}

    /// `words` are word `word` of the things' keys.
    void sort(std::span<Item> items, const std::uint32_t* things, const std::uint32_t* words,
              std::size_t word, bool depths) {
        std::uint32_t* ranks = memory_.ranks_.data();
        const std::size_t next = give_ranks({words, items.size()}, depths, ranks) ? word + 1 : word;
        const auto item_at = [=](std::size_t place) {
            return Item{ranks[place]} << rank_bits | things[place];
        };
        const bool alike =
            std::all_of(ranks, ranks + items.size(), [](std::uint32_t each) { return each == 0; });
        if (alike || items.size() < worth_counting) {
            for (std::size_t place = 0; place < items.size(); ++place) items[place] = item_at(place);
            return sort_ranked(items, alike ? rank_bits : 0, next);
        }
        if (items.size() < worth_dividing) return sort_by_digits(items, item_at, 0, next);

        std::array<std::uint32_t, 1U << dividing_bits> ends{};
        constexpr unsigned shift = rank_bits - dividing_bits;
        for (const std::uint32_t each : std::span(ranks, items.size())) ++ends[each >> shift];
        std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
#pragma GCC unroll 4
        for (std::size_t place = 0; place < items.size(); ++place) {
            const std::size_t to = ends[ranks[place] >> shift]++;
            items[to] = item_at(place);
            __builtin_prefetch(items.data() + to + prefetched, 1);
        }
        for (std::uint32_t start = 0; const std::uint32_t end : ends)
            sort_ranked(items.first(end).subspan(std::exchange(start, end)), dividing_bits, next);
    }

    /// The order is complete after this.
    void part_waiting_ties() {
        std::uint32_t words[most_words][most_waiting];
        const std::span tied(tied_, std::exchange(waiting_, 0));
        for (std::size_t word = 0; !tied.empty() && word < keys_.words; ++word)
            keys_.read(word, tied, words[word]);
        const auto before = [&](Item a, Item b) {
            std::size_t word = 0;
            while (word + 1 < keys_.words && words[word][rank(a)] == words[word][rank(b)]) ++word;
            return words[word][rank(a)] < words[word][rank(b)];
        };
        for (Item place = 0; const std::span<Item> items : std::span(ties_, std::exchange(tie_count_, 0))) {
            for (Item& item : items) item = place++ << rank_bits | index(item);
            std::ranges::sort(items, before);
        }
    }

    /// A cache line ahead. The items have so many to spare.
    static constexpr std::size_t prefetched = 8;

private:
    void sort_ranked(std::span<Item> items, unsigned known, std::size_t next) {
        if (known >= rank_bits) return part_ties(items, next);
        if (items.size() >= worth_counting)
            return sort_by_digits(
                items, [from = items.data()](std::size_t place) { return from[place]; }, known, next);
        for (std::size_t last = 1; last < items.size(); ++last) {
            for (std::size_t place = last; place > 0 && items[place] < items[place - 1]; --place)
                std::swap(items[place], items[place - 1]);
        }
        finish(items, rank_bits, next);
    }

    /// Fills `items` with `item_at(0)`, `item_at(1)`, ... in order.
    template <class ItemAt>
    void sort_by_digits(std::span<Item> items, ItemAt item_at, unsigned known, std::size_t next) {
        const unsigned wanted =
            std::min(static_cast<unsigned>(std::bit_width(items.size())) + spare_bits, rank_bits - known);
        const unsigned bits = std::min((wanted + 1) / 2, most_digit_bits);
        // Constant shifts save a fifth, so the digits of large sorts are compiled apart.
        if (known == 0 && bits >= 10) return count_twice(items, item_at, Constant<0>(), Constant<11>(), next);
        if (known == dividing_bits && bits >= 8 && bits <= 10)
            return count_twice(items, item_at, Constant<dividing_bits>(), Constant<9>(), next);
        count_twice(items, item_at, known, bits, next);
    }

    /// The lower digit first.
    void count_twice(std::span<Item> items, auto item_at, auto known, auto bits, std::size_t next) {
        const std::size_t count = items.size();

        const unsigned sorted = std::min(known + 2 * bits, rank_bits);
        const unsigned low_shift = 2 * rank_bits - sorted;
        const unsigned high_shift = low_shift + bits;
        const std::size_t mask = (std::size_t{1} << bits) - 1;

        std::uint32_t* low = memory_.counts_.data();
        std::uint32_t* high = low + mask + 1;
        std::fill_n(low, 2 * (mask + 1), 0);

#pragma GCC unroll 4
        for (std::size_t place = 0; place < count; ++place) {
            const Item item = item_at(place);
            ++low[item >> low_shift & mask];
            ++high[item >> high_shift & mask];
        }
        for (std::uint32_t digit = 0, lows = 0, highs = 0; digit <= mask; ++digit) {
            lows += std::exchange(low[digit], lows);
            highs += std::exchange(high[digit], highs);
        }
        Item* spare = memory_.spare_.data();
#pragma GCC unroll 4
        for (std::size_t place = 0; place < count; ++place) {
            const Item item = item_at(place);
            spare[low[item >> low_shift & mask]++] = item;
        }
#pragma GCC unroll 4
        for (const Item item : std::span(spare, count)) items[high[item >> high_shift & mask]++] = item;
        finish(items, sorted, next);
    }

    /// The items are in the order of their highest bits. Sorts each run that agrees in those and is not in
    /// order.
    void finish(std::span<Item> items, unsigned sorted, std::size_t next) {
        const auto disordered = [](Item a, Item b) { return (a | ~0U) >= b; };
        for (auto done = items.begin();;) {
            auto first = std::adjacent_find(done, items.end(), disordered);
            if (first == items.end()) return;
            const auto agrees = [found = *first, shift = 2 * rank_bits - sorted](Item item) {
                return (item ^ found) >> shift == 0;
            };
            while (first != done && agrees(first[-1])) --first;
            done = std::find_if_not(first, items.end(), agrees);
            sort_ranked({first, done}, sorted, next);
        }
    }

    void part_ties(std::span<Item> items, std::size_t next) {
        if (next >= keys_.words || items.size() < 2) return;
        if (items.size() >= worth_counting) {
            std::ranges::transform(items, memory_.things_.begin(), index);
            keys_.read(next, items, memory_.ranks_.data());
            return sort(items, memory_.things_.data(), memory_.ranks_.data(), next, false);
        }
        if (waiting_ + items.size() > most_waiting) part_waiting_ties();
        std::ranges::copy(items, tied_ + waiting_);
        waiting_ += items.size();
        ties_[tie_count_++] = items;
    }

    RadixSort& memory_;
    const Keys& keys_;

    // Short runs of ties wait, so that the cache misses of their keys overlap.
    static constexpr std::size_t most_waiting = 128;
    Item tied_[most_waiting];
    std::span<Item> ties_[most_waiting / 2];
    std::size_t waiting_ = 0, tie_count_ = 0;
};

void RadixSort::reserve(std::size_t count) {
    counts_.resize(2U << most_digit_bits);
    if (things_.size() >= count) return;
    items_.resize(count + Sorting::prefetched);
    spare_.resize(count);
    ranks_.resize(count);
    things_.resize(count);
}

std::span<const Item> RadixSort::sort(std::span<const std::uint32_t> things, const std::uint32_t* first_words,
                                      const Keys& keys, bool depths) {
    assert(keys.words <= most_words);
    reserve(things.size());
    const std::span items = std::span(items_).first(things.size());
    if (items.empty()) return items;
    Sorting sorting(*this, keys);
    sorting.sort(items, things.data(), first_words, 0, depths);
    sorting.part_waiting_ties();
    return items;
}

std::span<const Item> RadixSort::sort(std::span<const std::uint32_t* const> words,
                                      std::span<const std::uint32_t> things, bool depths) {
    reserve(things.size());
    std::ranges::transform(things, ranks_.begin(),
                           [first = words[0]](std::uint32_t thing) { return first[thing]; });
    return sort(things, ranks_.data(), ColumnKeys(words), depths);
}

std::span<const Item> RadixSort::sort(std::span<const std::uint32_t* const> words, std::uint32_t count,
                                      bool depths) {
    reserve(count);
    const std::span things = std::span(things_).first(count);
    std::iota(things.begin(), things.end(), 0U);
    return sort(things, words[0], ColumnKeys(words), depths);
}

}  // namespace mote::cpu
