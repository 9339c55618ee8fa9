#include "backend/bounds_estimate.hpp"

#include <cmath>

namespace mote {
namespace {

using kernels::AxisSource, kernels::EffectPlan, kernels::EmitterPlan, kernels::InstanceRecord;
using kernels::SubEmitterPlan, kernels::Values, lanes::Basis, lanes::Vec3;

/// The box of `a + b` for every centre a of the one and b of the other, with the radii of the second.
ClumpBounds sum_of(const ClumpBounds& origins, const ClumpBounds& offsets) {
    return {origins.minus_low + offsets.minus_low, offsets.radius, origins.high + offsets.high, offsets.tail};
}

ClumpBounds ball(Vec3<float> centre, float radius) {
    return {Vec3<float>::all(radius) - centre, 0, centre + Vec3<float>::all(radius), 0};
}

/// Of an emitter's particles from the point that emits them. The paths of a cone lie in a ball that grows.
ClumpBounds offsets_of(const EmitterPlan& plan, const InstanceRecord& instance, float seconds) {
    const Values& values = plan.values;
    const Basis<float> axes = plan.local ? Basis<float>::identity() : instance.axes;
    const float scale = plan.local ? 1 : instance.scale;
    const float cone_height = plan.outward ? 2 : values.cone_height;
    const float top_speed = std::abs(values.speed.middle) + values.speed.half_width;
    const float spread = top_speed * std::min(std::sqrt(2 * cone_height), 1.0f) + values.speed.half_width;
    const Vec3<float> velocity = axes.turn(values.aim.y) * (values.speed.middle * (1 - cone_height / 2));
    const Vec3<float> acceleration =
        plan.local ? instance.axes.turn_back(values.acceleration) : values.acceleration;

    ClumpBounds offsets = ClumpBounds::none();
    const float oldest = std::min(seconds, values.lifetime.middle + values.lifetime.half_width);
    for (const float age : {0.0f, oldest / 4, oldest / 2, oldest}) {
        // Padé approximants of the drag integrals: within 30%, and exact at both extremes.
        const float first = age / (1 + values.drag.rate * age);
        const float second = age * age / (2 + values.drag.rate * age);
        const Vec3<float> centre =
            axes.turn(values.shape.position) + velocity * first + acceleration * second;
        offsets =
            offsets | ball(centre * scale, (plan.shape_radius + std::min(spread, top_speed) * first) * scale);
    }
    offsets.radius = (values.size.middle + values.size.half_width) * values.most_reach * scale;
    const float streak = plan.form.axis == AxisSource::velocity ? values.stretch / 2 : 0;
    offsets.tail = top_speed * std::max(streak, static_cast<float>(values.linger) * values.tick) * scale;
    return offsets;
}

}  // namespace

void estimate_bounds(const EffectPlan& effect, const InstanceRecord& instance, Vec3<float> start,
                     float seconds, std::span<ClumpBounds> bounds) {
    // In the world's space: where each emitter's births start.
    std::array<ClumpBounds, limits::emitters> origins;
    std::fill_n(origins.begin(), bounds.size(), ClumpBounds::none());
    for (const std::uint32_t emitter : effect.order) {
        const EmitterPlan& plan = effect.emitters[emitter];
        if (bounds[emitter].empty()) {
            ClumpBounds origin = origins[emitter];
            if (origin.empty()) origin = ball(start, 0);
            if (plan.local) {
                const Vec3<float> offset = (origin.high - origin.minus_low) * 0.5f - instance.position;
                origin = ball(instance.axes.turn_back(offset) * (1 / instance.scale),
                              length(origin.high + origin.minus_low) / (2 * instance.scale));
            }
            bounds[emitter] = sum_of(origin, offsets_of(plan, instance, seconds));
        }
        for (const SubEmitterPlan& sub : plan.sub_emitters)
            origins[sub.child] = origins[sub.child] | to_world(bounds[emitter], plan, instance);
    }
}

}  // namespace mote
