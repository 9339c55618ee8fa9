// Compiled once for each instruction set.

#include "random/fills.hpp"

#include "lanes/native.hpp"
#include "random/philox.hpp"
#include "random/ranges.hpp"

namespace mote::random {
namespace {

using L = Native;
using U = Uint<L>;
using Words = Fills::Words;

constexpr std::uint32_t buffer_words = Generator::buffer_words;

/// Several vectors as one lane type. Each round of Philox waits for the last, so one vector alone would
/// leave the multipliers idle.
struct Interleaved {
    static constexpr unsigned count = native_isa == Isa::scalar ? 2 : 4;
    U vectors[count];

    Interleaved() = default;
    Interleaved(std::uint32_t value) {
        each([&](unsigned i) { vectors[i] = value; });
    }

    static void each(auto visit) {
#pragma GCC unroll 4
        for (unsigned i = 0; i < count; ++i) visit(i);
    }

    friend Interleaved operator^(Interleaved a, const Interleaved& b) {
        each([&](unsigned i) { a.vectors[i] = a.vectors[i] ^ b.vectors[i]; });
        return a;
    }

    friend Interleaved operator+(Interleaved a, const Interleaved& b) {
        each([&](unsigned i) { a.vectors[i] = a.vectors[i] + b.vectors[i]; });
        return a;
    }

    friend Wide<Interleaved> multiply_wide(const Interleaved& a, const Interleaved& b) {
        Wide<Interleaved> products;
        each([&](unsigned i) {
            using lanes::multiply_wide;
            const Wide<U> product = multiply_wide(a.vectors[i], b.vectors[i]);
            products.low.vectors[i] = product.low;
            products.high.vectors[i] = product.high;
        });
        return products;
    }
};

Wide<Interleaved> halves(std::uint64_t number) {
    return {static_cast<std::uint32_t>(number), static_cast<std::uint32_t>(number >> 32U)};
}

/// Word p is word p % 4 of the block whose counter is p / 4.
void philox_words(std::uint64_t key, std::uint64_t position, std::uint32_t* out) {
    const Wide<Interleaved> first = halves(position / 4);
    for (std::uint32_t block = 0; block < buffer_words / 4; block += Interleaved::count * width<L>) {
        Interleaved offsets;
        Interleaved::each(
            [&](unsigned i) { offsets.vectors[i] = lane_numbers<L>() + (block + i * width<L>); });
        const auto words = philox_block<Interleaved>({first.low + offsets, first.high, 0U, 0U}, halves(key));
        Interleaved::each([&](unsigned i) {
            std::uint32_t* next = out + std::size_t{4} * (block + i * width<L>);
            for (const U vector : interleave(words[0].vectors[i], words[1].vectors[i], words[2].vectors[i],
                                             words[3].vectors[i])) {
                store(std::exchange(next, next + width<L>), vector);
            }
        });
    }
}

void mulberry32_words(std::uint32_t seed, std::uint32_t position, std::uint32_t* out) {
    constexpr std::uint32_t increment = 0x6D2B79F5;
    U state = (lane_numbers<L>() + (position + 1)) * increment + seed;
    for (std::uint32_t i = 0; i < buffer_words; i += width<L>) {
        U t = (state ^ (state >> 15U)) * (state | 1U);
        t = t ^ (t + (t ^ (t >> 7U)) * (t | 61U));
        store(out + i, t ^ (t >> 14U));
        state = state + increment * width<L>;
    }
}

void lcg87103_words(std::uint32_t state, std::uint32_t position, std::uint32_t* out) {
    struct Powers {
        std::uint32_t after[buffer_words]{87103};  ///< The multiplier to the power i + 1.

        constexpr Powers() {
            for (std::uint32_t i = 1; i < buffer_words; ++i) after[i] = after[i - 1] * after[0];
        }
    };
    static constexpr Powers powers;
    for (std::uint32_t square = powers.after[0]; position != 0; position >>= 1U, square *= square) {
        state *= (position & 1U) != 0 ? square : 1;
    }
    for (std::uint32_t i = 0; i < buffer_words; i += width<L>) {
        store(out + i, load<U>(powers.after + i) * state);
    }
}

MOTE_KERNEL void make_words(const Generator::State& state, std::uint32_t* out) {
    const auto small_seed = static_cast<std::uint32_t>(state.seed);
    const auto small_position = static_cast<std::uint32_t>(state.position);
    switch (state.algorithm) {
    case Algorithm::philox: return philox_words(state.seed, state.position, out);
    case Algorithm::mulberry32: return mulberry32_words(small_seed, small_position, out);
    case Algorithm::lcg87103: return lcg87103_words(small_seed, small_position, out);
    }
}

/// Stores `make(word)` for each word. A count that is no multiple of the width makes some values twice.
template <class Value>
void convert(Words words, std::size_t count, Value* out, auto make) {
    if (count < width<L>) [[unlikely]] {
        std::uint32_t padded[width<L>]{};
        std::memcpy(padded, words, count * sizeof *words);
        const auto values = make(load<U>(padded));
        std::memcpy(out, &values, count * sizeof *out);
        return;
    }
    const std::size_t last = count - width<L>;
    for (std::size_t i = 0; i < last; i += width<L>) store(out + i, make(load<U>(words + i)));
    store(out + last, make(load<U>(words + last)));
}

MOTE_KERNEL void make_uniform(Words words, std::size_t count, float* out, float from, float to) {
    convert(words, count, out, [=](U word) { return lerp_half_open<L>(unit<L>(word), from, to); });
}

template <Distribution distribution>
MOTE_KERNEL void make_shaped(Words words, std::size_t count, float* out, float low, float high,
                             Words density_table) {
    const Spread<L> spread(low, high);
    convert(words, count, out,
            [=](U word) { return spread(shape<L>(distribution, word, TableAt<L>{density_table})); });
}

MOTE_KERNEL void make_normal(Words words, std::size_t count, float* out, float mean, float sigma) {
    convert(words, count, out, [=](U word) { return mean + sigma * standard_normal<L>(word); });
}

MOTE_KERNEL void make_picks(Words words, std::size_t count, std::uint32_t* out, Words alias_table) {
    convert(words, count, out, [=](U word) { return pick<L>(word, TableAt<L>{alias_table}); });
}

}  // namespace

template <Isa isa>
const Fills& fills_for() {
    using enum Distribution;
    static constexpr Fills fills{.words = make_words,
                                 .uniform = make_uniform,
                                 .shaped = {make_shaped<uniform>, make_shaped<pinch>, make_shaped<bowl>,
                                            make_shaped<cubic>, make_shaped<gaussian>, make_shaped<curve>},
                                 .normal = make_normal,
                                 .picks = make_picks};
    return fills;
}

template const Fills& fills_for<native_isa>();

}  // namespace mote::random
