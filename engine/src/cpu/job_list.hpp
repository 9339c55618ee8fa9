#pragma once

#include <span>

#include "cpu/chunk_kernels.hpp"
#include "cpu/workers.hpp"

namespace mote::cpu {

/// Chunks that are to go through a step, of any number of emitters, as shares of work for the host's threads.
/// Jobs are added at the end, run, read and then dropped from the end.
class JobList {
public:
    struct Range {
        std::uint32_t first = 0, end = 0;
    };

    JobList(const StepKernels& kernels, const Workers& workers) : kernels_(kernels), workers_(workers) {}

    std::uint32_t size() const { return static_cast<std::uint32_t>(jobs_.size()); }
    /// Newborn chunks have a cursor each, and others none.
    void add(const KernelInputs& inputs, std::span<Chunk> chunks, const Passage& passage,
             const BirthCursor* cursors = nullptr);
    /// Runs those from `first` on.
    void run(std::uint32_t first);
    /// The events of jobs that have run, in the order of their chunks, whichever thread came first.
    std::span<const EventSink> events(Range jobs) const;
    void drop_from(std::uint32_t first) { jobs_.resize(first); }

    std::size_t bytes() const;
    void release();

private:
    struct Job {
        const KernelInputs* inputs;
        std::span<Chunk> chunks;
        Passage passage;
        const BirthCursor* cursors;
    };

    const StepKernels& kernels_;
    const Workers& workers_;
    std::vector<Job> jobs_;
    std::vector<EventSink> sinks_;  ///< By job. Without threads, those that run together share the first.
};

}  // namespace mote::cpu
