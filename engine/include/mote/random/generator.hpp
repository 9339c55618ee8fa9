#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>
#include <span>
#include <string_view>

#include <mote/isa.hpp>
#include <mote/random/density.hpp>
#include <mote/random/distribution.hpp>
#include <mote/random/seed.hpp>
#include <mote/result.hpp>

#include <mote/detail/begin.h>

namespace mote::random {

enum class Algorithm {
    philox,      ///< Philox4x32-10: 2^64 words for each of 2^64 seeds. The one to use.
    mulberry32,  ///< Matches JavaScript games and OpenGDD seed addresses. Repeats after 2^32 words.
    lcg87103,    ///< The classic particle generator. Poor: it repeats after 2^26 words.
};

/// "philox", "mulberry32" or "lcg87103".
std::string_view name(Algorithm algorithm);

/// Where lcg87103 starts unless it is told otherwise.
inline constexpr Seed classic_seed = 7919;

struct GeneratorOptions {
    Algorithm algorithm = Algorithm::philox;
    std::optional<Seed> seed{};  ///< When left out: 0, or classic_seed for lcg87103.
    std::optional<Isa> isa{};    ///< The fastest when left out. It never changes a value.
};

struct Fills;

/// A sequence of 32-bit words, and values made from them. It is a std::uniform_random_bit_generator.
///
/// A fill gives the values that as many single draws would, so calls can be cut and mixed freely. Each draw
/// takes one word unless it says otherwise. A generator is about 1 KiB, allocates nothing, and serves one
/// thread at a time; a copy goes on with the same sequence.
class Generator {
public:
    /// All that a saved game needs to keep.
    struct State {
        Algorithm algorithm = Algorithm::philox;
        std::uint64_t seed = 0;      ///< Seed::key for philox, Seed::state for the others.
        std::uint64_t position = 0;  ///< Words taken since the seed was set.

        bool operator==(const State&) const = default;
    };

    /// Philox.
    Generator() : Generator(Seed()) {}
    explicit Generator(Seed seed);

    static Generator mulberry32(Seed seed = 0);

    /// Fails for an even seed, which would shorten the period or stick at zero.
    static Result<Generator> lcg87103(Seed seed = classic_seed);

    static Result<Generator> create(const GeneratorOptions& options);

    // Seed and position

    Seed seed() const { return seed_; }

    /// Starts again from another seed. Only lcg87103 refuses any, and then nothing changes.
    Result<> set_seed(Seed seed);

    std::uint64_t position() const { return position_; }

    /// Both take constant time.
    void seek(std::uint64_t position) { position_ = buffered_until_ = position; }
    void jump(std::uint64_t words) { seek(position_ + words); }

    State state() const;

    /// Fails, changing nothing, for a state that no generator could have had.
    Result<> restore(const State& state);

    bool operator==(const Generator& other) const { return state() == other.state(); }

    // Words

    using result_type = std::uint32_t;
    static constexpr result_type min() { return 0; }
    static constexpr result_type max() { return UINT32_MAX; }

    result_type operator()() {
        if (position_ == buffered_until_) [[unlikely]]
            refill();
        return buffer_[position_++ % buffer_words];
    }

    void fill(std::span<std::uint32_t> words);

    // Even odds

    /// In [from, to), in 2^24 steps. `to` may be the lower end, and is returned only when it equals `from`.
    /// An end that is not finite gives NaN.
    float uniform(float from = 0, float to = 1);
    void fill_uniform(std::span<float> values, float from = 0, float to = 1);

    /// The same in 2^53 steps, from two words.
    double uniform_double(double from = 0, double to = 1);

    /// The word divided by 2^32, as JavaScript's Mulberry32 returns it.
    double fraction();

    /// From one end to the other, both included, in either order. To stay free of bias it sometimes takes
    /// more words; a range of more than 2^32 values takes them in pairs.
    template <std::integral Integer>
        requires(sizeof(Integer) <= sizeof(std::uint64_t))
    Integer integer(Integer one_end, Integer other_end) {
        const auto low = static_cast<std::uint64_t>(+std::min(one_end, other_end));
        const auto high = static_cast<std::uint64_t>(+std::max(one_end, other_end));
        const std::uint64_t value = low + up_to(high - low);
        return static_cast<Integer>(value);
    }

