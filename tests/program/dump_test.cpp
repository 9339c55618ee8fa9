#include <cmath>

#include <fmt/format.h>

#include <mote/mote.hpp>

#include "program/shell.hpp"

namespace mote::test {
namespace {

using testing::HasSubstr;

constexpr const char* header = "emitter,id,age,lifetime,x,y,z,vx,vy,vz,size,rotation,r,g,b,a\n";
constexpr const char* spray = R"(
[[emitter]]
rate = 3000
lifetime = [1, 3]
direction = { spread = 25 }
speed = [4, 8]
spin = [-90, 90]
gravity = [0, -9.81, 0]
color_over_life = [[0, "#ffffff"], [1, "#2060ff00"]]
on_death = [{ emit = "spark" }]

[[emitter]]
name = "spark"
)";

std::vector<Particle> read_csv(std::string csv) {
    EXPECT_THAT(csv, testing::StartsWith(header));
    std::ranges::replace(csv, ',', ' ');
    std::istringstream rows(csv.substr(csv.find('\n')));
    std::vector<Particle> particles;
    for (Particle p; rows >> p.emitter >> p.id >> p.age >> p.lifetime >> p.position.x >> p.position.y >>
                     p.position.z >> p.velocity.x >> p.velocity.y >> p.velocity.z >> p.size >> p.rotation >>
                     p.color.r >> p.color.g >> p.color.b >> p.color.a;) {
        particles.push_back(p);
    }
    return particles;
}

class Dump : public Shell {
protected:
    Dump() { write("spray.toml", spray); }

    std::string hash_with(const std::string& options) const {
        const Outcome outcome = run("mote dump spray.toml --time 1.5 --hash " + options);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return outcome.out;
    }
};

TEST_F(Dump, LandsOnTheTimeWhateverTheStep) {
    write("shot.toml", "[[emitter]]\nbursts = [{ count = 1 }]\nlifetime = 5\nspeed = 10\ndrag = 2");
    for (const std::string options : {"", "--dt 0.3", "--dt 0.1", "--dt 7", "--backend gpu"}) {
        const std::vector<Particle> shot = read_csv(run("mote dump shot.toml --time 1 " + options).out);
        ASSERT_EQ(shot.size(), 1U) << options;
        EXPECT_NEAR(shot[0].age, 1, 1e-6) << options;
        EXPECT_NEAR(shot[0].velocity.y, 10 * std::exp(-2), 1e-4) << options;
        EXPECT_NEAR(shot[0].position.y, 5 * (1 - std::exp(-2)), 1e-4) << options;
    }
}

TEST_F(Dump, PrintsEveryBitOfTheLibrarysParticles) {
    World world;
    const Instance instance = world.play(*parse_effect(spray), {.seed = Seed("run-7:torch:3")});
    for (const double dt : {0.625, 0.625, 0.25}) ASSERT_TRUE(world.step(dt));
    const std::vector<Particle> expected = *world.particles(instance);
    ASSERT_EQ(expected.back().emitter, 1U);

    const std::string options = "--dt 0.625 --seed run-7:torch:3";
    for (const char* threads : {" --threads 1", " --threads 3"}) {
        EXPECT_TRUE(read_csv(run("mote dump spray.toml --time 1.5 " + options + threads).out) == expected);
    }
    EXPECT_EQ(hash_with(options), fmt::format("{:016x}\n", hash(expected)));
}

TEST_F(Dump, KeepsItsRowsInOrderOverManyPages) {
    write("many.toml", "[[emitter]]\nbursts = [{ count = 70000 }]");
    EXPECT_EQ(
        run("mote dump many.toml --time 0.1 --threads 2 | tail -n +2 | cut -d, -f2 | cmp - <(seq 0 69999)")
            .status,
        0);
}

TEST_F(Dump, HashFollowsTheSeedAndNotTheMachine) {
    const std::string plain = hash_with("");
    for (const Isa isa : supported_isas()) EXPECT_EQ(hash_with(fmt::format("--isa {}", name(isa))), plain);
    for (const int threads : {1, 7}) EXPECT_EQ(hash_with(fmt::format("--threads {}", threads)), plain);
    EXPECT_NE(hash_with("--seed 1"), plain);
    EXPECT_NE(hash_with("--seed 1"), hash_with("--seed one"));
}

TEST_F(Dump, AFinishedEffectHasOnlyItsHeader) {
    write("brief.toml", "[[emitter]]\nbursts = [{ count = 5 }]");
    const Outcome outcome = run("mote dump brief.toml --time 9");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.out, header);
}

TEST_F(Dump, SaysWhenBirthsWereDropped) {
    write("full.toml", "[[emitter]]\nbursts = [{ count = 1000 }]\ncapacity = 100");
    const Outcome outcome = run("mote dump full.toml --time 0.5");
    EXPECT_EQ(read_csv(outcome.out).size(), 100U);
    EXPECT_THAT(outcome.err, HasSubstr("900 births were dropped"));
}

TEST_F(Dump, NamesTheBudgetWhenAFloodMeetsAMemoryCap) {
    for (const std::string flood : {"bursts = [{ count = 100000000 }]", "rate = 3e7\nlifetime = 9"}) {
        write("flood.toml", "[[emitter]]\n" + flood);
        const Outcome outcome = run("ulimit -v 1048576; mote dump flood.toml --time 2 --threads 2 --hash");
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, HasSubstr("lower the world's budget")) << flood;
    }
}

TEST_F(Dump, RefusesAnInstructionSetThatTheCpuLacks) {
    const std::string foreign = is_supported(Isa::neon) ? "sse2" : "neon";
    const Outcome outcome = run("mote dump spray.toml --time 1 --isa " + foreign);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr(foreign));
}

}  // namespace
}  // namespace mote::test
