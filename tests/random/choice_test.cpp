#include <cfloat>
#include <numeric>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <mote/random.hpp>

#include "checks.hpp"
#include "random/ranges.hpp"
#include "random/tables.hpp"

namespace mote::random {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(Weighted, TakesProbabilitiesPercentagesAndRelativeWeights) {
    const std::vector<double> odds{0.7, 0, 0.25, 0.05};
    for (const double scale : {1.0, 100.0, 20.0, 1e-310, DBL_MAX}) {
        std::vector<double> weights = odds;
        for (double& weight : weights) weight *= scale;
        const auto table = Weighted<int>::create({0, 10, 20, 30}, weights);
        Generator g;
        EXPECT_TRUE(fits(tally(4, 200'000, [&] { return table->draw(g) / 10; }), odds)) << scale;
        EXPECT_TRUE(fits(tally(4, 200'000, [&] { return table->index().draw(g); }), odds)) << scale;
    }
}

TEST(Weighted, IsEvenWithNoWeightsOrWithWeightsWhoseSumOverflows) {
    Generator g;
    for (const auto& weights : {std::vector<double>(), std::vector(3, DBL_MAX)}) {
        const auto table = Weighted<int>::create({0, 1, 2}, weights);
        EXPECT_TRUE(is_even(3, 90'000, [&] { return table->draw(g); }));
    }
    EXPECT_EQ(Weighted<std::string>::create({"only"})->draw(g), "only");
}

// Within a column the index changes at most once, so bisection counts the words that give each.
RC_GTEST_PROP(Weighted, GivesEachIndexItsShareOfAllWordsAndAZeroWeightNone, ()) {
    auto weights =
        *rc::gen::container<std::vector<float>>(rc::gen::element(0.0f, 1e-12f, 0.1f, 1.0f, 7.0f, 1e4f));
    weights.insert(weights.begin() + *rc::gen::inRange<int>(0, static_cast<int>(weights.size()) + 1), 1);
    const auto table = *alias_table(weights);
    const auto index_of = [&](std::uint64_t word) {
        return pick<float>(static_cast<std::uint32_t>(word), TableAt<float>{table.data()});
    };

    std::vector<double> words(weights.size());
    const std::uint64_t height = (1ULL << 32U) / table.front();
    for (std::uint64_t start = 0; start < 1ULL << 32U; start += height) {
        std::uint64_t same = 1;
        for (std::uint64_t step = height / 2; step > 0; step /= 2) {
            if (index_of(start + same + step - 1) == index_of(start)) same += step;
        }
        words.at(index_of(start)) += static_cast<double>(same);
        words.at(index_of(start + height - 1)) += static_cast<double>(height - same);
    }
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (std::size_t i = 0; i < weights.size(); ++i) {
        RC_ASSERT(std::abs(words[i] - weights[i] / sum * 0x1p32) <= (weights[i] == 0 ? 0 : 1.001));
    }
}

TEST(Weighted, FitsAmongManyItems) {
    std::vector<double> odds(10'000);
    for (std::size_t i = 0; i < odds.size(); ++i) odds[i] = static_cast<double>(i % 5) / 20'000;
    const WeightedIndex index = *WeightedIndex::create(odds);
    Generator g;
    EXPECT_TRUE(fits(tally(odds.size(), 2'000'000, [&] { return index.draw(g); }), odds));
}

TEST(Weighted, RefusesBadWeights) {
    const auto refusal = [](const std::vector<double>& weights) {
        return error_of(Weighted<char>::create({'a', 'b'}, weights));
    };
    EXPECT_THAT(refusal({1, -1}), HasSubstr("index 1 is negative"));
    EXPECT_THAT(refusal({NAN, 1}), HasSubstr("index 0 is not finite"));
    EXPECT_THAT(refusal({1, INFINITY}), HasSubstr("index 1 is not finite"));
    EXPECT_THAT(refusal({0, 0}), HasSubstr("every weight is zero"));
    EXPECT_THAT(refusal({1, 2, 3}), HasSubstr("weights, 3, is not the number of items, 2"));
    EXPECT_THAT(refusal({1}), HasSubstr("weights, 1, is not"));
    EXPECT_THAT(error_of(Weighted<char>::create({})), HasSubstr("nothing to choose"));
    EXPECT_THAT(error_of(WeightedIndex::for_items(SIZE_MAX)), HasSubstr("limit of 16777216"));
}

Chain<int> three_states() {
    return *Chain<int>::create(
        {{0, 1, 3}, {0, 2, 1}, {0, 0, 0}, {1, 0}, {1, 2}, {1, 2}, {2, 2, 9}, {2, 0, 1}});
}

TEST(Chain, StepsWithItsWeightsAndNeverMakesAForbiddenPair) {
    Chain<int> chain = three_states();
    Generator g;
    std::vector<int> sequence;
    chain.extend(g, sequence, 500'000);
    std::vector pairs(3, std::vector<double>(3));
    for (std::size_t i = 1; i < sequence.size(); ++i) ++pairs[sequence[i - 1]][sequence[i]];
    EXPECT_TRUE(fits(pairs[0], {0, 0.75, 0.25}));
    EXPECT_TRUE(fits(pairs[1], {1.0 / 3, 0, 2.0 / 3})) << "a pair that is listed twice has both weights";
    EXPECT_TRUE(fits(pairs[2], {0.1, 0, 0.9}));
}

TEST(Chain, StartsAnywhereUnlessToldWhatCameBefore) {
    const Chain<int> unused = three_states();
    Generator g;
    EXPECT_EQ(unused.last(), std::nullopt);
    EXPECT_TRUE(is_even(3, 9000, [&] { return Chain(unused).next(g); }));

    Chain<int> chain = unused;
    EXPECT_TRUE(
        fits(tally(3, 9000, [&] { return chain.continue_after(0) ? chain.next(g) : -1; }), {0, 0.75, 0.25}));
    EXPECT_THAT(error_of(chain.continue_after(7)), HasSubstr("no transition from this item"));
}

RC_GTEST_PROP(Chain, IsTheSameWhenExtendedInPiecesOrResumed,
              (std::uint64_t seed, const std::vector<std::uint8_t>& pieces)) {
    Generator g(seed);
    Chain<int> chain = three_states();
    std::vector<int> pieced;
    for (const std::size_t length : pieces) {
        chain.extend(g, pieced, length);
        if (const auto saved = std::exchange(chain, three_states()).last()) chain.continue_after(*saved);
    }
    Generator again(seed);
    std::vector<int> whole;
    three_states().extend(again, whole, pieced.size());
    RC_ASSERT(pieced == whole);
}

TEST(Chain, RefusesADeadEndOrABadWeight) {
    const auto refusal = [](const std::vector<Transition<std::string>>& transitions) {
        return error_of(Chain<std::string>::create(transitions));
    };
    EXPECT_THAT(refusal({{"log", "log"}, {"log", "rock"}}),
                AllOf(HasSubstr("index 1 leads to a dead end"), HasSubstr("\"rock\"")));
    EXPECT_THAT(refusal({{"log", "rock"}, {"rock", "log", 0}}), HasSubstr("dead end, \"rock\""));
    EXPECT_THAT(refusal({{"log", "log"}, {"rock", "log", 0}}), HasSubstr("starts at a dead end, \"rock\""));
    EXPECT_THAT(refusal({{"log", "log", -1}}), HasSubstr("index 0 needs a finite weight"));
    EXPECT_THAT(refusal({{"log", "log", NAN}}), HasSubstr("finite"));
    EXPECT_THAT(refusal({}), HasSubstr("at least one transition"));
    EXPECT_THAT(error_of(Chain<int>::create({{1, 2}})), HasSubstr("index 0 leads to a dead end;"));
}

}  // namespace
}  // namespace mote::random
