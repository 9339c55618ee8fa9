#pragma once

#include "cpu/chunk_kernels.hpp"
#include "cpu/slot_set.hpp"

namespace mote::cpu {

/// What a step has made of a chunk's particles.
template <class L>
struct Fates {
    SlotSet<L> gone;  ///< In this step.
    SlotSet<L> died;  ///< Likewise, though their trails may linger. It is filled in for death events alone.
};

// Each is compiled for every instruction set, with L as its lanes::Native.

/// Runs kernels::disturb. Returns whether any of the chunk's particles is disturbed.
template <Isa>
bool disturb_chunk(const KernelInputs& inputs, const Chunk& chunk, const Passage& passage);

/// The `ago` from which each particle of a chunk takes sub-steps.
struct Spans {
    std::int32_t longest;
    const std::uint32_t* each;  ///< By slot; null when all have the longest.
};

/// Takes the particles of a chunk through a step by which they have already aged, and adds those that
/// colliders kill to `fates`.
template <Isa, class L>
void substep_chunk(const KernelInputs& inputs, Chunk& chunk, Spans spans, EventSink& sink, Fates<L>& fates);

}  // namespace mote::cpu
