#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "backend/profile.hpp"
#include "gl/objects.hpp"

namespace mote::gpu {

/// Times work on the GPU's clock for the profiler. Its calls go inside a visit.
class GpuTimer {
public:
    /// While the profiler is on, times the commands that are issued while it lives. `total` is part of
    /// `costs`.
    class Scope {
    public:
        Scope(GpuTimer& timer, const std::shared_ptr<EmitterCosts[]>& costs, StepTotal& total);
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope();

    private:
        GpuTimer* timer_ = nullptr;
    };

    GpuTimer(const gl::Context& gl, Profiler& profiler) : gl_(gl), profiler_(profiler) {}

    /// Adds up the times of each earlier step whose times have all arrived. With `wait`, those of every step.
    void collect(bool wait);

private:
    struct Timing {
        gl::Query start, end;
        std::shared_ptr<StepTotal> total;
        std::uint64_t step = 0;
    };

    const gl::Context& gl_;
    Profiler& profiler_;
    std::deque<Timing> pending_;
    std::vector<Timing> spare_;
};

}  // namespace mote::gpu
