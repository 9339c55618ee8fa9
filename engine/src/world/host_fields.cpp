#include "world/host_fields.hpp"

#include "effect/check.hpp"
#include "plan/pack.hpp"

namespace mote::world {
namespace {

using kernels::ColliderData, kernels::ColliderKind, kernels::Vec3, kernels::Vec4;

/// The quaternion of the shortest turn from one collider's axes to the other's.
Vec4<float> turn_between(const ColliderData& from, const ColliderData& to) {
    if (to.kind == ColliderKind::box) {
        const Vec4<float> first = plan::quaternion_of(from.axes);
        const Vec4<float> turn =
            compose(plan::quaternion_of(to.axes), {-first.x, -first.y, -first.z, first.w});
        return turn.w < 0 ? turn * -1.0f : turn;
    }
    // A capsule is the same upside down. A plane that is turned over has no shortest way.
    const Vec3<float> start =
        to.kind == ColliderKind::capsule && dot(from.axes.y, to.axes.y) < 0 ? -from.axes.y : from.axes.y;
    const Vec3<float> middle = unit_or(start + to.axes.y, start);
    const Vec3<float> axis = cross(start, middle);
    return {axis.x, axis.y, axis.z, dot(start, middle)};
}

void note_movement(ColliderData& data, const ColliderData& last, bool added) {
    if (added) data.flags = ColliderData::added;
    data.moved = data.position - last.position;
    data.grown = data.half_size - last.half_size;
    data.radius_grown = data.radius - last.radius;
    data.reach += rough_length(data.moved) + rough_length(data.grown) + std::abs(data.radius_grown);
    const bool turned =
        rough_length(data.axes.x - last.axes.x) + rough_length(data.axes.y - last.axes.y) != 0;
    if (turned) data.turn = turn_between(last, data);
    if (turned || rough_length(data.grown) != 0 || data.radius_grown != 0)
        data.flags |= ColliderData::turning;
}

Error removed(const std::string& what) {
    return {"the " + what + " was removed", Error::Kind::stale_handle};
}

Error too_many(const std::string& what, std::uint32_t limit) {
    return {"a world holds at most " + std::to_string(limit) + " of the host's " + what};
}

}  // namespace

Result<ForceHandle> HostFields::add(const Force& force) {
    if (auto checked = check(force); !checked) return checked.error();
    if (forces_.size() == limits::host_forces) return too_many("forces", limits::host_forces);
    return forces_.add({plan::pack(force, 0), force.speed});
}

Result<> HostFields::set(ForceHandle handle, const Force& force) {
    HostForce* stored = forces_.find(handle);
    if (stored == nullptr) return removed("force");
    if (auto checked = check(force); !checked) return checked;
    const std::uint32_t phase = stored->data.phase;
    *stored = {plan::pack(force, 0), force.speed};
    stored->data.phase = phase;
    return {};
}

Result<> HostFields::remove(ForceHandle handle) {
    if (forces_.find(handle) == nullptr) return removed("force");
    forces_.remove(handle);
    return {};
}

Result<ColliderHandle> HostFields::add(const Collider& collider) {
    if (auto checked = check(collider); !checked) return checked.error();
    if (colliders_.size() == limits::host_colliders) return too_many("colliders", limits::host_colliders);
    const kernels::ColliderData data = plan::pack(collider);
    return colliders_.add({data, data});
}

Result<> HostFields::set(ColliderHandle handle, const Collider& collider) {
    HostCollider* stored = colliders_.find(handle);
    if (stored == nullptr) return removed("collider");
    if (auto checked = check(collider); !checked) return checked;
    stored->data = plan::pack(collider);
    if (stored->data.kind != stored->last.kind) *stored = {stored->data, stored->data};
    return {};
}

Result<> HostFields::remove(ColliderHandle handle) {
    if (colliders_.find(handle) == nullptr) return removed("collider");
    colliders_.remove(handle);
    return {};
}

void HostFields::shift(kernels::Vec3<float> by) {
    forces_.for_each([&](HostForce& force) { force.data.position = force.data.position + by; });
    colliders_.for_each([&](HostCollider& collider) {
        collider.data.position = collider.data.position + by;
        collider.last.position = collider.last.position + by;
    });
}

void HostFields::step(double dt, Environment& environment) {
    packed_forces_.clear();
    forces_.for_each([&](HostForce& force) {
        force.data.phase += plan::pack_turns(force.speed * dt);
        packed_forces_.push_back(force.data);
    });
    packed_colliders_.clear();
    colliders_.for_each([&](HostCollider& collider) {
        kernels::ColliderData& data = packed_colliders_.emplace_back(collider.data);
        if (dt > 0)
            note_movement(data, std::exchange(collider.last, collider.data),
                          std::exchange(collider.added, false));
        const bool turns = (data.flags & ColliderData::turning) != 0;
        environment.colliders_turn |= turns;
        environment.colliders_move |= turns || rough_length(data.moved) != 0;
    });
    environment.forces = packed_forces_;
    environment.colliders = packed_colliders_;
    environment.conditions.host_forces = forces_.size();
    environment.conditions.host_colliders = colliders_.size();
}

void HostFields::hold_still() {
    for (kernels::ColliderData& collider : packed_colliders_) {
        collider.moved = {};
        collider.flags = 0;
    }
}

}  // namespace mote::world
