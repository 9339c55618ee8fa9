// Worlds and their instances, as in <mote/world.hpp>. It is in mote::core.
#pragma once

#include <mote/c/effect.h>

#include <mote/detail/begin.h>

/// One thread uses a world at a time.
typedef struct mote_world mote_world;

/// A handle of zeros names nothing. Once what it names has gone, calls return MOTE_STALE_HANDLE.
typedef struct mote_instance {
    uint32_t index, generation;
} mote_instance;

// Making a world

typedef int32_t mote_isa;
enum { MOTE_ISA_FASTEST = -1, MOTE_ISA_SCALAR, MOTE_ISA_SSE2, MOTE_ISA_AVX2, MOTE_ISA_AVX512, MOTE_ISA_NEON };

typedef void (*mote_job)(void* context, size_t index);

typedef struct mote_jobs {
    /// Calls `job(context, i)` once for each i below `count`, on any threads, and returns when all have.
    void (*parallel_for)(void* user, size_t count, mote_job job, void* context);
    void* user;
} mote_jobs;

typedef struct mote_allocator {
    void* (*allocate)(void* user, size_t size, size_t alignment);  ///< Returns NULL when it has no more.
    void (*deallocate)(void* user, void* memory, size_t size, size_t alignment);
    void* user;
} mote_allocator;

/// The host's axes and unit, as mote::Axes.
typedef struct mote_axes {
    mote_vec3 right, up, back;
    float metre;
} mote_axes;

typedef struct mote_world_options {
    mote_seed seed;   ///< For instances that are given none.
    uint32_t budget;  ///< Live particles; past it, births are dropped and counted.
    mote_isa isa;
    mote_jobs jobs;            ///< One thread when it is zeros.
    mote_allocator allocator;  ///< For particles. The system's when it is zeros.
    const mote_axes* axes;     ///< With NULL, the host's are the effects' own.
    uint64_t memory_budget;    ///< Bytes for particles and their instance data. With 0, the default.
} mote_world_options;

MOTE_API mote_world_options mote_default_world_options(void);
MOTE_API mote_result mote_world_create(const mote_world_options* options, mote_world** world,
                                       mote_error* error);
MOTE_API void mote_world_destroy(mote_world* world);

/// Advances by `dt` seconds. What the other calls ask for happens here.
MOTE_API mote_result mote_step(mote_world* world, double dt, mote_error* error);

// Instances

typedef struct mote_quat {
    float x, y, z, w;
} mote_quat;

typedef struct mote_transform {
    mote_vec3 position;
    mote_quat rotation;
    float scale;
    bool mirrored;  ///< Its X is reversed, before it is turned.
} mote_transform;

/// Not turned, and with a scale of 1.
MOTE_API mote_transform mote_transform_at(float x, float y, float z);

/// Takes a model matrix of 16 floats apart. An uneven scale becomes the mean of its three axes.
MOTE_API mote_result mote_transform_from_matrix(const float* model, mote_transform* transform,
                                                mote_error* error);

typedef struct mote_play_options {
    mote_transform transform;
    const mote_seed* seed;  ///< With NULL: the world's seed and the number of plays before this one.
    double time_scale;
    bool keep;  ///< Stay when there is nothing left to do, ready for emit, burst, seek or restart.
} mote_play_options;

MOTE_API mote_play_options mote_default_play_options(void);
/// Starts an instance. `instance` may be NULL: a finished one frees itself.
MOTE_API mote_result mote_play(mote_world* world, const mote_effect* effect, const mote_play_options* options,
                               mote_instance* instance, mote_error* error);
/// Does the work of a first play ahead of time.
MOTE_API mote_result mote_prepare(mote_world* world, const mote_effect* effect, mote_error* error);
/// Gives all instances of one effect another. Emitters keep their particles, by name.
MOTE_API mote_result mote_replace(mote_world* world, const mote_effect* effect,
                                  const mote_effect* replacement, mote_error* error);

/// Ends emission and lets the living finish.
MOTE_API mote_result mote_stop(mote_world* world, mote_instance instance, mote_error* error);
/// Removes it with its particles, and raises no event.
MOTE_API mote_result mote_kill(mote_world* world, mote_instance instance, mote_error* error);
MOTE_API mote_result mote_pause(mote_world* world, mote_instance instance, bool paused, mote_error* error);
/// A sleeping instance stands still; when it wakes, it catches up in one long step.
MOTE_API mote_result mote_sleep(mote_world* world, mote_instance instance, bool asleep, mote_error* error);
MOTE_API mote_result mote_restart(mote_world* world, mote_instance instance, mote_error* error);
MOTE_API mote_result mote_seek(mote_world* world, mote_instance instance, double time, mote_error* error);
MOTE_API mote_result mote_set_time_scale(mote_world* world, mote_instance instance, double scale,
                                         mote_error* error);

