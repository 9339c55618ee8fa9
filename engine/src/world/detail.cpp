#include "world/detail.hpp"

#include <algorithm>
#include <cmath>

namespace mote::world {
namespace {

using kernels::full_quality;

/// Only a quality of 0 rounds to none.
std::uint32_t to_steps(float quality) {
    return quality > 0 ? std::max(static_cast<std::uint32_t>(std::lround(quality * full_quality)), 1U) : 0;
}

std::uint32_t times(std::uint32_t a, std::uint32_t b) {
    return (a * b + full_quality - 1) / full_quality;
}

float value_at(const Curve& curve, float at) {
    const auto after = std::ranges::upper_bound(curve, at, {}, &CurvePoint::at);
    if (after == curve.begin()) return after->value;
    const CurvePoint& before = after[-1];
    if (after == curve.end()) return before.value;
    return lanes::mix(before.value, after->value, (at - before.at) / (after->at - before.at));
}

}  // namespace

Result<std::uint32_t> quality_steps(float quality) {
    if (quality >= 0 && quality <= 1) return to_steps(quality);
    return Error{"a quality must be from 0 to 1, not " + std::to_string(quality)};
}

Detail::Detail(const EffectSpec& spec, std::uint32_t world_quality, std::uint32_t instance_quality,
               std::optional<float> distance)
    : spec_(spec), distance_(distance), quality_(times(world_quality, instance_quality)) {
    const Curve& curve = spec.lod.quality_by_distance;
    if (distance && !curve.empty()) quality_ = times(quality_, to_steps(value_at(curve, *distance)));
}

bool Detail::apply_to_children(const kernels::EmitterPlan& plan, kernels::EmitterParams& params) const {
    if (plan.sub_emitters.empty()) return false;
    std::uint32_t stopped = 0;
    for (std::size_t index = 0; index < plan.sub_emitters.size(); ++index)
        stopped |= (stops(plan.sub_emitters[index].child) ? 1U : 0U) << index;
    const bool changed = params.child_quality != quality_ || params.stopped_children != stopped;
    params.child_quality = quality_;
    params.stopped_children = stopped;
    return changed;
}

std::optional<float> view_distance(const Environment& environment, kernels::Vec3<float> position,
                                   float scale) {
    if (environment.viewpoints.empty()) return std::nullopt;
    float square = HUGE_VALF;
    for (const kernels::Vec3<float> viewpoint : environment.viewpoints)
        square = std::min(square, dot(viewpoint - position, viewpoint - position));
    return std::sqrt(square) / scale;
}

}  // namespace mote::world
