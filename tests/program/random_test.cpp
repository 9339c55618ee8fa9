#include <iterator>

#include <mote/random.hpp>

#include "commands/sampler.hpp"
#include "plot/histogram.hpp"
#include "program/shell.hpp"

namespace mote::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

using RandomCommand = Shell;
using Adventure = Shell;

template <class T>
std::vector<T> words_of(const std::string& text) {
    std::istringstream stream(text);
    return {std::istream_iterator<T>(stream), {}};
}

TEST_F(RandomCommand, PrintsTheReferenceValues) {
    const auto printed = [&](const std::string& options) {
        return run("mote random --count 2 " + options).out;
    };
    EXPECT_EQ(printed("--format u32"), "1713891541\n3781805453\n");
    EXPECT_EQ(printed("--format raw"), "\xd5\xe8\x27\x66\x8d\xc5\x69\xe1");
    EXPECT_EQ(printed("--format u32 --generator mulberry32 --seed 42 --skip 1"), "1925393290\n3661312704\n");
    EXPECT_EQ(printed("--format u32 --generator mulberry32 --seed run-7:floor:3:stream:layout"),
              "4042996725\n800292634\n");
    EXPECT_EQ(words_of<double>(printed("--format fraction --generator mulberry32")).at(1), 1416247 * 0x1p-32);
    EXPECT_NEAR(words_of<double>(printed("--generator lcg87103")).at(1), -1378173073 * 0x1p-31, 1e-7);
}

TEST_F(RandomCommand, PrintsFloatsThatReadBackAsTheLibrarysOwn) {
    std::vector<float> expected(20'000);
    random::Generator(9).fill_shaped(expected, Distribution::bowl, -5, 20);
    EXPECT_EQ(
        words_of<float>(run("mote random --seed 9 --count 20000 --distribution bowl --range -5,20").out),
        expected);
}

TEST_F(RandomCommand, StreamsRawBytesUntilItsReaderLeaves) {
    const Outcome outcome = run("mote random --format raw | head -c 3000000 | wc -c");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.out + outcome.err, "3000000\n");
}

TEST_F(RandomCommand, SaysWhichFreshSeedItTook) {
    for (const std::string generator : {"philox", "mulberry32", "lcg87103"}) {
        const std::string command = "mote random --generator " + generator;
        const Outcome fresh = run(command + " --fresh-seed");
        EXPECT_NE(fresh.out, run(command).out);
        EXPECT_EQ(fresh.out, run(command + " --" + fresh.err).out);
    }
}

TEST_F(RandomCommand, ReproducesTheClassicHistograms) {
    const std::pair<std::string, const char*> rows[] = {{"uniform", "249 (0.42%; exact 0.31%)"},
                                                        {"pinch", "2394 (3.99%; exact 3.95%)"},
                                                        {"bowl", "2383 (3.97%; exact 3.95%)"},
                                                        {"cubic", "5602 (9.34%; exact 9.21%)"}};
    for (const auto& [name, tallest] : rows) {
        EXPECT_THAT(run("mote random --generator lcg87103 --histogram h.png --distribution " + name).out,
                    HasSubstr(tallest));
        EXPECT_THAT(read("h.png"), StartsWith("\x89PNG"));
    }
}

TEST_F(RandomCommand, PlotsTheMostExtremeRanges) {
    for (const std::string options : {"--range -1e38,1e38", "--range 1e-44,3e-44", "--range 1e7,10000001",
                                      "--count 1 --columns 2", "--columns 960 --distribution normal"}) {
        EXPECT_EQ(run("mote random --histogram h.png " + options).status, 0) << options;
    }
}

TEST_F(RandomCommand, NamesTheCauseOfARefusal) {
    const std::tuple<std::string, int, const char*> rows[] = {
        {"--seed run:Floor:1", 2, "kebab-case"},
        {"--seed 1 --fresh-seed", 2, "not both"},
        {"--format u32 --distribution pinch", 2, "need --format float"},
        {"--distribution curve", 2, "goes with --density"},
        {"--distribution bowl --density 0,1", 2, "goes with --density"},
        {"--distribution normal --range 0,1", 2, "use gaussian"},
        {"--range 3,1", 2, "a low end and a higher one"},
        {"--range 0,inf", 2, "expected a number"},
        {"--density 0,1,1", 2, "pairs"},
        {"--histogram h.png --count 0", 2, "from 1 to"},
        {"--density 0,0", 1, "no area"},
        {"--generator lcg87103 --seed 2", 1, "odd seed"},
        {"--generator mulberry32 --seed 4294967296", 1, "at most 4294967295"},
        {"--histogram missing/h.png", 1, "cannot write missing/h.png"},
    };
    for (const auto& [options, status, cause] : rows) {
        const Outcome outcome = run("mote random " + options);
        EXPECT_EQ(outcome.status, status) << options;
        EXPECT_THAT(outcome.err, HasSubstr(cause));
        EXPECT_EQ(outcome.out, "");
    }
    EXPECT_THAT(files(), testing::IsEmpty());
}

TEST(Sampler, KnowsTheCdfOfACurveAndOfBothNormals) {
    // Level at 1 to the middle, then a step to 3 and a slope to 0: areas of 2/4 and 3/4.
    const auto curve = program::Sampler::create(Distribution::curve, {{0.5f, 1}, {0.5f, 3}, {1, 0}}, 10, 14);
    EXPECT_DOUBLE_EQ(curve->cdf(11), 0.2);
    EXPECT_DOUBLE_EQ(curve->cdf(13), 1 - 0.6 / 4);
    EXPECT_NEAR(program::Sampler::create({}, {}, -4, 4)->cdf(1), 0.841345, 1e-6);
    EXPECT_NEAR(program::Sampler::create(Distribution::gaussian, {}, -3, 3)->cdf(1), 0.842269, 1e-6);
}

TEST(Histogram, DrawsBarsAndTheLineToOneScale) {
    const Image image = program::plot({.counts = {100, 300}, .expected = {200, 200}});
    // The height above the axis of the topmost pixel, below the heading, that is strong in this channel.
    const auto height = [&](std::size_t x, std::size_t channel) {
        std::size_t y = 145;
        while (image.rgba.at((y * image.width + x) * 4 + channel) < 150) ++y;
        return 550.0 - static_cast<double>(y);
    };
    const double unit = height(900, 2) / 300;
    EXPECT_GT(unit, 1);
    EXPECT_NEAR(height(200, 2), 100 * unit, 1.5);
    EXPECT_NEAR(height(450, 0), 200 * unit, 2.5);
}

TEST_F(Adventure, RepeatsForASeedAndLaysARiverThatTrapsNoBoat) {
    EXPECT_EQ(run("adventure a").out, run("adventure a").out);
    EXPECT_NE(run("adventure a").out, run("adventure b").out);
    EXPECT_THAT(run("adventure a:b").err, HasSubstr("colon"));

    for (const std::string seed : {"a", "b", "c", "d"}) {
        const auto lanes = words_of<std::string>(run("adventure " + seed + " | grep -E '^[~O]{64}$'").out);
        ASSERT_GE(lanes.size(), 4U);
        for (std::size_t x = 0; x < 63; ++x) {
            for (std::size_t lane = 0; lane < 4; ++lane) {
                if (lanes[lane][x] != '~') continue;
                bool flows_on = false;
                for (; lane < 4 && lanes[lane][x] == '~'; ++lane) flows_on |= lanes[lane][x + 1] == '~';
                EXPECT_TRUE(flows_on) << seed << " at " << x;
            }
        }
    }
}

}  // namespace
}  // namespace mote::test
