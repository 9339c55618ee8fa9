#pragma once

// What a world tells the kernels, and what they tell it. Every record is a plain run of 32-bit words, so the
// same bytes serve the CPU and the GPU.
//
// Time is counted in ticks (see EmitterPlan::tick_shift). Within a step, a moment is named by `ago`: the
// ticks from it to the end of the step.

#include <cstdint>
#include <utility>

#include <mote/effect_spec.hpp>
#include <mote/limits.hpp>

#include "lanes/geometry.hpp"

namespace mote::kernels {

using namespace lanes;

template <class T>
constexpr std::uint32_t words_in = sizeof(T) >> 2U;

/// Seconds in a tick of an instance's clock.
constexpr double clock_tick = 0x1p-22;

/// The most ticks that a kernel sees in a step. All that lived before so long a step is gone after it, with
/// its descendants, so a longer one is the same.
constexpr std::int32_t longest_span = 1 << 30;

/// Enough for the corner of a room. After that, a particle waits at its last contact.
constexpr std::uint32_t sweeps_per_substep = 4;

/// A quality factor of 1. It is a whole number so that thinning is exact.
constexpr std::uint32_t full_quality = 256;

/// A particle's owner word holds its instance's row, and above that its site: 0, or for the host's emissions
/// and their descendants, 1 + an index into StepInput::sites.
constexpr unsigned row_bits = 20;
constexpr std::uint32_t most_sites = (1U << (32 - row_bits)) - 1;
static_assert(limits::instances <= 1U << row_bits);

template <class U>
constexpr U row_of(U owner) {
    return owner & ((1U << row_bits) - 1);
}

/// A clump is the particles with one owner word. The clumps of an effect's `sites` come first, and then its
/// rows'.
template <class U>
U clump_of(U owner, std::type_identity_t<U> sites) {
    const U site = owner >> row_bits;
    return select(site != 0U, site - 1U, owner + sites);
}

/// A 64-bit number.
template <class L>
struct Uint64 {
    Uint<L> low, high;

    auto fields() { return std::tie(low, high); }

    friend Uint64 operator+(Uint64 a, Uint<L> b) {
        const Uint<L> sum = a.low + b;
        return {sum, select(sum < b, a.high + 1U, a.high)};
    }
};

inline Uint64<float> split(std::uint64_t number) {
    return {static_cast<std::uint32_t>(number), static_cast<std::uint32_t>(number >> 32U)};
}

inline std::uint64_t join(Uint64<float> number) {
    return std::uint64_t{number.high} << 32U | number.low;
}

/// floor(start + n * step), exactly. Fractions are in units of 2^-32.
template <class L>
struct FixedLine {
    Uint<L> start;   ///< A fraction.
    Uint64<L> step;  ///< A fraction, and a whole part.

    auto fields() { return std::tie(start, step); }

    Uint<L> at(Uint<L> n) const {
        const auto product = multiply_wide(n, step.low);
        return (Uint64<L>{product.low, product.high} + start).high + n * step.high;
    }
};

/// An instance, as it is at the end of the step.
struct InstanceRecord {
    static constexpr std::int32_t cleared = -1;  ///< A span in which its particles vanish at once.

    static constexpr std::uint32_t vacant = 1;   ///< No particle refers to it.
    static constexpr std::uint32_t rotated = 2;  ///< `axes` or `turned` is not trivial.
    static constexpr std::uint32_t moving =
        4;  ///< It is turning, has `moved`, or has a velocity from the host.
    static constexpr std::uint32_t rebased = 8;    ///< For the rebase kernel.
    static constexpr std::uint32_t turning = 16;   ///< `grown` or `turned` is not zero.
    static constexpr std::uint32_t mirrored = 32;  ///< `axes` reverse X.
    static constexpr std::uint32_t flipped =
        64;  ///< The host mirrors it, be the world's own axes mirrored or not.

    Vec3<float> position;
    float scale;
    Vec3<float> moved;  ///< During this step, as are `grown` and `turned`.
    float grown;
    std::uint32_t flags;
    std::int32_t span;     ///< Ticks in this step, at most longest_span; or `cleared`.
    std::int32_t lag;      ///< Ticks since its closed-form paths were rebased, at most longest_span.
    float per_tick;        ///< The share of the movement that one tick makes.
    std::uint32_t serial;  ///< The number of plays in the world before this one.
    Uint64<float> time;    ///< Ticks that it has played.
    Vec4<float> rotation;
    Vec4<float> turned;
    Basis<float> axes;  ///< Those of `rotation`, and of the mirror.
};

/// What belongs to one emitter of one instance.
struct EmitterParams {
    Uint64<float> key;
    float size;
    float strength;
    Vec4<float> tint;
    std::uint32_t child_quality;     ///< For its sub-emitters, up to full_quality.
    std::uint32_t stopped_children;  ///< A bit for each sub-emitter that is beyond its distance.

