#include <bit>
#include <set>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <mote/random.hpp>

#include "checks.hpp"
#include "random/keys.hpp"

namespace mote::random {
namespace {

using testing::HasSubstr;

TEST(Seed, HashesTextWithFnv1a) {
    EXPECT_EQ(Seed("run-7:floor:3:stream:layout").state(), 4017432963U);
    EXPECT_EQ(Seed("").state(), 0x811C9DC5U);
    EXPECT_EQ(Seed("foobar").state(), 0xBF9CF968U);
    EXPECT_EQ(Seed("foobar").key(), split_mix(0x85944171F73967E8U));
    EXPECT_EQ(split_mix(0), 0xE220A8397B1DCDAFU);
    // The two bytes of an e with an acute accent, which must not be read as signed.
    EXPECT_EQ(Seed("\xC3\xA9").state(), (((0x811C9DC5U ^ 0xC3U) * 0x01000193U) ^ 0xA9U) * 0x01000193U);
}

TEST(Seed, KeepsApartTextsWhoseShortHashesCollide) {
    ASSERT_EQ(Seed("costarring").state(), Seed("liquid").state());
    EXPECT_NE(Seed("costarring").key(), Seed("liquid").key());
}

TEST(Seed, ReadsDigitsAloneAsANumber) {
    EXPECT_EQ(*Seed::parse("42"), Seed(42));
    EXPECT_EQ(*Seed::parse("007"), Seed(7));
    EXPECT_EQ(*Seed::parse("18446744073709551615"), Seed(UINT64_MAX));
    for (const char* text : {"-1", "4.2", "0x10", "42 ", "Été à Paris", "7:floor:1"}) {
        EXPECT_EQ(*Seed::parse(text), Seed(text)) << text;
    }
    EXPECT_THAT(error_of(Seed::parse("18446744073709551616")), HasSubstr("past the largest number"));
    EXPECT_THAT(error_of(Seed::parse("")), HasSubstr("empty"));
}

TEST(Seed, AFreshOneDiffersAndCanBeRepeated) {
    const Seed fresh = *Seed::fresh();
    EXPECT_NE(fresh, *Seed::fresh());
    EXPECT_EQ(*Seed::parse(std::to_string(fresh.key())), fresh);
}

TEST(SeedAddress, IsBuiltAndParsed) {
    const SeedAddress address{"World 1", {{"chunk-x", -4}, {"level2", 0}}, "terrain"};
    const std::string text = "World 1:chunk-x:-4:level2:0:stream:terrain";
    EXPECT_EQ(*address.text(), text);
    EXPECT_EQ(*address.seed(), Seed(text));
    EXPECT_EQ(*SeedAddress::parse(text), address);
    EXPECT_EQ(*SeedAddress::parse("stream:stream:stream"), (SeedAddress{"stream", {}, "stream"}));
}

TEST(SeedAddress, NamesWhatIsMalformed) {
    const std::pair<const char*, const char*> cases[] = {
        {":floor:3", "must begin with a text seed"},
        {"run:", "unit \"\" must be"},
        {"run:floor", "unit \"floor\" needs an index"},
        {"run:floor:", "index \"\" must be"},
        {"run:floor:3:", "unit \"\" must be"},
        {"run:Floor:3", "unit \"Floor\" must be lowercase kebab-case"},
        {"run:boss_room:3", "kebab-case"},
        {"run:-a:3", "kebab-case"},
        {"run:a-:3", "kebab-case"},
        {"run:a--b:3", "kebab-case"},
        {"run:floor:+3", "index \"+3\""},
        {"run:floor:03", "index \"03\""},
        {"run:floor:-0", "index \"-0\""},
        {"run:floor:-", "index \"-\""},
        {"run:floor:3.5", "index \"3.5\""},
        {"run:floor:3\r\n", "index \"3??\""},
        {"run:floor:9223372036854775808", "64-bit"},
        {"run:stream", "needs a name"},
        {"run:stream:", "stream name \"\""},
        {"run:stream:Loot", "stream name \"Loot\""},
        {"run:stream:loot:floor:3", "nothing may follow stream \"loot\""},
        {"run:stream:a:stream:b", "nothing may follow"},
    };
    for (const auto& [text, cause] : cases)
        EXPECT_THAT(error_of(Seed::parse(text)), HasSubstr(cause)) << text;
}

TEST(SeedAddress, RefusesFieldsThatWouldReadBackDifferently) {
    EXPECT_THAT(error_of(SeedAddress{"run:floor:3"}.seed()), HasSubstr("colon"));
    EXPECT_THAT(error_of(SeedAddress{}.seed()), HasSubstr("text seed"));
    EXPECT_THAT(error_of(SeedAddress{"run", {{"a:1:b", 2}}}.seed()), HasSubstr("kebab-case"));
    EXPECT_THAT(error_of(SeedAddress{"run", {{"stream", 2}}}.seed()), HasSubstr("cannot be a unit"));
    EXPECT_THAT(error_of(SeedAddress{"run", {}, "Loot"}.seed()), HasSubstr("stream name"));
}

TEST(SeedAddress, KeepsItsMessageShortAndItsCharactersWhole) {
    std::string text = "run:x";
    for (int i = 0; i < 100'000; ++i) text += "é";
    const std::string message = error_of(SeedAddress::parse(text));
    EXPECT_LT(message.size(), 300U);
    EXPECT_THAT(message, testing::Not(HasSubstr("\xC3.")));
}

RC_GTEST_PROP(SeedAddress, ReadsBackWhatItWrites,
              (const std::vector<std::int64_t>& indices, bool has_stream)) {
    const auto any_name = rc::gen::element<std::string>("a", "9", "chunk-x", "streams", "wave-2-b");
    SeedAddress address{*rc::gen::nonEmpty<std::string>(), {}, has_stream ? *any_name : ""};
    std::ranges::replace(address.root, ':', ';');
    for (const std::int64_t index : indices) address.parts.push_back({*any_name, index});
    RC_ASSERT(*SeedAddress::parse(*address.text()) == address);
}

TEST(DerivedKeys, OfNeighbouringKeysAndNumbersAreUnrelated) {
    std::set<std::uint64_t> keys;
    double flipped = 0;
    for (std::uint64_t key = 0; key < 200; ++key) {
        for (std::uint64_t number = 0; number < 200; ++number) {
            keys.insert(derive_key(key, number));
            flipped += std::popcount(derive_key(key, number) ^ derive_key(key, number + 1));
        }
    }
    EXPECT_EQ(keys.size(), 40'000U);
    EXPECT_NEAR(flipped / 40'000, 32, 0.1);
}

}  // namespace
}  // namespace mote::random
