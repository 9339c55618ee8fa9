#pragma once

// Which way a particle is turned. It keeps the axes that it was born in: its instance's, tilted where its
// birth was aligned. Its form and its rotation act within those.
//
// A mirror is no rotation. So a mirrored particle's own X is reversed first, and each rotation after that is
// replaced by its mirror image.

#include "kernels/ballistic.hpp"

namespace mote::kernels {

/// Whether the instance mirrors what the emitter draws. A picture that faces the camera takes no part in the
/// handedness of the world's axes.
template <class Ctx>
auto instance_mirrors(Ctx& ctx) {
    return instance_is(
        ctx, ctx.plan.columns.orientation != 0 ? InstanceRecord::mirrored : InstanceRecord::flipped);
}

template <class Ctx, class L = LanesOf<Ctx>>
Mask<L> is_mirrored(Ctx& ctx) {
    if (!ctx.has_mirrors()) return false;
    return ctx.plan.local ? instance_mirrors(ctx) : get<std::int32_t>(ctx, column::size) < 0;
}

/// `inner` within the axes of `outer`.
template <class L>
Vec4<L> within(Vec4<L> outer, Mask<L> mirrored, Vec4<L> inner) {
    return compose(outer, select(mirrored, mirror_image(inner), inner));
}

/// In degrees.
template <class Ctx, class L = LanesOf<Ctx>>
Float<L> rotation_of(Ctx& ctx, std::type_identity_t<Int<L>> age) {
    const std::uint32_t rotation = ctx.plan.columns.rotation;
    if (rotation == 0) return 0.0f;
    return get<float>(ctx, rotation) + get<float>(ctx, rotation + 1) * seconds(ctx, age);
}

template <class Ctx, class L = LanesOf<Ctx>>
void stop_turning(Ctx& ctx, std::type_identity_t<Int<L>> age) {
    put(ctx, ctx.plan.columns.rotation, rotation_of(ctx, age));
    put(ctx, ctx.plan.columns.rotation + 1, Float<L>(0.0f));
}

/// What a particle rotates about, in its own axes.
template <class Ctx, class L = LanesOf<Ctx>>
Vec3<L> axis_of_rotation(Ctx& ctx) {
    return ctx.plan.form.axis == AxisSource::random ? get<Vec3<float>>(ctx, ctx.plan.columns.axis + 1)
                                                    : Vec3<L>{0.0f, 0.0f, 1.0f};
}

template <class L>
Vec4<L> quaternion_about(Vec3<L> axis, Float<L> degrees) {
    const Float<L> turns = clamp(degrees * (1.0f / 720), -1e9f, 1e9f);
    const SineCosine<L> half =
        sine_cosine<L>(as_uint(to_int((turns - to_float(floor_to_int(turns))) * 0x1p30f)) << 2U);
    return {axis.x * half.sine, axis.y * half.sine, axis.z * half.sine, half.cosine};
}

/// As stream::Orientation.
template <class Ctx, class L = LanesOf<Ctx>>
Vec4<L> orientation_of(Ctx& ctx) {
    const Mask<L> mirrored = is_mirrored(ctx);
    Vec4<L> turn = get<Vec4<float>>(ctx, ctx.plan.columns.orientation);
    if (ctx.plan.local) turn = within(ctx.instance()[&InstanceRecord::rotation], mirrored, turn);
    if (ctx.plan.form.axis == AxisSource::normal) turn = within(turn, mirrored, ctx(ctx.plan.values.facing));
    if (ctx.plan.columns.rotation != 0)
        turn = within(turn, mirrored,
                      quaternion_about(axis_of_rotation(ctx), rotation_of(ctx, age_in_ticks(ctx))));
    return turn * (1.0f / sqrt(dot(turn, turn)));
}

}  // namespace mote::kernels