    /// The instance's velocity is this, and this share of its movement's.
    Vec3<float> velocity;
    float movement_share;
    std::int32_t reported_ticks;  ///< The host hears of the events of so many of the step's last ticks.
    std::uint32_t jumps;          ///< How often the instance has been teleported.
    std::uint32_t cleared;        ///< 1 if this emitter's particles vanish at once, though others' stay.

    // As in InstanceRecord, for an emitter with a clock of its own
    std::int32_t span, lag;
    float per_tick;
    Uint64<float> time;
};

/// An order for births with consecutive ids at evenly spaced times.
template <class L>
struct Spawn {
    static constexpr std::uint32_t placed = 1;   ///< It has a position, velocity, up and colour.
    static constexpr std::uint32_t thinned = 2;  ///< It has a `skip`.

    Uint<L> owner;
    Uint<L> count;
    Uint64<L> id;  ///< Of the first birth, as is `ago`.
    Int<L> ago;
    Uint<L> flags;
    FixedLine<L> delay;  ///< Ticks from the first id to each later one.
    FixedLine<L> skip;   ///< Ids from the first birth to each later one.
    Vec3<L> position;
    Vec3<L> velocity;
    Vec3<L> up;  ///< A unit vector, or zero for the instance's own.
    Vec4<L> color;
    Uint<L> strand;  ///< A ribbon joins the particles of an instance that have the same.

    auto fields() {
        return std::tie(owner, count, id, ago, flags, delay, skip, position, velocity, up, color, strand);
    }
};

/// A death or a collision, for the host.
template <class L>
struct Report {
    Uint<L> row;
    Uint<L> serial;
    Uint<L> emitter;
    Uint<L> collision;  ///< 1, or 0 for a death.
    Uint64<L> id;
    Uint64<L> step_end;  ///< In the emitter's ticks.
    Int<L> ago;
    Vec3<L> position;
    Vec3<L> velocity;
    Vec3<L> normal;

    auto fields() {
        return std::tie(row, serial, emitter, collision, id, step_end, ago, position, velocity, normal);
    }
};

using ForceKind = Force::Type;

/// The GPU finds all kinds by counting up while this holds.
constexpr bool is_known(ForceKind kind) {
    switch (kind) {
    case ForceKind::attractor:
    case ForceKind::vortex:
    case ForceKind::noise: return true;
    }
    return false;
}

struct ForceData {
    ForceKind kind;
    float strength;
    Vec3<float> position;
    float per_radius;  ///< 0 when it never fades.
    Vec3<float> axis;
    float pull;
    float per_scale;
    std::uint32_t octaves;
    std::uint32_t phase;           ///< In 2^-32 turns, when the instance's time is 0.
    std::uint32_t phase_per_tick;  ///< Wraps, so that noise stays smooth however long it plays.
};

/// A sphere is a capsule with no length.
enum class ColliderKind : std::uint32_t { plane, capsule, box };

constexpr bool is_known(ColliderKind kind) {
    switch (kind) {
    case ColliderKind::plane:
    case ColliderKind::capsule:
    case ColliderKind::box: return true;
    }
    return false;
}

struct ColliderData {
    static constexpr std::uint32_t added = 1;    ///< In this step, so all that is inside it was caught there.
    static constexpr std::uint32_t turning = 2;  ///< It turns or grows in this step.

    ColliderKind kind;
    Vec3<float> position;  ///< At the end of the step.
    Vec3<float> moved;     ///< During the step.
    Basis<float> axes;     ///< A plane's normal and a capsule's axis are `axes.y`.
    Vec3<float> half_size;
    float half_diagonal;
    float reach;  ///< All of it is this near to `position`.
    float radius;
    float restitution;
    float friction;
    std::uint32_t kill;
    std::uint32_t flags;
    Vec4<float> turn;   ///< A quaternion, from its axes at the start of the step to those at the end.
    Vec3<float> grown;  ///< Of `half_size`, during the step.
    float radius_grown;
};

/// A record as kernels read it, for one lane.
template <class T>
struct PlainRecord {
    const T& value;

    template <class Field>
    Field operator[](Field T::* field) const {
        return value.*field;
    }
};

}  // namespace mote::kernels
