#include <array>
#include <numeric>

#include <mote/random.hpp>

#include "c/calls.hpp"

namespace mote::test {
namespace {

using testing::ElementsAre;

Owned<mote_random> make_random(mote_algorithm algorithm, const mote_seed* seed) {
    mote_random* random = nullptr;
    EXPECT_OK(mote_random_create(algorithm, seed, &random, nullptr));
    return {random, mote_random_destroy};
}

std::array<uint32_t, 2> two_words(const Owned<mote_random>& random) {
    std::array<uint32_t, 2> words{};
    EXPECT_OK(mote_random_words(random.get(), words.data(), 2, nullptr));
    return words;
}

TEST(CRandom, GivesThePublishedWords) {
    const mote_seed number{42};
    const mote_seed address{.text = "run-7:floor:3:stream:layout"};
    EXPECT_THAT(two_words(make_random(MOTE_PHILOX, nullptr)), ElementsAre(0x6627e8d5, 0xe169c58d));
    EXPECT_THAT(two_words(make_random(MOTE_MULBERRY32, &number)), ElementsAre(2581720956, 1925393290));
    EXPECT_THAT(two_words(make_random(MOTE_MULBERRY32, &address)), ElementsAre(4042996725, 800292634));
    EXPECT_THAT(two_words(make_random(MOTE_LCG87103, nullptr)),
                ElementsAre(689768657, uint32_t(-1378173073)));
}

TEST(CRandom, ASavedStateResumesAndJumps) {
    mote_seed fresh{};
    ASSERT_OK(mote_fresh_seed(&fresh, nullptr));
    const auto first = make_random(MOTE_PHILOX, &fresh);
    mote_random_state state{};
    ASSERT_OK(mote_random_save(first.get(), &state, nullptr));
    EXPECT_EQ(state.seed, fresh.number);

    const auto second = make_random(MOTE_MULBERRY32, nullptr);
    state.position += 2;
    ASSERT_OK(mote_random_restore(second.get(), &state, nullptr));
    two_words(first);
    EXPECT_EQ(two_words(second), two_words(first));
}

class CDraws : public testing::Test {
protected:
    /// `draw` takes `arguments`, and must give what `next` does in C++.
    template <class Draw, class Next, class... Arguments>
    void expect_alike(Next next, Draw draw, Arguments... arguments) {
        std::array<decltype(next()), 300> values{};
        ASSERT_OK(draw(c.get(), arguments..., values.data(), 1, nullptr));
        ASSERT_OK(draw(c.get(), arguments..., values.data() + 1, values.size() - 1, nullptr));
        for (const auto value : values) ASSERT_EQ(value, next());
        refuses_nulls("a draw", draw, c.get(), arguments..., values.data(), 1);
    }