/// The instance moves there evenly over the next step, and births are spread along the way.
MOTE_API mote_result mote_set_transform(mote_world* world, mote_instance instance,
                                        const mote_transform* transform, mote_error* error);
/// The instance jumps there, with no births on the way and no speed to inherit.
MOTE_API mote_result mote_teleport(mote_world* world, mote_instance instance, const mote_transform* transform,
                                   mote_error* error);

/// The velocity that births inherit from now on. With NULL, as at first, it is that of each step's move.
MOTE_API mote_result mote_set_velocity(mote_world* world, mote_instance instance, const mote_vec3* velocity,
                                       mote_error* error);

/// Sets "rate", "size", "strength" or one of the effect's own numbers.
MOTE_API mote_result mote_set_parameter(mote_world* world, mote_instance instance, const char* name,
                                        float value, mote_error* error);
/// Sets "tint" or one of the effect's own tints.
MOTE_API mote_result mote_set_tint(mote_world* world, mote_instance instance, const char* name,
                                   mote_color tint, mote_error* error);

/// Keeps this share of the instance's births, bursts too. It multiplies the world's quality.
MOTE_API mote_result mote_set_instance_quality(mote_world* world, mote_instance instance, float quality,
                                               mote_error* error);

// These three change only drawing, and act at once.
/// A hidden instance plays on, but is in no view.
MOTE_API mote_result mote_hide(mote_world* world, mote_instance instance, bool hidden, mote_error* error);
/// A mask of the views that it is in; all of them at first.
MOTE_API mote_result mote_set_views(mote_world* world, mote_instance instance, uint32_t views,
                                    mote_error* error);
/// Orders it as if it were so many metres nearer the camera.
MOTE_API mote_result mote_set_order_bias(mote_world* world, mote_instance instance, float metres,
                                         mote_error* error);

/// Births at a place of the host's choosing. The emitter's shape and direction apply around it.
typedef struct mote_emission {
    mote_vec3 position;
    mote_vec3 velocity;  ///< Added to each particle's own.
    mote_color color;    ///< Multiplies each particle's own.
    mote_vec3 up;        ///< Turns the emitter's +Y to this direction. With zero, the instance's applies.
    uint32_t count;
} mote_emission;

MOTE_API mote_emission mote_default_emission(void);
MOTE_API mote_result mote_emit(mote_world* world, mote_instance instance, uint32_t emitter,
                               const mote_emission* emissions, size_t count, mote_error* error);
MOTE_API mote_result mote_burst(mote_world* world, mote_instance instance, uint32_t emitter, uint32_t count,
                                mote_error* error);

// The host's forces and colliders, which act on every effect. Their fields are an effect file's.

typedef int32_t mote_force_type;
enum { MOTE_FORCE_ATTRACTOR, MOTE_FORCE_VORTEX, MOTE_FORCE_NOISE };

typedef struct mote_force {
    mote_force_type type;
    float strength;
    mote_vec3 position;
    float radius;  ///< With 0, the force does not fade.
    mote_vec3 axis;
    float pull, scale, speed;
    uint32_t octaves;
} mote_force;

typedef struct mote_force_handle {
    uint32_t index, generation;
} mote_force_handle;

MOTE_API mote_force mote_default_force(mote_force_type type);
MOTE_API mote_result mote_add_force(mote_world* world, const mote_force* force, mote_force_handle* handle,
                                    mote_error* error);
MOTE_API mote_result mote_set_force(mote_world* world, mote_force_handle handle, const mote_force* force,
                                    mote_error* error);
/// It acts on the emitters whose `category` has its bit in the mask; on all of them at first.
MOTE_API mote_result mote_set_force_mask(mote_world* world, mote_force_handle handle, uint32_t mask,
                                         mote_error* error);
MOTE_API mote_result mote_remove_force(mote_world* world, mote_force_handle handle, mote_error* error);

typedef int32_t mote_collider_type;
enum { MOTE_COLLIDER_PLANE, MOTE_COLLIDER_SPHERE, MOTE_COLLIDER_BOX, MOTE_COLLIDER_CAPSULE };

typedef struct mote_collider {
    mote_collider_type type;
    mote_vec3 point, normal, position;
    float radius;
    mote_vec3 size, rotation, axis;
    float length, restitution, friction;
    bool kill;
} mote_collider;

typedef struct mote_collider_handle {
    uint32_t index, generation;
} mote_collider_handle;

