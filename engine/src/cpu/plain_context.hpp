#pragma once

// Most particles are plain: billboards in world space that neither turn nor change their picture, of
// instances that are not tinted, resized or mirrored. This context says so in constants, so that the compiler
// drops the branches and the registers of all else from the appearance kernel.

#include <algorithm>

#include "cpu/simd_context.hpp"

namespace mote::cpu {

/// What appearance reads of an EmitterPlan.
struct PlainPlan {
    static constexpr bool local = false, own_clock = false, shows_velocity = false, animated = false,
                          flipbook = false;
    static constexpr FormTraits form = traits_of(Form::billboard);
    static constexpr bool has_axes() { return false; }

    static bool describes(const EmitterPlan& plan) {
        return !plan.local && !plan.own_clock && !plan.shows_velocity && !plan.animated && !plan.has_axes() &&
               plan.columns.trail == 0 && plan.columns.orientation == 0;
    }

    explicit PlainPlan(const EmitterPlan& plan)
        : values(plan.values), columns{.color = plan.columns.color}, substeps(plan.substeps) {}

    const Values& values;
    Columns columns;
    bool substeps;
};

template <class L, Access Mode>
class PlainContext : public SimdContext<L, Mode> {
public:
    static bool suits(const KernelInputs& inputs, const Chunk& chunk) {
        return PlainPlan::describes(*inputs.plan) && !inputs.size_or_tint && !inputs.mirrors &&
               (inputs.plan->substeps || !chunk.moving);
    }

    PlainContext(const KernelInputs& inputs, InstanceCache<L>& cache)
        : SimdContext<L, Mode>(inputs, cache), plan(*inputs.plan) {
        // GCC cannot tell that each word is fetched before it is read.
        if constexpr (Mode != Access::alike) std::ranges::fill(cache.row, Uint<L>(0U));
    }

    // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): kernels are templates on the context.
    static bool has_size_or_tint() { return false; }
    static bool has_mirrors() { return false; }
    static bool has_disturbed() { return false; }
    // NOLINTEND(bugprone-derived-method-shadowing-base-method)

    PlainPlan plan;
};

}  // namespace mote::cpu
