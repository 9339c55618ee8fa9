#pragma once

// Turns a checked effect into the plan that the kernels read.

#include <mote/instance_data.hpp>

#include "plan/lineage.hpp"

namespace mote::plan {

/// `spec` has been checked, and so have the world's `axes`.
kernels::EffectPlan make_plan(const EffectSpec& spec, const std::optional<Axes>& axes = {});

/// Whether particles that were born under one plan can live on under the other as they are.
bool same_storage(const kernels::EffectPlan& a, const kernels::EffectPlan& b);

}  // namespace mote::plan
