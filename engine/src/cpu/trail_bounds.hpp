#pragma once

#include "backend/backend.hpp"
#include "cpu/chunk_kernels.hpp"

namespace mote::cpu {

/// How far the trails of one emitter's clumps reach.
///
/// To read every sample in each step would take longer than the step. But a sample never moves, so a box
/// round all of them stays good if it takes in the new ones. It is made anew now and then, to shed those that
/// have gone.
class TrailBounds {
public:
    void forget() { unseen_ticks_ = all_unseen; }
    void begin_step(const StepInput& input);
    /// The clump has no particles from before this step's births.
    void clear(std::uint32_t clump) {
        if (clump < samples_.size()) samples_[clump] = ClumpBounds::none();
    }

    // A measurement takes these three in turn.
    void begin(const StepInput& input, const kernels::EmitterPlan& plan);
    void add(const ReadKernels& kernels, const KernelInputs& inputs, const Chunk& chunk) {
        kernels.bound_samples(inputs, chunk, newest_, samples_.data());
    }
    /// Raises the tails of bounds that hold the particles.
    void finish(std::span<ClumpBounds> bounds) const;

    std::size_t bytes() const { return footprint(samples_); }

private:
    static constexpr std::int64_t all_unseen = std::int64_t{1} << 60U;

    std::vector<ClumpBounds> samples_;        ///< By clump.
    std::int64_t unseen_ticks_ = all_unseen;  ///< The most of any instance, since the last measurement.
    std::uint64_t periods_ = 0;               ///< That had passed then.
    std::uint32_t newest_ = 0;                ///< The samples of each trail that this measurement reads.
};

}  // namespace mote::cpu
