#pragma once

// The lane vocabulary of lanes.hpp on xsimd batches. `Set` is a struct from instructions.hpp; because it is
// part of every type's name, no two instruction sets share a symbol.
//
// Nothing changes a batch through a const. They are mutable because GCC, from version 12, leaves a const
// local struct in memory unless it has a mutable member.

#include "lanes/instructions.hpp"
#include "lanes/lanes.hpp"

namespace mote::lanes {

/// One mask type serves floats and integers alike.
template <class Set>
struct SimdMask {
    using Batch = xsimd::batch_bool<float, typename Set::Arch>;
    mutable Batch batch;

    SimdMask() = default;
    SimdMask(std::same_as<bool> auto value) : batch(value) {}
    template <class T>
    SimdMask(xsimd::batch_bool<T, typename Set::Arch> mask) : batch(std::bit_cast<Batch>(mask)) {}

    friend SimdMask operator&&(SimdMask a, SimdMask b) { return a.batch & b.batch; }
    friend SimdMask operator||(SimdMask a, SimdMask b) { return a.batch | b.batch; }
    friend SimdMask operator!(SimdMask a) { return ~a.batch; }
    friend SimdMask select(SimdMask mask, SimdMask yes, SimdMask no) {
        return (mask && yes) || (!mask && no);
    }
    friend unsigned lane_bits(SimdMask mask) { return Set::lane_bits(mask.batch.data); }
};

template <Word T, class Set>
struct Simd {
    template <class Other>
    using With = Simd<Other, Set>;
    using Batch = xsimd::batch<T, typename Set::Arch>;
    using Mask = SimdMask<Set>;
    mutable Batch batch;

    Simd() = default;
    Simd(std::same_as<T> auto value) : batch(value) {}
    Simd(Batch values) : batch(values) {}

    /// From a value for each lane.
    static Simd of(std::same_as<T> auto... values) {
        using Vector [[gnu::vector_size(sizeof(Batch))]] = T;
        return from_register(Vector{values...});
    }

    static Simd load(const void* memory) { return Batch::load_unaligned(static_cast<const T*>(memory)); }
    friend void store(void* memory, Simd x) { x.batch.store_unaligned(static_cast<T*>(memory)); }
    friend void store_words(std::uint32_t* memory, Simd x) {
        using Words [[gnu::vector_size(sizeof(Batch)), gnu::aligned(4)]] = T;
        *reinterpret_cast<Words*>(memory) = std::bit_cast<Words>(x.batch.data);
    }
    friend void store_past_cache(void* memory, Simd x) {
        Set::store_past_cache(static_cast<float*>(memory), as_float(x).batch);
    }

    friend Simd operator+(Simd a, Simd b) { return a.batch + b.batch; }
    friend Simd operator-(Simd a, Simd b) { return a.batch - b.batch; }
    friend Simd operator*(Simd a, Simd b) { return a.batch * b.batch; }
    // The compiler's own division of registers, since xsimd 8.1 multiplies by an estimate on NEON.
    friend Simd operator/(Simd a, Simd b)
        requires std::same_as<T, float>
    {
        return Batch(a.batch.data / b.batch.data);
    }
    friend Simd operator&(Simd a, Simd b) { return a.batch & b.batch; }
    friend Simd operator|(Simd a, Simd b) { return a.batch | b.batch; }
    friend Simd operator^(Simd a, Simd b) { return a.batch ^ b.batch; }
    friend Simd operator<<(Simd a, unsigned bits) { return a.batch << static_cast<std::int32_t>(bits); }
    friend Simd operator>>(Simd a, unsigned bits) { return a.batch >> static_cast<std::int32_t>(bits); }

    friend Simd operator-(Simd a) {
        if constexpr (std::same_as<T, float>) return as_float(as_uint(a) ^ 0x80000000U);
        return T{0} - a;
    }

    friend Mask operator==(Simd a, Simd b) { return a.batch == b.batch; }
    friend Mask operator!=(Simd a, Simd b) { return !(a == b); }
    friend Mask operator>(Simd a, Simd b) { return b < a; }
    friend Mask operator>=(Simd a, Simd b) { return b <= a; }

