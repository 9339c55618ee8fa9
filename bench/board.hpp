#pragma once

#include <optional>
#include <string>
#include <vector>

#include "timing/race.hpp"

namespace mote::bench {

using program::Lap;
using program::race;
using program::Runner;
using program::seconds_for;

/// How a subject compares with its yardstick, and how it should.
struct Target {
    /// The subject costs at most so many times the yardstick.
    static Target at_most(double times) { return {false, times}; }
    /// The subject is at least so many times as fast.
    static Target speed_up(std::optional<double> times = {}) { return {true, times}; }

    bool is_speed_up = false;
    std::optional<double> ratio;  ///< Empty for a comparison with no target.
};

struct Row {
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
class Board {
public:
    void begin_group(std::string name);
    void add(Row row);
    /// Races the two, and adds their row.
    void compare(std::string name, const Runner& subject, std::string yardstick, const Runner& rival,
                 Target target = {});

    std::string summary() const;
    std::string json() const;

private:
    std::vector<std::pair<std::string, std::vector<Row>>> groups_;
};

}  // namespace mote::bench
