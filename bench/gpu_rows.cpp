// The GPU back end, through a headless context.

#include <fmt/format.h>

#include "groups.hpp"
#include "headless/headless.hpp"
#include "output.hpp"
#include "scenes.hpp"
#include "timing/gpu_clock.hpp"

namespace mote::bench {
namespace {

Workload gpu_workload(const Effect& effect, std::uint32_t instances) {
    return workload(effect, instances, {.backend = must(make_gpu_backend(HeadlessContext::loader()))});
}

/// In a frame, on average.
GpuCounters calls(std::uint32_t instances) {
    constexpr int frames = 60;
    Workload crowd = gpu_workload(fountain(crowd_particles), instances);
    const GpuCounters before = gpu_counters(crowd.world());
    for (int frame = 0; frame < frames; ++frame) crowd.frame();
    const GpuCounters after = gpu_counters(crowd.world());
    return {.dispatches = (after.dispatches - before.dispatches) / frames,
            .waits = after.waits - before.waits};
}

}  // namespace

void gpu_rows(Report& report) {
    const auto context = HeadlessContext::create({.version = {4, 3}});
    if (!context) return program::print(fmt::format("  not run: {}\n", context.error().message));
    const gl::Context& gl = (*context)->gl();
    const bool software = program::is_software(gl);
    program::print(fmt::format("  {}{}\n", gl.text(GL_RENDERER),
                               software ? ", a software renderer: its times say nothing about a GPU" : ""));

    const GpuCounters one = calls(1);
    const GpuCounters many = calls(crowd_instances);
    report.add({"dispatches a frame, 2,000 instances", static_cast<double>(many.dispatches), "one instance",
                static_cast<double>(one.dispatches), Target::at_most(1), ""});
    report.add({"waits for the GPU, 60 frames", static_cast<double>(many.waits), "frames", 60,
                Target::at_most(0), ""});

    const std::size_t particles = software ? 250'000 : 16'000'000;
    Workload large = gpu_workload(fountain(static_cast<double>(particles)), 1);
    const auto times =
        time_in_turns({program::on_gpu_clock(gl, steps(large)), must(program::buffer_copy(gl, particles))});
    const std::string name = "fountain step, " + short_count(static_cast<double>(particles));
    report.add({name, times[0], "a copy of 64 bytes each", times[1],
                Target::speed_up(software ? std::nullopt : std::optional(0.6))});
    report.add(
        {.name = name + ", in all", .value = times[0] * static_cast<double>(particles) * 1e-6, .unit = "ms"});
}

}  // namespace mote::bench
