#include "effect_argument.hpp"
#include "program/shell.hpp"

namespace mote::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;
using Usage = Shell;
using Check = Shell;
using Info = Shell;

TEST_F(Usage, EveryCommandHasHelpWithExamples) {
    const Outcome overview = run("mote --help");
    EXPECT_EQ(overview.status, 0);
    for (const std::string command :
         {"play", "render", "level", "dump", "check", "bench", "random", "info"}) {
        EXPECT_THAT(overview.out, HasSubstr("\n  mote " + command));
        const Outcome help = run("mote " + command + " --help");
        EXPECT_EQ(help.status, 0);
        EXPECT_THAT(help.out, HasSubstr("Examples:\n  mote " + command));
    }
    EXPECT_EQ(run("mote --version").out, "mote " MOTE_VERSION "\n");
}

TEST_F(Usage, AMistakeIsNamedOnStderrWithStatusTwo) {
    const std::pair<std::string, std::string> mistakes[] = {
        {"", "Usage"},
        {"frolic", "frolic"},
        {"check", "EFFECT"},
        {"info --loud", "--loud"},
        {"dump fountain", "--time"},
        {"dump fountain --time -1", "--time: expected a number from 0"},
        {"dump fountain --time nan", "\"nan\""},
        {"dump fountain --time 1,5", "\"1,5\""},
        {"dump fountain --time 1 --dt 0", "--dt"},
        {"dump fountain --time 1e6 --dt 1e-6", "steps"},
        {"dump fountain --time 1 --threads 0", "from 1 to 256"},
        {"dump fountain --time 1 --backend vulkan", "cpu, gpu"},
        {"dump fountain --time 1 --isa mmx", "scalar, sse2"},
        {"dump fountain --time 1 --seed run:floor", "--seed"},
    };
    for (const auto& [arguments, cause] : mistakes) {
        const Outcome outcome = run("mote " + arguments);
        EXPECT_EQ(outcome.status, 2) << arguments;
        EXPECT_EQ(outcome.out, "") << arguments;
        EXPECT_THAT(outcome.err, HasSubstr(cause)) << arguments;
    }
}

TEST_F(Check, PassesEveryBuiltInEffect) {
    ASSERT_THAT(program::built_in_names(), testing::Contains("fountain"));
    for (const std::string& name : program::built_in_names()) {
        const Outcome outcome = run("mote check " + name);
        EXPECT_EQ(outcome.status, 0);
        EXPECT_EQ(outcome.out, name + ": ok\n");
    }
}

TEST_F(Check, ReportsEveryMistakeOfEveryFile) {
    write("a.toml", "[[emitter]]\nlifetme = 1\nrate = -1\n");
    write("gut ü.toml", "\xEF\xBB\xBF[[emitter]]\r\nrate = 1\r\n");
    write("c.toml", "[[emitter]]\nrate = \n");
    const Outcome outcome = run("mote check a.toml 'gut ü.toml' c.toml");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.out, "gut ü.toml: ok\n");
    EXPECT_THAT(outcome.err, StartsWith("a.toml:2:1: unknown key \"lifetme\"; did you mean \"lifetime\"?\n"));
    EXPECT_THAT(outcome.err, ContainsRegex("\na.toml:3:[0-9]+: .*\nc.toml:2:[0-9]+: "));
}

TEST_F(Check, SaysWhatIsMissing) {
    write("a.toml", "[[emitter]]\ntexture = 'lost.png'\n");
    const Outcome outcome = run("mote check fountian gone.toml a.toml");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err,
                ContainsRegex("\"fountian\" is neither .* fountain.*\n.*gone.toml.*\n.*lost.png"));
}

TEST_F(Check, TakesAFileBeforeABuiltInEffectButNotAFolder) {
    EXPECT_EQ(run("mkdir fountain; mote check fountain").status, 0);
    EXPECT_EQ(run("rmdir fountain; echo broken > fountain; mote check fountain").status, 1);
}

TEST_F(Info, NamesWhatThisMachineHas) {
    const Outcome outcome = run("mote info");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, ContainsRegex("^version +" MOTE_VERSION "\ninstruction sets +scalar"));
    EXPECT_THAT(outcome.out, ContainsRegex("\nback ends +cpu gpu\n"));
    EXPECT_THAT(outcome.out, HasSubstr("fountain"));
}

TEST_F(Info, WithOldOpenGlTheGpuIsRefusedAndTheCpuWorks) {
    const std::string old_mesa = "export MESA_GL_VERSION_OVERRIDE=4.1\n";
    const Outcome info = run(old_mesa + "mote info");
    if (info.out.find("4.1 (Core Profile) Mesa") == std::string::npos)
        GTEST_SKIP() << "only Mesa can pretend";
    EXPECT_THAT(info.out, ContainsRegex("\nback ends +cpu \\(.*4\\.3"));
    const Outcome gpu = run(old_mesa + "mote dump fountain --time 0.1 --backend gpu");
    EXPECT_EQ(gpu.status, 1);
    EXPECT_THAT(gpu.err, HasSubstr("4.3"));
    EXPECT_EQ(run(old_mesa + "mote dump fountain --time 0.1").status, 0);
}

}  // namespace
}  // namespace mote::test