MOTE_API mote_collider mote_default_collider(mote_collider_type type);
MOTE_API mote_result mote_add_collider(mote_world* world, const mote_collider* collider,
                                       mote_collider_handle* handle, mote_error* error);
/// The collider moves, turns and grows evenly over the next step.
MOTE_API mote_result mote_set_collider(mote_world* world, mote_collider_handle handle,
                                       const mote_collider* collider, mote_error* error);
/// As mote_set_force_mask.
MOTE_API mote_result mote_set_collider_mask(mote_world* world, mote_collider_handle handle, uint32_t mask,
                                            mote_error* error);
MOTE_API mote_result mote_remove_collider(mote_world* world, mote_collider_handle handle, mote_error* error);

// The whole world

MOTE_API mote_result mote_set_budget(mote_world* world, uint32_t particles, mote_error* error);
/// Keeps this share of births, from 0 to 1.
MOTE_API mote_result mote_set_quality(mote_world* world, float quality, mote_error* error);

/// Where the players look from, for the effects' levels of detail. With none, distance changes nothing.
MOTE_API mote_result mote_set_viewpoints(mote_world* world, const mote_vec3* positions, size_t count,
                                         mote_error* error);

typedef struct mote_dvec3 {
    double x, y, z;
} mote_dvec3;

/// Moves the origin at once. Everything stays where it is, so positions change by -offset.
MOTE_API mote_result mote_shift_origin(mote_world* world, mote_dvec3 offset, mote_error* error);
MOTE_API mote_result mote_get_origin(const mote_world* world, mote_dvec3* origin, mote_error* error);

// Asking. On the GPU back end, answers are a few steps late until mote_synchronize.

MOTE_API mote_result mote_synchronize(mote_world* world, mote_error* error);

/// True once the instance has nothing left to do, for a stale handle and for NULL.
MOTE_API bool mote_finished(const mote_world* world, mote_instance instance);

typedef struct mote_status {
    double time;
    uint64_t live, dropped;
    bool emitting;
} mote_status;

MOTE_API mote_result mote_get_status(const mote_world* world, mote_instance instance, mote_status* status,
                                     mote_error* error);

typedef struct mote_world_status {
    uint32_t instances;
    uint64_t live, dropped;
    uint64_t slots;       ///< Particles that the pools have room for.
    uint64_t bytes;       ///< All the memory that the world holds.
    uint64_t unreported;  ///< As in mote::WorldStatus.
} mote_world_status;

MOTE_API mote_result mote_get_world_status(const mote_world* world, mote_world_status* status,
                                           mote_error* error);

/// As mote::Cost. Draws and times are 0 without mote_set_profiling.
typedef struct mote_cost {
    uint64_t particles, bytes;
    uint32_t draws;
    double step_time, extract_time;  ///< Seconds.
} mote_cost;

typedef struct mote_effect_profile {
    uintptr_t effect_id;  ///< See mote_effect_id.
    uint32_t instances;
    mote_cost total;
    const mote_cost* emitters;
    size_t emitter_count;
} mote_effect_profile;

MOTE_API mote_result mote_set_profiling(mote_world* world, bool on, mote_error* error);
/// Each effect that the world holds. The world owns the arrays, which last until this is called again.
MOTE_API mote_result mote_get_profile(mote_world* world, const mote_effect_profile** effects, size_t* count,
                                      mote_error* error);

typedef struct mote_bounds {
    bool empty;
    mote_vec3 low, high;
} mote_bounds;

/// Encloses all that the instance draws.
MOTE_API mote_result mote_get_bounds(const mote_world* world, mote_instance instance, mote_bounds* bounds,
                                     mote_error* error);

typedef int32_t mote_event_kind;
enum { MOTE_EVENT_FINISHED, MOTE_EVENT_DEATH, MOTE_EVENT_COLLISION };

typedef struct mote_event {
    mote_event_kind kind;
    mote_instance instance;
    double time;  ///< On the instance's clock.
    uint32_t emitter;
    uint64_t id;
    mote_vec3 position, velocity, normal;
} mote_event;

/// What the last step found. The world owns the array, which lasts until this is called again.
MOTE_API mote_result mote_get_events(mote_world* world, const mote_event** events, size_t* count,
                                     mote_error* error);

typedef struct mote_particle {
    uint32_t emitter;
    uint64_t id;
    float age, lifetime;
    mote_vec3 position, velocity;
    float size, rotation;
    mote_color color;
} mote_particle;

/// An instance's particles, by emitter and id. The world owns the array, which lasts until this is called
/// again. It waits for the GPU.
MOTE_API mote_result mote_get_particles(mote_world* world, mote_instance instance,
                                        const mote_particle** particles, size_t* count, mote_error* error);

#include <mote/detail/end.h>
