#pragma once

// The kernels behind <mote/instance_data.hpp>: the elements of its streams, and the order that they go in.

#include "kernels/appearance.hpp"
#include "kernels/streams.hpp"
#include "kernels/trail.hpp"

namespace mote::kernels {

/// An emitter's batches, in drawing order.
inline constexpr std::array batch_kinds{Batch::Kind::trails, Batch::Kind::ribbons, Batch::Kind::particles};

inline bool draws_kind(const EmitterPlan& plan, Batch::Kind kind) {
    if (plan.sizeless) return false;
    switch (kind) {
    case Batch::Kind::particles: return plan.form.geometry != Geometry::none;
    case Batch::Kind::trails: return plan.columns.trail != 0;
    case Batch::Kind::ribbons: return plan.ribbon;
    }
    std::unreachable();
}

template <class Ctx, class L, class Out>
void write_appearance(Ctx& ctx, const Appearance<L>& appearance, std::uint32_t index, Out& out) {
    const Float<L> size =
        ctx.has_mirrors() ? select(is_mirrored(ctx), -appearance.size, appearance.size) : appearance.size;
    out.template put<position_stream>(index, appearance.position.x, appearance.position.y,
                                      appearance.position.z, size);
    const Vec4<L>& color = appearance.color;
    out.template put<color_stream>(index, color.x, color.y, color.z, color.w);
}

/// A float holds whole numbers up to 2^24, and only neighbours need to differ.
template <class U>
auto strand_of(U number) {
    return to_float(as_int(number & 0xFFFFFFU));
}

/// `appearance` is the particle's, and `position` is in the space that it is stored in.
template <class Ctx, class L, class Out>
void write_trail_point(Ctx& ctx, Appearance<L> appearance, Vec3<L> position,
                       std::type_identity_t<Float<L>> along, std::type_identity_t<Uint<L>> strand,
                       std::uint32_t index, Out& out) {
    appearance.position = storage_to_world(ctx).point(position);
    apply_curves(ctx, ctx.plan.values.along_trail, along, appearance);
    write_appearance(ctx, appearance, index, out);
    out.template put<spin_stream>(index, along, strand_of(strand));
}

/// The one element of a particle, or of its point in a ribbon.
template <class Ctx, class Out, class L = LanesOf<Ctx>>
void write_element(Ctx& ctx, Batch::Kind kind, Out& out) {
    Appearance<L> appearance = appearance_of(ctx);
    appearance.size = size_if_alive(ctx, appearance.size);
    if (kind == Batch::Kind::ribbons) {
        apply_curves(ctx, ctx.plan.values.along_ribbon, appearance.progress, appearance);
        const Uint<L> number =
            row_of(ctx.word(column::owner)) + ctx.word(ctx.plan.columns.strand) * 0x9E3779B1U;
        out.template put<spin_stream>(0, appearance.progress, strand_of(number));
    } else {
        if (ctx.plan.animated)
            out.template put<spin_stream>(0, rotation_of(ctx, age_in_ticks(ctx)) * 0.0174532925f,
                                          frame_of(ctx, appearance.progress));
        const bool oriented = ctx.plan.columns.orientation != 0;
        if (ctx.plan.has_axes()) [[unlikely]] {
            const Vec4<L> turn = oriented ? orientation_of(ctx) : Vec4<L>::identity();
            if (oriented) out.template put<orientation_stream>(0, turn.x, turn.y, turn.z, turn.w);
            const Vec4<L> axis = axis_of(ctx, appearance.velocity, turn);
            out.template put<axis_stream>(0, axis.x, axis.y, axis.z, axis.w);
        }
    }
    write_appearance(ctx, appearance, 0, out);
}

/// Calls `out.put<stream>(index, components...)` with each of a particle's elements, where `index` counts
/// among those of the particle. `place` is where the particle is in its pool.
template <class Ctx, class Out, class L = LanesOf<Ctx>>
void write_elements(Ctx& ctx, Batch::Kind kind, std::type_identity_t<Uint<L>> place, Out& out) {
    if (kind != Batch::Kind::trails) return write_element(ctx, kind, out);
    const Appearance<L> appearance = appearance_of(ctx);
    for_each_trail_point(ctx, [&](std::uint32_t index, Vec3<L> position, Float<L> along) {
        write_trail_point(ctx, appearance, position, along, place, index, out);
    });
}

/// Words in a sort key. The first is the most significant, and no two particles have all four alike.
constexpr std::uint32_t key_words = 4;

/// From far to near along `forward`, as if the particle were nearer by `bias`.
template <class Ctx, class L>
Uint<L> depth_word(Ctx& ctx, Vec3<L> forward, Float<L> bias) {
    return ordered_word(bias - dot(storage_to_world(ctx).point(motion_of(ctx, false).position), forward));
}

/// What follows that in a key: the instance, and the id.
template <class Ctx, class L = LanesOf<Ctx>>
std::array<Uint<L>, key_words - 1> tie_words(Ctx& ctx) {
    const Uint64<L> id = get<Uint64<float>>(ctx, column::id);
    return {ctx.instance()[&InstanceRecord::serial], id.high, id.low};
}

/// Ribbons go by instance, strand and birth, and all else by depth.
template <class Ctx, class L>
std::array<Uint<L>, key_words> sort_key(Ctx& ctx, Batch::Kind kind, Vec3<L> forward, Float<L> bias) {
    const auto [serial, high, low] = tie_words(ctx);
    if (kind == Batch::Kind::ribbons)
        return {serial, ctx.word(ctx.plan.columns.strand), as_uint(longest_span - age_in_ticks(ctx)),
                high + low};
    return {depth_word(ctx, forward, bias), serial, high, low};
}

/// A mote::Particle on lanes, with what it takes to leave out the dead and those of other instances.
template <class L>
struct ParticleRecord {
    Uint<L> row;
    Int<L> left;
    Uint64<L> id;
    Float<L> age, lifetime;
    Vec3<L> position, velocity;
    Float<L> size, rotation;
    Vec4<L> color;

    auto fields() {
        return std::tie(row, left, id, age, lifetime, position, velocity, size, rotation, color);
    }
};

template <class Ctx, class L = LanesOf<Ctx>>
ParticleRecord<L> record_of(Ctx& ctx) {
    const Appearance<L> appearance = appearance_of(ctx, true);
    return {row_of(ctx.word(column::owner)),
            ticks_left(ctx),
            get<Uint64<float>>(ctx, column::id),
            seconds(ctx, age_in_ticks(ctx)),
            seconds(ctx, lifetime_of(ctx)),
            appearance.position,
            appearance.velocity,
            appearance.size,
            rotation_of(ctx, age_in_ticks(ctx)),
            appearance.color};
}

}  // namespace mote::kernels
