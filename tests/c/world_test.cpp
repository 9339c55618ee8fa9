#include <cmath>
#include <cstring>
#include <limits>
#include <thread>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <mote/mote.hpp>

#include "c/calls.hpp"

namespace mote::test {
namespace {

constexpr const char* spray = R"(
[[emitter]]
rate = 200
lifetime = [0.5, 1.5]
direction = { spread = 40 }
speed = [2, 5]
spin = 90
gravity = [0, -9.81, 0]
host_color = true
report_deaths = true
report_collisions = true
)";

glm::vec3 vec(mote_vec3 v) {
    return {v.x, v.y, v.z};
}

std::vector<Particle> particles_of(mote_world* world, mote_instance instance) {
    const mote_particle* array = nullptr;
    size_t count = 0;
    EXPECT_OK(mote_get_particles(world, instance, &array, &count, nullptr));
    std::vector<Particle> particles;
    for (const mote_particle& p : std::span(array, count)) {
        particles.push_back({p.emitter,
                             p.id,
                             p.age,
                             p.lifetime,
                             vec(p.position),
                             vec(p.velocity),
                             p.size,
                             p.rotation,
                             {p.color.r, p.color.g, p.color.b, p.color.a}});
    }
    return particles;
}

/// One instance of one effect, in a C world and in a C++ world. Each test does the same to both.
class CWorld : public testing::Test {
protected:
    void SetUp() override {
        const mote_seed seed{.text = "run-7:torch:3"};
        mote_play_options options = mote_default_play_options();
        options.transform.position = {1, 2, 3};
        options.seed = &seed;
        options.keep = true;
        ASSERT_OK(mote_play(c, c_effect.get(), &options, &it, nullptr));
        twin = cpp.play(effect, {.transform = glm::vec3(1, 2, 3), .seed = Seed(seed.text), .keep = true});
        expect_alike(MOTE_OK, {});
    }

    /// Takes the results of a call to each, and then steps and compares them.
    void expect_alike(mote_result in_c, const Result<>& in_cpp) {
        ASSERT_OK(in_c);
        ASSERT_TRUE(in_cpp);
        ASSERT_OK(mote_step(c, 0.21, nullptr));
        ASSERT_TRUE(cpp.step(0.21));
        const std::vector<Particle> particles = particles_of(c, it);
        ASSERT_FALSE(particles.empty());
        ASSERT_EQ(hash(particles), hash(*cpp.particles(twin)));
    }

    Owned<mote_effect> c_effect = parse(spray);
    Owned<mote_world> owner = make_world();
    mote_world* c = owner.get();
    mote_instance it{};

