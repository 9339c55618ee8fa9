#pragma once

// Whole frames of the standard workloads, for any commit since version 0.1.0.
//
// bench/against compiles frames.cpp, and all that it calls, with another commit's headers. So that code and
// the workloads' files use only what 0.1.0 has in public, and this header, which both sides share, has no
// type of the engine's.

#include <cstdint>
#include <functional>

#include "timing/benchmark.hpp"

namespace mote::bench {

enum class Subject {
    fountain,
    sorted_fountain,
    trails,
    storm,
    bounce,
    crowd,
    burst,
    many,
    many_bounce,
    level,
    level_close_up
};

/// Where a frame ends: in World::extract, or in Renderer::draw.
enum class Output { extracted, drawn };

struct FrameSpec {
    Subject subject = Subject::fountain;
    double particles = 0;  ///< In all. The level has its own number.
    Output output = Output::extracted;
    std::uint32_t threads = 1;
    std::uint32_t far_colliders = 0;  ///< Of the host's, all round the workload and out of its reach.
};

/// What mote_bench lends.
struct FrameHost {
    std::function<void (*(const char*))()> find_gl_function;  ///< For a drawn frame.
    std::function<void(std::size_t, const std::function<void(std::size_t)>&)> parallel_for;
};

/// What one frame did. Draws and bytes are 0 unless it is drawn.
struct FrameCounts {
    double particles = 0;
    double elements = 0;  ///< That World::extract writes for the frame's camera.
    double draws = 0;
    double uploaded_bytes = 0;
};

struct FrameBenchmark {
    program::Benchmark run;
    std::function<FrameCounts()> count;  ///< Runs a frame too.
};

/// Sets a workload up and lets it settle. It has C linkage so that dlsym can find it.
extern "C" void mote_make_frame_benchmark(const FrameSpec& spec, const FrameHost& host, FrameBenchmark& made);

}  // namespace mote::bench
