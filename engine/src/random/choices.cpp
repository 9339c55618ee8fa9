// Weighted choices, and the chains that are made of them.

#include <mote/random/chain.hpp>
#include <mote/random/weighted.hpp>

#include "guarded.hpp"
#include "random/ranges.hpp"
#include "random/tables.hpp"

namespace mote::random {

Result<WeightedIndex> WeightedIndex::create(const std::vector<double>& weights) {
    return guarded([&]() -> Result<WeightedIndex> {
        auto table = alias_table(weights);
        if (!table) return table.error();
        return WeightedIndex(*std::move(table));
    });
}

Result<WeightedIndex> WeightedIndex::for_items(std::size_t count, const std::vector<double>& weights) {
    if (count > most_weights) return past_limit("items", count, most_weights);
    if (weights.empty()) return guarded([&] { return create(std::vector<double>(count, 1)); });
    if (weights.size() == count) return create(weights);
    return Error{"the number of weights, " + std::to_string(weights.size()) +
                 ", is not the number of items, " + std::to_string(count) +
                 "; give one for each, or none for even odds"};
}

std::uint32_t WeightedIndex::draw(Generator& generator) const {
    return pick<float>(generator(), TableAt<float>{table_.data()});
}

void WeightedIndex::fill(Generator& generator, std::span<std::uint32_t> indices) const {
    generator.fill_picks(indices, table_.data());
}

Result<TransitionTable> TransitionTable::create(const std::vector<Transition<std::uint32_t>>& transitions,
                                                const std::vector<std::string>& names) {
    if (transitions.empty()) return Error{"a chain needs at least one transition"};
    const auto transition_at = [](std::size_t i) { return "the transition at index " + std::to_string(i); };

    return guarded([&]() -> Result<TransitionTable> {
        std::vector<std::vector<std::uint32_t>> targets(names.size());
        std::vector<std::vector<double>> weights(names.size());
        for (std::size_t i = 0; i < transitions.size(); ++i) {
            const auto [from, to, weight] = transitions[i];
            if (!is_weight(weight))
                return Error{transition_at(i) + " needs a finite weight that is not negative"};
            if (weight == 0) continue;
            targets[from].push_back(to);
            weights[from].push_back(weight);
        }

        for (std::size_t i = 0; i < transitions.size(); ++i) {
            const bool starts_dead = targets[transitions[i].from].empty();
            const std::uint32_t item = starts_dead ? transitions[i].from : transitions[i].to;
            if (!targets[item].empty()) continue;
            const std::string called = names[item].empty() ? "" : ", \"" + names[item] + '"';
            return Error{transition_at(i) + (starts_dead ? " starts at" : " leads to") + " a dead end" +
                         called + "; add a transition from there with a weight above zero"};
        }

        TransitionTable table;
        for (std::size_t from = 0; from < names.size(); ++from) {
            auto exits = Weighted<std::uint32_t>::create(std::move(targets[from]), weights[from]);
            if (!exits) return exits.error();
            table.exits_.push_back(*std::move(exits));
        }
        return table;
    });
}

std::uint32_t TransitionTable::draw(Generator& generator, std::optional<std::uint32_t> from) const {
    if (from) return exits_[*from].draw(generator);
    return static_cast<std::uint32_t>(generator.integer<std::size_t>(0, exits_.size() - 1));
}

}  // namespace mote::random
