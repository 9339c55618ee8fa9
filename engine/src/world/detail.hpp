#pragma once

// Level of detail: what share of its births each emitter of each instance keeps.

#include "backend/backend.hpp"

namespace mote::world {

/// A quality from 0 to 1, in steps of 1 / full_quality.
Result<std::uint32_t> quality_steps(float quality);

/// The detail of one instance at one place.
class Detail {
public:
    /// `distance` is to the nearest viewpoint, in the effect's own metres; empty when there is no viewpoint.
    Detail(const EffectSpec& spec, std::uint32_t world_quality, std::uint32_t instance_quality,
           std::optional<float> distance);

    bool stops(std::size_t emitter) const {
        const std::optional<float>& limit = spec_.emitters[emitter].max_distance;
        return limit && distance_ && *distance_ > *limit;
    }

    /// Of the emitter's own births.
    std::uint32_t quality(std::size_t emitter) const {
        return stops(emitter) ? 0 : spec_.emitters[emitter].essential ? kernels::full_quality : quality_;
    }

    /// Sets what an emitter's kernels need to thin and stop its children. Returns whether that has changed.
    bool apply_to_children(const kernels::EmitterPlan& plan, kernels::EmitterParams& params) const;

private:
    const EffectSpec& spec_;
    std::optional<float> distance_;
    std::uint32_t quality_;
};

/// To the nearest viewpoint, divided by `scale`; empty when there is none.
std::optional<float> view_distance(const Environment& environment, kernels::Vec3<float> position,
                                   float scale);

}  // namespace mote::world
