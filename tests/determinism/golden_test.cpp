// The same bits everywhere. golden.txt only guards against change: a commit that alters a hash says why.
// MOTE_UPDATE_GOLDEN=1 writes it anew.

#include <atomic>
#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <map>
#include <thread>

#include <gtest/gtest.h>

#include <mote/mote.hpp>

namespace mote {
namespace {

namespace fs = std::filesystem;
using Hashes = std::map<std::string, std::uint64_t>;

const fs::path root = MOTE_SOURCE_DIR;
const fs::path golden_file = root / "tests/determinism/golden.txt";

/// Takes the jobs from the back, so that nothing can rely on their order.
ParallelFor threads(int count) {
    return [count](std::size_t jobs, const std::function<void(std::size_t)>& job) {
        std::atomic<std::size_t> taken = 0;
        std::vector<std::thread> pool(count);
        for (std::thread& thread : pool) {
            thread = std::thread([&] {
                for (std::size_t next = taken++; next < jobs; next = taken++) job(jobs - 1 - next);
            });
        }
        for (std::thread& thread : pool) thread.join();
    };
}

/// Thins a large effect to a few thousand particles, so that emulators and debug builds get through it too.
float rate_factor(const EffectSpec& spec) {
    double particles = 0;
    for (const Emitter& emitter : spec.emitters) particles += emitter.rate * emitter.lifetime.high;
    return static_cast<float>(4000 / std::max(particles, 4000.0));
}

/// Two instances, one of which moves and turns, up to the moment of the effect's still.
std::uint64_t play(const Effect& effect, WorldOptions options) {
    constexpr int steps = 24;
    options.budget = 20'000;  // Likewise for bursts, and it brings drops into the hash.
    World world = *World::create(std::move(options));
    const std::array instances{world.play(effect, {.keep = true}), world.play(effect, {.keep = true})};
    for (const Instance instance : instances)
        EXPECT_TRUE(world.set_parameter(instance, "rate", rate_factor(effect.spec())));
    for (int step = 1; step <= steps; ++step) {
        const float way = static_cast<float>(step) / 32;
        EXPECT_TRUE(world.set_transform(instances[0], {{4 * way, 0, way}, {1, 0, 0, way / 4}, 1 + way}));
        EXPECT_TRUE(world.step(effect.spec().scene.time / steps));
    }
    std::vector<Particle> particles = *world.particles(instances[0]);
    std::ranges::copy(*world.particles(instances[1]), std::back_inserter(particles));
    EXPECT_FALSE(particles.empty());
    return hash(particles);
}

Hashes hashes(const WorldOptions& options) {
    Hashes found;
    for (const char* folder : {"bench/workloads", "demos/effects"}) {
        for (const fs::path& file : fs::directory_iterator(root / folder)) {
            if (file.extension() != ".toml") continue;
            SCOPED_TRACE(file.string());
            const auto effect = load_effect(file);
            found[file.lexically_relative(root).generic_string()] = effect ? play(*effect, options) : 0;
        }
    }
    return found;
}

Hashes golden() {
    if (std::getenv("MOTE_UPDATE_GOLDEN") != nullptr) {
        std::ofstream file(golden_file);
        for (const auto& [name, hash] : hashes({}))
            file << std::hex << std::setw(16) << std::setfill('0') << hash << ' ' << name << '\n';
    }
    Hashes stored;
    std::ifstream file(golden_file);
    std::string name;
    for (std::uint64_t hash = 0; file >> std::hex >> hash >> name;) stored[name] = hash;
    return stored;
}

TEST(Golden, EveryInstructionSetGivesTheStoredHashes) {
    const Hashes stored = golden();
    for (const Isa isa : supported_isas()) EXPECT_EQ(hashes({.isa = isa}), stored) << name(isa);
}

TEST(Golden, AnyNumberOfThreadsGivesTheStoredHashes) {
    const Hashes stored = golden();
    for (const int count : {1, 2, 7}) EXPECT_EQ(hashes({.parallel_for = threads(count)}), stored) << count;
}

// Only a large pool is shared out when its paths have a closed form, or when it is drawn.
TEST(Threads, GiveALargePoolTheSameInstanceData) {
    const Effect cloud = *parse_effect(
        "[[emitter]]\nbursts = [{ count = 300000 }]\nlifetime = [0.1, 2]\ndirection = { spread = 180 }");
    const auto data = [&](ParallelFor parallel_for) {
        World world = *World::create({.parallel_for = std::move(parallel_for)});
        world.play(cloud);
        for (const double dt : {0.05, 0.25}) EXPECT_TRUE(world.step(dt));
        std::vector<std::byte> memory(world.instance_data_size());
        std::vector<Batch> batches;
        EXPECT_TRUE(world.extract(memory, batches, {.camera = Camera{}}));
        EXPECT_GT(batches.at(0).count, 250'000);
        memory.resize(batches.at(0).count * sizeof(stream::Position));
        return memory;
    };
    EXPECT_TRUE(data(threads(3)) == data({}));
}

}  // namespace
}  // namespace mote
