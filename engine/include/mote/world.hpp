#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <mote/effect.hpp>
#include <mote/instance_data.hpp>
#include <mote/isa.hpp>
#include <mote/random/seed.hpp>

#include <mote/detail/begin.h>

namespace mote {

/// Where an instance stands. Like every position in this API, it is relative to the world's origin.
struct Transform {
    Transform() = default;
    Transform(glm::vec3 at, glm::quat turned = {1, 0, 0, 0}, float scaled = 1, bool mirror = false)
        : position(at), rotation(turned), scale(scaled), mirrored(mirror) {}
    /// Takes a model matrix apart, one that mirrors too. An uneven scale becomes the mean of its three axes.
    Transform(const glm::mat4& model);

    glm::vec3 position{0};
    glm::quat rotation{1, 0, 0, 0};
    float scale = 1;        ///< Multiplies every length, those in speeds and accelerations too.
    bool mirrored = false;  ///< Its X is reversed, before it is turned.
};

/// Names something in a world. Once that has gone, calls with the handle fail and harm nothing.
template <class Tag>
struct Handle {
    std::uint32_t index = 0;
    std::uint32_t generation = 0;  ///< 0 names nothing.

    explicit operator bool() const { return generation != 0; }
    bool operator==(const Handle&) const = default;
};

using Instance = Handle<struct InstanceTag>;
using ForceHandle = Handle<Force>;
using ColliderHandle = Handle<Collider>;

/// Calls `job(i)` once for each i in [0, count), on any threads, and returns when all have returned. A job,
/// and a call of the world, takes up to 32 KiB of stack in a release build.
using ParallelFor = std::function<void(std::size_t count, const std::function<void(std::size_t)>& job)>;

/// Where particles live and move. <mote/gl.hpp> makes one for the GPU.
class Backend;

struct WorldOptions {
    Seed seed;                         ///< For instances that are given none.
    std::uint32_t budget = 1U << 25U;  ///< Live particles; past it, births are dropped and counted.
    std::shared_ptr<Backend> backend;  ///< The CPU when null. A back end serves one world.

    // For the CPU back end
    std::optional<Isa> isa;                                                ///< The fastest when left out.
    ParallelFor parallel_for;                                              ///< One thread when empty.
    std::pmr::memory_resource* memory = std::pmr::get_default_resource();  ///< Must outlive the world.

    /// Where effects' axes lie in the host's world. When left out they are the same, and pictures are upright
    /// on the screen whatever the view.
    std::optional<Axes> axes;
    /// Bytes for particles and their instance data; past it, births are dropped and counted. When left
    /// out, 2.5 GiB, or 80 for each particle of the budget if that is more.
    std::optional<std::uint64_t> memory_budget;
};

struct PlayOptions {
    Transform transform;
    std::optional<Seed> seed;  ///< When left out: the world's seed and the number of plays before this one.
    double time_scale = 1;
    bool keep = false;  ///< Stay when there is nothing left to do, ready for emit, burst, seek or restart.
};

/// Births at a place of the host's choosing. The emitter's shape and direction apply around it.
struct Emission {
    glm::vec3 position{0};
    glm::vec3 velocity{0};  ///< Added to each particle's own.
    Color color{1};         ///< Multiplies each particle's own; see Emitter::host_color.
    glm::vec3 up{0};        ///< Turns the emitter's +Y to this direction. With zero, the instance's applies.
    std::uint32_t count = 1;
};

/// On the GPU back end these figures arrive a few steps late; see World::synchronize.
struct Status {
    double time = 0;            ///< Seconds that the instance has played.
    std::uint64_t live = 0;     ///< A particle counts until its trail has gone too.
    std::uint64_t dropped = 0;  ///< Births lost to a capacity or to a budget.
    bool emitting = false;      ///< More births are scheduled.
};

/// For files in which Xlib has made `Status` a macro.
using InstanceStatus = Status;

struct WorldStatus {
    std::uint32_t instances = 0;
    std::uint64_t live = 0;
    std::uint64_t dropped = 0;
    std::uint64_t slots = 0;  ///< Particles that the pools have room for.
    std::uint64_t bytes = 0;  ///< All the memory that the world holds, on the GPU too.
    /// Particles whose deaths and collisions a very long step skipped, and events that the GPU had no room
    /// for.
    std::uint64_t unreported = 0;

