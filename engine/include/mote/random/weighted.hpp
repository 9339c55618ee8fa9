#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <mote/random/generator.hpp>
#include <mote/result.hpp>

#include <mote/detail/begin.h>

namespace mote::random {

/// Draws an index by weight, from one word and in constant time. Threads may share one.
class WeightedIndex {
public:
    /// Up to 2^24 probabilities, percentages or relative weights: only their ratios matter, and each share is
    /// kept to within 2^-32. A zero weight is never drawn. Fails if one is negative or not finite, or all are
    /// zero.
    static Result<WeightedIndex> create(const std::vector<double>& weights);

    /// The same for `count` items, which must each have a weight. No weights at all means even odds.
    static Result<WeightedIndex> for_items(std::size_t count, const std::vector<double>& weights = {});

    std::uint32_t draw(Generator& generator) const;
    void fill(Generator& generator, std::span<std::uint32_t> indices) const;

private:
    explicit WeightedIndex(std::vector<std::uint32_t> table) : table_(std::move(table)) {}

    std::vector<std::uint32_t> table_;
};

/// Items with odds: a loot table.
template <class Item>
class Weighted {
public:
    /// The weights are those of WeightedIndex::for_items.
    static Result<Weighted> create(std::vector<Item> items, const std::vector<double>& weights = {}) {
        auto index = WeightedIndex::for_items(items.size(), weights);
        if (!index) return index.error();
        return Weighted(std::move(items), *std::move(index));
    }

    typename std::vector<Item>::const_reference draw(Generator& generator) const {
        return items_[index_.draw(generator)];
    }

    /// Draws places in items().
    const WeightedIndex& index() const { return index_; }
    const std::vector<Item>& items() const { return items_; }

private:
    Weighted(std::vector<Item> items, WeightedIndex index)
        : items_(std::move(items)), index_(std::move(index)) {}

    std::vector<Item> items_;
    WeightedIndex index_;
};

}  // namespace mote::random

#include <mote/detail/end.h>
