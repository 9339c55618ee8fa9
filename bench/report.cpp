#include "report.hpp"

#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <mote/isa.hpp>

#include "output.hpp"

namespace mote::bench {

bool ReportRow::misses() const {
    const double shown = std::round(ratio() * 100) / 100;
    return target.ratio && (target.is_speed_up ? shown < *target.ratio : shown > *target.ratio);
}

void Report::begin_group(std::string name) {
    program::print(fmt::format("\n{}\n", name));
    groups_.emplace_back(std::move(name), std::vector<ReportRow>());
}

void Report::add(ReportRow row) {
    std::string line = fmt::format("  {:44}{:10.3f} {:5}", row.name, row.value, row.unit);
    if (!row.yardstick.empty()) {
        line += fmt::format("{:>28}{:10.3f}{:8.2f} x {:8}", row.yardstick, row.yardstick_value, row.ratio(),
                            row.target.is_speed_up ? "as fast" : "the cost");
    }
    if (row.target.ratio) {
        line += fmt::format("  {} {:<5}{}", row.target.is_speed_up ? ">=" : "<=", *row.target.ratio,
                            row.misses() ? "MISSED" : "met");
    }
    program::print(line.erase(line.find_last_not_of(' ') + 1) + '\n');
    program::flush_output();
    groups_.back().second.push_back(std::move(row));
}

void Report::compare(std::string name, const Benchmark& subject, std::string yardstick,
                     const Benchmark& baseline, Target target) {
    const std::vector<double> times = time_in_turns({subject, baseline});
    add({std::move(name), times[0], std::move(yardstick), times[1], target});
}

std::string Report::summary() const {
    int targets = 0;
    int met = 0;
    for (const auto& [name, rows] : groups_) {
        for (const ReportRow& row : rows) {
            targets += row.target.ratio ? 1 : 0;
            met += row.target.ratio && !row.misses() ? 1 : 0;
        }
    }
    return fmt::format("{} of {} targets met", met, targets);
}

std::string Report::json() const {
    nlohmann::ordered_json json{{"isa", name(best_isa())}, {"rows", nlohmann::json::array()}};
    for (const auto& [group, rows] : groups_) {
        for (const ReportRow& row : rows) {
            auto& entry = json["rows"].emplace_back();
            entry = {{"group", group}, {"name", row.name}, {"value", row.value}, {"unit", row.unit}};
            if (row.yardstick.empty()) continue;
            entry["yardstick"] = {{"name", row.yardstick}, {"value", row.yardstick_value}};
            entry[row.target.is_speed_up ? "speed_up" : "cost"] = row.ratio();
            if (row.target.ratio) entry["target"] = {{"ratio", *row.target.ratio}, {"met", !row.misses()}};
        }
    }
    return json.dump(2) + '\n';
}

std::string short_count(double count) {
    if (count >= 1e6) return fmt::format("{:.3g}M", count / 1e6);
    return count >= 1e3 ? fmt::format("{:.3g}k", count / 1e3) : fmt::format("{:.0f}", count);
}

}  // namespace mote::bench
