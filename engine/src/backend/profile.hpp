#pragma once

// What back ends note for World::profile.

#include <chrono>
#include <cstdint>

namespace mote {

/// A total over one step and the views that follow it.
struct StepTotal {
    void add(std::uint64_t in_step, double amount) {
        value = (step == in_step ? value : 0) + amount;
        step = in_step;
    }

    double in(std::uint64_t wanted_step) const { return step == wanted_step ? value : 0; }

    std::uint64_t step = 0;
    double value = 0;
};

struct EmitterCosts {
    StepTotal step_seconds, extract_seconds, draws;
};

struct Profiler {
    bool on = false;
    std::uint64_t step = 0;        ///< Counts the world's steps.
    std::uint64_t timed_step = 0;  ///< The last whose times are known.
};

/// While the profiler is on, adds the seconds for which it lives to a total.
class CpuTimer {
public:
    CpuTimer(Profiler& profiler, StepTotal& total) : profiler_(profiler), total_(total) {
        if (profiler.on) start_ = std::chrono::steady_clock::now();
    }
    CpuTimer(const CpuTimer&) = delete;
    CpuTimer& operator=(const CpuTimer&) = delete;

    ~CpuTimer() {
        if (!profiler_.on) return;
        total_.add(profiler_.step,
                   std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count());
        profiler_.timed_step = profiler_.step;
    }

private:
    Profiler& profiler_;
    StepTotal& total_;
    std::chrono::steady_clock::time_point start_;
};

}  // namespace mote
