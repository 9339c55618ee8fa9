#include <mote/effect.hpp>

#include "program/shell.hpp"
#include "stage/image.hpp"

namespace mote {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class RenderCommand : public test::Shell {
protected:
    /// A square that goes from red through green at 1 s to blue at 2 s.
    RenderCommand() {
        write("e.toml", R"(
            scene = { camera = [0, 1, 3], bloom = 0 }
            [[emitter]]
            bursts = [{ count = 1 }]
            shape = { position = [0, 1, 0] }
            lifetime = 4
            speed = 0
            size = 1
            sprite = "square"
            color_over_life = [[0, "#800000"], [0.25, "#008000"], [0.5, "#000080"]])");
    }

    Image load(const std::string& name) const {
        const auto effect = make_effect({.emitters = {{.texture = {(folder / name).string()}}}});
        if (!effect) throw std::runtime_error(effect.error().message);
        return *effect->spec().emitters[0].texture.data;
    }

    /// "r", "g" or "b" for the square's colours.
    static std::string hue(glm::ivec4 color) {
        std::string letters;
        for (int channel = 0; channel < 3; ++channel) letters.append(color[channel] > 100, "rgb"[channel]);
        return letters;
    }
};

TEST_F(RenderCommand, WritesAnOpaqueStillAtTwoSeconds) {
    const test::Outcome outcome = run("mote render e.toml -o still.png --size 48x32");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.out, "");
    const Image image = load("still.png");
    EXPECT_EQ(glm::uvec2(image.width, image.height), glm::uvec2(48, 32));
    EXPECT_EQ(hue(test::pixel(image, 24, 16)), "b");
    EXPECT_EQ(test::pixel(image, 0, 0).a, 255);
}

TEST_F(RenderCommand, NumbersASequence) {
    ASSERT_EQ(run("mote render e.toml -o f.png --size 16x16 --time 1 --frames 2 --fps 1").status, 0);
    EXPECT_THAT(files(), ElementsAre("e.toml", "f-0000.png", "f-0001.png"));
    EXPECT_EQ(hue(test::pixel(load("f-0000.png"), 8, 8)), "g");
    EXPECT_EQ(hue(test::pixel(load("f-0001.png"), 8, 8)), "b");
}

TEST_F(RenderCommand, LaysASheetAcrossAndThenDown) {
    ASSERT_EQ(
        run("mote render e.toml -o s.png --sheet --transparent --size 20x10 --time 0.001 --frames 3 --fps 1")
            .status,
        0);
    const Image sheet = load("s.png");
    ASSERT_EQ(glm::uvec2(sheet.width, sheet.height), glm::uvec2(40, 20));
    EXPECT_EQ(hue(test::pixel(sheet, 10, 5)), "r");
    EXPECT_EQ(hue(test::pixel(sheet, 30, 5)), "g");
    EXPECT_EQ(hue(test::pixel(sheet, 10, 15)), "b");
    EXPECT_EQ(test::pixel(sheet, 30, 15).a, 0);
    EXPECT_EQ(test::pixel(sheet, 0, 0).a, 0);
}

TEST_F(RenderCommand, ASheetsCellsHaveClearBorders) {
    for (const std::string scene : {"", "[scene]\ncamera = [0, 1, 2]"}) {
        write("glow.toml",
              "[[emitter]]\nbursts = [{ count = 80 }]\nspeed = [0, 3]\ndirection.spread = 180\n"
              "size = 0.8\nbrightness = 9\nblend = 'additive'\n" +
                  scene);
        ASSERT_EQ(run("mote render glow.toml -o s.png --sheet --transparent --size 48x48 --time 0.5 --frames "
                      "4 --fps 8")
                      .status,
                  0);
        const Image sheet = load("s.png");
        EXPECT_GT(test::pixel(sheet, 24, 24).a, 0);
        for (int along = 0; along < 96; ++along) {
            for (const int border : {0, 47, 48, 95})
                EXPECT_EQ(test::pixel(sheet, along, border).a + test::pixel(sheet, border, along).a, 0);
        }
    }
}

TEST_F(RenderCommand, RefusesWhatIsPastItsLimitsAsBadUsage) {
    for (const auto& [options, message] : {std::pair("-o a.png --size 8193x1", "8192"),
                                           {"-o a.png --size 8192x8192", "7680x4320"},
                                           {"-o a.png --size 0x5", "1280x720"},
                                           {"-o a.png --size 64", "1280x720"},
                                           {"-o a.png --frames 100001", "100000"},
                                           {"-o a.png --sheet --frames 9999", "fewer --frames"},
                                           {"-o a.png --columns 2", "--sheet"},
                                           {"-o /dev/null --frames 2", "a sequence"}}) {
        const test::Outcome outcome = run(std::string("mote render e.toml ") + options);
        EXPECT_EQ(outcome.status, 2) << options;
        EXPECT_THAT(outcome.err, HasSubstr(message));
    }
    EXPECT_THAT(files(), ElementsAre("e.toml"));
}

TEST_F(RenderCommand, AnUnwritableOutputFailsBeforeAnythingIsDrawn) {
    const std::string command = "mote render e.toml -o nowhere/a.png --size 8x8 --frames 100000";
    const test::Outcome sequence = run(command);
    EXPECT_EQ(sequence.status, 1);
    EXPECT_EQ(sequence.err, "cannot write nowhere/a-00000.png: No such file or directory\n");
    EXPECT_EQ(run(command + " --sheet").err, "cannot write nowhere/a.png: No such file or directory\n");
    EXPECT_THAT(files(), ElementsAre("e.toml"));
}

TEST_F(RenderCommand, SaysWhenBirthsWereDropped) {
    write("full.toml", "[[emitter]]\nbursts = [{ count = 1000 }]\ncapacity = 100");
    EXPECT_THAT(run("mote render full.toml -o a.png --size 8x8 --time 0.5").err,
                HasSubstr("900 births were dropped"));
}

}  // namespace
}  // namespace mote
