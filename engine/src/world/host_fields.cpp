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

    const bool turned =
        rough_length(data.axes.x - last.axes.x) + rough_length(data.axes.y - last.axes.y) != 0;
    if (turned) data.turn = turn_between(last, data);
    if (turned || rough_length(data.grown) != 0 || data.radius_grown != 0)
        data.flags |= ColliderData::turning;
}

constexpr float endless = 1e18f;

/// With room for the rounding of the positions that are held against it.
Extent box_around(Vec3<float> centre, Vec3<float> half_size) {
    const Vec3<float> reach = half_size * 1.001f + Vec3<float>::all(rough_length(centre) * 1e-6f + 1e-6f);
    return {centre - reach, centre + reach};
}

/// Holds all that it acts on.
Extent box_of(const kernels::ForceData& force) {
    const float radius = force.per_radius > 0 ? 1 / force.per_radius : endless;
    // A vortex goes on for ever along its axis.
    const auto reach = [&](float along) {
        return force.kind == Force::Type::vortex && along != 0 ? endless : radius;
    };
    return box_around(force.position, {reach(force.axis.x), reach(force.axis.y), reach(force.axis.z)});
}

/// Holds it throughout the step.
Extent box_of(const ColliderData& collider) {
    const auto magnitudes = [](Vec3<float> v) { return max(v, -v); };
    const auto& [x, y, z] = collider.axes;
    Vec3<float> half_size =
        kernels::Basis<float>{magnitudes(x), magnitudes(y), magnitudes(z)}.turn(collider.half_size) +
        Vec3<float>::all(collider.radius);
    if ((collider.flags & ColliderData::turning) != 0)
        half_size =
            Vec3<float>::all(collider.reach + rough_length(collider.grown) + std::abs(collider.radius_grown));
    if (collider.kind == ColliderKind::plane) half_size = Vec3<float>::all(endless);
    return box_around(collider.position, half_size) |
           box_around(collider.position - collider.moved, half_size);
}

}  // namespace

template <class Name, class Field>
Result<Name> HostFields::Table<Name, Field>::add(const Field& field, std::uint32_t limit) {
    if (slots.size() == limit)
        return Error{"a world holds at most " + std::to_string(limit) + " of the host's " +
                     std::string(Field::noun) + "s"};
    // So that no later change can fail.
    changing.reserve(std::bit_ceil(slots.index_limit()));
    is_changing.resize(slots.index_limit());
    const Name handle = slots.add(field);
    note_change(handle.index);
    return handle;
}

template <class Name, class Field>
template <class Pack>
auto HostFields::Table<Name, Field>::step(Pack pack) -> kernels::FieldSet<Data> {
    packed.resize(slots.index_limit() - 1);
    std::erase_if(changing, [&](std::uint32_t index) {
        Field* field = slots.at(index);
        const bool goes_on = field != nullptr && pack(*field, packed[index] = field->data);
        field != nullptr ? tree.set(index, box_of(packed[index]), field->mask) : tree.remove(index);
        is_changing[index] = goes_on;
        return !goes_on;
    });
    tree.update();
    return {tree.nodes(), packed, tree.mask()};
}

Result<ForceHandle> HostFields::add(const Force& force, std::uint32_t mask) {
    if (auto checked = check(force); !checked) return checked.error();
    return forces_.add({plan::pack(force, 0), mask, force.speed}, limits::host_forces);
}

Result<> HostFields::set(ForceHandle handle, const Force& force) {
    if (auto checked = check(force); !checked && forces_.slots.find(handle) != nullptr) return checked;
    return forces_.change(handle, [&](HostForce& stored) {
        const std::uint32_t phase = stored.data.phase;
        stored = {plan::pack(force, 0), stored.mask, force.speed};
        stored.data.phase = phase;
    });
}

Result<ColliderHandle> HostFields::add(const Collider& collider, std::uint32_t mask) {
    if (auto checked = check(collider); !checked) return checked.error();
    const ColliderData data = plan::pack(collider);
    return colliders_.add({data, mask, data}, limits::host_colliders);
}

Result<> HostFields::set(ColliderHandle handle, const Collider& collider) {
    if (auto checked = check(collider); !checked && colliders_.slots.find(handle) != nullptr) return checked;
    return colliders_.change(handle, [&](HostCollider& stored) {
        stored.data = plan::pack(collider);
        if (stored.data.kind != stored.last.kind) stored = {stored.data, stored.mask, stored.data};
    });
}

void HostFields::shift(Vec3<float> by) {
    forces_.slots.for_each([&](std::uint32_t index, HostForce& force) {
        force.data.position = force.data.position + by;
        forces_.note_change(index);
    });
    colliders_.slots.for_each([&](std::uint32_t index, HostCollider& collider) {
        collider.data.position = collider.data.position + by;
        collider.last.position = collider.last.position + by;
        colliders_.note_change(index);
    });
}

void HostFields::step(double dt, Environment& environment) {
    environment.host.forces = forces_.step([&](HostForce& force, kernels::ForceData& data) {
        data.phase = force.data.phase += plan::pack_turns(force.speed * dt);
        return data.kind == Force::Type::noise;
    });
    environment.host.colliders = colliders_.step([&](HostCollider& collider, ColliderData& data) {
        if (dt == 0) return true;
        note_movement(data, std::exchange(collider.last, collider.data),
                      std::exchange(collider.added, false));
        const bool turns = (data.flags & ColliderData::turning) != 0;
        const bool moves = turns || rough_length(data.moved) != 0;
        environment.colliders_turn |= turns;
        environment.colliders_move |= moves;
        return moves || data.flags != 0;
    });
}

void HostFields::hold_still() {
    for (const std::uint32_t index : colliders_.changing) {
        colliders_.packed[index].moved = {};
        colliders_.packed[index].flags = 0;
    }
}

}  // namespace mote::world
