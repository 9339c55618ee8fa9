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

/// Takes a chunk through a step, with sub-steps for the particles that need them.
template <Isa, class L>
void substep_chunk(const KernelInputs& inputs, Chunk& chunk, bool newborn, EventSink& sink, Fates<L>& fates);

}  // namespace mote::cpu
