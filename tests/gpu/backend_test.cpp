// What is particular to the GPU back end. tests/simulation has the behaviour that it shares with the CPU.

#include <mote/gpu.hpp>

#include "gl/driver.hpp"
#include "gl/fixture.hpp"
#include "gl/objects.hpp"
#include "simulation/fixture.hpp"

namespace mote::test {
namespace {

using testing::HasSubstr;

GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Simulation);

class GpuBackend : public GlTest {
protected:
    static World world(const GpuOptions& options = {}, std::uint32_t budget = WorldOptions{}.budget) {
        return must(World::create(
            {.budget = budget, .backend = must(make_gpu_backend(HeadlessContext::loader(), options))}));
    }

    static World world_on(const Driver& driver, const GpuOptions& options = {}) {
        return must(World::create({.backend = must(make_gpu_backend(driver, options))}));
    }

    /// While `behind` holds, its fences are unsignalled to all but those who wait.
    World late_world() {
        const auto wait = [this](auto real, GLsync fence, GLbitfield flags, GLuint64 nanoseconds) {
            return behind && nanoseconds == 0 ? GL_TIMEOUT_EXPIRED : real(fence, flags, nanoseconds);
        };
        return world_on(Driver().replace<PFNGLCLIENTWAITSYNCPROC>("glClientWaitSync", wait));
    }

    /// While `full` holds, a buffer that is given storage gets none.
    World cramped_world() {
        const auto allocate = [this](auto real, GLenum target, GLsizeiptr size, const void* data,
                                     GLenum usage) {
            real(target, full && usage != GL_STREAM_READ ? 0 : size, data, usage);
        };
        return world_on(Driver().replace<PFNGLBUFFERDATAPROC>("glBufferData", allocate));
    }

    static void frames(World& world, int count) {
        std::vector<GpuBatch> batches;
        for (int frame = 0; frame < count; ++frame) {
            must(world.step(1.0 / 16));
            must(extract_on_gpu(world, batches, {Camera{}}));
        }
    }

