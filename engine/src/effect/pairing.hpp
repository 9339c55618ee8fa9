#pragma once

// Which entries of an edited list are the old ones, so that each keeps its comments when a file is saved.

#include <optional>
#include <vector>

#include "effect/writer.hpp"

namespace mote {

/// For each entry of the new list, the entry of the old one that it continues, if any.
using Origins = std::vector<std::optional<std::size_t>>;

/// Sequence alignment: the order-preserving pairing with the greatest total similarity.
Origins pair_in_order(const std::vector<TomlValue>& before, const std::vector<TomlValue>& after);

/// Greedy matching, most similar first, for entries that may also have moved.
Origins pair_in_any_order(const std::vector<TomlValue>& before, const std::vector<TomlValue>& after);

}  // namespace mote
