#include <rapidcheck.h>

#include "simulation/fixture.hpp"
#include "support/allocation_counter.hpp"
#include "support/generated_effects.hpp"

namespace mote::test {
namespace {

/// The host's memory, with a limit.
class Purse : public std::pmr::memory_resource {
public:
    std::size_t limit = ~std::size_t{0};
    std::size_t lent = 0;

private:
    void* do_allocate(std::size_t bytes, std::size_t alignment) override {
        if (lent + bytes > limit) throw std::bad_alloc();
        lent += bytes;
        return std::pmr::new_delete_resource()->allocate(bytes, alignment);
    }

    void do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) override {
        lent -= bytes;
        std::pmr::new_delete_resource()->deallocate(memory, bytes, alignment);
    }

    bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Simulation);

TEST(Memory, ASteadyFrameAllocatesNothing) {
    const auto in_turn = [](std::size_t count, const std::function<void(std::size_t)>& job) {
        for (std::size_t index = 0; index < count; ++index) job(index);
    };
    World world = must(World::create({.parallel_for = in_turn}));
    const Effect shells = effect(
        "rate = 600\ntrail = {}\non_death = [{ emit = 'sparks', count = 2 }]\n[[emitter]]\nname = 'sparks'");
    for (int instance = 0; instance < 20; ++instance) world.play(shells);
    std::vector<std::byte> memory(16U << 20U);
    std::vector<Batch> batches;
    const auto second = [&] {
        for (int frame = 0; frame < 8; ++frame) {
            must(world.step(0.125));
            must(world.extract(memory, batches, {Camera{}}));
        }
    };
    for (int settling = 0; settling < 4; ++settling) second();
    const std::uint64_t before = allocations();
    second();
    EXPECT_EQ(allocations(), before);
}

TEST(Memory, ParticlesLiveInTheHostsMemoryAt48BytesASlot) {
    Purse purse;
    {
        World world = must(World::create({.memory = &purse}));
        world.play(must(load_effect(MOTE_SOURCE_DIR "/bench/workloads/fountain.toml")));
        Pace(60).run(world, 4);
        EXPECT_EQ(world.profile().at(0).total.bytes, 48 * world.status().slots);
        EXPECT_GE(purse.lent, 48 * world.status().slots);
        EXPECT_LT(purse.lent, 48 * 104'000U);
        EXPECT_GE(world.status().bytes, purse.lent);
    }
    EXPECT_EQ(purse.lent, 0);
}

TEST(Memory, ASmallEffectTakesLessThan8KiB) {
    World world;
    for (int count = 0; count < 200; ++count)
        world.play(effect("rate = 25\nlifetime = [1, 3]\nsize_over_life = [[0, 1], [1, 0]]"));
    // Until the chunks that they have outgrown are given back.
    Pace(30).run(world, 31);
    EXPECT_GT(world.status().live, 200 * 45);
    EXPECT_LT(world.status().bytes, 200 * 8192);
}

TEST(Memory, ScratchGoesThoughItsBurstDiedWithinTheStep) {
    World world;
    const Instance instance = world.play(effect("lifetime = 0.5\nreport_deaths = true"));
    must(world.burst(instance, 0, 100'000));
    must(world.step(1));
    ASSERT_EQ(world.events().size(), 100'000);
    Pace(1).run(world, 60);
    EXPECT_LT(world.status().bytes, 1U << 20U);
}

TEST(Memory, RunningOutDropsBirthsAndTheWorldGoesOn) {
    Purse purse;
    purse.limit = 1U << 20U;
    World world = must(World::create({.memory = &purse}));
    const Instance instance = world.play(effect("bursts = [{ count = 100000 }]"));
    EXPECT_EQ(world.step(0.1).error().kind, Error::Kind::out_of_memory);
    EXPECT_GT(status(world, instance).live, 20'000);
    EXPECT_EQ(status(world, instance).live + status(world, instance).dropped, 100'000);
    EXPECT_TRUE(world.step(1));
    EXPECT_TRUE(world.finished(instance));
}

TEST(Memory, PassesBetweenEffectsAtOnceAndGoesBackWithinAMinute) {
    Purse purse;
    purse.limit = 4U << 20U;
    World world = must(World::create({.memory = &purse}));
    std::vector<Effect> loaded;
    for (int round = 0; round < 10; ++round) {
        loaded.push_back(effect(round % 2 == 0 ? "bursts = [{ count = 60000 }]"
                                               : "bursts = [{ count = 50000 }]\nspin = [1, 2]"));
        world.play(loaded.back());
        must(world.step(0.5));
        EXPECT_GE(world.status().live, 50'000U);
        must(world.step(0.6));
    }
    Pace(1).run(world, 60);
    EXPECT_EQ(purse.lent, 0U);
}

TEST(Memory, ScratchIsCountedAndGoesWithItsEffect) {
    World world;
    const Instance instance =
        world.play(effect("bursts = [{ count = 400000 }]\nspeed = [0, 1]\ndirection.spread = 180"));
    must(world.step(0.1));
    const std::uint64_t particles = world.status().bytes;
    const Extracted data(world, {Camera{}});
    EXPECT_GT(world.status().bytes, particles + 400'000 * sizeof(float));
    must(world.kill(instance));
    Pace(1).run(world, 31);
    EXPECT_LT(world.status().bytes, 100'000U);
}

TEST(Memory, ASeekOrAPrewarmTakesAboutWhatPlayingDoes) {
    for (const char* keys :
         {"rate = 2000\nlifetime = 8\ncapacity = 50\nprewarm = 500",
          "rate = 4\nlifetime = 10\nalong_path = [{ emit = 'b', rate = 100, count = 10 }]\n"
          "[[emitter]]\nname = 'b'\nlifetime = 0.05",
          "rate = 50\nlifetime = 6\nalong_path = [{ emit = 'b', rate = 500 }]\n"
          "[[emitter]]\nname = 'b'\nlifetime = 6\ncapacity = 100"}) {
        Purse purse;
        purse.limit = 4U << 20U;
        World world = must(World::create({.memory = &purse}));
        const Instance instance = world.play(effect(keys));
        EXPECT_TRUE(world.step(0));
        must(world.seek(instance, 12));
        EXPECT_TRUE(world.step(0));
        EXPECT_GE(world.status().live, 50U);
        EXPECT_LT(world.status().bytes, 24U << 20U);
    }
}

TEST(Memory, ItsBudgetDropsBirthsAndCountsThem) {
    Purse purse;
    World world = must(World::create({.memory = &purse, .memory_budget = 8U << 20U}));
    world.play(effect("bursts = [{ count = 100000 }]\ntrail = { segments = 60 }"));
    must(world.step(0.1));
    EXPECT_GT(world.status().live, 1000U);
    EXPECT_EQ(world.status().live + world.status().dropped, 100'000U);
    EXPECT_LE(purse.lent + world.instance_data_size(), 9U << 20U);
}

TEST(Memory, TheLastOfManyInstancesHoldsWhatOneDoes) {
    const Effect candle = effect("rate = 3");
    World world;
    std::vector<Instance> instances(20'000);
    for (Instance& instance : instances) instance = world.play(candle);
    must(world.step(0.5));
    const std::uint64_t crowded = world.profile().at(0).total.bytes;
    for (const Instance instance : std::span(instances).first(instances.size() - 1))
        must(world.kill(instance));
    Pace(1).run(world, 60);
    EXPECT_EQ(status(world, instances.back()).live, 3U);
    EXPECT_LT(world.status().bytes, crowded);
}

/// Makes calls at random, with live and stale handles alike.
class Soak {
public:
    void act() {
        Instance& instance = instances_[pick(instances_.size())];
        const Effect& slot = effects_[pick(effects_.size())];
        const Transform somewhere{
            glm::vec3(pick(9), pick(9), 0), {1, 0, 0, 0}, static_cast<float>(1 + pick(2))};
        switch (pick(18)) {
        case 0:
        case 1:
            world_.kill(instance),
                instance = world_.play(slot, {.transform = somewhere, .keep = pick(2) == 0});
            break;
        case 2: world_.stop(instance); break;
        case 3: world_.kill(instance); break;
        case 4: world_.pause(instance, pick(3) == 0); break;
        case 5: world_.sleep(instance, pick(3) == 0); break;
        case 6: world_.seek(instance, static_cast<double>(pick(5))); break;
        case 7: world_.set_transform(instance, somewhere); break;
        case 8: world_.teleport(instance, somewhere); break;
        case 9: world_.burst(instance, pick(3), pick(50)); break;
        case 10:
            world_.set_parameter(instance, pick(2) == 0 ? "rate" : "size", static_cast<float>(pick(3)));
            break;
        case 11: world_.set_time_scale(instance, 0.5 * static_cast<double>(pick(4))); break;
        case 12: replace(slot); break;
        case 13: world_.remove_collider(collider_) || (collider_ = must(world_.add_collider({}))); break;
        case 14: must(world_.shift_origin(-world_.origin() + glm::dvec3(pick(5)))); break;
        case 15: look(instance); break;
        default: must(world_.step(0.02 * static_cast<double>(pick(6))));
        }
    }

    /// Ends all instances and lets go of their effects.
    void clear() {
        for (const Instance instance : instances_) world_.kill(instance);
        for (Effect& slot : effects_) slot = must(make_effect(slot.spec()));
        Pace(1).run(world_, 60);
        EXPECT_EQ(world_.status().slots, 0);
    }

private:
    static Effect generated(std::uint64_t seed) {
        return must(make_effect(any_effect()(rc::Random(seed), rc::kNominalSize).value()));
    }
    std::uint32_t pick(std::size_t count) { return static_cast<std::uint32_t>(random_() % count); }

    /// Gives the instances of one effect a copy of any.
    void replace(const Effect& effect) {
        if (pick(4) == 0)
            must(world_.replace(effect, must(make_effect(effects_[pick(effects_.size())].spec()))));
    }

    void look(Instance instance) {
        const Extracted data(world_, {Camera{}});
        if (const auto particles = world_.particles(instance); particles && !particles->empty()) {
            EXPECT_LE(particles->size(), must(world_.status(instance)).live);
            EXPECT_TRUE(world_.bounds(instance));
        }
    }

    std::mt19937 random_;
    World world_ = must(World::create({.budget = 5000}));
    std::array<Effect, 6> effects_{generated(1), generated(2), generated(3),
                                   generated(4), generated(5), generated(6)};
    std::array<Instance, 12> instances_;
    ColliderHandle collider_;
};

TEST(Memory, StaysFlatThroughASoakOfRandomCalls) {
    std::vector<std::uint64_t> held;
    held.reserve(8);
    Soak soak;
    while (held.size() < 8) {
        for (int call = 0; call < 2500; ++call) soak.act();
        soak.clear();
        held.push_back(live_allocations());
    }
    EXPECT_LE(held.back(), held[2]);
}

}  // namespace
}  // namespace mote::test
