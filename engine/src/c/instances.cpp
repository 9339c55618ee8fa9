// The calls that concern one instance.

#include <glm/gtc/type_ptr.hpp>

#include "c/objects.hpp"

using namespace mote;
using namespace mote::c;

namespace {

/// Volatile keeps it to one load a float. The caller has just stored them so, and a wider load would stall.
Transform to_transform(const volatile mote_transform& t) {
    return {{t.position.x, t.position.y, t.position.z},
            {t.rotation.w, t.rotation.x, t.rotation.y, t.rotation.z},
            t.scale,
            t.mirrored};
}

mote_particle convert(const Particle& p) {
    return {p.emitter,        p.id,   p.age,      p.lifetime,   to_c(p.position),
            to_c(p.velocity), p.size, p.rotation, to_c(p.color)};
}

}  // namespace

mote_transform mote_transform_at(float x, float y, float z) {
    return {{x, y, z}, {0, 0, 0, 1}, 1, false};
}

mote_result mote_transform_from_matrix(const float* model, mote_transform* transform, mote_error* error) {
    return call(error, {{model, "model"}, {transform, "transform"}}, [&] {
        const Transform t(glm::make_mat4(model));
        *transform = {
            to_c(t.position), {t.rotation.x, t.rotation.y, t.rotation.z, t.rotation.w}, t.scale, t.mirrored};
    });
}

mote_play_options mote_default_play_options() {
    return {.transform = mote_transform_at(0, 0, 0), .time_scale = PlayOptions{}.time_scale};
}

mote_result mote_play(mote_world* world, const mote_effect* effect, const mote_play_options* options,
                      mote_instance* instance, mote_error* error) {
    return call(error, {{world, "world"}, {effect, "effect"}}, [&]() -> Result<> {
        const mote_play_options given = options != nullptr ? *options : mote_default_play_options();
        PlayOptions converted{
            .transform = to_transform(given.transform), .time_scale = given.time_scale, .keep = given.keep};
        if (given.seed != nullptr) {
            const auto seed = to_cpp(*given.seed);
            if (!seed) return seed.error();
            converted.seed = *seed;
        }
        const Instance played = world->world.play(effect->effect, converted);
        if (!played) return world->world.play_error();
        if (instance != nullptr) *instance = {played.index, played.generation};
        return {};
    });
}

mote_result mote_stop(mote_world* world, mote_instance instance, mote_error* error) {
    return call(error, {{world, "world"}}, [&] { return world->world.stop(to_cpp(instance)); });
}

mote_result mote_kill(mote_world* world, mote_instance instance, mote_error* error) {
    return call(error, {{world, "world"}}, [&] { return world->world.kill(to_cpp(instance)); });
}

mote_result mote_pause(mote_world* world, mote_instance instance, bool paused, mote_error* error) {
    return call(error, {{world, "world"}}, [&] { return world->world.pause(to_cpp(instance), paused); });
}

mote_result mote_sleep(mote_world* world, mote_instance instance, bool asleep, mote_error* error) {
    return call(error, {{world, "world"}}, [&] { return world->world.sleep(to_cpp(instance), asleep); });
}

mote_result mote_restart(mote_world* world, mote_instance instance, mote_error* error) {
    return call(error, {{world, "world"}}, [&] { return world->world.restart(to_cpp(instance)); });
}

mote_result mote_seek(mote_world* world, mote_instance instance, double time, mote_error* error) {
    return call(error, {{world, "world"}}, [&] { return world->world.seek(to_cpp(instance), time); });
}

mote_result mote_set_time_scale(mote_world* world, mote_instance instance, double scale, mote_error* error) {
    return call(error, {{world, "world"}},
                [&] { return world->world.set_time_scale(to_cpp(instance), scale); });
}

mote_result mote_set_transform(mote_world* world, mote_instance instance, const mote_transform* transform,
                               mote_error* error) {
    return call(error, {{world, "world"}, {transform, "transform"}},
                [&] { return world->world.set_transform(to_cpp(instance), to_transform(*transform)); });
}

mote_result mote_teleport(mote_world* world, mote_instance instance, const mote_transform* transform,
                          mote_error* error) {
    return call(error, {{world, "world"}, {transform, "transform"}},
                [&] { return world->world.teleport(to_cpp(instance), to_transform(*transform)); });
}

