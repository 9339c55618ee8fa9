#pragma once

// Each function is in the file of its name.

#include <span>
#include <string_view>

#include "frames.hpp"
#include "report.hpp"

namespace mote::bench {

void fountain_rows(Report& report);
void storm_rows(Report& report);
void sort_rows(Report& report);
void random_rows(Report& report);
void interface_rows(Report& report);
void gpu_rows(Report& report);
void module_rows(Report& report);
void lifecycle_rows(Report& report);
void gallery_rows(Report& report);

/// Another commit, whose libraries bench/against has built into a module.
struct OtherCommit {
    std::string module;  ///< Its path.
    std::string hash;    ///< In full.
};

/// A drawn one needs a current HeadlessContext.
Benchmark frame_benchmark(const FrameSpec& spec);

/// The rows of `frame_rows`, one a line.
std::string frame_names();
/// True if a row has this name, or begins with it and a hyphen.
bool names_frames(std::string_view name);
/// The rows with those names, or all of them; each beside the other commit's, if there is one.
void frame_rows(Report& report, std::span<const std::string_view> names,
                const std::optional<OtherCommit>& other = {});

}  // namespace mote::bench