    Effect effect = *parse_effect(spray);
    World cpp;
    Instance twin;
};

TEST_F(CWorld, ControlsTimeAsCppDoes) {
    expect_alike(mote_prepare(c, c_effect.get(), nullptr), cpp.prepare(effect));
    expect_alike(mote_pause(c, it, true, nullptr), cpp.pause(twin));
    expect_alike(mote_pause(c, it, false, nullptr), cpp.pause(twin, false));
    expect_alike(mote_sleep(c, it, true, nullptr), cpp.sleep(twin));
    expect_alike(mote_sleep(c, it, false, nullptr), cpp.sleep(twin, false));
    expect_alike(mote_set_time_scale(c, it, 0.5, nullptr), cpp.set_time_scale(twin, 0.5));
    expect_alike(mote_seek(c, it, 7, nullptr), cpp.seek(twin, 7));
    expect_alike(mote_restart(c, it, nullptr), cpp.restart(twin));
    expect_alike(mote_stop(c, it, nullptr), cpp.stop(twin));
}

TEST_F(CWorld, MovesAsCppDoes) {
    const glm::mat4 model =
        glm::scale(glm::rotate(glm::translate(glm::mat4(1), {4, 5, 6}), 1.0f, {1, 2, 3}), glm::vec3(2));
    mote_transform turned{};
    ASSERT_OK(mote_transform_from_matrix(glm::value_ptr(model), &turned, nullptr));
    expect_alike(mote_set_transform(c, it, &turned, nullptr), cpp.set_transform(twin, model));
    const mote_transform far = mote_transform_at(100, 0, 0);
    expect_alike(mote_teleport(c, it, &far, nullptr), cpp.teleport(twin, glm::vec3(100, 0, 0)));
    expect_alike(mote_shift_origin(c, {90, 1, 2}, nullptr), cpp.shift_origin({90, 1, 2}));
    mote_dvec3 origin{};
    ASSERT_OK(mote_get_origin(c, &origin, nullptr));
    EXPECT_EQ(glm::dvec3(origin.x, origin.y, origin.z), glm::dvec3(90, 1, 2));
}

TEST_F(CWorld, EmitsAsCppDoes) {
    expect_alike(mote_set_parameter(c, it, "rate", 2, nullptr), cpp.set_parameter(twin, "rate", 2));
    expect_alike(mote_set_tint(c, it, "tint", {1, 0.5f, 0.25f, 0.75f}, nullptr),
                 cpp.set_parameter(twin, "tint", Color(1, 0.5f, 0.25f, 0.75f)));
    expect_alike(mote_burst(c, it, 0, 33, nullptr), cpp.burst(twin, 0, 33));
    const mote_emission in_c[] = {mote_default_emission(),
                                  {{1, 2, 3}, {4, 5, 6}, {0, 1, 0, 1}, {1, 0, 0}, 9}};
    const Emission in_cpp[] = {{}, {{1, 2, 3}, {4, 5, 6}, {0, 1, 0, 1}, {1, 0, 0}, 9}};
    expect_alike(mote_emit(c, it, 0, in_c, 2, nullptr), cpp.emit(twin, 0, in_cpp));
    expect_alike(mote_set_quality(c, 0.5f, nullptr), cpp.set_quality(0.5f));
    expect_alike(mote_set_budget(c, 100, nullptr), cpp.set_budget(100));
    const std::string other = "[[emitter]]\nrate = 50";
    expect_alike(mote_replace(c, c_effect.get(), parse(other).get(), nullptr),
                 cpp.replace(effect, *parse_effect(other)));
}

TEST_F(CWorld, TakesForcesAsCppDoes) {
    mote_force force = mote_default_force(MOTE_FORCE_NOISE);
    mote_force_handle handle{};
    const auto added = cpp.add_force({.type = Force::Type::noise});
    expect_alike(mote_add_force(c, &force, &handle, nullptr), {});
    force = {MOTE_FORCE_VORTEX, 5, {1, 0, 2}, 9, {0, 0, 1}, 3, 1, 0.25f, 1};
    expect_alike(mote_set_force(c, handle, &force, nullptr),
                 cpp.set_force(*added, {Force::Type::vortex, 5, {1, 0, 2}, 9, {0, 0, 1}, 3}));
    expect_alike(mote_set_force_mask(c, handle, 2, nullptr), cpp.set_mask(*added, 2));
    expect_alike(mote_remove_force(c, handle, nullptr), cpp.remove_force(*added));
    EXPECT_EQ(mote_set_force(c, handle, &force, nullptr), MOTE_STALE_HANDLE);
    force.type = 99;
    EXPECT_EQ(mote_add_force(c, &force, &handle, nullptr), MOTE_INVALID);
}

TEST_F(CWorld, TakesCollidersAndReportsEventsAsCppDoes) {
    mote_collider collider = mote_default_collider(MOTE_COLLIDER_PLANE);
    mote_collider_handle handle{};
    const auto added = cpp.add_collider({});
    expect_alike(mote_add_collider(c, &collider, &handle, nullptr), {});
    collider.point.y = 1.9f;
    collider.restitution = 0.5f;
    collider.friction = 0.2f;
    const Collider raised{.point = {0, 1.9f, 0}, .restitution = 0.5f, .friction = 0.2f};
    for (int i = 0; i < 3; ++i)
        expect_alike(mote_set_collider(c, handle, &collider, nullptr), cpp.set_collider(*added, raised));

    const mote_event* events = nullptr;
    size_t count = 0;
    ASSERT_OK(mote_get_events(c, &events, &count, nullptr));
    ASSERT_EQ(count, cpp.events().size());
    ASSERT_GT(count, 0U);
    for (const Event& expected : cpp.events()) {
        const mote_event& e = *events++;
        EXPECT_EQ(e.kind, expected.kind == Event::Kind::death ? MOTE_EVENT_DEATH : MOTE_EVENT_COLLISION);
        EXPECT_TRUE(e.instance.index == it.index && e.instance.generation == it.generation);
        EXPECT_TRUE(e.time == expected.time && e.id == expected.id && vec(e.position) == expected.position &&
                    vec(e.velocity) == expected.velocity && vec(e.normal) == expected.normal);
    }
    expect_alike(mote_set_collider_mask(c, handle, 2, nullptr), cpp.set_mask(*added, 2));
    expect_alike(mote_remove_collider(c, handle, nullptr), cpp.remove_collider(*added));
    EXPECT_EQ(mote_remove_collider(c, handle, nullptr), MOTE_STALE_HANDLE);
}

TEST_F(CWorld, ReportsStatusAndBounds) {
    mote_status status{};
    mote_world_status totals{};
    mote_bounds bounds{};
    ASSERT_OK(mote_step(c, 0.002, nullptr));
    ASSERT_TRUE(cpp.step(0.002));
    ASSERT_OK(mote_synchronize(c, nullptr));
    ASSERT_OK(mote_get_status(c, it, &status, nullptr));
    ASSERT_OK(mote_get_world_status(c, &totals, nullptr));
    ASSERT_OK(mote_get_bounds(c, it, &bounds, nullptr));
    EXPECT_NEAR(status.time, 0.212, 1e-6);
    EXPECT_EQ(status.live, 43U);
    EXPECT_TRUE(status.emitting);
    EXPECT_FALSE(mote_finished(c, it));
    EXPECT_EQ(totals.instances, 1U);
    EXPECT_EQ(totals.live, 43U);
    EXPECT_FALSE(bounds.empty);
    EXPECT_EQ(vec(bounds.low), cpp.bounds(twin)->low);
    EXPECT_EQ(vec(bounds.high), cpp.bounds(twin)->high);
}

TEST_F(CWorld, ExtractsTheBytesThatCppDoes) {
    const Camera camera{glm::lookAt(glm::vec3(3, 4, 12), {1, 2, 3}, {0, 1, 0}),
                        glm::perspective(1.0f, 1.0f, 0.1f, 99.0f)};
    mote_camera c_camera{};
    std::memcpy(c_camera.view, glm::value_ptr(camera.view), sizeof c_camera.view);
    std::memcpy(c_camera.projection, glm::value_ptr(camera.projection), sizeof c_camera.projection);
    mote_extract_options options = mote_default_extract_options();
    options.camera = &c_camera;

    size_t size = 0;
    ASSERT_OK(mote_instance_data_size(c, options.layers, &size, nullptr));
    std::vector<std::byte> memory(size);
    std::vector<std::byte> expected(cpp.instance_data_size());
    std::vector<Batch> batches;
    const mote_batch* batch = nullptr;
    size_t count = 0;
    EXPECT_EQ(mote_extract(c, &options, memory.data(), 16, &batch, &count, nullptr), MOTE_INVALID);
    ASSERT_OK(mote_extract(c, &options, memory.data(), size, &batch, &count, nullptr));
    ASSERT_TRUE(cpp.extract(expected, batches, {camera}));
    ASSERT_EQ(count, 1U);
    ASSERT_EQ(batch->count, batches[0].count);
    EXPECT_EQ(batch->axes, MOTE_NO_STREAM);
    EXPECT_EQ(std::memcmp(&memory[batch->positions], &expected[batches[0].positions],
                          batch->count * sizeof(stream::Position)),
              0);
    EXPECT_EQ(std::memcmp(&memory[batch->colors], &expected[batches[0].colors],
                          batch->count * sizeof(stream::Color)),
              0);
    EXPECT_EQ(
        std::memcmp(&memory[batch->spins], &expected[*batches[0].spins], batch->count * sizeof(stream::Spin)),
        0);
}

TEST_F(CWorld, ABadValueIsExplainedAndChangesNothing) {
    mote_error error{};
    EXPECT_EQ(mote_step(c, -1, &error), MOTE_INVALID);
    EXPECT_EQ(error.message, cpp.step(-1).error().message);
    mote_play_options options = mote_default_play_options();
    options.transform.position.x = std::numeric_limits<float>::quiet_NaN();
    EXPECT_EQ(mote_play(c, c_effect.get(), &options, &it, &error), MOTE_INVALID);
    EXPECT_EQ(mote_set_transform(c, it, &options.transform, &error), MOTE_INVALID);
    expect_alike(MOTE_OK, {});
}

TEST_F(CWorld, AStaleHandleGetsItsCode) {
    ASSERT_OK(mote_kill(c, it, nullptr));
    ASSERT_OK(mote_step(c, 0, nullptr));
    ASSERT_OK(mote_play(c, c_effect.get(), nullptr, nullptr, nullptr));
    const mote_transform at = mote_transform_at(0, 0, 0);
    const mote_emission emission = mote_default_emission();
    mote_status status{};
    mote_bounds bounds{};
    const mote_particle* particles = nullptr;
    size_t count = 0;
    for (const mote_instance stale : {it, mote_instance{}, mote_instance{~0U, ~0U}}) {
        mote_error error{};
        const std::vector results{mote_stop(c, stale, &error),
                                  mote_kill(c, stale, &error),
                                  mote_pause(c, stale, true, &error),
                                  mote_sleep(c, stale, true, &error),
                                  mote_restart(c, stale, &error),
                                  mote_seek(c, stale, 1, &error),
                                  mote_set_time_scale(c, stale, 1, &error),
                                  mote_set_transform(c, stale, &at, &error),
                                  mote_teleport(c, stale, &at, &error),
                                  mote_set_parameter(c, stale, "rate", 1, &error),
                                  mote_set_tint(c, stale, "tint", {}, &error),
                                  mote_burst(c, stale, 0, 1, &error),
                                  mote_emit(c, stale, 0, &emission, 1, &error),
                                  mote_get_status(c, stale, &status, &error),
                                  mote_get_bounds(c, stale, &bounds, &error),
                                  mote_get_particles(c, stale, &particles, &count, &error)};
        EXPECT_THAT(results, testing::Each(MOTE_STALE_HANDLE));
        EXPECT_STRNE(error.message, "");
        EXPECT_TRUE(mote_finished(c, stale));
    }
}

TEST_F(CWorld, RefusesNulls) {
    mote_effect* e = c_effect.get();
    mote_transform at{};
    float matrix[16]{};
    mote_emission emission{};
    mote_force force{};
    mote_force_handle force_handle{};
    mote_collider collider{};
    mote_collider_handle collider_handle{};
    mote_dvec3 origin{};
    mote_status status{};
    mote_world_status totals{};
    mote_bounds bounds{};
    const mote_event* events = nullptr;
    const mote_particle* particles = nullptr;
    const mote_batch* batches = nullptr;
    size_t count = 0;
    EXPECT_REFUSES_NULLS(mote_world_create, nullptr, &c);
    EXPECT_REFUSES_NULLS(mote_step, c, 0.0);
    EXPECT_REFUSES_NULLS(mote_transform_from_matrix, matrix, &at);
    EXPECT_REFUSES_NULLS(mote_play, c, e, nullptr, nullptr);
    EXPECT_REFUSES_NULLS(mote_prepare, c, e);
    EXPECT_REFUSES_NULLS(mote_replace, c, e, e);
    for (const auto control : {mote_stop, mote_kill, mote_restart}) EXPECT_REFUSES_NULLS(control, c, it);
    for (const auto hold : {mote_pause, mote_sleep}) EXPECT_REFUSES_NULLS(hold, c, it, true);
    for (const auto timed : {mote_seek, mote_set_time_scale}) EXPECT_REFUSES_NULLS(timed, c, it, 1.0);
    for (const auto move : {mote_set_transform, mote_teleport}) EXPECT_REFUSES_NULLS(move, c, it, &at);
    EXPECT_REFUSES_NULLS(mote_set_parameter, c, it, "rate", 1.0f);
    EXPECT_REFUSES_NULLS(mote_set_tint, c, it, "tint", mote_color{});
    EXPECT_REFUSES_NULLS(mote_emit, c, it, 0U, &emission, 1U);
    EXPECT_REFUSES_NULLS(mote_burst, c, it, 0U, 1U);
    EXPECT_REFUSES_NULLS(mote_add_force, c, &force, &force_handle);
    EXPECT_REFUSES_NULLS(mote_set_force, c, force_handle, &force);
    EXPECT_REFUSES_NULLS(mote_set_force_mask, c, force_handle, 1U);
    EXPECT_REFUSES_NULLS(mote_remove_force, c, force_handle);
    EXPECT_REFUSES_NULLS(mote_add_collider, c, &collider, &collider_handle);
    EXPECT_REFUSES_NULLS(mote_set_collider, c, collider_handle, &collider);
    EXPECT_REFUSES_NULLS(mote_set_collider_mask, c, collider_handle, 1U);
    EXPECT_REFUSES_NULLS(mote_remove_collider, c, collider_handle);
    EXPECT_REFUSES_NULLS(mote_set_budget, c, 1U);
    EXPECT_REFUSES_NULLS(mote_set_quality, c, 1.0f);
    EXPECT_REFUSES_NULLS(mote_shift_origin, c, origin);
    EXPECT_REFUSES_NULLS(mote_get_origin, c, &origin);
    EXPECT_REFUSES_NULLS(mote_synchronize, c);
    EXPECT_REFUSES_NULLS(mote_get_status, c, it, &status);
    EXPECT_REFUSES_NULLS(mote_get_world_status, c, &totals);
    EXPECT_REFUSES_NULLS(mote_get_bounds, c, it, &bounds);
    EXPECT_REFUSES_NULLS(mote_get_events, c, &events, &count);
    EXPECT_REFUSES_NULLS(mote_get_particles, c, it, &particles, &count);
    EXPECT_REFUSES_NULLS(mote_instance_data_size, c, ~0U, &count);
    EXPECT_REFUSES_NULLS(mote_extract, c, nullptr, matrix, sizeof matrix, &batches, &count);
    EXPECT_TRUE(mote_finished(nullptr, it));
    mote_world_destroy(nullptr);
}

/// Plays 100,000 particles, and returns their hash or the first failure.
Result<std::uint64_t> play_many(const mote_world_options& options) {
    const auto world = make_world(&options);
    mote_instance instance{};
    mote_error error{};
    const auto effect = parse("[[emitter]]\nrate = 1e5\ndirection = { spread = 90 }");
    bool played = mote_play(world.get(), effect.get(), nullptr, &instance, &error) == MOTE_OK;
    for (int i = 0; i < 3 && played; ++i) played = mote_step(world.get(), 0.4, &error) == MOTE_OK;
    if (!played)
        return Error{error.message,
                     error.code == MOTE_OUT_OF_MEMORY ? Error::Kind::out_of_memory : Error::Kind::invalid};
    return hash(particles_of(world.get(), instance));
}

TEST(CHost, LendsItsThreads) {
    mote_world_options options = mote_default_world_options();
    const std::uint64_t alone = *play_many(options);
    size_t jobs_run = 0;
    options.isa = MOTE_ISA_SCALAR;
    options.jobs = {[](void* user, size_t count, mote_job job, void* context) {
                        const auto run_every_other = [&](size_t first) {
                            for (size_t i = first; i < count; i += 2) job(context, i);
                        };
                        const std::jthread helper(run_every_other, 1);
                        run_every_other(0);
                        *static_cast<size_t*>(user) += count;
                    },
                    &jobs_run};
    EXPECT_EQ(*play_many(options), alone);
    EXPECT_GT(jobs_run, 1U);
}

struct Heap {
    size_t limit;
    size_t used = 0;
    size_t peak = 0;

