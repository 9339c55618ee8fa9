#include <functional>
#include <numbers>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <mote/random.hpp>

#include "checks.hpp"
#include "random/ranges.hpp"
#include "random/tables.hpp"

namespace mote::random {
namespace {

using std::numbers::sqrt2;
using testing::HasSubstr;
using Cdf = std::function<double(double)>;

struct Case {
    const char* name;
    Distribution distribution;
    double (*within)(double t);  ///< P(|s| <= t)
    double variance;
    int tallest_of_lcg87103;  ///< 0 where none is published.
};

const Case cases[] = {
    {"uniform", Distribution::uniform, [](double t) { return t; }, 1.0 / 3, 249},
    {"pinch", Distribution::pinch, [](double t) { return std::sqrt(t); }, 1.0 / 5, 2394},
    {"bowl", Distribution::bowl, [](double t) { return 1 - std::sqrt(1 - t); }, 8.0 / 15, 2383},
    {"cubic", Distribution::cubic, [](double t) { return std::cbrt(t); }, 1.0 / 7, 5602},
    {"gaussian", Distribution::gaussian,
     [](double t) { return std::erf(3 * t / sqrt2) / std::erf(3 / sqrt2); }, 0.973337 / 9, 0},
};

/// Counts in an even number of equal columns across [-1, 1]. A value outside throws.
std::vector<double> columns_of(std::size_t columns, int draws, auto draw) {
    return tally(columns, draws, [&] {
        const double s = draw();
        if (!(std::abs(s) <= 1)) throw std::out_of_range(std::to_string(s));
        // Adding 1 to s would round the least values of cubic into the wrong half.
        const double half = static_cast<double>(columns) / 2;
        return half + std::min(std::floor(s * half), half - 1);
    });
}

std::vector<double> odds_of(int columns, const Cdf& cdf) {
    std::vector<double> odds(columns);
    for (int i = 0; i < columns; ++i) odds[i] = cdf(2.0 * (i + 1) / columns - 1) - cdf(2.0 * i / columns - 1);
    return odds;
}

/// The greatest gap between the CDF and that of evenly spaced words, which has no sampling noise.
double distance_from(const Cdf& cdf, int word_bits, auto value_of) {
    constexpr int columns = 500;
    const int count = 1 << word_bits;
    std::uint32_t word = 0;
    const auto counts = columns_of(columns, count, [&] { return value_of(word += 1U << (32 - word_bits)); });
    const auto odds = odds_of(columns, cdf);
    double gap = 0;
    double greatest = 0;
    for (int i = 0; i < columns; ++i)
        greatest = std::max(greatest, std::abs(gap += counts[i] / count - odds[i]));
    return greatest;
}

class Shaped : public testing::TestWithParam<Case> {
protected:
    static double cdf(double s) { return (1 + std::copysign(GetParam().within(std::abs(s)), s)) / 2; }
    static float value_of(std::uint32_t word) {
        return shape<float>(GetParam().distribution, word, TableAt<float>{});
    }
};

INSTANTIATE_TEST_SUITE_P(Each, Shaped, testing::ValuesIn(cases),
                         [](const auto& each) { return each.param.name; });

TEST_P(Shaped, FitsItsCdfAndVariance) {
    Generator generator(1);
    constexpr int draws = 2'000'000;
    double squares = 0;
    const auto counts = columns_of(320, draws, [&] {
        const double s = generator.shaped(GetParam().distribution);
        squares += s * s;
        return s;
    });
    EXPECT_TRUE(fits(counts, odds_of(320, cdf)));
    EXPECT_NEAR(squares / draws, GetParam().variance, 0.001);
}

TEST_P(Shaped, IsTheMiddleOfARangePlusSHalfWidths) {
    Generator ranged;
    Generator plain;
    for (int i = 0; i < 1000; ++i) {
        ASSERT_EQ(ranged.shaped(GetParam().distribution, 10, 16),
                  13 + 3 * plain.shaped(GetParam().distribution));
    }
}

TEST_P(Shaped, FollowsItsCdfOverAllWords) {
    EXPECT_LT(distance_from(cdf, 24, value_of), 4e-7);
}

TEST_P(Shaped, IsSymmetricAndIgnoresTheLowByte) {
    Generator generator;
    for (int i = 0; i < 10'000; ++i) {
        const std::uint32_t word = generator();
        ASSERT_EQ(value_of(word), -value_of(~word));
        ASSERT_EQ(value_of(word), value_of(word ^ 0xFFU));
    }
}

TEST(Shaped87103, ReproducesTheClassicHistograms) {
    for (const Case& each : std::span(cases).first(4)) {
        Generator generator = *Generator::lcg87103();
        const auto counts = columns_of(320, 60'000, [&] { return generator.shaped(each.distribution); });
        EXPECT_EQ(std::ranges::max(counts), each.tallest_of_lcg87103) << each.name;
    }
}

RC_GTEST_PROP(Spread, StaysInAnyRange, (float low, float high)) {
    for (const float s : {-1.0f, 0.3f, 1.0f}) {
        const float value = Spread<float>(low, high)(s);
        RC_ASSERT(value >= std::min(low, high) && value <= std::max(low, high));
    }
}

TEST(Normal, FitsTheCdfWithItsMeanAndSigma) {
    Generator generator(2);
    const auto quantile = [&] { return std::erfc((170 - generator.normal(170, 8)) / 8 / sqrt2) / 2; };
    EXPECT_TRUE(is_even(1000, 2'000'000, [&] { return std::min(quantile() * 1000, 999.0); }));
}

TEST(Normal, InvertsTheCdfOutToItsLastWord) {
    for (std::uint32_t step = 0; step < 0x40000000U; step += 1 + step / 5000) {
        for (const std::uint32_t word : {step, 0x7FFFFFFFU - step}) {
            const double z = standard_normal<float>(word);
            const double outside = 1 - (word | 1U) * 0x1p-31;
            const double density = std::exp(-z * z / 2) * std::numbers::inv_sqrtpi * sqrt2;
            ASSERT_LT(std::abs(std::erfc(z / sqrt2) - outside) / density / z, 6e-7) << word;
            ASSERT_EQ(standard_normal<float>(~word), -z);
        }
    }
    EXPECT_NEAR(standard_normal<float>(0x7FFFFFFFU), 6.23, 0.01);
}

TEST(Elementary, LogAndSquareRootAreAsCloseAsTheyClaim) {
    for (std::uint32_t bits = 0x00800000; bits < 0x7F800000; bits += 997) {
        const double x = as_float(bits);
        ASSERT_NEAR(lanes::log(as_float(bits)), std::log(x), 2e-7 * std::abs(std::log(x))) << x;
        ASSERT_NEAR(square_root(as_float(bits)), std::sqrt(x), 3e-7 * std::sqrt(x)) << x;
    }
    EXPECT_EQ(square_root(0.0f), 0.0f);
}

/// By the midpoint rule, which is exact between corners. Corners and `s` lie on its grid.
Cdf cdf_of(const std::vector<CurvePoint>& points) {
    constexpr int steps = 8000;
    std::vector<double> areas{0};
    for (int i = 0; i < steps; ++i) {
        const double at = (i + 0.5) / steps;
        const auto next = std::ranges::find_if(points, [&](CurvePoint p) { return p.at > at; });
        const CurvePoint a = next == points.begin() ? *next : next[-1];
        const CurvePoint b = next == points.end() ? a : *next;
        areas.push_back(areas.back() + std::lerp(a.value, b.value, a == b ? 0 : (at - a.at) / (b.at - a.at)));
    }
    return [=](double s) { return areas[std::lround((s + 1) / 2 * steps)] / areas.back(); };
}

TEST(Density, FitsItsPointsAndLeavesItsGapsEmpty) {
    const std::vector<CurvePoint> points{{0.125f, 1}, {0.25f, 3},  {0.375f, 0},
                                         {0.625f, 0}, {0.625f, 2}, {0.75f, 1}};
    const Density density = *Density::create(points);
    Generator generator(3);
    EXPECT_TRUE(fits(columns_of(320, 2'000'000, [&] { return generator.shaped(density, 0, 2) - 1; }),
                     odds_of(320, cdf_of(points))));

    const auto table = *density_table(points);
    const auto value_of = [&](std::uint32_t word) {
        return follow_density<float>(word, TableAt<float>{table.data()});
    };
    EXPECT_LT(distance_from(cdf_of(points), 24, value_of), 1e-6);
}

RC_GTEST_PROP(Density, FollowsAnyCurve, ()) {
    std::vector<CurvePoint> points(*rc::gen::inRange(1U, 65U));
    const float scale = *rc::gen::element(1e-30f, 1.0f, 1e37f);
    for (CurvePoint& point : points) {
        point = {static_cast<float>(*rc::gen::resize(100, rc::gen::inRange(0, 65))) / 64,
                 scale * *rc::gen::element(0.0f, 0.001f, 1.0f, 2.5f, 30.0f)};
    }
    std::ranges::sort(points, {}, &CurvePoint::at);
    const Cdf cdf = cdf_of(points);
    const auto table = density_table(points);
    RC_ASSERT(static_cast<bool>(table) == std::isfinite(cdf(1)));
    if (!table) return;
    const auto value_of = [&](std::uint32_t word) {
        return shape<float>(Distribution::curve, word, TableAt<float>{table->data()});
    };
    RC_ASSERT(distance_from(cdf, 18, value_of) < 1e-3);
}

TEST(Density, RefusesWhatIsNoDensity) {
    EXPECT_THAT(error_of(Density::create({})), HasSubstr("at least one point"));
    EXPECT_THAT(error_of(Density::create({{0, 0}, {1, 0}})), HasSubstr("no area"));
    EXPECT_THAT(error_of(Density::create({{0.5f, 0}, {0.5f, 1}, {0.5f, 0}})), HasSubstr("no area"));
    EXPECT_THAT(error_of(Density::create({{0, 1}, {1, -1}})), HasSubstr("index 1 must have a finite value"));
    EXPECT_THAT(error_of(Density::create({{0, INFINITY}})), HasSubstr("finite"));
    EXPECT_THAT(error_of(Density::create({{NAN, 1}})), HasSubstr("between 0 and 1"));
    EXPECT_THAT(error_of(Density::create({{0, 1}, {1.5f, 1}})), HasSubstr("between 0 and 1"));
    EXPECT_THAT(error_of(Density::create({{0.6f, 1}, {0.4f, 1}})), HasSubstr("before the previous"));
    EXPECT_THAT(error_of(Density::create(std::vector<CurvePoint>(4097, {0, 1}))), HasSubstr("limit of 4096"));
}

}  // namespace
}  // namespace mote::random
