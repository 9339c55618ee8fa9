#pragma once

#include <optional>
#include <string>
#include <vector>

#include "timing/benchmark.hpp"

namespace mote::bench {

using program::Benchmark;
using program::seconds_for;
using program::time_in_turns;
using program::Timing;

/// How a subject compares with its yardstick, and how it should.
struct Target {
    /// The subject costs at most so many times the yardstick.
    static Target at_most(double times) { return {false, times}; }
    /// The subject is at least so many times as fast.
    static Target speed_up(std::optional<double> times = {}) { return {true, times}; }

    bool is_speed_up = false;
    std::optional<double> ratio;  ///< Empty for a comparison with no target.
};

struct ReportRow {
    std::string name;
    double value = 0;
    std::string yardstick;  ///< Empty for a figure that stands alone.
    double yardstick_value = 0;
    Target target;
    std::string unit = "ns";  ///< Of both values, for each particle or whatever else the group counts.

    double ratio() const { return target.is_speed_up ? yardstick_value / value : value / yardstick_value; }
    /// Judged as it is printed, to two decimals.
    bool misses() const;
};

/// Prints rows as they come, and keeps them.
class Report {
public:
    void begin_group(std::string name);
    void add(ReportRow row);
    /// Times the two in turns, and adds their row.
    void compare(std::string name, const Benchmark& subject, std::string yardstick, const Benchmark& baseline,
                 Target target = {});

    std::string summary() const;
    std::string json() const;

private:
    std::vector<std::pair<std::string, std::vector<ReportRow>>> groups_;
};

/// "10k", "1M".
std::string short_count(double count);

}  // namespace mote::bench
