#pragma once

// A small host for the renderer: a framebuffer, a world on either back end, and pixels to look at.

#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include <mote/gl.hpp>

#include "gl/fixture.hpp"
#include "gl/objects.hpp"
#include "support/must.hpp"

namespace mote::test {

/// The width and height of every picture.
inline constexpr int side = 64;

/// Values as the framebuffer stores them, from 0 to 1 in an 8-bit one.
struct Picture {
    /// From the bottom left.
    glm::vec4 at(int x, int y) const { return pixels[y * side + x]; }
    glm::vec4 centre() const { return at(side / 2, side / 2); }
    glm::vec4 sum() const;
    /// The first and last column, then the first and last row, with any red in them.
    glm::ivec4 extent() const;
    /// The greatest difference in any channel of any pixel.
    float difference(const Picture& other) const;

    std::vector<glm::vec4> pixels;
};

/// Matches a colour within `tolerance` in each channel.
testing::Matcher<glm::vec4> is_near(glm::vec4 expected, float tolerance = 0.004f);

inline constexpr glm::vec4 red{1, 0, 0, 1}, green{0, 1, 0, 1}, blue{0, 0, 1, 1}, white{1}, black{0, 0, 0, 1};

/// The middles of the quarters of a centred square of 32 pixels, in reading order.
std::vector<glm::vec4> quarters(const Picture& picture);

inline auto are_quarters(glm::vec4 a, glm::vec4 b, glm::vec4 c, glm::vec4 d) {
    return testing::ElementsAre(is_near(a), is_near(b), is_near(c), is_near(d));
}

struct ScreenFormat {
    GLenum color = GL_RGBA32F;
    int samples = 0;
};

/// A framebuffer with depth.
class Screen {
public:
    Screen(const gl::Context& gl, ScreenFormat format = {});

    /// Binds it too.
    void clear(glm::vec4 color = glm::vec4(0), float depth = 1) const;
    Picture read() const;
    GLuint depth_texture() const { return depth_; }

private:
    const gl::Context& gl_;
    ScreenFormat format_;
    gl::Framebuffer framebuffer_;
    gl::Texture color_;
    gl::Texture depth_;
};

/// Looks down -Z, with one unit to a pixel and the origin in the middle.
DrawOptions pixel_view();

/// One still, white, opaque square of this size.
Emitter square(float size);
/// The same with a texture, whose quarters are red and green above, and blue and white below.
Emitter quartered(float size);
Effect effect_of(std::vector<Emitter> emitters);

enum class Simulation { cpu, gpu };

/// Runs on both back ends. Each test file instantiates its own suite with ON_BOTH_BACK_ENDS.
class Studio : public GlTest, public testing::WithParamInterface<Simulation> {
protected:
    void SetUp() override;
    void TearDown() override;

    /// Replaces the world with an empty one.
    void reset();
    /// Starts an effect and lets its first particles be born.
    Instance play(const Effect& effect, const Transform& transform = {});
    Instance play(const Emitter& emitter, const Transform& transform = {});

    /// Draws the world onto a cleared screen.
    Picture shoot(const DrawOptions& options = pixel_view(), glm::vec4 background = glm::vec4(0),
                  ScreenFormat format = {});
    /// A picture of one emitter alone.
    Picture portrait(const Emitter& emitter, const DrawOptions& options = pixel_view());

    std::optional<World> world;
    std::optional<Renderer> renderer;
};

}  // namespace mote::test

#define ON_BOTH_BACK_ENDS(suite)                                                \
    INSTANTIATE_TEST_SUITE_P(                                                   \
        , suite, testing::Values(test::Simulation::cpu, test::Simulation::gpu), \
        [](const auto& run) { return run.param == test::Simulation::cpu ? "cpu" : "gpu"; })

namespace glm {

template <length_t N, class T, qualifier Q>
void PrintTo(const vec<N, T, Q>& vector, std::ostream* out) {
    for (length_t i = 0; i < N; ++i) *out << (i == 0 ? "(" : ", ") << vector[i];
    *out << ")";
}

}  // namespace glm
