#include <bit>
#include <cfloat>
#include <map>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <mote/random.hpp>

#include "checks.hpp"

namespace mote::random {
namespace {

/// A generator whose next word is this odd one.
Generator about_to_give(std::uint32_t word) {
    std::uint32_t inverse = 87103;  // Of the multiplier, modulo 2^32, by Newton's method.
    for (int round = 0; round < 4; ++round) inverse *= 2 - 87103 * inverse;
    const std::uint32_t state = word * inverse;
    return *Generator::lcg87103(state);
}

TEST(Uniform, ReachesOneEndAndStopsShortOfTheOther) {
    ASSERT_EQ(about_to_give(~0U)(), ~0U);
    EXPECT_EQ(about_to_give(1).uniform(), 0.0f);
    EXPECT_EQ(about_to_give(~0U).uniform(), 1 - 0x1p-24f);
    EXPECT_LT(about_to_give(~0U).uniform(1, 2), 2.0f);
    EXPECT_GT(about_to_give(~0U).uniform(-1, -2), -2.0f);
}

template <class Real, class Bits>
void check_any_range(auto draw) {
    const auto any_bits = rc::gen::resize(100, rc::gen::arbitrary<Bits>());
    const Bits bits = *any_bits;
    const auto from = std::bit_cast<Real>(bits);
    const auto to = std::bit_cast<Real>(*rc::gen::element<Bits>(*any_bits, bits + 1, bits - 3, ~bits));
    RC_PRE(std::isfinite(from) && std::isfinite(to) && from != to);
    for (const std::uint32_t word : {1U, ~0U, ~256U, *rc::gen::arbitrary<std::uint32_t>() | 1U}) {
        const Real value = draw(about_to_give(word), from, to);
        RC_ASSERT(value != to && value >= std::min(from, to) && value <= std::max(from, to));
    }
}

RC_GTEST_PROP(Uniform, NeverReturnsItsExcludedEnd, ()) {
    check_any_range<float, std::uint32_t>([](Generator g, auto... ends) { return g.uniform(ends...); });
    check_any_range<double, std::uint64_t>(
        [](Generator g, auto... ends) { return g.uniform_double(ends...); });
}

TEST(Uniform, IsEvenOverAnyRange) {
    Generator g;
    EXPECT_TRUE(is_even(1000, 1'000'000, [&] { return (g.uniform(-5, 3) + 5.0) * 125; }));
    EXPECT_TRUE(is_even(1000, 1'000'000, [&] { return (g.uniform_double(-5, 3) + 5) * 125; }));
    EXPECT_TRUE(is_even(4, 100'000, [&] { return g.uniform(1e7f, 1e7f + 4) - 1e7f; }))
        << "four floats in all";
    EXPECT_TRUE(
        is_even(20, 100'000, [&] { return (g.uniform(-FLT_MAX, FLT_MAX) / double{FLT_MAX} + 1) * 10; }));
    EXPECT_TRUE(
        is_even(20, 100'000, [&] { return (g.uniform_double(-DBL_MAX, DBL_MAX) / DBL_MAX + 1) * 10; }));
    EXPECT_TRUE(is_even(256, 100'000, [&] { return std::fmod(g.uniform_double() * 0x1p53, 256); }))
        << "last bits";
}

TEST(Uniform, GivesTheOnlyValueOfAnEmptyRangeAndNaNForAnEndlessOne) {
    Generator g;
    EXPECT_EQ(g.uniform(3, 3), 3.0f);
    EXPECT_TRUE(std::isnan(g.uniform(0, INFINITY)));
    EXPECT_TRUE(std::isnan(g.uniform_double(NAN, 1)));
}

TEST(Integer, IsEvenAndIncludesBothEnds) {
    Generator g;
    EXPECT_TRUE(is_even(6, 600'000, [&] { return g.integer(1, 6) - 1; }));
    EXPECT_TRUE(is_even(7, 100'000, [&] { return g.integer(3, -3) + 3; }));
    EXPECT_TRUE(is_even(256, 100'000, [&] { return g.integer<std::int8_t>(-128, 127) + 128; }));
    EXPECT_TRUE(is_even(3, 10'000, [&] { return INT64_MAX - g.integer(INT64_MAX - 2, INT64_MAX); }));
    EXPECT_EQ(g.integer(-9, -9), -9);
}

// With three quarters of the words' range, a remainder favours the first third, and scaling every third
// value.
TEST(Integer, HasNoBiasWhereShortcutsHaveMost) {
    Generator g;
    const auto narrow = [&] { return g.integer(0U, (3U << 30U) - 1); };
    const auto wide = [&] { return g.integer(0ULL, (3ULL << 62U) - 1); };
    EXPECT_TRUE(is_even(3, 100'000, [&] { return narrow() >> 30U; }));
    EXPECT_TRUE(is_even(3, 100'000, [&] { return narrow() % 3; }));
    EXPECT_TRUE(is_even(3, 100'000, [&] { return wide() >> 62U; }));
    EXPECT_TRUE(is_even(3, 100'000, [&] { return wide() % 3; }));
}

TEST(Integer, CoversTheFullWidth) {
    Generator g;
    for (unsigned shift = 0; shift < 64; shift += 8) {
        EXPECT_TRUE(is_even(256, 30'000, [&] { return (g.integer(INT64_MIN, INT64_MAX) >> shift) & 255; }));
        EXPECT_TRUE(
            is_even(256, 30'000, [&] { return (g.integer(INT32_MIN, INT32_MAX) >> (shift % 32)) & 255; }));
    }
}

RC_GTEST_PROP(Integer, StaysInAnyRange, (std::uint64_t seed, std::int64_t a, std::int64_t b)) {
    const std::int64_t value = Generator(seed).integer(a, b);
    RC_ASSERT(value >= std::min(a, b) && value <= std::max(a, b));
}

TEST(Coin, LandsWithTheOddsGiven) {
    Generator g;
    for (const double odds : {0.001, 0.3, 0.5, 0.99}) {
        EXPECT_TRUE(fits(tally(2, 500'000, [&] { return g.coin(odds); }), {1 - odds, odds})) << odds;
    }
    for (const std::uint32_t word : {1U, ~0U}) {
        for (const double never : {0.0, -1.0, double{NAN}}) EXPECT_FALSE(about_to_give(word).coin(never));
        for (const double always : {1.0, 2.0, double{INFINITY}})
            EXPECT_TRUE(about_to_give(word).coin(always));
    }
}

TEST(Coin, BreaksATieWithTheNextWord) {
    // The words are 1 and then 87103.
    EXPECT_TRUE(about_to_give(1).coin(0x1p-32 + 87104 * 0x1p-64));
    EXPECT_FALSE(about_to_give(1).coin(0x1p-32 + 87103 * 0x1p-64));
}

TEST(Choose, TakesEachItemEquallyAndNoneFromNothing) {
    Generator g;
    const std::vector items{0, 1, 2, 3, 4};
    EXPECT_TRUE(is_even(5, 50'000, [&] { return *g.choose(items); }));
    EXPECT_TRUE(is_even(3, 50'000, [&] { return g.choose({0, 1, 2}); }));
    const std::vector<int> nothing;
    EXPECT_EQ(g.choose(nothing), nothing.end());
}

TEST(Shuffle, MakesEveryOrderEquallyOften) {
    Generator g;
    std::map<std::string, std::size_t> orders;
    EXPECT_TRUE(is_even(24, 240'000, [&] {
        std::string cards = "abcd";
        g.shuffle(cards);
        return orders.try_emplace(cards, orders.size()).first->second;
    }));
}

RC_GTEST_PROP(Shuffle, KeepsEveryItem, (std::uint64_t seed, const std::vector<int>& items)) {
    std::vector<int> shuffled = items;
    Generator(seed).shuffle(shuffled);
    RC_ASSERT(std::ranges::is_permutation(shuffled, items));
}

}  // namespace
}  // namespace mote::random
