#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "groups.hpp"
#include "output.hpp"
#include "scenes.hpp"
#include "throughput_plot.hpp"

namespace mote::bench {
namespace {

const std::filesystem::path results = MOTE_RESULTS_DIR;

void plot(Report& /*report*/) {
    const std::filesystem::path file = results / "throughput.png";
    must(program::write_png(file, plot_throughput()));
    program::print(fmt::format("  {}\n", file.string()));
}

struct Group {
    std::string_view name;
    void (*run)(Report&);
    bool by_default = true;
};

constexpr Group groups[] = {
    {"fountain", fountain_rows},
    {"storm", storm_rows},
    {"sort", sort_rows},
    {"random", random_rows},
    {"interface", interface_rows},
    {"gpu", gpu_rows},
    {"modules", module_rows},
    {"lifecycle", lifecycle_rows},
    {"gallery", gallery_rows, false},
    {"plot", plot},
};

int run(const std::vector<std::string_view>& chosen) {
    const auto is_known = [](std::string_view name) {
        return std::ranges::count(groups, name, &Group::name) != 0;
    };
    if (!std::ranges::all_of(chosen, is_known)) {
        fmt::print(stderr, "Usage: mote_bench [GROUP...]\n\nGroups:\n");
        for (const Group& group : groups)
            fmt::print(stderr, "  {}{}\n", group.name, group.by_default ? "" : " (long; only when named)");
        return 2;
    }
    Report report;
    program::print(fmt::format("Mote {} on {}, one thread unless stated\n", MOTE_VERSION, name(best_isa())));
    for (const Group& group : groups) {
        if (chosen.empty() ? !group.by_default : std::ranges::count(chosen, group.name) == 0) continue;
        report.begin_group(std::string(group.name));
        group.run(report);
    }
    const std::filesystem::path file = results / "bench.json";
    must(program::write_file(file, report.json()));
    program::print(fmt::format("\n{}; all rows are in {}\n", report.summary(), file.string()));
    return 0;
}

}  // namespace
}  // namespace mote::bench

int main(int argc, char** argv) try {
    return mote::bench::run({argv + 1, argv + argc});
} catch (const std::exception& failure) {
    std::fputs(failure.what(), stderr);
    std::fputc('\n', stderr);
    return 1;
}