    /// For files in which Qt has made `slots` a macro.
    std::uint64_t slot_count() const { return slots; }
};

/// What an emitter, or a whole effect, holds and costs over all its instances. Draws and times are those of
/// the last step and of the views extracted since, and are 0 without World::set_profiling. On the GPU back
/// end, particles and times arrive a few steps late, and times are on the GPU's clock.
struct Cost {
    std::uint64_t particles = 0;
    std::uint64_t bytes = 0;
    std::uint32_t draws = 0;
    double step_time = 0;     ///< Seconds.
    double extract_time = 0;  ///< Seconds of measuring, sorting and writing instance data.
};

struct EffectProfile {
    Effect effect;
    std::uint32_t instances = 0;
    Cost total;
    std::vector<Cost> emitters;
};

struct Event {
    enum class Kind {
        finished,   ///< The instance's last particle has gone. Unless it is kept, its handle is now stale.
        death,      ///< See Emitter::report_deaths.
        collision,  ///< See Emitter::report_collisions.
    };

    Kind kind = Kind::finished;
    Instance instance;
    double time = 0;  ///< On the instance's clock.

    // For deaths and collisions
    std::uint32_t emitter = 0;
    std::uint64_t id = 0;
    glm::vec3 position{0};
    glm::vec3 velocity{0};  ///< Just before the event.
    glm::vec3 normal{0};    ///< Of the surface that was hit.
};

/// One live particle, in world space, after all curves.
struct Particle {
    std::uint32_t emitter = 0;
    std::uint64_t id = 0;
    float age = 0;
    float lifetime = 0;
    glm::vec3 position{0};
    glm::vec3 velocity{0};
    float size = 0;
    float rotation = 0;  ///< Degrees.
    Color color{0};

    bool operator==(const Particle&) const = default;
};

/// A 64-bit digest of every bit of the particles, the same on every platform.
std::uint64_t hash(std::span<const Particle> particles);

/// Instances of effects, and their particles. One thread uses a world at a time.
///
/// Particles change only in step(): what the other calls ask for happens in the next one, and step(0) makes
/// it happen without any time passing. A call that fails changes nothing, but for a step that runs out of
/// memory.
class World {
public:
    /// The defaults, which cannot fail.
    World();
    static Result<World> create(WorldOptions options);
    World(World&&) noexcept;
    World& operator=(World&&) noexcept;
    ~World();

    /// Advances by `dt` seconds: any length from 0 to limits::step, within limits::work.
    Result<> step(double dt);

    /// Does the work of a first play ahead of time. On the GPU, that compiles the effect's shaders.
    Result<> prepare(const Effect& effect);

    /// Starts an instance. When the options are wrong, the handle is null and play_error() says why.
    Instance play(const Effect& effect, const PlayOptions& options = {});
    const Error& play_error() const;

    /// Gives all instances of one effect another. Each emitter keeps the particles of the one with its name,
    /// and a new one starts as if it had been there all along.
    Result<> replace(const Effect& effect, const Effect& replacement);

    Result<> stop(Instance instance);  ///< Ends emission and lets the living finish.
    Result<> kill(Instance instance);  ///< Removes it with its particles, and raises no event.
    Result<> pause(Instance instance, bool paused = true);
    /// A sleeping instance stands still; when it wakes, it catches up in one long step,
    /// with the transform and parameters of that moment.
    Result<> sleep(Instance instance, bool asleep = true);
    Result<> restart(Instance instance);
    /// Gives the particles of playing for `time` seconds, with the current transform and parameters.
    Result<> seek(Instance instance, double time);
    Result<> set_time_scale(Instance instance, double scale);

    /// The instance moves there evenly over the next step, and births are spread along the way.
    Result<> set_transform(Instance instance, const Transform& transform);
    /// The instance jumps there, with no births on the way and no speed to inherit.
    Result<> teleport(Instance instance, const Transform& transform);

    /// The velocity that births inherit from now on, for a host that moves the instance at another rate than
    /// it steps. When it is empty, as at first, it is that of each step's move.
    Result<> set_velocity(Instance instance, std::optional<glm::vec3> velocity);

    /// Sets "rate", "size", "strength" (of the effect's forces), "tint" or one of the effect's parameters.
    Result<> set_parameter(Instance instance, std::string_view name, float value);
    Result<> set_parameter(Instance instance, std::string_view name, Color tint);

