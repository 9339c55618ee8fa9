#pragma once

// The appearance kernel, written down for a vertex shader. shaders/draw/resident.glsl calls it.

#include <string>
#include <vector>

#include <mote/instance_data.hpp>

#include "kernels/plan.hpp"

namespace mote::render {

/// The columns of an emitter's particles that some shaders read.
struct ColumnSet {
    /// All columns but those of a trail's samples have lower numbers.
    static constexpr std::uint32_t most_named = 64;

    std::uint64_t named = 0;  ///< A bit for each.
    bool samples = false;     ///< A trail's, which are read by an index.

    bool operator==(const ColumnSet&) const = default;
    friend ColumnSet operator|(ColumnSet a, ColumnSet b) {
        return {a.named | b.named, a.samples || b.samples};
    }
};

/// A word of an InstanceRecord, or of EmitterParams.
struct InstanceWord {
    bool of_params;
    std::uint32_t offset;

    bool operator==(const InstanceWord&) const = default;
};

struct TracedAppearance {
    std::string glsl;  ///< The body of a function. It depends on the plan's structure alone.
    ColumnSet columns;
    std::vector<InstanceWord> instance_words;  ///< What the shader reads for each instance, in its order.
};

/// `kind` is not ribbons.
TracedAppearance trace_appearance(const kernels::EmitterPlan& plan, Batch::Kind kind);

/// The instances that one particle takes in a draw.
inline std::uint32_t instances_per_particle(const kernels::EmitterPlan& plan, Batch::Kind kind) {
    return kind == Batch::Kind::trails ? plan.trail_points() - 1 : 1;
}

}  // namespace mote::render
