#include <glm/ext/matrix_clip_space.hpp>

#include <mote/gl.hpp>

#include "gl/driver.hpp"
#include "gl/fixture.hpp"
#include "support/allocation_counter.hpp"
#include "support/must.hpp"

namespace mote::test {
namespace {

class DrawnMemory : public GlTest {
protected:
    /// Without its draw calls, since a software renderer allocates.
    static Driver idle_driver() {
        return Driver().replace<PFNGLDRAWARRAYSINSTANCEDPROC>("glDrawArraysInstanced", [](auto...) {});
    }

    static constexpr auto text = R"(
        [[emitter]]
        name = "sorted"
        rate = 3000
        [[emitter]]
        name = "trails"
        rate = 600
        trail = {}
        blend = "additive"
        [[emitter]]
        name = "streamed"
        rate = 600
        speed_limit = 5
    )";

    const DrawOptions options{.projection = glm::ortho(-9.0f, 9.0f, -9.0f, 9.0f, -9.0f, 9.0f),
                              .target = Encoding::linear,
                              .viewport = glm::ivec2(64)};
};

TEST_F(DrawnMemory, ASteadyFrameAllocatesNothing) {
    Renderer renderer = must(Renderer::create(idle_driver()));
    World world;
    const Effect effect = must(parse_effect(text));
    for (int instance = 0; instance < 3; ++instance)
        world.play(effect, {.transform = glm::vec3(0, 0, instance)});
    const auto second = [&] {
        for (int frame = 0; frame < 16; ++frame) {
            must(world.step(0.0625));
            must(renderer.draw(world, options));
        }
    };
    for (int settling = 0; settling < 12; ++settling) second();
    const std::uint64_t before = allocations();
    second();
    EXPECT_EQ(allocations(), before);
}

TEST_F(DrawnMemory, TheTextureOfResidentParticlesGoesWhenItIsIdle) {
    int textures = 0;
    Renderer renderer =
        must(Renderer::create(idle_driver()
                                  .watch<PFNGLGENTEXTURESPROC>("glGenTextures", [&] { ++textures; })
                                  .watch<PFNGLDELETETEXTURESPROC>("glDeleteTextures", [&] { --textures; })));
    World world;
    world.play(must(parse_effect("[[emitter]]\nbursts = [{ count = 50000 }]")));
    must(world.step(0.1));
    must(renderer.draw(world, options));
    EXPECT_EQ(textures, 1);
    must(world.step(10));
    for (int draw = 0; draw < 1200; ++draw) must(renderer.draw(world, options));
    EXPECT_EQ(textures, 0);
}

}  // namespace
}  // namespace mote::test
