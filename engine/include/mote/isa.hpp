#pragma once

#include <span>
#include <string_view>

#include <mote/detail/begin.h>

namespace mote {

/// An instruction set that kernels are compiled for. All of them give the same bits.
enum class Isa { scalar, sse2, avx2, avx512, neon };

/// The instruction sets that this CPU runs, from `scalar` to the fastest.
std::span<const Isa> supported_isas();

/// The last of supported_isas().
Isa best_isa();

bool is_supported(Isa isa);

/// "scalar", "sse2", "avx2", "avx512" or "neon".
std::string_view name(Isa isa);

}  // namespace mote

#include <mote/detail/end.h>
