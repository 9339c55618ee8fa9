#pragma once

// Turns a checked effect into the plan that the kernels read.

#include "kernels/plan.hpp"

namespace mote::plan {

/// `spec` has been checked.
kernels::EffectPlan make_plan(const EffectSpec& spec);

/// True when the particles of one plan can carry on under the other.
bool same_storage(const kernels::EffectPlan& a, const kernels::EffectPlan& b);

/// The index of the emitter with this name, which a checked effect has.
std::uint32_t find_emitter(const EffectSpec& spec, const std::string& name);

}  // namespace mote::plan
