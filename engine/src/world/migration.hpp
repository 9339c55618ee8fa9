#pragma once

#include "backend/backend.hpp"

namespace mote::world {

/// Turns particles that were stored under the plan `before` into those of an emitter of `input`, in the form
/// of Pools::read_columns. What they had no column for is as if they had been born with it. `new_rows` is by
/// old row.
std::vector<std::uint32_t> migrate(std::span<const std::uint32_t> words, const kernels::EmitterPlan& before,
                                   std::span<const std::uint32_t> new_rows, const StepInput& input,
                                   std::uint32_t emitter);

}  // namespace mote::world
