#pragma once

// The kernels behind <mote/instance_data.hpp>: the elements of its streams, and the order that they go in.

#include <mote/instance_data.hpp>

#include "kernels/appearance.hpp"
#include "kernels/trail.hpp"

namespace mote::kernels {

/// An emitter's batches, in drawing order.
inline constexpr std::array batch_kinds{Batch::Kind::trails, Batch::Kind::ribbons, Batch::Kind::particles};

inline bool draws_kind(const EmitterPlan& plan, Batch::Kind kind) {
    if (kind == Batch::Kind::particles) return plan.form != Form::none;
    return kind == Batch::Kind::trails ? plan.columns.trail != 0 : plan.ribbon;
}

/// Hands a particle's elements to `out`, which has a function for each stream. Each takes the element's
/// index among those of its particle, then its words. `place` is where the particle is in its pool.
template <class M, class Out, class L = LanesOf<M>>
void write_elements(M& m, Batch::Kind kind, std::type_identity_t<Uint<L>> place, Out& out) {
    const Values& values = m.plan.values;
    const auto write = [&](std::uint32_t index, const Look<L>& look) {
        out.position(index, look.position.x, look.position.y, look.position.z, look.size);
        out.color(index, look.color);
    };
    // A float holds whole numbers up to 2^24, and only neighbours need to differ.
    const auto strand = [](Uint<L> number) { return to_float(as_int(number & 0xFFFFFFU)); };

    Look<L> look = look_of(m);
    if (kind == Batch::Kind::trails) {
        for_each_trail_point(m, [&](std::uint32_t index, Vec3<L> position, Float<L> along) {
            Look<L> here = look;
            here.position = storage_frame(m).point(position);
            apply_curves(m, values.along_trail, along, here);
            write(index, here);
            out.spin(index, along, strand(place));
        });
        return;
    }

    look.size = size_if_alive(m, look.size);
    if (kind == Batch::Kind::ribbons) {
        apply_curves(m, values.along_ribbon, look.progress, look);
        out.spin(0, look.progress, strand(m.word(column::row)));
    } else {
        if (m.plan.animated) out.spin(0, rotation_of(m) * 0.0174532925f, frame_of(m, look.progress));
        if (m.plan.has_axes()) {
            const Vec4<L> axis = axis_of(m, look.velocity);
            out.axis(0, axis.x, axis.y, axis.z, axis.w);
        }
    }
    write(0, look);
}

/// Words in a sort key. The first is the most significant, and no two particles have all four alike.
constexpr std::uint32_t key_words = 4;

/// Ribbons go by instance and then by birth. All else goes from far to near along `forward`.
template <class M, class L>
std::array<Uint<L>, key_words> sort_key(M& m, Batch::Kind kind, Vec3<L> forward) {
    const Long<L> id = get<Long<float>>(m, column::id);
    const Uint<L> serial = m.instance()[&Row::serial];
    if (kind == Batch::Kind::ribbons)
        return {serial, as_uint(longest_span - age_in_ticks(m)), id.high, id.low};
    const Vec3<L> position = storage_frame(m).point(motion_of(m, false).position);
    return {ordered_word(-dot(position, forward)), serial, id.high, id.low};
}

/// A mote::Particle on lanes, with what it takes to leave out the dead and those of other instances.
template <class L>
struct Snapshot {
    Uint<L> row;
    Int<L> left;
    Long<L> id;
    Float<L> age, lifetime;
    Vec3<L> position, velocity;
    Float<L> size, rotation;
    Vec4<L> color;

    auto fields() {
        return std::tie(row, left, id, age, lifetime, position, velocity, size, rotation, color);
    }
};

template <class M, class L = LanesOf<M>>
Snapshot<L> snapshot_of(M& m) {
    const Look<L> look = look_of(m, true);
    return {m.word(column::row),
            get<std::int32_t>(m, column::left),
            get<Long<float>>(m, column::id),
            seconds(m, age_in_ticks(m)),
            seconds(m, get<std::int32_t>(m, column::life)),
            look.position,
            look.velocity,
            look.size,
            rotation_of(m),
            look.color};
}

}  // namespace mote::kernels
