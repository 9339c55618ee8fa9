#pragma once

#include "cpu/radix_sort.hpp"
#include "cpu/selection.hpp"

namespace mote::cpu {

/// Writes the streams of a DrawPlan's sources. It keeps its scratch memory from one frame to the next.
///
/// A run of unsorted particles with one target is written straight to its place. Any other is *staged*:
/// written to scratch, and gathered from there in order. So the host's memory, which may be a GPU's, is
/// written in long runs.
class Extractor {
public:
    struct Output {
        std::byte* memory;
        std::size_t cursor;                       ///< Where the next streams go.
        std::span<std::optional<Batch>> batches;  ///< By draw.
    };

    Extractor(SharedState& shared, const Workers& workers, Selection& selection, RadixSort& sorter)
        : shared_(shared), workers_(workers), selection_(selection), sorter_(sorter) {}

    void extract(const DrawPlan& plan, const DrawPlan::Source& source, Output& output);
    std::size_t bytes() const;

private:
    using Run = Selection::Run;
    using Item = RadixSort::Item;

    /// The particles of one target.
    struct Target {
        std::uint32_t direct = 0, staged = 0;
        std::uint32_t draw = 0;  ///< Among those of the source.
        std::uint32_t next = 0;  ///< Where in its draw the next goes.
    };

    /// A run, and where it is written.
    struct Write {
        Chunk chunk;
        std::uint32_t place;
        const Streams* streams;
    };

    std::uint32_t divide(std::span<const Run> runs, const BatchSource& source, bool sorted);
    void lay_out(const DrawPlan& plan, const DrawPlan::Source& source, Output& output);
    void write(const BatchSource& source, const KernelInputs& inputs);
    std::span<const Item> put_in_order(const BatchSource& source, const KernelInputs& inputs,
                                       const Routing& routing, bool sorted, std::uint32_t places);
    void gather(const Streams& from, const Streams& to, std::uint32_t place, std::span<const Item> order,
                std::uint32_t per_particle) const;

    SharedState& shared_;
    const Workers& workers_;
    Selection& selection_;
    RadixSort& sorter_;

    // Of one source
    std::vector<Run> direct_, staged_;
    std::vector<Target> targets_;
    std::vector<Streams> streams_;  ///< By draw.
    std::vector<Write> writes_;
    std::vector<std::uint32_t> keys_, staged_targets_, starts_, places_;
    std::vector<Item> things_;
    std::vector<CacheLine> staging_;
    std::vector<CacheLine> scratch_;  ///< A share for each job.
};

}  // namespace mote::cpu
