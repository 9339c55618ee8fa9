#pragma once

// The few operations that xsimd lacks, or defines differently from one version or target to the next.
// A translation unit sees only the widest set that its flags allow.

// GCC 12 mistakes the "don't care" operand of its own AVX-512 intrinsics for a fault (its bug 105593).
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <xsimd/xsimd.hpp>
#pragma GCC diagnostic pop

#include "lanes/lanes.hpp"

namespace mote::lanes {

constexpr std::int16_t largest_half = 0x7BFF;

#if defined(__AVX512BW__)

struct Avx512 {
    using Arch = xsimd::avx512bw;
    struct Pair {
        __m512i low, high;
    };

    static __m512 min(__m512 a, __m512 b) { return _mm512_min_ps(b, a); }
    static __m512 max(__m512 a, __m512 b) { return _mm512_max_ps(b, a); }
    static __m512 sqrt(__m512 x) { return _mm512_sqrt_ps(x); }
    static void store_past_cache(float* memory, __m512 x) { _mm512_stream_ps(memory, x); }
    static unsigned lane_bits(__mmask16 mask) { return mask; }

    static Pair multiply_wide(__m512i a, __m512i b) {
        const __m512i even = _mm512_mul_epu32(a, b);
        const __m512i odd = _mm512_mul_epu32(_mm512_srli_epi64(a, 32), _mm512_srli_epi64(b, 32));
        return {_mm512_mask_shuffle_epi32(even, 0xAAAA, odd, _MM_PERM_CCAA),
                _mm512_mask_shuffle_epi32(odd, 0x5555, even, _MM_PERM_DDBB)};
    }

    static Pair zip(__m512i a, __m512i b) {
        const __m512i low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
        const __m512i high = _mm512_add_epi32(low, _mm512_set1_epi32(8));
        return {_mm512_permutex2var_epi32(a, low, b), _mm512_permutex2var_epi32(a, high, b)};
    }

    static __m512i gather(const void* table, __m512i index) {
        return _mm512_i32gather_epi32(index, table, 4);
    }

    static constexpr std::uint32_t shuffled = 16;
    static __m512 shuffle(const float* table, __m512i index) {
        return _mm512_permutexvar_ps(index, _mm512_loadu_ps(table));
    }

    static constexpr bool has_halves = true;
    static Pair interleave_halves(__m512 r, __m512 g, __m512 b, __m512 a) {
        const auto join = [](__m512 x, __m512 y) {
            const __m512i both =
                _mm512_inserti64x4(_mm512_castsi256_si512(_mm512_cvtps_ph(x, 0)), _mm512_cvtps_ph(y, 0), 1);
            return _mm512_min_epi16(both, _mm512_set1_epi16(largest_half));
        };
        constexpr long long first = 0x0030'0020'0010'0000, next = 0x0001'0001'0001'0001;
        const __m512i low =
            _mm512_setr_epi64(first, first + next, first + 2 * next, first + 3 * next, first + 4 * next,
                              first + 5 * next, first + 6 * next, first + 7 * next);
        const __m512i high = _mm512_add_epi16(low, _mm512_set1_epi16(8));
        const __m512i rg = join(r, g);
        const __m512i ba = join(b, a);
        return {_mm512_permutex2var_epi16(rg, low, ba), _mm512_permutex2var_epi16(rg, high, ba)};
    }
};
using Instructions = Avx512;

#elif defined(__AVX2__)

struct Avx2 {
    using Arch = xsimd::avx2;
    struct Pair {
        __m256i low, high;
    };
    struct Quad {
        Pair low, high;
    };

    static __m256 min(__m256 a, __m256 b) { return _mm256_min_ps(b, a); }
    static __m256 max(__m256 a, __m256 b) { return _mm256_max_ps(b, a); }
    static __m256 sqrt(__m256 x) { return _mm256_sqrt_ps(x); }
    static void store_past_cache(float* memory, __m256 x) { _mm256_stream_ps(memory, x); }
    static unsigned lane_bits(__m256 mask) { return static_cast<unsigned>(_mm256_movemask_ps(mask)); }

    static Pair multiply_wide(__m256i a, __m256i b) {
        const __m256i even = _mm256_mul_epu32(a, b);
        const __m256i odd = _mm256_mul_epu32(_mm256_srli_epi64(a, 32), _mm256_srli_epi64(b, 32));
        return {_mm256_mullo_epi32(a, b), _mm256_blend_epi32(_mm256_srli_epi64(even, 32), odd, 0xAA)};
    }

    static Pair zip(__m256i a, __m256i b) {
        const __m256i low = _mm256_unpacklo_epi32(a, b);
        const __m256i high = _mm256_unpackhi_epi32(a, b);
        return {_mm256_permute2x128_si256(low, high, 0x20), _mm256_permute2x128_si256(low, high, 0x31)};
    }

