#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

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
    {"frames", [](Report& report) { frame_rows(report, {}); }},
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

int usage() {
    fmt::print(stderr,
               "Usage: mote_bench [GROUP | FRAME]...\n"
               "       mote_bench --against MODULE HASH [FRAME...]   (./dev bench --against COMMIT "
               "[FRAME...])\n\nGroups:\n");
    for (const Group& group : groups)
        fmt::print(stderr, "  {}{}\n", group.name, group.by_default ? "" : " (long; only when named)");
    fmt::print(stderr, "\nFrames (a name's first words choose all that begin with them):\n{}", frame_names());
    return 2;
}

int run(std::vector<std::string_view> chosen) {
    std::optional<OtherCommit> other;
    if (chosen.size() >= 3 && chosen[0] == "--against") {
        other = {std::string(chosen[1]), std::string(chosen[2])};
        chosen.erase(chosen.begin(), chosen.begin() + 3);
    }
    std::vector<std::string_view> chosen_frames;
    for (const std::string_view name : chosen) {
        if (!other && std::ranges::count(groups, name, &Group::name) != 0) continue;
        if (!names_frames(name)) return usage();
        chosen_frames.push_back(name);
    }

    Report report;
    program::print(fmt::format("Mote {} on {}, one thread unless stated\n", MOTE_VERSION, name(best_isa())));
    for (const Group& group : groups) {
        if (other || (chosen.empty() ? !group.by_default : std::ranges::count(chosen, group.name) == 0))
            continue;
        report.begin_group(std::string(group.name));
        group.run(report);
    }
    if (other || !chosen_frames.empty()) {
        report.begin_group("frames");
        frame_rows(report, chosen_frames, other);
    }
    const std::filesystem::path file = results / (other ? "against.json" : "bench.json");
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
