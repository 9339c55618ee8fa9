// Drives the real window with a mouse and keys, and looks at its pixels.

#include <csignal>

#include <glm/common.hpp>

#include "viewer/desktop.hpp"

namespace mote::test {
namespace {

using testing::HasSubstr;

/// A plain square in the middle of a black picture, a quarter of its height across.
std::string square(const std::string& color, const std::string& brightness = "1") {
    return R"(# A square.
[scene]
camera = [0, 0, 2]
target = [0, 0, 0]
field_of_view = 90
ground = false
sky = "#000"
horizon = "#000"
bloom = 0

[[emitter]]
bursts = [{ count = 1 }]
brightness = )" +
           brightness + R"(  # As it is.
lifetime = 1000
speed = 0
size = 1
space = "local"
sprite = "square"
color = ")" +
           color + "\"\n";
}

class Viewer : public Desktop {
protected:
    // The layout at a scale of 1.
    static constexpr int toolbar = 41;
    static constexpr int inspector = 420;
    static constexpr glm::ivec2 small_screen{960, 480};

    struct Box {
        glm::ivec2 centre{0};
        glm::ivec2 size{0};
    };

    /// Paused, so that the screen changes only in answer to the test.
    void open(const std::string& options = "", glm::ivec2 screen = small_screen) {
        write("a.toml", square("#0f0"));
        ASSERT_NO_FATAL_FAILURE(play("a.toml " + options, screen));
        ASSERT_TRUE(eventually([&] { return box_of(green).size.x > 0; })) << read("errors");
        xdotool("key space");
        wait_until_still();
    }

    void wait_until_still() const {
        std::string last;
        int still = 0;
        ASSERT_TRUE(eventually([&] {
            const std::string now = screenshot().bgra;
            still = std::exchange(last, now) == now ? still + 1 : 0;
            return still > 8;
        }));
    }

    static constexpr int green = 1;
    static constexpr int blue = 2;

    /// Where one channel is bright and the others are not.
    Box box_of(int channel) const {
        const Screenshot shot = screenshot();
        glm::ivec2 low = shot.size;
        glm::ivec2 high{0};
        for (int y = 0; y < shot.size.y; ++y) {
            for (int x = 0; x < std::min(shot.size.x, view_width); ++x) {
                const glm::ivec3 color = shot.at({x, y});
                if (color[channel] < 100 + std::max(color[(channel + 1) % 3], color[(channel + 2) % 3]))
                    continue;
                low = glm::min(low, {x, y});
                high = glm::max(high, {x + 1, y + 1});
            }
        }
        return {(low + high) / 2, glm::max(high - low, 0)};
    }

    bool shows(glm::ivec2 centre, int width, int channel = green) const {
        return eventually([&] {
            const Box box = box_of(channel);
            const glm::ivec2 error = glm::max(glm::abs(box.centre - centre), glm::abs(box.size - width));
            return std::max(error.x, error.y) <= 3;
        });
    }

    bool shows_notice() const { return screenshot().at({view_width - 18, toolbar + 30}).r > 35; }
    bool is_titled(const std::string& text) const {
        return eventually([&] { return title() == text; });
    }

    void set_brightness(const std::string& digit, int scale = 1) const {
        act("key ctrl+f");
        act("type bright");
        click({view_width + 300 * scale, 161 * scale});
        xdotool("key " + digit + " Return");
        ASSERT_TRUE(is_titled("a.toml * - Mote"));
        wait_until_still();
    }

