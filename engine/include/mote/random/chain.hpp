#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mote/random/generator.hpp>
#include <mote/random/weighted.hpp>
#include <mote/result.hpp>

#include <mote/detail/begin.h>

namespace mote::random {

/// One allowed step of a chain. A pair that is not listed, or whose weight is zero, is forbidden.
template <class Item>
struct Transition {
    Item from;
    Item to;
    double weight = 1;  ///< Relative to the others that leave `from`.
};

template <std::totally_ordered Item>
class Chain;

/// The part of a Chain that does not depend on its items' type: it knows them by number.
class TransitionTable {
    template <std::totally_ordered Item>
    friend class Chain;

    TransitionTable() = default;

    /// `names` has an entry for each number, for messages; it may be an empty string.
    static Result<TransitionTable> create(const std::vector<Transition<std::uint32_t>>& transitions,
                                          const std::vector<std::string>& names);

    /// What follows `from`; or, with no `from`, any number with even odds.
    std::uint32_t draw(Generator& generator, std::optional<std::uint32_t> from) const;

    std::vector<Weighted<std::uint32_t>> exits_;
};

/// An endless sequence in which each item is drawn from those that may follow the one before.
template <std::totally_ordered Item>
class Chain {
    static_assert(!std::same_as<Item, const char*>, "pointers to equal text differ; use std::string_view");

public:
    /// Fails for a bad weight, or for a dead end: an item that nothing may follow.
    static Result<Chain> create(const std::vector<Transition<Item>>& transitions) {
        Chain chain;
        std::vector<Transition<std::uint32_t>> numbered;
        numbered.reserve(transitions.size());
        for (const auto& step : transitions) {
            numbered.push_back({chain.add(step.from), chain.add(step.to), step.weight});
        }
        std::vector<std::string> names(chain.items_.size());
        if constexpr (std::convertible_to<const Item&, std::string_view>) {
            for (const auto& [item, number] : chain.numbers_) names[number] = std::string_view(item);
        }
        auto table = TransitionTable::create(numbered, names);
        if (!table) return table.error();
        chain.table_ = *std::move(table);
        return chain;
    }

    /// The next item, in constant time. Unless continue_after was called, the first is any with even odds.
    Item next(Generator& generator) {
        last_ = table_.draw(generator, last_);
        return items_[*last_];
    }

    /// Appends the next `count` items.
    void extend(Generator& generator, std::vector<Item>& sequence, std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) sequence.push_back(next(generator));
    }

    /// Goes on as if `item` had just been drawn: to fix the start, or to resume a saved game.
    Result<> continue_after(const Item& item) {
        const auto found = numbers_.find(item);
        if (found == numbers_.end()) return Error{"the chain has no transition from this item"};
        last_ = found->second;
        return {};
    }

    /// The item that the next will follow, if there is one yet.
    std::optional<Item> last() const { return last_ ? std::optional<Item>(items_[*last_]) : std::nullopt; }

private:
    Chain() = default;

    /// Items are numbered as they first appear, so the sequence does not depend on how they sort.
    std::uint32_t add(const Item& item) {
        const auto [entry, is_new] = numbers_.try_emplace(item, static_cast<std::uint32_t>(items_.size()));
        if (is_new) items_.push_back(item);
        return entry->second;
    }

    std::vector<Item> items_;
    std::map<Item, std::uint32_t> numbers_;
    TransitionTable table_;
    std::optional<std::uint32_t> last_;
};

}  // namespace mote::random

#include <mote/detail/end.h>
