#pragma once

#include "backend/backend.hpp"

namespace mote::gpu {

/// The bounds of an effect's clumps as the GPU measured them, some steps ago.
struct MeasuredClumps {
    std::uint64_t step = 0;
    std::uint64_t ticks = 0;  ///< See CapacityBounds::Totals.
    std::uint32_t sites = 0;
    std::uint32_t clumps = 0;
    std::vector<ClumpBounds> bounds;  ///< By emitter, then by clump.
};

/// Brings those up to date without a wait: a clump that was empty then, or is new, gets an estimate.
class LateBounds {
public:
    /// `ticks` is the total now.
    std::span<const ClumpBounds> of(std::uint32_t emitter, const StepInput& input,
                                    const MeasuredClumps& measured, std::uint64_t ticks);
    void forget() { step_ = 0; }
    std::size_t bytes() const { return footprint(bounds_); }

private:
    std::vector<ClumpBounds> bounds_;  ///< By emitter, then by clump.
    std::uint64_t step_ = 0;
    std::uint64_t measured_step_ = 0;
};

}  // namespace mote::gpu
