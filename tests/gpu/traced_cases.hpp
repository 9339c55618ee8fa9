#pragma once

// A case for every traced operation. Each is one generic function, which can run on plain numbers or be
// traced.

#include <functional>
#include <optional>

#include "lanes/graph.hpp"

namespace mote::lanes {

using Words = std::vector<std::uint32_t>;

/// Empty for the same bits. Otherwise the error as a share of the result, with 0 and -0 alike.
using Tolerance = std::optional<double>;
constexpr Tolerance same_bits;

/// A trace calls operand(index) and keep(word), and for its word of memory remember(word) and recall().
struct Case {
    std::string name;
    Tolerance tolerance;
    std::vector<Words> inputs;  ///< The operands of each sample.
    std::function<Words(const Words&)> scalar;
    /// With operands that the shader loads or, if some are given, with those as constants.
    std::function<Graph(const Words* constants)> trace;
    std::vector<bool> is_float;  ///< For each word of the result.
};

const std::vector<Case>& all_cases();

}  // namespace mote::lanes