    bool behind = false;
    bool full = false;
};

Effect shells(const std::string& values = "rate = 50\nlifetime = [0.1, 0.5]\ngravity = [0, -1, 0]") {
    return effect(values + R"(
        speed = [1, 2]
        on_death = [{ emit = "sparks", count = 3 }]
        [[emitter]]
        name = "sparks"
        direction = { spread = 180 }
        trail = { segments = 2 })");
}

TEST_F(GpuBackend, TwoThousandInstancesCostAsManyCallsAsOneButForTheirOrderAndNoFrameWaits) {
    const auto cost = [](const Effect& shared, int instances) {
        World crowd = world();
        for (int instance = 0; instance < instances; ++instance) crowd.play(shared);
        frames(crowd, 4);
        EXPECT_EQ(gpu_counters(crowd).waits, 0);
        return gpu_counters(crowd).dispatches;
    };
    const Effect glow = effect("rate = 50\nblend = 'additive'\ntrail = { segments = 2 }");
    EXPECT_GT(cost(glow, 1), 0);
    EXPECT_EQ(cost(glow, 2000), cost(glow, 1));
    // In a frame where instances cover each other, a batch's sort has one more word: the particle's draw.
    constexpr std::uint64_t for_the_word = 5, batches = 3, frames = 4;
    EXPECT_LE(cost(shells(), 2000), cost(shells(), 1) + for_the_word * batches * frames);
}

TEST_F(GpuBackend, CountsAndTheFinishArriveWithoutWaiting) {
    World lone = world();
    const Instance instance = lone.play(effect("bursts = [{ count = 70 }]\ncapacity = 50"));
    const auto step = [&](double dt) {
        must(lone.step(dt));
        gl().Finish();  // As a host's swap would, sooner or later.
    };
    EXPECT_FALSE(lone.bounds(instance));
    step(0.0625);
    step(0.0625);
    EXPECT_EQ(must(lone.status(instance)).live, 50);
    EXPECT_EQ(must(lone.status(instance)).dropped, 20);
    EXPECT_NEAR(lone.bounds(instance).value().high.y, 0.0625 + 0.0707, 1e-4);
    step(1);
    step(0);
    EXPECT_TRUE(lone.finished(instance));
    EXPECT_EQ(gpu_counters(lone).waits, 0);
}

TEST_F(GpuBackend, AnInstanceFinishesThoughItsParametersAreSetEveryFrame) {
    World fading = world();
    const Instance instance = fading.play(effect("bursts = [{ count = 1 }]"));
    for (int frame = 0; frame < 8; ++frame) {
        fading.set_parameter(instance, "size", static_cast<float>(frame));
        must(fading.step(0.25));
        gl().Finish();
    }
    EXPECT_TRUE(fading.finished(instance));
}

TEST_F(GpuBackend, TheCountFallsAfterTheLastInstanceIsKilled) {
    World late = late_world();
    const Effect held = effect("rate = 100");
    const Instance instance = late.play(held);
    frames(late, 4);
    behind = true;
    frames(late, 12);
    must(late.kill(instance));
    frames(late, 2);
    behind = false;
    gl().Finish();
    frames(late, 1);
    EXPECT_EQ(late.status().live, 0);
}

TEST_F(GpuBackend, BoundsHoldThroughAnEditWhileTheCensusIsLate) {
    const auto parent = [](const std::string& count) {
        return effect("bursts = [{ count = 100 }]\non_birth = [{ emit = 'child', count = " + count +
                      " }]\n[[emitter]]\nname = 'child'");
    };
    World late = late_world();
    const Effect many = parent("100");
    const Instance instance = late.play(many);
    behind = true;
    frames(late, 1);
    must(late.replace(many, parent("1")));
    frames(late, 1);
    std::vector<GpuBatch> batches;
    must(extract_on_gpu(late, batches));
    EXPECT_GE(batches.at(1).batch.count, 10'000);
    EXPECT_EQ(status(late, instance).live, 10'100);
}

TEST_F(GpuBackend, ChildrenTooYoungToDieTakeNoRoomForTheirOwn) {
    World nested = world();
    nested.play(effect(R"(
        bursts = [{ count = 100 }]
        lifetime = 9
        on_death = [{ emit = "stars", count = 100 }]
        [[emitter]]
        name = "stars"
        on_death = [{ emit = "crackle", count = 100 }]
        [[emitter]]
        name = "crackle")"));
    frames(nested, 4);
    EXPECT_LT(nested.status().slots, 12'000);
}

TEST_F(GpuBackend, ChildrenTakeRoomForTheFiringsThatCanHappen) {
    const auto slots = [](const std::string& link) {
        World parents = world();
        parents.play(
            effect("bursts = [{ count = 10000 }]\nspeed = 0\n" + link + "\n[[emitter]]\nname = 'child'"));
        must(parents.step(0.01));
        return parents.status().slots - 10'240;
    };
    const std::string impact = "on_collision = [{ emit = 'child', count = 10 }]\n";
    const std::string floor = "collider = [{ type = 'plane', point = [0, -1, 0], kill = ";
    EXPECT_EQ(slots(impact), 0);
    EXPECT_NEAR(slots(impact + floor + "true }]"), 100'000, 256);
    EXPECT_NEAR(slots(impact + floor + "false }]"), 400'000, 256);
    EXPECT_LT(slots("on_birth = [{ emit = 'child', count = 10, probability = 0.1 }]"), 16'000);
}

TEST_F(GpuBackend, InstancesThatShareALuckySeedLoseNoChild) {
    const Effect rare = effect(R"(
        bursts = [{ count = 1 }]
        on_birth = [{ emit = "child", probability = 0.1 }]
        [[emitter]]
        name = "child")");
    const auto live = [&](World played, std::uint64_t seed, int instances) {
        for (int instance = 0; instance < instances; ++instance) played.play(rare, {.seed = Seed(seed)});
        must(played.step(0.01));
        must(played.synchronize());
        return played.status().live;
    };
    std::uint64_t lucky = 0;
    while (live(World(), lucky, 1) != 2) ++lucky;
    EXPECT_EQ(live(world(), lucky, 3000), 6000);
}

TEST_F(GpuBackend, AHostsColliderMakesRoomForImpacts) {
    World among = world();
    const Instance instance = among.play(effect(R"(
        bursts = [{ count = 1000 }]
        lifetime = 9
        gravity = [0, -10, 0]
        collider = [{ type = "plane", point = [0, -100, 0], kill = true }]
        on_collision = [{ emit = "child", times = 2 }]
        [[emitter]]
        name = "child"
        lifetime = 9)"));
    must(among.add_collider({.point = {0, -1, 0}, .restitution = 0.5f}));
    must(among.step(2));
    EXPECT_EQ(status(among, instance).live, 3000);
}

TEST_F(GpuBackend, ALargeBoundOnOneQueueLeavesRoomInTheOthers) {
    World small = world({.storage_block_size = 1U << 20U});
    const Instance instance = small.play(shells(R"(
        bursts = [{ count = 100000 }]
        collider = [{ type = "plane", point = [0, -9, 0] }]
        on_collision = [{ emit = "dust" }]
        [[emitter]]
        name = "dust"
        [[emitter]]
        bursts = [{ count = 10 }]
        lifetime = 0.1)"));
    must(small.step(0.2));
    EXPECT_EQ(status(small, instance).live, 100'030);
}

TEST_F(GpuBackend, TheBufferOfInstanceDataKeepsItsNameAsItGrows) {
    World growing = world();
    growing.play(effect("rate = 10000"));
    std::vector<GpuBatch> batches;
    for (int frame = 0; frame < 4; ++frame) {
        must(growing.step(0.25));
        must(extract_on_gpu(growing, batches));
        if (frame == 0) gl().BindBuffer(GL_COPY_READ_BUFFER, batches.at(0).buffer);
        EXPECT_EQ(gl().integer(GL_COPY_READ_BUFFER), static_cast<GLint>(batches.at(0).buffer));
    }
}

TEST_F(GpuBackend, AfterPreparingNothingCompilesWhateverTheValues) {
    World prepared = world();
    const Effect first = shells();
    must(prepared.prepare(first));
    const std::uint64_t compiled = gpu_counters(prepared).shaders_compiled;
    EXPECT_GT(compiled, 0);

    prepared.bounds(prepared.play(first));
    frames(prepared, 4);
    must(prepared.replace(first,
                          shells("rate = 7\nlifetime = 2\ndrag = 3\nsize = [1, 2]\ncolor = '#ff0000'")));
    prepared.play(shells("bursts = [{ count = 5 }]\ndirection = { axis = [1, 0, 0], spread = 9 }"));
    prepared.play(
        shells("rate = 7\ncolor_over_life = [[0.1, '#ffffff'], [0.5, '#ff0000'], [0.9, '#000000']]"));
    must(prepared.add_collider({}));
    must(prepared.shift_origin({1, 0, 0}));
    frames(prepared, 4);
    EXPECT_EQ(gpu_counters(prepared).shaders_compiled, compiled);
}

TEST_F(GpuBackend, PoolsAndStreamsLargerThanAStorageBlockGiveTheSameResult) {
    const Effect large = effect(R"(
        rate = 150000
        lifetime = [0.1, 1]
        shape = { type = "box" }
        spin = [0, 90]
        trail = { segments = 2, duration = 0.1 })");
    const auto run = [&](World played) {
        const Instance instance = played.play(large);
        Pace(8).run(played, 1);
        const Extracted data(played, {Camera{}});
        std::vector<float> order;
        for (const std::size_t batch : {0, 1}) {
            for (const stream::Position& element : data.positions(batch)) order.push_back(element.x);
        }
        return std::pair(must(played.particles(instance)), order);
    };
    const auto [particles, order] = run(world({.storage_block_size = 1U << 20U}));
    const auto [expected, expected_order] = run(world());
    EXPECT_GT(particles.size(), 65'536);
    EXPECT_TRUE(particles == expected);
    EXPECT_TRUE(order == expected_order);
}

TEST_F(GpuBackend, TheChildrenThatFitABudgetAreThoseOfTheCpu) {
    const Effect crowded = shells("bursts = [{ count = 5000 }]\nlifetime = [0.1, 0.2]");
    const auto run = [&](World played) {
        const Instance instance = played.play(crowded);
        Pace(16).run(played, 0.25);
        EXPECT_EQ(status(played, instance).dropped, 15'000 - 6001);
        return must(played.particles(instance));
    };
    EXPECT_THAT(run(world({}, 6001)), same_particles(run(must(World::create({.budget = 6001})))));
}

TEST_F(GpuBackend, AFullEventQueueDropsAllOfItsStepsEventsAndCountsThem) {
    World small = world({.storage_block_size = 1U << 20U});
    const Instance instance =
        small.play(shells("bursts = [{ count = 20000 }]\nlifetime = 0.1"), {.keep = true});
    must(small.step(0.2));
    EXPECT_EQ(status(small, instance).live, 0);
    EXPECT_EQ(status(small, instance).dropped, 60'000);
}

TEST_F(GpuBackend, TablesPastTheDriversLimitAreAClearError) {
    World small = world({.storage_block_size = 1U << 20U});
    const Effect idle = effect("");
    for (int instance = 0; instance < 10'000; ++instance) small.play(idle);
    const Result<> stepped = small.step(0.1);
    EXPECT_EQ(stepped.error().kind, Error::Kind::out_of_memory);
    EXPECT_THAT(stepped.error().message, HasSubstr("this driver allows 1048576"));
}

TEST_F(GpuBackend, AWorldCanBeDrawnAndReadAfterAStepThatFoundNoRoom) {
    const Effect spark = effect("bursts = [{ count = 1 }]");
    for (const int before : {0, 1}) {
        World small = world({.storage_block_size = 1U << 20U});
        if (before != 0) small.play(spark);
        must(small.step(0.1));
        for (int instance = 0; instance < 10'000; ++instance) small.play(spark);
        EXPECT_FALSE(small.step(0.1));

        std::vector<GpuBatch> batches;
        must(extract_on_gpu(small, batches));
        must(small.shift_origin({1, 0, 0}));
        must(small.synchronize());
        EXPECT_EQ(batches.size(), before);
        EXPECT_EQ(small.status().live, before);
    }
}

TEST_F(GpuBackend, AKillOutlastsAStepThatFoundNoRoom) {
    World cramped = cramped_world();
    const Effect lasting = effect("bursts = [{ count = 10 }]\nlifetime = 9");
    cramped.play(lasting);
    const Instance second = cramped.play(lasting);
    frames(cramped, 1);
    must(cramped.kill(second));
    full = true;
    EXPECT_EQ(cramped.step(0.1).error().kind, Error::Kind::out_of_memory);
    full = false;
    frames(cramped, 1);
    must(cramped.synchronize());
    EXPECT_EQ(cramped.status().live, 10);
}

TEST_F(GpuBackend, AStorageBlockMayHaveAnySize) {
    World odd = world({.storage_block_size = (1U << 20U) + 1025});
    const Instance instance = odd.play(effect("bursts = [{ count = 300000 }]"));
    must(odd.step(0.1));
    EXPECT_EQ(status(odd, instance).live, 262'400);  // A word each.
}

// llvmpipe runs one command at a time and takes nearly any offset, so these rules are checked on the calls.
TEST_F(GpuBackend, KeepsTheRulesOfBarriersAndAlignment) {
    GLbitfield unseen = 0;  // The kinds of access that may miss the last dispatch's writes.
    bool in_use = false;    // Another command has used the buffers since the last storage barrier.
    const auto use = [&](GLbitfield access) {
        EXPECT_EQ(unseen & access, 0);
        in_use = true;
    };
    const auto update = [&] { use(GL_BUFFER_UPDATE_BARRIER_BIT); };
    const auto dispatch = [&] {
        EXPECT_FALSE(in_use);
        use(GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT);
        unseen = GL_ALL_BARRIER_BITS;
    };
    const auto barrier = [&](auto real, GLbitfield bits) {
        unseen &= ~bits;
        in_use &= (bits & GL_SHADER_STORAGE_BARRIER_BIT) == 0;
        real(bits);
    };
    const auto bind = [](auto real, GLenum target, GLuint index, GLuint buffer, GLintptr offset,
                         GLsizeiptr size) {
        EXPECT_EQ(offset % 256, 0);
        EXPECT_LE(size, 1 << 20);
        EXPECT_LT(index, 8);
        real(target, index, buffer, offset, size);
    };
    Driver strict;
    strict.watch<PFNGLCOPYBUFFERSUBDATAPROC>("glCopyBufferSubData", update)
        .watch<PFNGLCLEARBUFFERSUBDATAPROC>("glClearBufferSubData", update)
        .watch<PFNGLGETBUFFERSUBDATAPROC>("glGetBufferSubData",
                                          [&] { EXPECT_EQ(unseen & GL_BUFFER_UPDATE_BARRIER_BIT, 0); })
        .watch<PFNGLDISPATCHCOMPUTEPROC>("glDispatchCompute", dispatch)
        .watch<PFNGLDISPATCHCOMPUTEINDIRECTPROC>("glDispatchComputeIndirect", dispatch)
        .replace<PFNGLMEMORYBARRIERPROC>("glMemoryBarrier", barrier)
        .replace<PFNGLBINDBUFFERRANGEPROC>("glBindBufferRange", bind);

    World watched = world_on(strict, {.storage_block_size = 1U << 20U});
    const Instance instance = watched.play(shells("rate = 50000\nlifetime = 0.1\nreport_deaths = true"));
    std::vector<GpuBatch> batches;
    for (int frame = 0; frame < 3; ++frame) {
        watched.bounds(instance);
        must(watched.step(0.1));
        for (const ExtractOptions& view : {ExtractOptions{Camera{}}, ExtractOptions{}}) {
            must(extract_on_gpu(watched, batches, view));
            use(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_COMMAND_BARRIER_BIT);  // The host draws.
        }
    }
    EXPECT_GT(must(watched.particles(instance)).size(), 30'000);
}

TEST_F(GpuBackend, LeavesTheHostsBindingsAsTheyWere) {
    const gl::Buffer own(gl());
    gl().BindBuffer(GL_COPY_WRITE_BUFFER, own);
    must(gl::allocate(gl(), GL_COPY_WRITE_BUFFER, 1024, GL_STATIC_DRAW));
    gl().BindBufferRange(GL_SHADER_STORAGE_BUFFER, 7, own, 256, 512);
    {
        World guest = world();
        const Instance instance = guest.play(shells());
        frames(guest, 3);
        must(guest.shift_origin({1, 0, 0}));
        must(guest.particles(instance));
    }
    GLint64 size = 0;
    gl().GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_SIZE, 7, &size);
    EXPECT_EQ(size, 512);
    EXPECT_EQ(gl().integer(GL_COPY_WRITE_BUFFER), static_cast<GLint>(own));
    EXPECT_EQ(gl().integer(GL_CURRENT_PROGRAM), 0);
    EXPECT_EQ(gl().integer(GL_DISPATCH_INDIRECT_BUFFER_BINDING), 0);
}

TEST_F(GpuBackend, ServesOneWorld) {
    const auto backend = must(make_gpu_backend(HeadlessContext::loader()));
    const World first = must(World::create({.backend = backend}));
    EXPECT_THAT(World::create({.backend = backend}).error().message, HasSubstr("only one world"));
}

}  // namespace
}  // namespace mote::test
