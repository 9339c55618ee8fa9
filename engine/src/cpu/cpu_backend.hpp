#pragma once

#include <mote/world.hpp>

namespace mote::cpu {

/// The SIMD back end. The CPU supports `isa`.
std::shared_ptr<Backend> make_backend(Isa isa, ParallelFor parallel_for, std::pmr::memory_resource* memory);

}  // namespace mote::cpu
