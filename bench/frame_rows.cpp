// Whole frames, in nanoseconds a live particle: alone, or in turns with another commit's.

#include <dlfcn.h>

#include <algorithm>

#include <fmt/format.h>

#include "frames.hpp"
#include "groups.hpp"
#include "headless/headless.hpp"
#include "output.hpp"
#include "world_arguments.hpp"

namespace mote::bench {
namespace {

/// Version 0.1.0. The speed-ups below are targets against it alone.
constexpr std::string_view release = "a41365c31ca50f959b9887e358b829800e4f6e1b";

constexpr double seconds_a_row = 2;

struct Frame {
    std::string_view name;
    FrameSpec spec;
    std::optional<double> speed_up;
    bool among_colliders = false;  ///< It is timed again among far ones.
};

constexpr auto extracted = Output::extracted;
constexpr auto drawn = Output::drawn;

constexpr Frame all_frames[] = {
    {"fountain-10k-extracted", {Subject::fountain, 1e4, extracted}, 1},
    {"fountain-10k-drawn", {Subject::fountain, 1e4, drawn}},
    {"fountain-100k-extracted", {Subject::fountain, 1e5, extracted}, 1, true},
    {"fountain-100k-drawn", {Subject::fountain, 1e5, drawn}, 10, true},
    {"fountain-1M-extracted", {Subject::fountain, 1e6, extracted}, 1},
    {"fountain-1M-drawn", {Subject::fountain, 1e6, drawn}, 10},
    {"crowd-extracted", {Subject::crowd, 1e5, extracted}, 1, true},
    {"crowd-drawn", {Subject::crowd, 1e5, drawn}},
    {"burst-extracted", {Subject::burst, 1e6, extracted}, 1},
    {"bounce-extracted", {Subject::bounce, 1e5, extracted}, 3, true},
    {"storm-extracted", {Subject::storm, 1e5, extracted}, 2},
    {"many-fountains-extracted", {Subject::many, 5e4, extracted}, 3},
    {"many-bounces-extracted", {Subject::many_bounce, 1e4, extracted}, 3},
    {"trails-drawn", {Subject::trails, 2e4, drawn}, 4},
    {"sorted-100k-drawn", {Subject::sorted_fountain, 1e5, drawn}, 2},
    {"sorted-1M-drawn", {Subject::sorted_fountain, 1e6, drawn}, 2},
    {"level-all-extracted", {Subject::level, 0, extracted}},
    {"level-all-drawn", {Subject::level, 0, drawn}, 4, true},
    {"level-one-extracted", {Subject::level_close_up, 0, extracted}},
    {"level-one-drawn", {Subject::level_close_up, 0, drawn}, 6},
    {"level-threads-drawn", {Subject::level, 0, drawn, 2}},
};

using MakeBenchmark = decltype(&mote_make_frame_benchmark);

/// The module stays loaded until the program ends.
MakeBenchmark load(const std::string& module) {
    void* library = dlopen(module.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* function = library != nullptr ? dlsym(library, "mote_make_frame_benchmark") : nullptr;
    if (function == nullptr) throw std::runtime_error(dlerror());
    return reinterpret_cast<MakeBenchmark>(function);
}

FrameBenchmark set_up(const FrameSpec& spec, MakeBenchmark make = mote_make_frame_benchmark) {
    const FrameHost host{[](const char* name) { return HeadlessContext::loader().find(name); },
                         program::lend_threads(spec.threads)};
    FrameBenchmark made;
    make(spec, host, made);
    return made;
}

void add_time(Report& report, const Frame& frame, const std::optional<OtherCommit>& other) {
    const std::string name(frame.name);
    const Benchmark ours = set_up(frame.spec).run;
    if (!other) return report.add({name, time_in_turns({ours}, seconds_a_row / 2).front()});
    const auto times =
        program::time_in_lockstep({ours, set_up(frame.spec, load(other->module)).run}, seconds_a_row);
    report.add({name, times[0], other->hash.substr(0, 7), times[1],
                Target::speed_up(other->hash == release ? frame.speed_up : std::nullopt)});
}

void add_far_colliders(Report& report, const Frame& frame) {
    FrameSpec among = frame.spec;
    among.far_colliders = 10'000;
    const auto times = program::time_in_lockstep({set_up(among).run, set_up(frame.spec).run}, seconds_a_row);
    report.add(
        {std::string(frame.name) + ", 10k far colliders", times[0], "none", times[1], Target::at_most(1.1)});
}

/// The targets of a drawn frame that need no other commit.
void add_own_targets(Report& report, const FrameSpec& spec) {
    const auto add_limit = [&](std::string name, double value, double limit, std::string unit = "") {
        report.add({std::move(name), value, "the limit", limit, Target::at_most(1), std::move(unit)});
    };
    if (spec.threads > 1) {
        const FrameSpec single{spec.subject, spec.particles, spec.output};
        const auto times = program::time_in_lockstep({set_up(spec).run, set_up(single).run}, seconds_a_row);
        report.add({"level, on two threads", times[0], "one thread", times[1], Target::speed_up(1.7)});
    } else if (spec.subject == Subject::fountain && spec.particles >= 1e5) {
        const FrameBenchmark fountain = set_up(spec);

        constexpr int frames = 120;
        double bytes_each = 0;
        // The first draw uploads every particle, and the chunks take a lifetime to settle.
        for (int frame = 0; frame < 2 * frames; ++frame) fountain.run();
        for (int frame = 0; frame < frames; ++frame) {
            const FrameCounts counts = fountain.count();
            bytes_each += counts.uploaded_bytes / counts.particles / frames;
        }
        add_limit(fmt::format("fountain, {}: uploaded, a particle", short_count(spec.particles)), bytes_each,
                  1, "bytes");
    } else if (spec.subject == Subject::crowd) {
        add_limit("additive crowd: draws", set_up(spec).count().draws, 1);
    } else if (spec.subject == Subject::level) {
        const FrameCounts all = set_up(spec).count();
        report.add({.name = "level: live particles", .value = all.particles / 1000, .unit = "k"});
        add_limit("level, all in view: draws", all.draws, 500);
    } else if (spec.subject == Subject::level_close_up) {
        const FrameBenchmark close_up = set_up(spec);
        const FrameBenchmark overview = set_up({Subject::level, 0, drawn});
        close_up.run();
        overview.run();
        const FrameCounts one = close_up.count();
        const FrameCounts all = overview.count();
        report.add({.name = "level, one in view: draws", .value = one.draws, .unit = ""});
        add_limit("level, one in view: elements written", 100 * one.elements / all.elements, 5, "%");
        add_limit("level, one in view: bytes uploaded", 100 * one.uploaded_bytes / all.uploaded_bytes, 5,
                  "%");
    }
}

bool has_name(const Frame& frame, std::string_view name) {
    return frame.name == name || (frame.name.starts_with(name) && frame.name[name.size()] == '-');
}

}  // namespace

Benchmark frame_benchmark(const FrameSpec& spec) {
    return set_up(spec).run;
}

std::string frame_names() {
    std::string lines;
    for (const Frame& frame : all_frames) lines += fmt::format("  {}\n", frame.name);
    return lines;
}

bool names_frames(std::string_view name) {
    return std::ranges::any_of(all_frames, [&](const Frame& frame) { return has_name(frame, name); });
}

void frame_rows(Report& report, std::span<const std::string_view> names,
                const std::optional<OtherCommit>& other) {
    const auto context = HeadlessContext::create();
    for (const Frame& frame : all_frames) {
        const auto chooses = [&](std::string_view name) { return has_name(frame, name); };
        if (!names.empty() && std::ranges::none_of(names, chooses)) continue;
        if (frame.spec.output == drawn && !context) {
            program::print(fmt::format("  {} not run: {}\n", frame.name, context.error().message));
            continue;
        }
        add_time(report, frame, other);
        if (frame.among_colliders) add_far_colliders(report, frame);
        if (frame.spec.output == drawn) add_own_targets(report, frame.spec);
    }
}

}  // namespace mote::bench
