#include <map>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/packing.hpp>

#include "simulation/fixture.hpp"

namespace mote::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

const Camera from_the_front{glm::lookAt(glm::vec3(0, 0, 10), {}, {0, 1, 0}),
                            glm::perspective(1.0f, 1.0f, 0.1f, 100.0f)};

TEST_P(Simulation, TheStreamsHoldTheParticles) {
    World drawn = world();
    const Instance instance = drawn.play(effect(R"(
        rate = 3000
        size = [0.1, 0.2]
        spin = [-90, 90]
        frame = [0, 4]
        flipbook = { fps = 10 }
        form = "stretched"
        stretch = 0.5
        color_over_life = [[0, [900, 1, 0, 1]], [1, [0, 0, 0.001, 0]]])"));
    Pace(30).run(drawn, 1.5);
    // They rise in a line, so from below the sort puts them in order of age.
    const Extracted data(drawn, {.camera = Camera{glm::lookAt(glm::vec3(0, -9, 0), {}, {0, 0, 1}),
                                                  from_the_front.projection}});
    const auto particles = must(drawn.particles(instance));
    const Batch& batch = data.batches.at(0);
    ASSERT_EQ(batch.count, particles.size());
    for (std::size_t k = 0; k < particles.size(); ++k) {
        const Particle& p = particles[k];
        ASSERT_EQ(data.positions(0)[k].y, p.position.y);
        ASSERT_EQ(data.positions(0)[k].size, p.size);
        const Color color = glm::unpackHalf4x16(data.elements<std::uint64_t>(batch.colors, batch.count)[k]);
        for (int channel = 0; channel < 4; ++channel)
            ASSERT_NEAR(color[channel], p.color[channel], p.color[channel] / 2048 + 0x1p-25);
        const auto spin = data.elements<stream::Spin>(batch.spins.value(), batch.count)[k];
        ASSERT_NEAR(spin.rotation, glm::radians(p.rotation), 1e-6);
        ASSERT_NEAR(std::remainder(spin.frame - 10 * p.age, 1), 0, 1e-5);
        ASSERT_EQ(data.elements<stream::Axis>(batch.axes.value(), batch.count)[k].y, 0.5f);
    }
}

TEST_P(Simulation, AnAxisStreamKeepsItsRandomValuesForLife) {
    World drawn = world();
    drawn.play(effect("bursts = [{ count = 4000 }]\nspeed = 0\nform = 'mesh'\nmesh = 'cube'"));
    const auto axes = [&] {
        must(drawn.step(0.25));
        const Extracted data(drawn, {.camera = from_the_front});
        const auto stream = data.elements<glm::vec4>(data.batches.at(0).axes.value(), 4000);
        return std::vector(stream.begin(), stream.end());
    };
    const std::vector<glm::vec4> first = axes();
    EXPECT_EQ(axes(), first);
    glm::vec4 mean{0};
    for (const glm::vec4 axis : first) {
        ASSERT_NEAR(glm::length(glm::vec3(axis)), 1, 1e-6);
        mean += axis / 4000.0f;
    }
    EXPECT_THAT(glm::vec3(mean), near({0, 0, 0}, 0.04f));
    EXPECT_NEAR(mean.w, 0.5, 0.02);
}

TEST_P(Simulation, SortingIsBackToFrontWithTiesByInstanceAndId) {
    for (const int count : {0, 1, 1025, 7328, 65537}) {
        for (const char* depth : {"4", "0"}) {
            SCOPED_TRACE(std::to_string(count) + " in a box of depth " + depth);
            World sorted = world();
            const Effect cloud =
                effect(std::string("lifetime = [0.5, 9]\nspeed = 0\nshape = { type = 'box', size = [4, 4, ") +
                       depth + "] }");
            const std::array instances{sorted.play(cloud), sorted.play(cloud)};
            for (const Instance instance : instances) must(sorted.burst(instance, 0, count));
            for (const double dt : {0.0, 1.0}) {  // The deaths of the second step shuffle the pool.
                must(sorted.step(dt));
                std::multimap<float, glm::vec3> expected;  // Ties stay in order of instance and id.
                for (const Instance instance : instances) {
                    for (const Particle& p : must(sorted.particles(instance))) {
                        expected.emplace(p.position.z, p.position);
                    }
                }
                const Extracted data(sorted, {.camera = from_the_front});
                ASSERT_THAT(data.batches, SizeIs(count == 0 ? 0 : 1));
                const auto same = [](const stream::Position& a, const auto& b) {
                    return glm::vec3(a.x, a.y, a.z) == b.second;
                };
                ASSERT_TRUE(count == 0 || std::ranges::equal(data.positions(0), expected, same));
            }
        }
    }
}

TEST_P(Simulation, CullingGoesByTheParticlesAndTheirSize) {
    const auto batches = [](const std::string& keys) {
        World culled = world();
        culled.play(effect("bursts = [{ count = 3000 }]\ndirection = { axis = [-1, 0, 0] }\n" + keys),
                    {glm::vec3(50, 0, 0)});
        must(culled.step(0.5));
        EXPECT_THAT(Extracted(culled, {.camera = from_the_front, .cull = false}).batches, SizeIs(1));
        return Extracted(culled, {.camera = from_the_front}).batches.size();
    };
    EXPECT_EQ(batches("speed = 1"), 0);
    EXPECT_EQ(batches("speed = { range = [-89.5, 89.5], distribution = 'cubic' }"), 1);
    EXPECT_EQ(batches("size = 80"), 1);
}

TEST_P(Simulation, BatchesGoByLayerThenFromFarToNearThenInFileOrder) {
    World layered = world();
    const Effect near_effect = effect("rate = 9\nlayer = 3\n[[emitter]]\nrate = 9\n[[emitter]]\nrate = 9");
    layered.play(near_effect, {glm::vec3(0, 0, 1)});
    layered.play(effect("rate = 9"), {glm::vec3(0, 0, -1)});
    must(layered.step(0.5));
    const auto order = [&](std::uint32_t layers) {
        std::vector<int> emitters;
        for (const Batch& batch : Extracted(layered, {from_the_front, layers}).batches) {
            emitters.push_back(batch.effect == near_effect ? static_cast<int>(batch.emitter) : -1);
        }
        return emitters;
    };
    EXPECT_THAT(order(~0U), ElementsAre(-1, 1, 2, 0));
    EXPECT_THAT(order(1U << 3U), ElementsAre(0));
    EXPECT_THAT(order(2), IsEmpty());
}

TEST_P(Simulation, TooLittleMemoryIsAnError) {
    World drawn = world();
    drawn.play(effect("rate = 100"));
    must(drawn.step(0.5));
    std::vector<std::byte> memory(drawn.instance_data_size() - 1);
    std::vector<Batch> batches;
    EXPECT_THAT(drawn.extract(memory, batches).error().message, HasSubstr("instance_data_size"));
}

TEST_P(Simulation, TrailsNeverJumpWhenSlotsAreReused) {
    at_each_pace([](World& world, Pace& pace) {
        world.play(effect(R"(
            rate = 50
            lifetime = [0.1, 0.6]
            speed = 10
            size = 1
            direction = { axis = [1, 0, 0] }
            form = "none"
            trail = { duration = 0.2, segments = 4, width = 2, width_along = [[0, 1], [1, 0]] })"),
                   {glm::vec3(100, 0, 0)});
        pace.run(world, 2.005);
        const Extracted data(world);
        const Batch& batch = data.batches.at(0);
        ASSERT_EQ(batch.kind, Batch::Kind::trails);
        const auto points = data.positions(0);
        const auto strands =
            data.elements<stream::Strand>(batch.spins.value() - sizeof(stream::Strand), batch.count + 2);
        EXPECT_EQ(strands.front().strand, -1);
        EXPECT_EQ(strands.back().strand, -1);
        int whole = 0;
        for (std::size_t k = 0; k < points.size(); ++k) {
            ASSERT_GE(points[k].x, 100);
            ASSERT_NEAR(points[k].size, 2 - 2 * strands[k + 1].along, 1e-5);
            ASSERT_EQ(strands[k + 1].strand == strands[k].strand, k % 6 != 0);
            if (k % 6 == 0) continue;
            // No piece is longer than the way that its share of the duration takes.
            ASSERT_GE(points[k - 1].x - points[k].x, -1e-4);
            ASSERT_LE(points[k - 1].x - points[k].x, 2 * (strands[k + 1].along - strands[k].along) + 1e-3);
            whole += k % 6 == 5 && std::abs(points[k - 5].x - points[k].x - 2) < 1e-3 ? 1 : 0;
        }
        EXPECT_GE(whole, 3);
    });
}

// Data that is too large for the caches is written another way, where the memory is aligned for it.
TEST(InstanceData, IsTheSameOnEveryInstructionSetAndAtAnyAlignment) {
    for (const std::string keys : {"rate = 12345\ntrail.segments = 1", "rate = 150001\ntrail.segments = 3",
                                   "rate = 12345\ntrail.segments = 64"}) {
        const Effect bright = effect(keys + R"(
            lifetime = [0.2, 1]
            direction = { spread = 90 }
            blend = "additive"
            brightness = 1000
            color_over_life = [[0, [900, 1, 0, 1]], [0.3, [1, 0, 1e-7, 1]], [0.9, [0, 1e-8, 0, 0]]]
            trail.color_along = [[0.2, "#ffffff"], [1, "#10204000"]])");
        const auto streams = [&](Isa isa, std::size_t misalignment) {
            World world = must(World::create({.isa = isa}));
            must(world.set_parameter(world.play(bright), "tint", Color{1, 1, -0.0f, 1}));
            must(world.step(0.7));
            const std::size_t size = world.instance_data_size();
            std::vector<std::byte> memory(size + 128);
            std::byte* start =
                memory.data() + (-reinterpret_cast<std::uintptr_t>(memory.data()) % 64) + misalignment;
            std::vector<Batch> batches;
            must(world.extract({start, size}, batches));
            std::vector<std::byte> all;
            const auto add = [&](std::size_t offset, std::size_t bytes) {
                all.insert(all.end(), start + offset, start + offset + bytes);
            };
            for (const Batch& batch : batches) {
                add(batch.positions, batch.count * sizeof(stream::Position));
                add(batch.colors, batch.count * sizeof(stream::Color));
                if (batch.spins) add(*batch.spins, batch.count * sizeof(stream::Strand));
            }
            return all;
        };
        const std::vector<std::byte> expected = streams(Isa::scalar, 4);
        ASSERT_GT(expected.size(), 500'000);
        for (const Isa isa : supported_isas()) {
            for (const std::size_t misalignment : {0, 4})
                EXPECT_TRUE(streams(isa, misalignment) == expected)
                    << keys << ", " << name(isa) << ", " << misalignment;
        }
    }
}

TEST_P(Simulation, ATrailThatIsShortenedStaysOnItsPath) {
    const std::string keys = "rate = 200\nform = 'none'\ntrail.duration = ";
    const Effect longer = effect(keys + "0.5");
    World edited = world();
    edited.play(longer);
    Pace(60).run(edited, 0.9);
    must(edited.replace(longer, effect(keys + "0.05")));
    for (const double dt : {0.0, 1e-6, 0.01}) {
        const Extracted data(edited);
        for (const stream::Position& point : data.positions(0)) ASSERT_NEAR(point.y, 0.45, 0.4501);
        must(edited.step(dt));
    }
}

TEST_P(Simulation, AnotherInstancesRotationChangesNotEvenTheSignOfAZero) {
    const Effect flat = effect("bursts = [{ count = 1 }]\nform = 'flat'\nnormal = [-0.0, -0.0, 1]");
    const auto signs = [&](glm::quat others) {
        World two = world();
        two.play(flat);
        two.play(flat, {.transform = {{0, 0, 1}, others}});
        must(two.step(0.1));
        const Extracted data(two, {.camera = from_the_front});
        const stream::Axis axis = data.elements<stream::Axis>(data.batches.at(0).axes.value(), 1)[0];
        return std::pair(std::signbit(axis.x), std::signbit(axis.y));
    };
    EXPECT_EQ(signs({1, 0, 0, 0}), signs({0, 1, 0, 0}));
}

TEST_P(Simulation, ARibbonJoinsEachInstancesParticlesInOrderOfBirth) {
    World drawn = world();
    const Effect ribbon = effect("rate = 100\nlifetime = [0.5, 1]\nform = 'none'\nribbon = {}");
    for (const float x : {0.0f, 1.0f}) drawn.play(ribbon, {glm::vec3(x, 0, 0)});
    Pace(60).run(drawn, 2);
    const Extracted data(drawn);
    const auto points = data.positions(0);
    const auto strands = data.elements<stream::Strand>(data.batches[0].spins.value(), points.size());
    int breaks = 0;
    for (std::size_t k = 1; k < points.size(); ++k) {
        const bool joined = strands[k].strand == strands[k - 1].strand;
        ASSERT_EQ(joined, points[k].x == points[k - 1].x);
        ASSERT_EQ(joined, points[k].y < points[k - 1].y);
        breaks += joined ? 0 : 1;
    }
    EXPECT_EQ(breaks, 1);
}

}  // namespace
}  // namespace mote::test