    mote_allocator allocator() {
        return {[](void* user, size_t size, size_t alignment) -> void* {
                    Heap& heap = *static_cast<Heap*>(user);
                    if (heap.used + size > heap.limit) return nullptr;
                    heap.used += size;
                    heap.peak = std::max(heap.peak, heap.used);
                    return operator new(size, std::align_val_t(alignment));
                },
                [](void* user, void* memory, size_t size, size_t alignment) {
                    static_cast<Heap*>(user)->used -= size;
                    operator delete(memory, std::align_val_t(alignment));
                },
                this};
    }
};

TEST(CHost, LendsItsMemoryAndGetsItAllBack) {
    Heap heap{.limit = SIZE_MAX};
    mote_world_options options = mote_default_world_options();
    options.allocator = heap.allocator();
    EXPECT_TRUE(play_many(options));
    EXPECT_GT(heap.peak, 100'000 * sizeof(glm::vec3));
    EXPECT_EQ(heap.used, 0U);
}

TEST(CHost, MayRunOutOfMemory) {
    Heap heap{.limit = 500'000};
    mote_world_options options = mote_default_world_options();
    options.allocator = heap.allocator();
    const auto result = play_many(options);
    ASSERT_FALSE(result);
    EXPECT_EQ(result.error().kind, Error::Kind::out_of_memory) << result.error().message;
    EXPECT_EQ(heap.used, 0U);
}

TEST(CHost, IsToldOfWrongOptions) {
    mote_world* world = nullptr;
    mote_world_options options = mote_default_world_options();
    options.isa = is_supported(Isa::neon) ? MOTE_ISA_SSE2 : MOTE_ISA_NEON;
    EXPECT_EQ(mote_world_create(&options, &world, nullptr), MOTE_UNSUPPORTED);
    options.isa = 77;
    EXPECT_EQ(mote_world_create(&options, &world, nullptr), MOTE_INVALID);
    options = mote_default_world_options();
    options.allocator.allocate = Heap{}.allocator().allocate;
    EXPECT_EQ(mote_world_create(&options, &world, nullptr), MOTE_INVALID);
    EXPECT_EQ(world, nullptr);
}

TEST(CViews, ViewsDetailAndTheProfileAreThoseOfCpp) {
    const auto effect = parse("[[emitter]]\nbursts = [{ count = 100 }]\nspeed = 0\nmax_distance = 50");
    const auto world = make_world();
    std::array<mote_instance, 3> instances{};
    for (std::size_t index = 0; index < instances.size(); ++index) {
        mote_play_options options = mote_default_play_options();
        options.keep = true;
        options.transform.position.x = 40 * static_cast<float>(index);
        ASSERT_OK(mote_play(world.get(), effect.get(), &options, &instances[index], nullptr));
    }
    const mote_vec3 viewpoint{0, 0, 0};
    ASSERT_OK(mote_set_viewpoints(world.get(), &viewpoint, 1, nullptr));
    ASSERT_OK(mote_set_instance_quality(world.get(), instances[1], 0.5f, nullptr));
    ASSERT_OK(mote_set_profiling(world.get(), true, nullptr));
    ASSERT_OK(mote_step(world.get(), 0.1, nullptr));
    EXPECT_EQ(mote_set_order_bias(world.get(), instances[0], 1e9f, nullptr), MOTE_INVALID);

    const mote_effect_profile* effects = nullptr;
    size_t count = 0;
    ASSERT_OK(mote_get_profile(world.get(), &effects, &count, nullptr));
    ASSERT_EQ(count, 1U);
    EXPECT_EQ(effects->effect_id, mote_effect_id(effect.get()));
    EXPECT_EQ(effects->instances, 3U);
    ASSERT_EQ(effects->emitter_count, 1U);
    EXPECT_EQ(effects->emitters->particles, 150U);
    EXPECT_GT(effects->total.step_time, 0);
    EXPECT_REFUSES_NULLS(mote_get_profile, world.get(), &effects, &count);

    ASSERT_OK(mote_hide(world.get(), instances[0], true, nullptr));
    ASSERT_OK(mote_set_views(world.get(), instances[2], 2, nullptr));
    mote_extract_options view = mote_default_extract_options();
    view.views = 1;
    const mote_instance* visible = nullptr;
    ASSERT_OK(mote_find_visible(world.get(), &view, &visible, &count, nullptr));
    ASSERT_EQ(count, 1U);
    EXPECT_EQ(visible->index, instances[1].index);
    EXPECT_REFUSES_NULLS(mote_find_visible, world.get(), nullptr, &visible, &count);
}

}  // namespace
}  // namespace mote::test