    Owned<mote_random> c = make_random(MOTE_PHILOX, nullptr);
    random::Generator cpp;
};

TEST_F(CDraws, AreThoseOfCpp) {
    expect_alike([&] { return cpp(); }, mote_random_words);
    expect_alike([&] { return cpp.uniform(2, 5); }, mote_random_uniform, 2.0f, 5.0f);
    expect_alike([&] { return cpp.integer<int64_t>(-3, 6); }, mote_random_integers, -3, 6);
    expect_alike([&] { return cpp.coin(0.3); }, mote_random_coins, 0.3);
    expect_alike([&] { return cpp.normal(10, 2); }, mote_random_normal, 10.0f, 2.0f);
    expect_alike([&] { return cpp.shaped(Distribution::bowl, 1, 3); }, mote_random_shaped, MOTE_BOWL, 1.0f,
                 3.0f);
}

TEST_F(CDraws, FromTablesAreThoseOfCpp) {
    const mote_curve_point ramp[] = {{0, 0}, {1, 2}};
    mote_density* density = nullptr;
    ASSERT_OK(mote_density_create(ramp, 2, &density, nullptr));
    const auto curve = random::Density::create({{0, 0}, {1, 2}});
    expect_alike([&] { return cpp.shaped(*curve, 4, 8); }, mote_random_curve, density, 4.0f, 8.0f);
    mote_density_destroy(density);

    const double odds[] = {70, 0, 30};
    mote_weights* weights = nullptr;
    ASSERT_OK(mote_weights_create(odds, 3, &weights, nullptr));
    const auto index = random::WeightedIndex::create({70, 0, 30});
    expect_alike([&] { return index->draw(cpp); }, mote_random_weighted, weights);
    mote_weights_destroy(weights);

    const mote_transition steps[] = {{7, 8, 1}, {8, 7, 1}, {8, 8, 3}};
    mote_chain* chain = nullptr;
    ASSERT_OK(mote_chain_create(steps, 3, &chain, nullptr));
    auto sequence = random::Chain<uint32_t>::create({{7, 8, 1}, {8, 7, 1}, {8, 8, 3}});
    ASSERT_TRUE(sequence->continue_after(7));
    ASSERT_OK(mote_chain_continue_after(chain, 7, nullptr));
    expect_alike([&] { return sequence->next(cpp); }, mote_random_chain, chain);
    mote_chain_destroy(chain);
}

TEST_F(CDraws, ShuffleAsCppDoes) {
    std::array<int16_t, 52> deck{};
    std::iota(deck.begin(), deck.end(), int16_t{1000});
    auto expected = deck;
    cpp.shuffle(expected);
    ASSERT_OK(mote_random_shuffle(c.get(), deck.data(), deck.size(), sizeof deck[0], nullptr));
    EXPECT_EQ(deck, expected);
}

TEST(CRandom, RefusesBadValues) {
    mote_random* random = nullptr;
    const mote_seed even{2};
    const mote_seed malformed{.text = "run:Floor:03"};
    EXPECT_EQ(mote_random_create(3, nullptr, &random, nullptr), MOTE_INVALID);
    EXPECT_EQ(mote_random_create(MOTE_LCG87103, &even, &random, nullptr), MOTE_INVALID);
    EXPECT_EQ(mote_random_create(MOTE_PHILOX, &malformed, &random, nullptr), MOTE_INVALID);
    float value = 0;
    EXPECT_EQ(mote_random_shaped(make_random(MOTE_PHILOX, nullptr).get(), -1, 0, 1, &value, 1, nullptr),
              MOTE_INVALID);
    const double negative = -1;
    mote_weights* weights = nullptr;
    EXPECT_EQ(mote_weights_create(&negative, 1, &weights, nullptr), MOTE_INVALID);
    const mote_transition dead_end{1, 2, 1};
    mote_chain* chain = nullptr;
    EXPECT_EQ(mote_chain_create(&dead_end, 1, &chain, nullptr), MOTE_INVALID);
}

TEST(CRandom, RefusesNulls) {
    const auto owner = make_random(MOTE_PHILOX, nullptr);
    mote_random* random = owner.get();
    mote_seed seed{};
    mote_random_state state{};
    mote_curve_point point{};
    mote_density* density = nullptr;
    mote_weights* weights = nullptr;
    mote_transition transition{};
    mote_chain* chain = nullptr;
    EXPECT_REFUSES_NULLS(mote_random_create, MOTE_PHILOX, nullptr, &random);
    EXPECT_REFUSES_NULLS(mote_fresh_seed, &seed);
    EXPECT_REFUSES_NULLS(mote_random_save, random, &state);
    EXPECT_REFUSES_NULLS(mote_random_restore, random, &state);
    EXPECT_REFUSES_NULLS(mote_random_shuffle, random, &seed, 1, sizeof seed);
    EXPECT_REFUSES_NULLS(mote_density_create, &point, 1, &density);
    EXPECT_REFUSES_NULLS(mote_weights_create, nullptr, 1, &weights);
    EXPECT_REFUSES_NULLS(mote_chain_create, &transition, 1, &chain);
    EXPECT_REFUSES_NULLS(mote_chain_continue_after, chain, 0U);
}

}  // namespace
}  // namespace mote::test
