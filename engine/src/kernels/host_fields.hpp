#pragma once

// The host's forces and colliders, and the broad phase that finds those near a box.

#include <span>

#include "kernels/records.hpp"

namespace mote::kernels {

/// A node of a bounding volume hierarchy that is stored depth first, so a search needs no stack: it goes on
/// to the following node if it overlaps this one, and otherwise skips to `next`.
struct FieldNode {
    static constexpr std::uint32_t branch = ~0U;

    Extent<float> box;    ///< Holds what its fields reach, throughout the step.
    std::uint32_t mask;   ///< The categories that any of them acts on.
    std::uint32_t next;   ///< The first node that is not beneath it.
    std::uint32_t field;  ///< Of a leaf; otherwise `branch`.
};

/// The host's forces, or its colliders.
template <class T>
struct FieldSet {
    std::span<const FieldNode> nodes;
    std::span<const T> fields;
    std::uint32_t mask = 0;   ///< The categories that any of them acts on.
    std::uint32_t first = 0;  ///< Where a search starts. It ends with `nodes`.

    bool acts_on(std::uint32_t categories) const { return (mask & categories) != 0; }
    /// With no more nodes than it takes to find the fields that may reach into a box; or with no mask, if
    /// none does.
    FieldSet near(const Extent<float>& box, std::uint32_t category) const;
};

struct HostFieldSets {
    FieldSet<ForceData> forces;
    FieldSet<ColliderData> colliders;

    std::uint32_t mask() const { return forces.mask | colliders.mask; }
};

/// False where a box that overlaps a collider's leaf is clear of it all the same. A plane's leaf is all of
/// space.
template <class Record, class L>
Mask<L> may_reach(ColliderKind kind, const Record& collider, const Extent<L>& box) {
    if (kind != ColliderKind::plane) return true;
    const Vec3<L> normal = collider[&ColliderData::axes].y;
    const Vec3<L> offset = box.centre() - collider[&ColliderData::position];
    const Float<L> reach =
        rough_length(box.half_size() * normal) + abs(dot(collider[&ColliderData::moved], normal));
    return dot(offset, normal) <= reach + rough_length(offset * normal) * 1e-6f ||
           (collider[&ColliderData::flags] & ColliderData::turning) != 0U;
}

}  // namespace mote::kernels