    friend Mask operator<(Simd a, Simd b) {
        // AVX2 compares only signed words, and xsimd 8.1 makes up for that half a register at a time.
        if constexpr (std::unsigned_integral<T> && std::same_as<typename Set::Arch, xsimd::avx2>) {
            return as_int(a ^ 0x80000000U) < as_int(b ^ 0x80000000U);
        } else {
            return a.batch < b.batch;
        }
    }

    friend Mask operator<=(Simd a, Simd b) {
        if constexpr (std::same_as<T, float>) return a.batch <= b.batch;
        return !(b < a);
    }

    friend Simd select(Mask mask, Simd yes, Simd no) {
        return xsimd::select(std::bit_cast<typename Batch::batch_bool_type>(mask.batch), yes.batch, no.batch);
    }

    friend Simd min(Simd a, Simd b) {
        if constexpr (std::same_as<T, float>) {
            return Batch(Set::min(a.batch, b.batch));
        } else {
            return xsimd::min(a.batch, b.batch);
        }
    }

    friend Simd max(Simd a, Simd b) {
        if constexpr (std::same_as<T, float>) {
            return Batch(Set::max(a.batch, b.batch));
        } else {
            return xsimd::max(a.batch, b.batch);
        }
    }

    friend Simd sqrt(Simd x) { return Batch(Set::sqrt(x.batch)); }

    friend With<float> as_float(Simd x) { return x.template as<float>(); }
    friend With<std::int32_t> as_int(Simd x) { return x.template as<std::int32_t>(); }
    friend With<std::uint32_t> as_uint(Simd x) { return x.template as<std::uint32_t>(); }
    friend With<float> to_float(Simd x) { return xsimd::to_float(x.batch); }
    friend With<std::int32_t> to_int(Simd x) { return xsimd::to_int(x.batch); }

    friend Wide<Simd> multiply_wide(Simd a, Simd b) {
        const auto product = Set::multiply_wide(a.batch, b.batch);
        return {Batch(product.low), Batch(product.high)};
    }

    friend Wide<Simd> zip(Simd a, Simd b) {
        const auto pairs = Set::zip(as_uint(a).batch, as_uint(b).batch);
        return {from_register(pairs.low), from_register(pairs.high)};
    }

    friend std::array<Simd, 4> interleave(Simd a, Simd b, Simd c, Simd d)
        requires requires { typename Set::Quad; }
    {
        const auto [low, high] =
            Set::interleave(as_uint(a).batch, as_uint(b).batch, as_uint(c).batch, as_uint(d).batch);
        return {from_register(low.low), from_register(low.high), from_register(high.low),
                from_register(high.high)};
    }

    friend Simd gather(const void* table, Simd index) {
        // xsimd 8.1 gathers lane by lane even where there is an instruction.
        if constexpr (requires { Set::gather(table, index.batch); }) {
            return Batch(Set::gather(table, index.batch));
        } else {
            return Batch::gather(static_cast<const T*>(table), as_int(index).batch);
        }
    }

    friend With<float> gather_among(const float* table, std::uint32_t count, Simd index) {
        if constexpr (requires { Set::shuffled; }) {
            if (count <= Set::shuffled) return typename With<float>::Batch(Set::shuffle(table, index.batch));
        }
        return as_float(gather(table, index));
    }

    friend std::array<With<std::uint32_t>, 2> interleave_halves(Simd r, Simd g, Simd b, Simd a)
        requires Set::has_halves
    {
        using Words = typename With<std::uint32_t>::Batch;
        const auto halves = Set::interleave_halves(r.batch, g.batch, b.batch, a.batch);
        return {Words(halves.low), Words(halves.high)};
    }

    template <class Other>
    With<Other> as() const {
        return With<Other>::from_register(batch.data);
    }

    static Simd from_register(auto bits) { return Batch(std::bit_cast<typename Batch::register_type>(bits)); }
};

}  // namespace mote::lanes
