#pragma once

// Philox keys from other keys and from text. Changing either function changes every particle.

#include <cstdint>
#include <string_view>

namespace mote::random {

/// One step of SplitMix64 (Steele, Lea and Flood, 2014): one-to-one, and each bit in flips half the bits out.
constexpr std::uint64_t split_mix(std::uint64_t x) {
    x += 0x9E3779B97F4A7C15U;
    x = (x ^ (x >> 30U)) * 0xBF58476D1CE4E5B9U;
    x = (x ^ (x >> 27U)) * 0x94D049BB133111EBU;
    return x ^ (x >> 31U);
}

/// The key of child `number` of `key`. Two children of one key never share a key, nor does the same child of
/// two keys.
constexpr std::uint64_t derive_key(std::uint64_t key, std::uint64_t number) {
    return split_mix(split_mix(key) + number);
}

/// The FNV-1a hash of the bytes, at the width of Hash.
template <class Hash>
constexpr Hash fnv1a(std::string_view text, Hash basis, Hash prime) {
    Hash hash = basis;
    for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * prime;
    return hash;
}

/// 64-bit FNV-1a, then split_mix.
constexpr std::uint64_t hash_text(std::string_view text) {
    return split_mix(fnv1a<std::uint64_t>(text, 0xCBF29CE484222325U, 0x100000001B3U));
}

}  // namespace mote::random
