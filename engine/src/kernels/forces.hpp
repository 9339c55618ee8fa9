#pragma once

// Forces are accelerations that depend on where a particle is. `force` is a ForceData record, and `space`
// takes its space to the particle's.

#include "kernels/noise.hpp"
#include "kernels/spaces.hpp"

namespace mote::kernels {

/// From 1 at the centre to 0 at the radius, level at both.
template <class Record, class L>
Float<L> fade(const Record& force, Float<L> square_distance) {
    const Float<L> per_radius = force[&ForceData::per_radius];
    const Float<L> inside = max(1.0f - min(square_distance, 1e30f) * per_radius * per_radius, 0.0f);
    return inside * inside;
}

template <class Record, class L>
Vec3<L> attractor(const Record& force, Vec3<L> offset) {
    const Float<L> square = dot(offset, offset);
    return offset * (-force[&ForceData::strength] * fade(force, square) / max(sqrt(square), 1e-9f));
}

template <class Record, class L>
Vec3<L> vortex(const Record& force, Vec3<L> offset) {
    const Vec3<L> axis = force[&ForceData::axis];
    const Vec3<L> radial = offset - axis * dot(offset, axis);
    const Float<L> square = dot(radial, radial);
    const Vec3<L> outward = radial * (fade(force, square) / max(sqrt(square), 1e-9f));
    return cross(axis, outward) * force[&ForceData::strength] - outward * force[&ForceData::pull];
}

template <class Ctx, class Record, class L>
Vec3<L> noise(Ctx& ctx, const Record& force, Vec3<L> offset, Int<L> ago) {
    const Uint<L> time = time_of(ctx).low - as_uint(ago);
    const SineCosine<L> phase =
        sine_cosine<L>(force[&ForceData::phase] + force[&ForceData::phase_per_tick] * time);
    const Vec3<L> at = offset * force[&ForceData::per_scale];
    Vec3<L> sum = Vec3<L>::all(0.0f);
    Uint<L> octave = 0U;
    const auto add_octave = [&] {
        const Float<L> doubled = as_float(0x3F800000U + (octave << 23U));
        const Float<L> halved = as_float(0x3F800000U - (octave << 23U));
        sum = sum + curl_noise(at * doubled, phase, octave << 24U) * halved;
        octave = octave + 1U;
    };
    ctx.loop([&] { return octave < force[&ForceData::octaves]; }, add_octave, sum, octave);
    return sum * (force[&ForceData::strength] * fade(force, dot(offset, offset)));
}

/// At `ago` ticks before the end of the step.
template <class Ctx, class Record, class Space, class L>
Vec3<L> acceleration_from(Ctx& ctx, ForceKind kind, const Record& force, Space space, Vec3<L> position,
                          Int<L> ago) {
    const Vec3<L> offset = space.inverse().point(position) - force[&ForceData::position];
    const auto in_own_space = [&]() -> Vec3<L> {
        switch (kind) {
        case ForceKind::attractor: return attractor(force, offset);
        case ForceKind::vortex: return vortex(force, offset);
        case ForceKind::noise: return noise(ctx, force, offset, ago);
        }
        std::unreachable();
    };
    return space.vector(in_own_space());
}

}  // namespace mote::kernels
