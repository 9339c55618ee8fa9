#pragma once

#include <cstddef>

#include <mote/isa.hpp>

#include "benchmark.hpp"

namespace mote::program {

/// The yardstick: one vectorised pass that adds 1 to nine floats for each particle, in place, at the best
/// instruction set. It is what touching a plain particle's 36 bytes costs.
Benchmark stream(std::size_t particles);

/// `count` is a multiple of 64.
template <Isa>
void add_one(float* values, std::size_t count);

}  // namespace mote::program
