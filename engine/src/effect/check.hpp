#pragma once

// The checks that let the kernels trust an effect: every number is finite and in range, every reference leads
// somewhere, and nothing that was asked for is ignored.

#include <functional>

#include <mote/effect_spec.hpp>
#include <mote/fields.hpp>
#include <mote/result.hpp>

#include "effect/mistake.hpp"

namespace mote {

/// For the host's own forces and colliders, which may be anywhere within limits::position. A valid one
/// allocates nothing.
Result<> check(const Force& force);
Result<> check(const Collider& collider);

/// Whether a file has the key at this path, even if with the default value.
using IsInFile = std::function<bool(const Path& path)>;

/// Every mistake but those in assets.
Mistakes find_mistakes(const EffectSpec& spec, const IsInFile& is_in_file = {});

/// The checks of find_mistakes that involve several fields. It is safe with any values.
void check_relations(const EffectSpec& spec, Mistakes& mistakes);

// Messages that more than one check gives.
std::string too_long(const Path& path, std::size_t length, std::size_t limit);
inline constexpr std::string_view needs_density =
    "distribution = \"curve\" needs a \"density\", such as [[0, 0], [1, 1]]";

}  // namespace mote
