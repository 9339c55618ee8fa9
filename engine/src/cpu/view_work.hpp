#pragma once

#include <deque>

#include "cpu/extractor.hpp"
#include "cpu/lister.hpp"

namespace mote::cpu {

/// Carries out the plans of views, and shares their sources among the host's threads.
///
/// A source that is most of the work is shared out chunk by chunk. The others are taken whole, in jobs of
/// consecutive ones, each with scratch memory of its own.
class ViewWork {
public:
    explicit ViewWork(SharedState& shared) : shared_(shared), together_(shared, shared.workers) {}

    /// See Backend::measure_ahead.
    void measure(std::span<const BatchSource* const> sources);
    /// See list_draws.
    void list(const DrawPlan& plan, DrawLists& lists);
    /// Of the sources that `listed` does not have as resident. It may be empty.
    void extract(const DrawPlan& plan, std::span<const DrawLists::Source> listed, Extractor::Output output);
    /// Of all sources; see Backend::extract.
    void extract(const DrawPlan& plan, std::span<std::byte> memory, std::vector<Batch>& batches);

    std::size_t bytes() const;

private:
    struct Workspace {
        Workspace(SharedState& shared, const Workers& workers)
            : selection(shared.read, workers),
              extractor(shared, workers, selection, sorter),
              lister(shared, workers, selection, sorter) {}

        std::size_t bytes() const {
            return selection.bytes() + sorter.bytes() + extractor.bytes() + lister.bytes() +
                   footprint(listed.chunks, listed.indices);
        }

        Selection selection;
        RadixSort sorter;
        Extractor extractor;
        Lister lister;

        // Of its job
        std::span<const std::uint32_t> sources;
        std::size_t first_byte = 0;
        DrawLists::Contents listed;
    };

    template <class Wanted>
    void divide(const DrawPlan& plan, Wanted wanted);
    template <class Job>
    void run_jobs(Job job);

    SharedState& shared_;
    const Workers alone_{{}};
    Workspace together_;           ///< For the sources that are not in a job.
    std::deque<Workspace> apart_;  ///< By job.
    std::size_t jobs_ = 0;
    std::vector<std::uint32_t> sources_;
    std::vector<std::optional<Batch>> batches_;  ///< By draw. Empty between views.
};

}  // namespace mote::cpu
