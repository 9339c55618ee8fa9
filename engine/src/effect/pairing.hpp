#pragma once

// Which entries of an edited list are the old ones, so that each keeps its comments when a file is saved.

#include <optional>
#include <vector>

#include "effect/writer.hpp"

namespace mote {

/// For each entry of the new list, the entry of the old one that it continues, if any.
using Origins = std::vector<std::optional<std::size_t>>;

/// The pairing, with origins that rise, whose entries are most alike in all.
Origins pair_in_order(const std::vector<Written>& before, const std::vector<Written>& after);

/// Entries may also have moved. The surest pairs are made first.
Origins pair_in_any_order(const std::vector<Written>& before, const std::vector<Written>& after);

}  // namespace mote