    /// Keeps this share of the instance's births, bursts too. It multiplies the world's quality.
    Result<> set_quality(Instance instance, float quality);

    // These three change only drawing, and act at once.
    /// A hidden instance plays on, but is in no view.
    Result<> hide(Instance instance, bool hidden = true);
    /// A mask of the views that it is in; all of them at first. See ExtractOptions::views.
    Result<> set_views(Instance instance, std::uint32_t views);
    /// Orders it as if it were so many metres nearer the camera. The depth test still sees its true place.
    Result<> set_order_bias(Instance instance, float metres);

    /// Births from an emitter (its index in the effect), at the start of the next step.
    Result<> burst(Instance instance, std::uint32_t emitter, std::uint32_t count);
    Result<> emit(Instance instance, std::uint32_t emitter, std::span<const Emission> emissions);
    /// The same, for files in which Qt has made `emit` a macro.
    Result<> spawn(Instance instance, std::uint32_t emitter, std::span<const Emission> emissions) {
        return emit(instance, emitter, emissions);
    }

    /// The host's own forces and colliders act on the emitters whose `category` has its bit in their `mask`.
    /// A collider moves, turns and grows evenly over the next step.
    Result<ForceHandle> add_force(const Force& force, std::uint32_t mask = ~0U);
    Result<> set_force(ForceHandle handle, const Force& force);
    Result<> set_mask(ForceHandle handle, std::uint32_t mask);
    Result<> remove_force(ForceHandle handle);
    Result<ColliderHandle> add_collider(const Collider& collider, std::uint32_t mask = ~0U);
    Result<> set_collider(ColliderHandle handle, const Collider& collider);
    Result<> set_mask(ColliderHandle handle, std::uint32_t mask);
    Result<> remove_collider(ColliderHandle handle);

    Result<> set_budget(std::uint32_t particles);
    /// Keeps this share of births, from 0 to 1, chosen by id. Those that stay are unchanged.
    Result<> set_quality(float quality);
    /// Where the players look from, for the effects' levels of detail. With none, distance changes nothing.
    Result<> set_viewpoints(std::span<const glm::vec3> positions);
    Result<> set_viewpoint(glm::vec3 position) { return set_viewpoints({&position, 1}); }

    /// Moves the origin by `offset`, at once. Everything stays where it is, so positions change by -offset.
    /// They are floats, so shifts of whole metres round least.
    Result<> shift_origin(glm::dvec3 offset);
    glm::dvec3 origin() const;

    /// True once the instance has nothing left to do, and for a stale handle.
    bool finished(Instance instance) const;
    Result<Status> status(Instance instance) const;
    WorldStatus status() const;
    /// Encloses all that the instance draws; empty without particles. The GPU back end starts to measure an
    /// effect at the first call, and answers a few steps late.
    std::optional<Bounds> bounds(Instance instance) const;
    /// Replaces `instances` with those that a view may see. Each counts by its particles and by the room that
    /// they would take, so a host can put the others to sleep and wake these. It never waits for the GPU.
    Result<> find_visible(const ExtractOptions& view, std::vector<Instance>& instances) const;
    /// What the last step found, valid until the next.
    std::span<const Event> events() const;

    /// Counts draws and times each emitter, which costs about 50 ns for each.
    void set_profiling(bool on);
    /// Each effect that the world holds, in the order in which they were first played.
    std::vector<EffectProfile> profile() const;

    /// Waits for the GPU, so that status, bounds and events are those of the last step.
    Result<> synchronize();
    /// The instance's particles, ordered by emitter and id. It waits for the GPU.
    Result<std::vector<Particle>> particles(Instance instance) const;

    /// The most bytes that extract() can need for these layers, until the next step. It waits for the GPU.
    std::size_t instance_data_size(std::uint32_t layers = ~0U) const;
    /// Writes instance data to `memory`, which it never reads, and lists the batches in drawing order.
    /// It is fastest when `memory` is aligned to 64 bytes, and must be aligned to 4. It waits for the GPU.
    Result<> extract(std::span<std::byte> memory, std::vector<Batch>& batches,
                     const ExtractOptions& options = {}) const;

private:
    friend struct WorldAccess;
    struct MOTE_HIDDEN State;
    explicit World(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace mote

#include <mote/detail/end.h>
