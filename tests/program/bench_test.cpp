#include <nlohmann/json.hpp>

#include "program/shell.hpp"

namespace mote::test {
namespace {

using BenchCommand = Shell;

TEST_F(BenchCommand, ScalesAnEffectToTheParticlesAskedFor) {
    write("a \"b\".toml", "[[emitter]]\nrate = 10\nlifetime = 2");
    const Outcome outcome = run("mote bench 'a \"b\".toml' --particles 6000 --instances 3 --json");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const auto report = nlohmann::json::parse(outcome.out);
    EXPECT_EQ(report["effect"], "a \"b\".toml");
    EXPECT_EQ(report["instances"], 3);
    EXPECT_NEAR(report["particles"], 6000, 3);
    EXPECT_THAT(report["device"].get<std::string>(), testing::EndsWith(", 1 thread"));
    const double nanoseconds = report["frame"]["ns_per_particle"];
    EXPECT_NEAR(report["frame"]["ms"].get<double>() / nanoseconds, 6000e-6, 3e-6);
}

TEST_F(BenchCommand, RefusesAnEffectWithNoParticles) {
    write("idle.toml", "[[emitter]]");
    for (const std::string options : {"", " --particles 10"}) {
        const Outcome outcome = run("mote bench idle.toml" + options);
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, testing::ContainsRegex("^idle.toml .* no particles"));
    }
}

}  // namespace
}  // namespace mote::test
