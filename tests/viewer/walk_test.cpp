// Walks through the level in its real window.

#include "viewer/desktop.hpp"

namespace mote::test {
namespace {

class Walk : public Desktop {
protected:
    static constexpr glm::ivec2 screen{760, 420};

    bool faces_flames() const { return screenshot().at(screen / 2).r > 220; }
};

TEST_F(Walk, StepsAsideFromACampfireAndGoesOnWithTheOtherBackEnd) {
    ASSERT_NO_FATAL_FAILURE(
        launch("level --time 0 --quality 0.2 --resolution 0.2 --eye 15,1.7,48 --target 15,0.5,45", screen));
    EXPECT_EQ(title(), "Level on the CPU - Mote");
    ASSERT_TRUE(eventually([&] { return faces_flames(); })) << read("errors");

    // Paused, so that only walking can take the flames from the middle of the picture.
    xdotool("key space keydown d");
    EXPECT_TRUE(eventually([&] { return !faces_flames(); }));
    xdotool("keyup d key b");
    EXPECT_TRUE(eventually([&] { return title() == "Level on the GPU - Mote"; })) << read("errors");

    xdotool("key ctrl+q");
    EXPECT_TRUE(eventually([&] { return viewer.status() == 0; })) << read("errors");
}

}  // namespace
}  // namespace mote::test
