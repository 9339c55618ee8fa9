#include "world/host_fields.hpp"

#include "effect/check.hpp"
#include "plan/pack.hpp"

namespace mote::world {
namespace {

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
    return colliders_.add({data, data.position});
}

Result<> HostFields::set(ColliderHandle handle, const Collider& collider) {
    HostCollider* stored = colliders_.find(handle);
    if (stored == nullptr) return removed("collider");
    if (auto checked = check(collider); !checked) return checked;
    stored->data = plan::pack(collider);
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
        collider.last_position = collider.last_position + by;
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
        if (dt > 0) data.moved = data.position - std::exchange(collider.last_position, data.position);
        environment.colliders_move |= rough_length(data.moved) != 0;
    });
    environment.forces = packed_forces_;
    environment.colliders = packed_colliders_;
    environment.conditions.host_forces = forces_.size();
    environment.conditions.host_colliders = colliders_.size();
}

void HostFields::hold_still() {
    for (kernels::ColliderData& collider : packed_colliders_) collider.moved = {};
}

}  // namespace mote::world