    /// Crossing from one half of a register to the other is slow, and zips would do it twice.
    static Quad interleave(__m256i a, __m256i b, __m256i c, __m256i d) {
        const Pair ab{_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b)};
        const Pair cd{_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d)};
        const auto join = [](__m256i x, __m256i y) {
            const __m256i first = _mm256_unpacklo_epi64(x, y);
            const __m256i second = _mm256_unpackhi_epi64(x, y);
            return Pair{_mm256_inserti128_si256(first, _mm256_castsi256_si128(second), 1),
                        _mm256_permute2x128_si256(first, second, 0x31)};
        };
        const Pair early = join(ab.low, cd.low);
        const Pair late = join(ab.high, cd.high);
        return {{early.low, late.low}, {early.high, late.high}};
    }

    // AVX2's gather is left out. It gains nothing at 8 lanes, and qemu 7.2 gets it wrong with ymm4 as the
    // index.

    static constexpr std::uint32_t shuffled = 8;
    static __m256 shuffle(const float* table, __m256i index) {
        return _mm256_permutevar8x32_ps(_mm256_loadu_ps(table), index);
    }

    static constexpr bool has_halves = true;
    static Pair interleave_halves(__m256 r, __m256 g, __m256 b, __m256 a) {
        const auto join = [](__m256 x, __m256 y) {
            const __m256i both = _mm256_setr_m128i(_mm256_cvtps_ph(x, 0), _mm256_cvtps_ph(y, 0));
            return _mm256_min_epi16(both, _mm256_set1_epi16(largest_half));
        };
        const __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
        const __m256i rb = join(r, b);
        const __m256i ga = join(g, a);
        return {_mm256_permutevar8x32_epi32(_mm256_unpacklo_epi16(rb, ga), order),
                _mm256_permutevar8x32_epi32(_mm256_unpackhi_epi16(rb, ga), order)};
    }
};
using Instructions = Avx2;

#elif defined(__x86_64__)

struct Sse2 {
    using Arch = xsimd::sse2;
    struct Pair {
        __m128i low, high;
    };

    static __m128 min(__m128 a, __m128 b) { return _mm_min_ps(b, a); }
    static __m128 max(__m128 a, __m128 b) { return _mm_max_ps(b, a); }
    static __m128 sqrt(__m128 x) { return _mm_sqrt_ps(x); }
    static void store_past_cache(float* memory, __m128 x) { _mm_stream_ps(memory, x); }
    static unsigned lane_bits(__m128 mask) { return static_cast<unsigned>(_mm_movemask_ps(mask)); }

    static Pair multiply_wide(__m128i a, __m128i b) {
        const Pair products =
            zip(_mm_mul_epu32(a, b), _mm_mul_epu32(_mm_srli_epi64(a, 32), _mm_srli_epi64(b, 32)));
        return {_mm_unpacklo_epi64(products.low, products.high),
                _mm_unpackhi_epi64(products.low, products.high)};
    }

    static Pair zip(__m128i a, __m128i b) { return {_mm_unpacklo_epi32(a, b), _mm_unpackhi_epi32(a, b)}; }

    static constexpr bool has_halves = false;
};
using Instructions = Sse2;

#else

struct Neon {
    using Arch = xsimd::neon64;
    struct Pair {
        uint32x4_t low, high;
    };

    // NEON's own minimum and maximum order the two zeros, and x86's do not.
    static float32x4_t min(float32x4_t a, float32x4_t b) { return vbslq_f32(vcltq_f32(b, a), b, a); }
    static float32x4_t max(float32x4_t a, float32x4_t b) { return vbslq_f32(vcltq_f32(a, b), b, a); }
    static float32x4_t sqrt(float32x4_t x) { return vsqrtq_f32(x); }
    // Arm spots streams itself.
    static void store_past_cache(float* memory, float32x4_t x) { vst1q_f32(memory, x); }
    static unsigned lane_bits(uint32x4_t mask) { return vaddvq_u32(vandq_u32(mask, uint32x4_t{1, 2, 4, 8})); }

    static Pair multiply_wide(uint32x4_t a, uint32x4_t b) {
        const uint32x4_t first = vreinterpretq_u32_u64(vmull_u32(vget_low_u32(a), vget_low_u32(b)));
        const uint32x4_t second = vreinterpretq_u32_u64(vmull_high_u32(a, b));
        return {vuzp1q_u32(first, second), vuzp2q_u32(first, second)};
    }

    static Pair zip(uint32x4_t a, uint32x4_t b) { return {vzip1q_u32(a, b), vzip2q_u32(a, b)}; }

    static constexpr std::uint32_t shuffled = 8;
    static float32x4_t shuffle(const float* table, uint32x4_t index) {
        const uint8x16_t bytes =
            vreinterpretq_u8_u32(vmlaq_n_u32(vdupq_n_u32(0x03020100), index, 0x04040404));
        return vreinterpretq_f32_u8(
            vqtbl2q_u8(vld1q_u8_x2(reinterpret_cast<const std::uint8_t*>(table)), bytes));
    }

    static constexpr bool has_halves = true;
    static Pair interleave_halves(float32x4_t r, float32x4_t g, float32x4_t b, float32x4_t a) {
        const auto join = [](float32x4_t x, float32x4_t y) {
            return vminq_s16(vreinterpretq_s16_f16(vcvt_high_f16_f32(vcvt_f16_f32(x), y)),
                             vdupq_n_s16(largest_half));
        };
        const int16x8_t rb = join(r, b);
        const int16x8_t ga = join(g, a);
        return zip(vreinterpretq_u32_s16(vzip1q_s16(rb, ga)), vreinterpretq_u32_s16(vzip2q_s16(rb, ga)));
    }
};
using Instructions = Neon;

#endif

}  // namespace mote::lanes