    /// True with exactly this probability: never at 0 or below (or NaN), always at 1 or above. Once in 2^32
    /// tosses it takes another word.
    bool coin(double probability = 0.5);

    /// An iterator to one of the items, or their end if there are none.
    template <std::ranges::random_access_range Items>
    std::ranges::borrowed_iterator_t<Items> choose(Items&& items) {
        const auto count = std::ranges::distance(items);
        return std::ranges::begin(items) + (count == 0 ? 0 : integer<decltype(+count)>(0, count - 1));
    }

    /// One of a list written in place: `choose({"north", "south"})`.
    template <class Item, std::size_t count>
    Item choose(Item (&&items)[count]) {
        return std::move(items[up_to(count - 1)]);
    }

    /// Fisher and Yates's shuffle. Unlike std::shuffle, it is the same with every standard library.
    template <std::ranges::random_access_range Items>
    void shuffle(Items&& items) {
        const auto first = std::ranges::begin(items);
        for (auto last = std::ranges::distance(items) - 1; last > 0; --last) {
            std::ranges::iter_swap(first + last, first + integer<decltype(last)>(0, last));
        }
    }

    // Shaped odds

    /// `middle + s * half_width` of a finite range, where s in [-1, 1] is drawn as an effect draws it.
    /// Distribution::curve alone has no points, and so is level.
    float shaped(Distribution distribution, float low = -1, float high = 1);
    float shaped(const Density& density, float low = -1, float high = 1);
    void fill_shaped(std::span<float> values, Distribution distribution, float low = -1, float high = 1);
    void fill_shaped(std::span<float> values, const Density& density, float low = -1, float high = 1);

    /// A true normal distribution, with tails out to 6.2 sigma. Distribution::gaussian stops at 3.
    float normal(float mean = 0, float sigma = 1);
    void fill_normal(std::span<float> values, float mean = 0, float sigma = 1);

    /// Words are made this many at a time, with SIMD, so single draws are fast too.
    static constexpr std::size_t buffer_words = 256;

private:
    friend class WeightedIndex;

    /// What a group of the buffer's words gives under a costly distribution. Sixteen at once, with SIMD, take
    /// little longer than one alone.
    struct Lookahead {
        static constexpr std::size_t size = 16;
        static constexpr std::size_t none = buffer_words;
        std::size_t first = none;  ///< The group's place in the buffer.
        float values[size]{};
    };

    void refill();

    /// The next word's value. `convert` is as below.
    template <class Convert>
    float take_ahead(Lookahead& lookahead, Convert convert);

    /// Calls `convert(words, count, values)` until `values` is full.
    template <class Value, class Convert>
    void convert_words(std::span<Value> values, Convert convert);

    void fill_picks(std::span<std::uint32_t> indices, const std::uint32_t* alias_table);

    /// Lemire's method (2019): the product's high half, drawn again if its low half marks a surplus word.
    std::uint64_t up_to(std::uint64_t most) {
        if (most >= max()) [[unlikely]]
            return most == max() ? (*this)() : wide_up_to(most);
        const auto count = static_cast<std::uint32_t>(most + 1);
        for (;;) {
            const std::uint64_t product = std::uint64_t{(*this)()} * count;
            const auto low = static_cast<std::uint32_t>(product);
            if (low >= count || low >= (0U - count) % count) [[likely]]
                return product >> 32U;
        }
    }

    std::uint64_t wide_up_to(std::uint64_t most);
    std::uint64_t wide_word();

    alignas(16) std::uint32_t buffer_[buffer_words]{};  ///< Word p is at p % buffer_words.
    std::uint64_t position_ = 0;
    std::uint64_t buffered_until_ = 0;  ///< The position at which the buffer runs out.
    const Fills* fills_;
    Lookahead normals_;
    Lookahead gaussians_;
    Seed seed_;
    Algorithm algorithm_ = Algorithm::philox;
};

}  // namespace mote::random

#include <mote/detail/end.h>