    int view_width = small_screen.x - inspector;
    const glm::ivec2 middle{view_width / 2, (small_screen.y + toolbar) / 2};
    const int side = (small_screen.y - toolbar) / 4;
};

TEST_F(Viewer, FollowsTheFileAndOutlivesABrokenOne) {
    ASSERT_NO_FATAL_FAILURE(open());
    EXPECT_TRUE(shows(middle, side));
    EXPECT_FALSE(shows_notice());
    write("a.toml", square("blue"));
    EXPECT_TRUE(eventually([&] { return shows_notice(); }));
    EXPECT_GT(box_of(green).size.x, 0);
    write("a.toml", square("#00f"));
    EXPECT_TRUE(shows(middle, side, blue));
    EXPECT_FALSE(shows_notice());
    xdotool("key ctrl+q");
    EXPECT_TRUE(eventually([&] { return viewer.status() == 0; }));
    EXPECT_EQ(read("errors"), "");
}

TEST_F(Viewer, EditsUndoesAndSaves) {
    ASSERT_NO_FATAL_FAILURE(open());
    ASSERT_NO_FATAL_FAILURE(set_brightness("0"));
    EXPECT_TRUE(eventually([&] { return box_of(green).size.x == 0; }));
    xdotool("key ctrl+z");
    EXPECT_TRUE(is_titled("a.toml - Mote"));
    EXPECT_TRUE(shows(middle, side));
    xdotool("key ctrl+shift+z");
    EXPECT_TRUE(is_titled("a.toml * - Mote"));

    act("key ctrl+q");
    EXPECT_EQ(viewer.status(), std::nullopt);
    EXPECT_EQ(read("a.toml"), square("#0f0"));
    xdotool("key Return");
    EXPECT_TRUE(eventually([&] { return viewer.status() == 0; }));
    EXPECT_EQ(read("a.toml"), square("#0f0", "0"));
}

TEST_F(Viewer, AtTwiceTheScaleTakesClicksAndKeepsEditsWhenItIsKilled) {
    view_width = 1600 - 2 * inspector;
    ASSERT_NO_FATAL_FAILURE(open("--scale 2", {1600, 860}));
    EXPECT_TRUE(shows({view_width / 2, 430 + toolbar}, (860 - 2 * toolbar) / 4));
    ASSERT_NO_FATAL_FAILURE(set_brightness("3", 2));
    viewer.signal(SIGTERM);
    EXPECT_TRUE(eventually([&] { return viewer.status() == 0; }));
    EXPECT_THAT(read("errors"), HasSubstr("a.unsaved-1.toml"));
    EXPECT_EQ(read("a.unsaved-1.toml"), square("#0f0", "3"));
    EXPECT_EQ(read("a.toml"), square("#0f0"));
}

TEST_F(Viewer, SavesANameThatIsStillBeingTyped) {
    ASSERT_NO_FATAL_FAILURE(open());
    act("mousemove 840 161 click 1");
    viewer.signal(SIGSTOP);  // As in one slow frame.
    xdotool("key a b ctrl+s");
    viewer.signal(SIGCONT);
    EXPECT_TRUE(
        eventually([&] { return read("a.toml").find("[[emitter]]\nname = \"ab\"\n") != std::string::npos; }));
}

TEST_F(Viewer, MovesAnEmitterInFrontAndSavesItWithItsComments) {
    ASSERT_NO_FATAL_FAILURE(open());
    const std::string first = square("#00f");
    const std::string scene = first.substr(0, first.find("[[emitter]]"));
    const std::string blue_square = "# Blue.\n" + first.substr(scene.size());
    const std::string green_square = "# Green.\n" + square("#0f0").substr(scene.size());
    write("a.toml", scene + green_square + "\n" + blue_square);
    ASSERT_TRUE(shows(middle, side, blue));
    wait_until_still();
    click({850, 126});
    EXPECT_TRUE(shows(middle, side, green));
    xdotool("key ctrl+s");
    EXPECT_TRUE(eventually([&] { return read("a.toml") == scene + blue_square + "\n" + green_square; }))
        << read("a.toml");
}

TEST_F(Viewer, SavesUnderATypedPathFromTheHomeFolder) {
    const char* home = std::getenv("HOME");
    if (home == nullptr || !std::filesystem::exists(home)) GTEST_SKIP() << "there is no home folder";
    ASSERT_NO_FATAL_FAILURE(open());
    act("key ctrl+shift+s");
    wait_until_still();
    act("type '~/" + std::filesystem::relative(folder / "b", home).string() + "'");
    xdotool("key Return");
    EXPECT_TRUE(is_titled("b.toml - Mote"));
    EXPECT_EQ(read("b.toml"), square("#0f0"));
}

TEST_F(Viewer, KeepsEditsWhenTheDisplayGoes) {
    ASSERT_NO_FATAL_FAILURE(open());
    ASSERT_NO_FATAL_FAILURE(set_brightness("3"));
    server.signal(SIGTERM);
    EXPECT_TRUE(eventually([&] { return viewer.status().has_value(); }));
    EXPECT_EQ(read("a.unsaved-1.toml"), square("#0f0", "3"));
}

TEST_F(Viewer, DiscardsEditsOnlyWhenToldTo) {
    ASSERT_NO_FATAL_FAILURE(open());
    ASSERT_NO_FATAL_FAILURE(set_brightness("3"));
    act("key ctrl+n");
    act("key Escape");
    wait_until_still();
    xdotool("key ctrl+z");
    EXPECT_TRUE(is_titled("a.toml - Mote"));
    xdotool("key ctrl+y");
    EXPECT_TRUE(is_titled("a.toml * - Mote"));
    act("key ctrl+q");
    xdotool("key d");
    EXPECT_TRUE(eventually([&] { return viewer.status() == 0; }));
    EXPECT_EQ(read("a.toml"), square("#0f0"));
    EXPECT_FALSE(files().contains("a.unsaved-1.toml"));
}

TEST_F(Viewer, DragsZoomsAndResizesOnTheGpu) {
    ASSERT_NO_FATAL_FAILURE(open("--backend gpu"));
    const glm::ivec2 moved = middle + glm::ivec2(90, 30);
    drag(middle, moved);
    EXPECT_TRUE(shows(moved, side));
    xdotool("key f");
    EXPECT_TRUE(shows(middle, side));
    xdotool("click 4");
    EXPECT_TRUE(shows(middle, side * 100 / 88));
    view_width = 900 - inspector;
    xdotool("key f windowsize $WINDOW 900 430 windowmove $WINDOW 0 0");
    EXPECT_TRUE(shows({view_width / 2, (430 + toolbar) / 2}, (430 - toolbar) / 4));
}

using NoDesktop = Shell;

TEST_F(NoDesktop, PlaySaysWhatToUseInstead) {
    const Outcome outcome = run("env -u DISPLAY -u WAYLAND_DISPLAY XDG_RUNTIME_DIR=$PWD mote play");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("mote render"));
}

}  // namespace
}  // namespace mote::test
