#include <bit>
#include <functional>
#include <random>

#include <Random123/philox.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <mote/random.hpp>

#include "checks.hpp"
#include "random/philox.hpp"

namespace mote::random {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Words = std::vector<std::uint32_t>;

static_assert(std::uniform_random_bit_generator<Generator>);

constexpr std::array algorithms{Algorithm::philox, Algorithm::mulberry32, Algorithm::lcg87103};

Words take(Generator& generator, std::size_t count) {
    Words words(count);
    generator.fill(words);
    return words;
}

Words first(Generator generator, std::size_t count) {
    return take(generator, count);
}

/// Any algorithm, on any instruction set, from any seed.
Generator any_generator() {
    return *Generator::create(
        {*rc::gen::elementOf(algorithms), *rc::gen::arbitrary<std::uint64_t>() | 1U,
         *rc::gen::elementOf(std::vector(supported_isas().begin(), supported_isas().end()))});
}

TEST(Philox, GivesThePublishedVectors) {
    const auto block = philox_block<std::uint32_t>;
    EXPECT_THAT(block({0, 0, 0, 0}, {0, 0}), ElementsAre(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
    EXPECT_THAT(block({~0U, ~0U, ~0U, ~0U}, {~0U, ~0U}),
                ElementsAre(0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd));
    EXPECT_THAT(block({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, {0xa4093822, 0x299f31d0}),
                ElementsAre(0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1));
}

TEST(Generator, IsPhiloxFromSeedZeroByDefault) {
    EXPECT_THAT(first(Generator(), 4), ElementsAre(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
    EXPECT_EQ(Generator().seed(), Seed(0));
}

RC_GTEST_PROP(Philox, AgreesWithRandom123, (std::uint64_t key, std::uint64_t anywhere)) {
    // The counter's low word carries at 2^34, and the position wraps at 2^64.
    const std::uint64_t start = *rc::gen::element(anywhere, (UINT64_C(1) << 34U) - 301, UINT64_MAX - 300);
    for (const Isa isa : supported_isas()) {
        Generator generator = *Generator::create({.seed = key, .isa = isa});
        generator.jump(start);
        std::uint64_t position = start;
        for (const std::uint32_t word : take(generator, 600)) {
            const auto half = [](std::uint64_t x, unsigned shift) {
                return static_cast<std::uint32_t>(x >> shift);
            };
            const auto block = r123::Philox4x32()({{half(position, 2), half(position, 34), 0, 0}},
                                                  {{half(key, 0), half(key, 32)}});
            RC_ASSERT(word == block[position % 4]);
            ++position;
        }
    }
}

TEST(Mulberry32, GivesTheReferenceValues) {
    EXPECT_THAT(first(Generator::mulberry32(), 4), ElementsAre(1144304738, 1416247, 958946056, 627933444));
    EXPECT_THAT(first(Generator::mulberry32(42), 4),
                ElementsAre(2581720956, 1925393290, 3661312704, 2876485805));
    EXPECT_THAT(first(Generator::mulberry32(Seed("run-7:floor:3:stream:layout")), 3),
                ElementsAre(4042996725, 800292634, 1191066004));
    EXPECT_EQ(Generator::mulberry32(42).fraction(), 2581720956.0 / 4294967296.0);
}

TEST(Lcg87103, GivesTheReferenceStates) {
    const auto expected = ElementsAre(689768657, -1378173073, 1326745681, -1155981329);
    for (const auto& made : {Generator::lcg87103(), Generator::create({.algorithm = Algorithm::lcg87103})}) {
        const Words words = first(*made, 4);
        EXPECT_THAT(std::vector<std::int32_t>(words.begin(), words.end()), expected);
    }
}

RC_GTEST_PROP(SmallGenerators, FollowTheirRecurrencesOnEveryInstructionSet, (std::uint32_t seed)) {
    Words mulberry;
    Words lcg;
    for (std::uint32_t state = seed, product = seed | 1U; lcg.size() < 1000;) {
        std::uint32_t t = state += 0x6D2B79F5;
        t = (t ^ (t >> 15U)) * (t | 1U);
        t ^= t + (t ^ (t >> 7U)) * (t | 61U);
        mulberry.push_back(t ^ (t >> 14U));
        lcg.push_back(product *= 87103);
    }
    for (const Isa isa : supported_isas()) {
        RC_ASSERT(first(*Generator::create({Algorithm::mulberry32, seed, isa}), 1000) == mulberry);
        RC_ASSERT(first(*Generator::create({Algorithm::lcg87103, seed | 1U, isa}), 1000) == lcg);
    }
}

TEST(SmallGenerators, JumpRoundTheirPeriods) {
    const auto after = [](Generator generator, unsigned power) {
        generator.jump(1ULL << power);
        return take(generator, 300);
    };
    EXPECT_EQ(after(Generator::mulberry32(), 32), first(Generator::mulberry32(), 300));
    EXPECT_NE(after(Generator::mulberry32(), 31), first(Generator::mulberry32(), 300));
    EXPECT_EQ(after(*Generator::lcg87103(), 26), first(*Generator::lcg87103(), 300));
    EXPECT_NE(after(*Generator::lcg87103(), 25), first(*Generator::lcg87103(), 300));
}

TEST(Lcg87103, RefusesAnEvenSeedAndKeepsItsState) {
    EXPECT_THAT(error_of(Generator::lcg87103(0)), HasSubstr("odd seed"));
    Generator generator = *Generator::lcg87103();
    generator();
    const Generator before = generator;
    EXPECT_THAT(error_of(generator.set_seed(42)), HasSubstr("even state 42"));
    EXPECT_THAT(error_of(generator.restore({Algorithm::lcg87103, 42, 0})), HasSubstr("odd seed"));
    EXPECT_EQ(generator, before);
}

TEST(Generator, RefusesWhatCannotBe) {
    Generator generator;
    EXPECT_THAT(error_of(generator.restore({Algorithm::mulberry32, 1ULL << 32U, 0})), HasSubstr("32 bits"));
    EXPECT_THAT(error_of(generator.restore({std::bit_cast<Algorithm>(7), 1, 0})),
                HasSubstr("must be philox"));
    const Isa foreign = is_supported(Isa::neon) ? Isa::avx2 : Isa::neon;
    EXPECT_THAT(error_of(Generator::create({.isa = foreign})), HasSubstr("cannot run"));
}

RC_GTEST_PROP(Generator, JumpsToWhereDrawingWouldLead, ()) {
    Generator drawing = any_generator();
    take(drawing, *rc::gen::inRange(0U, 600U));
    Generator jumping = drawing;
    const unsigned distance = *rc::gen::inRange(0U, 5000U);
    take(drawing, distance);
    jumping.jump(distance);
    RC_ASSERT(jumping.position() == drawing.position());
    RC_ASSERT(take(jumping, 300) == take(drawing, 300));
}

RC_GTEST_PROP(Generator, GoesOnFromARestoredState, ()) {
    Generator original = any_generator();
    take(original, *rc::gen::inRange(0U, 1000U));
    Generator restored = any_generator();
    restored.normal();
    RC_ASSERT(static_cast<bool>(restored.restore(original.state())));
    RC_ASSERT(restored.normal() == original.normal());
    RC_ASSERT(take(restored, 300) == take(original, 300));
}

TEST(Generator, StartsAgainFromANewSeed) {
    Generator generator = Generator::mulberry32(1);
    generator();
    ASSERT_TRUE(generator.set_seed(Seed("cave")));
    EXPECT_EQ(generator.seed(), Seed("cave"));
    EXPECT_EQ(take(generator, 9), first(Generator::mulberry32(Seed("cave")), 9));
}

TEST(Generator, DrivesTheStandardDistributions) {
    Generator generator;
    std::binomial_distribution heads(3, 0.5);
    EXPECT_TRUE(fits(tally(4, 100'000, [&] { return heads(generator); }), {0.125, 0.375, 0.375, 0.125}));
}

/// One kind of value, drawn singly and by filling. Values are compared by their bits.
struct Kind {
    std::function<std::uint32_t(Generator&)> single;
    std::function<Words(Generator&, std::size_t offset, std::size_t count)> fill;
};

template <class Value>
Kind kind(const auto& single, const auto& fill) {
    return {[=](Generator& g) { return std::bit_cast<std::uint32_t>(single(g)); },
            [=](Generator& g, std::size_t offset, std::size_t count) {
                std::vector<Value> room(offset + count + 16, 77);
                fill(g, std::span(room).subspan(offset, count));
                Words bits;
                for (std::size_t i = 0; i < room.size(); ++i) {
                    if (i - offset < count || room[i] != 77)
                        bits.push_back(std::bit_cast<std::uint32_t>(room[i]));
                }
                return bits;  // Too long, if the fill strayed.
            }};
}

std::vector<Kind> every_kind() {
    const auto shaped = [](auto shape) {
        return kind<float>([=](Generator& g) { return g.shaped(shape, -3.3f, 7.1f); },
                           [=](Generator& g, auto out) { g.fill_shaped(out, shape, -3.3f, 7.1f); });
    };
    const auto uniform = [](float from, float to) {
        return kind<float>([=](Generator& g) { return g.uniform(from, to); },
                           [=](Generator& g, auto out) { g.fill_uniform(out, from, to); });
    };
    const WeightedIndex weights = *WeightedIndex::create({5, 0, 1, 2.5, 9});
    return {
        kind<std::uint32_t>([](Generator& g) { return g(); }, [](Generator& g, auto out) { g.fill(out); }),
        kind<std::uint32_t>([=](Generator& g) { return weights.draw(g); },
                            [=](Generator& g, auto out) { weights.fill(g, out); }),
        kind<float>([](Generator& g) { return g.normal(3, 0.7f); },
                    [](Generator& g, auto out) { g.fill_normal(out, 3, 0.7f); }),
        uniform(-0.3f, 9),
        uniform(1e7f + 3, 1e7f),
        uniform(-3e38f, 3e38f),
        shaped(Distribution::uniform),
        shaped(Distribution::pinch),
        shaped(Distribution::bowl),
        shaped(Distribution::cubic),
        shaped(Distribution::gaussian),
        shaped(Distribution::curve),
        shaped(*Density::create({{0.1f, 1}, {0.5f, 0}, {0.9f, 4}}))};
}

RC_GTEST_PROP(Generator, FillsGiveTheSingleDrawsHoweverTheyAreCut, ()) {
    static const std::vector<Kind> kinds = every_kind();
    Generator filling = any_generator();
    Generator scalar = *Generator::create({.isa = Isa::scalar});
    RC_ASSERT(static_cast<bool>(scalar.restore(filling.state())));
    for (int call = 0; call < 40; ++call) {
        const Kind& next = kinds[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, kinds.size()))];
        Words expected(*rc::gen::inRange(0U, *rc::gen::element(20U, 700U)));
        for (std::uint32_t& value : expected) value = next.single(scalar);
        RC_ASSERT(next.fill(filling, *rc::gen::inRange(0U, 16U), expected.size()) == expected);
        RC_ASSERT(next.single(filling) == next.single(scalar));
    }
}

// Saved games and replays depend on these bits, on every compiler and CPU.
TEST(Generator, KeepsItsGoldenHashOnEveryInstructionSet) {
    for (const Isa isa : supported_isas()) {
        Generator generator = *Generator::create({.seed = Seed("golden"), .isa = isa});
        std::uint64_t hash = 0;
        const auto absorb = [&](std::uint64_t bits) { hash = std::rotl(hash ^ bits, 5) * 0x100000001B3U; };
        for (const Kind& each : every_kind()) {
            for (const std::uint32_t bits : each.fill(generator, 0, 20'000)) absorb(bits);
        }
        for (int i = 0; i < 1000; ++i) {
            absorb(std::bit_cast<std::uint64_t>(generator.uniform_double(-0.1, 7)));
            absorb(generator.integer(-7, 2'000'000'000));
            absorb(generator.integer<std::uint64_t>(0, 3ULL << 62U));
            absorb(generator.coin(0.3) ? 1 : 0);
        }
        EXPECT_EQ(hash, 0xC58A1FD4B030C968U) << name(isa);
    }
}

}  // namespace
}  // namespace mote::random
