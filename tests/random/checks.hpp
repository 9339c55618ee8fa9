#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <mote/result.hpp>

namespace mote::random {

template <class T>
std::string error_of(const Result<T>& result) {
    return result ? "no error" : result.error().message;
}

/// Pearson's test of counts against probabilities, which the right source fails once in a million tries.
/// A cell that has no probability must be empty.
inline testing::AssertionResult fits(const std::vector<double>& counts, const std::vector<double>& odds) {
    double total = 0;
    for (const double count : counts) total += count;
    double chi_square = 0;
    double freedom = -1;
    for (std::size_t i = 0; i < counts.size(); ++i) {
        const double expected = odds.at(i) * total;
        if (expected > 0) {
            chi_square += std::pow(counts[i] - expected, 2) / expected;
            ++freedom;
        } else if (counts[i] > 0) {
            return testing::AssertionFailure() << "cell " << i << " should be empty";
        }
    }
    // Wilson and Hilferty: the cube root is close to normal.
    const double variance = 2 / (9 * freedom);
    const double sigmas = (std::cbrt(chi_square / freedom) - 1 + variance) / std::sqrt(variance);
    return testing::AssertionResult(sigmas < 4.75) << "chi-square " << chi_square << " on " << freedom;
}

/// How often `draw` returns each number below `cells`.
std::vector<double> tally(std::size_t cells, int draws, auto draw) {
    std::vector<double> counts(cells);
    for (int i = 0; i < draws; ++i) ++counts.at(static_cast<std::size_t>(draw()));
    return counts;
}

testing::AssertionResult is_even(std::size_t cells, int draws, auto draw) {
    return fits(tally(cells, draws, draw), std::vector<double>(cells, 1.0 / static_cast<double>(cells)));
}

}  // namespace mote::random
