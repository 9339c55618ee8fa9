#pragma once

#include "backend/backend.hpp"

namespace mote {

/// Roughly where particles are that an instance has emitted from `start` in the last `seconds`, from
/// arithmetic alone: it leaves out forces, colliders and inherited speed. It stands in where nothing has been
/// measured.
///
/// `bounds` has an entry for each emitter, in the space that its particles are stored in. An entry that is
/// not empty on entry is kept, and the emitter's children start from it.
void estimate_bounds(const kernels::EffectPlan& effect, const kernels::InstanceRecord& instance,
                     kernels::Vec3<float> start, float seconds, std::span<ClumpBounds> bounds);

/// The same bounds in the world's space.
inline ClumpBounds to_world(const ClumpBounds& bounds, const kernels::EmitterPlan& plan,
                            const kernels::InstanceRecord& instance) {
    if (!plan.local) return bounds;
    const auto magnitudes = [](kernels::Vec3<float> v) { return max(v, -v); };
    const kernels::Basis<float> spread{magnitudes(instance.axes.x), magnitudes(instance.axes.y),
                                       magnitudes(instance.axes.z)};
    const float half_scale = instance.scale / 2;
    const auto centre = instance.position + instance.axes.turn(bounds.high - bounds.minus_low) * half_scale;
    const auto half_size = spread.turn(bounds.high + bounds.minus_low) * half_scale;
    return {half_size - centre, bounds.radius * instance.scale, centre + half_size,
            bounds.tail * instance.scale};
}

/// Likewise, with the instance's size parameter applied.
inline ClumpBounds to_world(ClumpBounds bounds, const StepInput& input, std::uint32_t emitter,
                            std::uint32_t row) {
    if (input.size_or_tint) bounds.radius *= input.params[emitter][row].size;
    return to_world(bounds, input.plan.emitters[emitter], input.rows[row]);
}

/// Of all that is drawn.
inline Extent box_of(const ClumpBounds& bounds) {
    const auto reach = kernels::Vec3<float>::all(bounds.radius + bounds.tail);
    return {-bounds.minus_low - reach, bounds.high + reach};
}

}  // namespace mote
