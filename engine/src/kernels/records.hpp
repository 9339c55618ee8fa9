#pragma once

// What a world tells the kernels, and what they tell it. Every record is a plain run of 32-bit words, so the
// same bytes serve the CPU and the GPU.
//
// Time is counted in ticks (see EffectPlan::tick). Within a step, a moment is named by `ago`: the ticks from
// it to the end of the step.

#include <cstdint>
#include <utility>

#include <mote/effect_spec.hpp>
#include <mote/limits.hpp>

#include "lanes/geometry.hpp"

namespace mote::kernels {

using namespace lanes;

template <class T>
constexpr std::uint32_t words_in = sizeof(T) >> 2U;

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
    static constexpr std::uint32_t rotated = 2;  ///< `rotation` or `turned` is not trivial.
    static constexpr std::uint32_t moving = 4;   ///< One of `moved`, `grown` and `turned` is not zero.
    static constexpr std::uint32_t rebased = 8;  ///< For the rebase kernel.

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
    Basis<float> axes;  ///< Those of `rotation`.
};

/// What belongs to one emitter of one instance.
struct EmitterParams {
    Uint64<float> key;
    float size;
    float strength;
    Vec4<float> tint;
    std::uint32_t child_quality;     ///< For its sub-emitters, up to full_quality.
    std::uint32_t stopped_children;  ///< A bit for each sub-emitter that is beyond its distance.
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

    auto fields() {
        return std::tie(owner, count, id, ago, flags, delay, skip, position, velocity, up, color);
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
    Uint64<L> step_end;  ///< InstanceRecord::time.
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
    ColliderKind kind;
    Vec3<float> position;  ///< At the end of the step.
    Vec3<float> moved;     ///< During the step.
    Basis<float> axes;     ///< A plane's normal and a capsule's axis are `axes.y`.
    Vec3<float> half_size;
    float half_diagonal;
    float radius;
    float restitution;
    float friction;
    std::uint32_t kill;
};

/// What holds for a whole world during one step.
struct Conditions {
    std::uint32_t host_forces = 0;
    std::uint32_t host_colliders = 0;
};

}  // namespace mote::kernels
