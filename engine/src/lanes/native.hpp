#pragma once

// For files that mote_add_lane_sources compiles once for each instruction set.
//
// Whatever such a file defines must be in an unnamed namespace or depend on Native, and its entry points
// are marked MOTE_KERNEL. Otherwise the linker could pick AVX2 code for a function that every CPU calls.

#include <mote/isa.hpp>

#include "lanes/simd.hpp"

/// Inlines everything that the function calls.
#define MOTE_KERNEL [[gnu::flatten]]

namespace mote::lanes {

constexpr Isa native_isa = Isa::MOTE_ISA;

using Native = std::conditional_t<native_isa == Isa::scalar, float, Simd<float, Instructions>>;

}  // namespace mote::lanes
