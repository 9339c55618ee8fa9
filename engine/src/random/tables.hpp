#pragma once

// The tables that shaping.hpp reads. Both are built in linear time, and are the same on every platform.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <mote/random/distribution.hpp>
#include <mote/result.hpp>

namespace mote::random {

inline constexpr std::size_t most_weights = 1U << 24U;
inline constexpr std::size_t most_density_points = 4096;

/// Finite and not negative.
bool is_weight(double value);

Error past_limit(const std::string& what, std::size_t count, std::size_t limit);

/// For pick: the number of columns, a power of two, then a word for each, which holds a threshold above an
/// alias. Each index is given its share of the 2^32 words to within one word, and a zero weight gets none.
Result<std::vector<std::uint32_t>> alias_table(std::span<const double> weights);
Result<std::vector<std::uint32_t>> alias_table(std::span<const float> weights);

/// For shape. `at` rises from 0, where s is -1, to 1, where s is 1; two points at one place make a step.
/// The density is level beyond the first point and the last.
Result<std::vector<std::uint32_t>> density_table(std::span<const CurvePoint> points);

}  // namespace mote::random