mote_result mote_set_velocity(mote_world* world, mote_instance instance, const mote_vec3* velocity,
                              mote_error* error) {
    return call(error, {{world, "world"}}, [&] {
        return world->world.set_velocity(
            to_cpp(instance), velocity != nullptr ? std::optional(to_cpp(*velocity)) : std::nullopt);
    });
}

mote_result mote_set_parameter(mote_world* world, mote_instance instance, const char* name, float value,
                               mote_error* error) {
    return call(error, {{world, "world"}, {name, "name"}},
                [&] { return world->world.set_parameter(to_cpp(instance), name, value); });
}

mote_result mote_set_tint(mote_world* world, mote_instance instance, const char* name, mote_color tint,
                          mote_error* error) {
    return call(error, {{world, "world"}, {name, "name"}},
                [&] { return world->world.set_parameter(to_cpp(instance), name, to_cpp(tint)); });
}

mote_result mote_set_instance_quality(mote_world* world, mote_instance instance, float quality,
                                      mote_error* error) {
    return call(error, {{world, "world"}},
                [&] { return world->world.set_quality(to_cpp(instance), quality); });
}

mote_result mote_hide(mote_world* world, mote_instance instance, bool hidden, mote_error* error) {
    return call(error, {{world, "world"}}, [&] { return world->world.hide(to_cpp(instance), hidden); });
}

mote_result mote_set_views(mote_world* world, mote_instance instance, uint32_t views, mote_error* error) {
    return call(error, {{world, "world"}}, [&] { return world->world.set_views(to_cpp(instance), views); });
}

mote_result mote_set_order_bias(mote_world* world, mote_instance instance, float metres, mote_error* error) {
    return call(error, {{world, "world"}},
                [&] { return world->world.set_order_bias(to_cpp(instance), metres); });
}

mote_emission mote_default_emission() {
    const Emission e;
    return {to_c(e.position), to_c(e.velocity), to_c(e.color), to_c(e.up), e.count};
}

mote_result mote_emit(mote_world* world, mote_instance instance, uint32_t emitter,
                      const mote_emission* emissions, size_t count, mote_error* error) {
    return call(error, {{world, "world"}, {emissions, count, "emissions"}}, [&] {
        world->emissions.clear();
        for (const mote_emission& e : std::span(emissions, count)) {
            world->emissions.push_back(
                {to_cpp(e.position), to_cpp(e.velocity), to_cpp(e.color), to_cpp(e.up), e.count});
        }
        return world->world.emit(to_cpp(instance), emitter, world->emissions);
    });
}

mote_result mote_burst(mote_world* world, mote_instance instance, uint32_t emitter, uint32_t count,
                       mote_error* error) {
    return call(error, {{world, "world"}},
                [&] { return world->world.burst(to_cpp(instance), emitter, count); });
}

bool mote_finished(const mote_world* world, mote_instance instance) {
    return world == nullptr || world->world.finished(to_cpp(instance));
}

mote_result mote_get_status(const mote_world* world, mote_instance instance, mote_status* status,
                            mote_error* error) {
    return call(error, {{world, "world"}, {status, "status"}}, [&] {
        return then(world->world.status(to_cpp(instance)),
                    [&](const Status& s) { *status = {s.time, s.live, s.dropped, s.emitting}; });
    });
}

mote_result mote_get_bounds(const mote_world* world, mote_instance instance, mote_bounds* bounds,
                            mote_error* error) {
    return call(error, {{world, "world"}, {bounds, "bounds"}}, [&] {
        // Only the status tells a stale handle from an instance with no particles.
        return then(world->world.status(to_cpp(instance)), [&](const Status& /*status*/) {
            const std::optional<Bounds> box = world->world.bounds(to_cpp(instance));
            *bounds = box ? mote_bounds{false, to_c(box->low), to_c(box->high)} : mote_bounds{.empty = true};
        });
    });
}

mote_result mote_get_particles(mote_world* world, mote_instance instance, const mote_particle** particles,
                               size_t* count, mote_error* error) {
    return call(error, {{world, "world"}, {particles, "particles"}, {count, "count"}}, [&] {
        return then(world->world.particles(to_cpp(instance)), [&](const std::vector<Particle>& live) {
            lend(live, convert, world->particles, particles, count);
        });
    });
}
