#include "cpu/radix_sort.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include <gtest/gtest.h>

#include "lanes/math.hpp"

namespace mote::cpu {
namespace {

TEST(RadixSort, AgreesWithAComparisonSortWhateverTheSpreadOfTheKeys) {
    std::mt19937 random;
    RadixSort sorter;
    for (int trial = 0; trial < 300; ++trial) {
        const std::uint32_t count =
            trial % 50 < 2 ? 300000 : random() % (2U << random() % 18);  // The largest are divided first.
        std::vector<std::uint32_t> first(count), second(count), last(count);
        const auto fill = [&](std::vector<std::uint32_t>& words) {
            const std::uint32_t base = random();
            const std::uint32_t mask = (std::uint64_t{1} << random() % 33) - 1;
            const bool skewed = random() % 2 == 0;
            for (std::uint32_t& word : words)
                word = base + ((random() & mask) >> (skewed ? random() % 32 : 0));
        };
        fill(first);
        fill(second);
        const bool depths = trial % 2 == 1;
        if (trial % 4 == 1) {
            std::cauchy_distribution<float> depth(0, std::exp2(static_cast<float>(random() % 200) - 100));
            for (std::uint32_t& word : first) word = lanes::ordered_word(depth(random));
        }
        std::iota(last.begin(), last.end(), 0);
        std::ranges::shuffle(last, random);

        std::vector<std::uint32_t> expected = last;
        std::ranges::sort(expected, {}, [&](std::uint32_t index) {
            return std::tuple(first[index], second[index], last[index]);
        });
        const std::array<const std::uint32_t*, 3> words{first.data(), second.data(), last.data()};
        ASSERT_TRUE(std::ranges::equal(sorter.sort(words, count, depths), expected, {}, RadixSort::index))
            << trial;
    }
}

}  // namespace
}  // namespace mote::cpu
