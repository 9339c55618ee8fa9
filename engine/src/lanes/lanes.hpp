#pragma once

// The lane vocabulary, and its definition for one lane.
//
// A kernel is a template over L, a lane type of floats: `float`, `Simd<float, Set>` or `Traced<float>`.
// Each comes with signed and unsigned 32-bit integers and a mask, the usual operators (`&&`, `||` and `!` on
// masks), and the functions below. Every one of them gives the bits that it gives here.

#include <array>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

namespace mote::lanes {

/// Maps a lane type to its siblings: `With<T>` holds as many T as V holds values.
template <class V>
struct Family {
    template <class T>
    using With = typename V::template With<T>;
};

template <class V>
    requires std::is_arithmetic_v<V>
struct Family<V> {
    template <class T>
    using With = T;
};

template <class L>
using Float = L;
template <class L>
using Int = typename Family<L>::template With<std::int32_t>;
template <class L>
using Uint = typename Family<L>::template With<std::uint32_t>;
template <class L>
using Mask = decltype(std::declval<L>() < std::declval<L>());

/// Values in a CPU lane type.
template <class V>
inline constexpr unsigned width = sizeof(V) / sizeof(float);

template <class T>
concept Word = std::same_as<T, float> || std::same_as<T, std::int32_t> || std::same_as<T, std::uint32_t>;

template <class T>
    requires std::is_arithmetic_v<T>
constexpr T select(bool mask, T yes, T no) {
    return mask ? yes : no;
}

/// Returns `a` when the two are equal or unordered, as does max.
template <Word T>
constexpr T min(T a, T b) {
    return b < a ? b : a;
}

template <Word T>
constexpr T max(T a, T b) {
    return a < b ? b : a;
}

/// Correctly rounded on CPUs but not on GPUs, like division.
inline float sqrt(std::same_as<float> auto x) {
    return __builtin_sqrtf(x);
}

/// The as_ functions keep the bits; the to_ functions keep the value.
constexpr float as_float(Word auto x) {
    return std::bit_cast<float>(x);
}

constexpr std::int32_t as_int(Word auto x) {
    return std::bit_cast<std::int32_t>(x);
}

constexpr std::uint32_t as_uint(Word auto x) {
    return std::bit_cast<std::uint32_t>(x);
}

constexpr float to_float(std::same_as<std::int32_t> auto x) {
    return static_cast<float>(x);
}

/// Rounds towards zero. |x| must be below 2^31.
constexpr std::int32_t to_int(std::same_as<float> auto x) {
    return static_cast<std::int32_t>(x);
}

/// A 64-bit number in two words.
template <class U>
struct Wide {
    U low, high;
};

constexpr Wide<std::uint32_t> multiply_wide(std::uint32_t a, std::uint32_t b) {
    const std::uint64_t product = std::uint64_t{a} * b;
    return {static_cast<std::uint32_t>(product), static_cast<std::uint32_t>(product >> 32U)};
}

// What follows touches memory or looks across lanes, so only CPU lanes have it.

/// Bit i is lane i.
constexpr unsigned lane_bits(bool mask) {
    return mask ? 1 : 0;
}

/// `memory` holds 32-bit words and needs no further alignment.
template <class V>
V load(const void* memory) {
    if constexpr (Word<V>) {
        V value;
        std::memcpy(&value, memory, sizeof value);
        return value;
    } else {
        return V::load(memory);
    }
}

void store(void* memory, Word auto value) {
    std::memcpy(memory, &value, sizeof value);
}

/// Like store, but the compiler may take it that nothing but words has changed, and so keep other values in
/// registers.
inline void store_words(std::uint32_t* memory, std::uint32_t value) {
    *memory = value;
}

/// The word `table[index]` for each lane. Indices are below 2^31.
inline std::uint32_t gather(const void* table, std::uint32_t index) {
    return load<std::uint32_t>(static_cast<const std::uint32_t*>(table) + index);
}

/// Likewise, with an index for each lane in memory.
template <class L>
Uint<L> gather_at(const std::uint32_t* table, const std::uint32_t* indices) {
    if constexpr (width<L> == 1) {
        return table[*indices];
    } else {
        return [&]<std::size_t... Lane>(std::index_sequence<Lane...>) {
            return Uint<L>::of(table[indices[Lane]]...);
        }(std::make_index_sequence<width<L>>());
    }
}

/// Like gather, and much faster for a few floats. Indices are below `count`, but the table has at least 16.
inline float gather_among(const float* table, std::uint32_t /*count*/, std::uint32_t index) {
    return load<float>(table + index);
}

/// 0, 1, 2, ... across the lanes.
template <class L>
Uint<L> lane_numbers() {
    static constexpr std::uint32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load<Uint<L>>(numbers);
}

/// Of floats or signed words.
template <class V>
auto largest_lane(V values) {
    std::conditional_t<std::same_as<V, Int<V>>, std::int32_t, float> each[width<V>];
    store(each, values);
    auto largest = each[0];
    for (const auto value : each) largest = max(largest, value);
    return largest;
}

/// The numbers of the lanes whose bits are set, from the lowest, and then any lanes.
template <class L>
Uint<L> set_lanes(unsigned bits) {
    static constexpr auto of_byte = [] {
        std::array<std::array<std::uint32_t, 8>, 256> table{};
        for (unsigned byte = 0; byte < table.size(); ++byte) {
            for (unsigned left = byte, next = 0; left != 0; left &= left - 1)
                table[byte][next++] = std::countr_zero(left);
        }
        return table;
    }();
    if constexpr (width<L> <= 8) {
        return load<Uint<L>>(&of_byte[bits]);
    } else {
        std::uint32_t numbers[16] = {};
        std::memcpy(numbers, &of_byte[bits & 0xFFU], sizeof of_byte[0]);
        const int low = std::popcount(bits & 0xFFU);
        for (int next = 0; next < 8; ++next) numbers[low + next] = of_byte[bits >> 8U][next] + 8;
        return load<Uint<L>>(numbers);
    }
}

/// Interleaves two values: `low` then `high` hold a0 b0 a1 b1 ...
template <Word T>
constexpr Wide<T> zip(T a, T b) {
    return {a, b};
}

/// Vectors that hold a0 b0 a1 b1 ...
template <class V>
std::array<V, 2> interleave(V a, V b) {
    const auto pairs = zip(a, b);
    return {pairs.low, pairs.high};
}

/// Vectors that hold a0 b0 c0 d0 a1 b1 c1 d1 ...
template <class V>
std::array<V, 4> interleave(V a, V b, V c, V d) {
    const auto even = zip(a, c);
    const auto odd = zip(b, d);
    const auto first = zip(even.low, odd.low);
    const auto second = zip(even.high, odd.high);
    return {first.low, first.high, second.low, second.high};
}

/// Like store, for data that is too large for the caches: it spares reading the old contents. `memory` is
/// aligned to the vector, and finish_stores follows before anyone else reads it.
void store_past_cache(void* memory, Word auto value) {
    store(memory, value);
}

inline void finish_stores() {
#if defined(__x86_64__)
    __builtin_ia32_sfence();
#endif
}

constexpr std::size_t cache_line = 64;
constexpr std::uint32_t words_in_line = cache_line / sizeof(float);

/// Asks for so many words to be brought near, from any address. GCC drops a call to a function that only
/// prefetches, unless it has inlined it first.
template <unsigned Words>
[[gnu::always_inline]] inline void prefetch(std::uintptr_t address) {
#pragma GCC unroll 16
    for (unsigned word = 0; word < Words; word += words_in_line)
        __builtin_prefetch(reinterpret_cast<const void*>(address + word * sizeof(float)), 0, 2);
}

}  // namespace mote::lanes
