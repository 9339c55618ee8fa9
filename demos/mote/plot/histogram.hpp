#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <mote/effect_spec.hpp>

namespace mote::program {

inline constexpr std::size_t most_histogram_columns = 960;

/// Counts in equal columns, beside what theory expects of each.
struct Histogram {
    std::string title;
    std::string caption;  ///< Under the title.
    std::string finding;  ///< Under the legend.
    double low = 0;       ///< The first column's left edge.
    double high = 1;      ///< The last column's right edge, which must be greater.
    std::vector<std::uint64_t> counts;
    std::vector<double> expected;
};

/// A labelled plot: the counts as bars, and the expected counts as a line over them.
Image plot(const Histogram& histogram);

}  // namespace mote::program
