// The host's own forces and colliders.

#include "c/objects.hpp"

using namespace mote;
using namespace mote::c;

static_assert(MOTE_FORCE_NOISE == static_cast<int>(Force::Type::noise));
static_assert(MOTE_COLLIDER_CAPSULE == static_cast<int>(Collider::Type::capsule));

namespace {

Result<Force> convert(const mote_force& f) {
    const auto type = to_enum(f.type, Force::Type::noise, "mote_force_type");
    if (!type) return type.error();
    return Force{.type = *type,
                 .strength = f.strength,
                 .position = to_cpp(f.position),
                 .radius = f.radius == 0 ? std::nullopt : std::optional(f.radius),
                 .axis = to_cpp(f.axis),
                 .pull = f.pull,
                 .scale = f.scale,
                 .speed = f.speed,
                 .octaves = f.octaves};
}

Result<Collider> convert(const mote_collider& c) {
    const auto type = to_enum(c.type, Collider::Type::capsule, "mote_collider_type");
    if (!type) return type.error();
    return Collider{.type = *type,
                    .point = to_cpp(c.point),
                    .normal = to_cpp(c.normal),
                    .position = to_cpp(c.position),
                    .radius = c.radius,
                    .size = to_cpp(c.size),
                    .rotation = to_cpp(c.rotation),
                    .axis = to_cpp(c.axis),
                    .length = c.length,
                    .restitution = c.restitution,
                    .friction = c.friction,
                    .kill = c.kill};
}

}  // namespace

mote_force mote_default_force(mote_force_type type) {
    const Force f;
    return {type, f.strength, to_c(f.position), 0, to_c(f.axis), f.pull, f.scale, f.speed, f.octaves};
}

mote_result mote_add_force(mote_world* world, const mote_force* force, mote_force_handle* handle,
                           mote_error* error) {
    return call(error, {{world, "world"}, {force, "force"}, {handle, "handle"}}, [&] {
        return then(convert(*force), [&](const Force& converted) {
            return then(world->world.add_force(converted),
                        [&](ForceHandle added) { *handle = {added.index, added.generation}; });
        });
    });
}

mote_result mote_set_force(mote_world* world, mote_force_handle handle, const mote_force* force,
                           mote_error* error) {
    return call(error, {{world, "world"}, {force, "force"}}, [&] {
        return then(convert(*force), [&](const Force& converted) {
            return world->world.set_force({handle.index, handle.generation}, converted);
        });
    });
}

mote_result mote_set_force_mask(mote_world* world, mote_force_handle handle, uint32_t mask,
                                mote_error* error) {
    return call(error, {{world, "world"}},
                [&] { return world->world.set_mask(ForceHandle{handle.index, handle.generation}, mask); });
}

mote_result mote_remove_force(mote_world* world, mote_force_handle handle, mote_error* error) {
    return call(error, {{world, "world"}},
                [&] { return world->world.remove_force({handle.index, handle.generation}); });
}

mote_collider mote_default_collider(mote_collider_type type) {
    const Collider c;
    return {type,     to_c(c.point), to_c(c.normal),   to_c(c.position),
            c.radius, to_c(c.size),  to_c(c.rotation), to_c(c.axis),
            c.length, c.restitution, c.friction,       c.kill};
}

mote_result mote_add_collider(mote_world* world, const mote_collider* collider, mote_collider_handle* handle,
                              mote_error* error) {
    return call(error, {{world, "world"}, {collider, "collider"}, {handle, "handle"}}, [&] {
        return then(convert(*collider), [&](const Collider& converted) {
            return then(world->world.add_collider(converted),
                        [&](ColliderHandle added) { *handle = {added.index, added.generation}; });
        });
    });
}

mote_result mote_set_collider(mote_world* world, mote_collider_handle handle, const mote_collider* collider,
                              mote_error* error) {
    return call(error, {{world, "world"}, {collider, "collider"}}, [&] {
        return then(convert(*collider), [&](const Collider& converted) {
            return world->world.set_collider({handle.index, handle.generation}, converted);
        });
    });
}

mote_result mote_set_collider_mask(mote_world* world, mote_collider_handle handle, uint32_t mask,
                                   mote_error* error) {
    return call(error, {{world, "world"}},
                [&] { return world->world.set_mask(ColliderHandle{handle.index, handle.generation}, mask); });
}

mote_result mote_remove_collider(mote_world* world, mote_collider_handle handle, mote_error* error) {
    return call(error, {{world, "world"}},
                [&] { return world->world.remove_collider({handle.index, handle.generation}); });
}
