// The scalar definitions, against libm in doubles. Other lane types are held to their bits by the golden
// hashes.

#include "lanes/math.hpp"

#include <cfenv>
#include <numbers>

#include <gtest/gtest.h>
#include <glm/gtc/packing.hpp>

#include "lanes/float_mode.hpp"

namespace mote::lanes {
namespace {

constexpr int samples = 200'000;

TEST(Math, ExpHasItsStatedError) {
    for (int sample = 0; sample <= samples; ++sample) {
        const auto x = static_cast<float>(-87 + 175.0 * sample / samples);
        ASSERT_NEAR(lanes::exp(x) / std::exp(double{x}), 1, 2e-7) << x;
    }
    EXPECT_EQ(lanes::exp(-1e30f), lanes::exp(-87.0f));
}

TEST(Math, SineAndCosineHaveTheirStatedError) {
    for (std::uint64_t angle = 0; angle < 1ULL << 32U; angle += 1U << 14U) {
        const auto [sine, cosine] = sine_cosine<float>(static_cast<std::uint32_t>(angle));
        const double radians = static_cast<double>(angle) * std::numbers::pi * 0x1p-31;
        ASSERT_NEAR(sine, std::sin(radians), 3e-7) << angle;
        ASSERT_NEAR(cosine, std::cos(radians), 3e-7) << angle;
    }
}

TEST(Math, CubeRootHasItsStatedError) {
    for (int sample = 0; sample <= samples; ++sample) {
        const auto x = static_cast<float>(std::exp2(-30.0 * sample / samples));
        ASSERT_NEAR(cube_root(x) / std::cbrt(double{x}), 1, 3e-7) << x;
    }
}

TEST(Math, HalvesRoundToTheNearestAndTiesToTheEven) {
    const FloatMode mode;
    const auto value = [](std::uint32_t half) {
        return glm::unpackHalf1x16(static_cast<std::uint16_t>(half));
    };
    for (std::uint32_t half = 0; half < 0x7BFF; ++half) {
        const float tie = (value(half) + value(half + 1)) / 2;
        ASSERT_EQ(pack_halves(value(half), tie), (half + half % 2) << 16U | half);
        ASSERT_EQ(pack_halves(std::nextafter(tie, 0.0f), std::nextafter(tie, 1e9f)),
                  (half + 1) << 16U | half);
    }
    EXPECT_EQ(pack_halves(1e20f, -0.0f), 0x80007BFFU);
}

TEST(FloatMode, HoldsWhileItLivesAndThenGivesTheHostsBack) {
    const volatile float small = 1e-30f;
    std::fesetround(FE_UPWARD);
    volatile float product = 0;
    volatile float sum = 0;
    {
        const FloatMode mode;
        product = small * 1e-10f;
        sum = 1 + small;
    }
    const volatile float hosts_sum = 1 + small;
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(product, 0);
    EXPECT_EQ(sum, 1);
    EXPECT_GT(hosts_sum, 1);
}

}  // namespace
}  // namespace mote::lanes
