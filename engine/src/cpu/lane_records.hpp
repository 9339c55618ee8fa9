#pragma once

// Records and values of the plan, as SIMD lanes read them.

#include "cpu/chunk_kernels.hpp"

namespace mote::cpu {

using namespace kernels;

/// The same value in every lane.
template <class L, class T>
auto broadcast(const T& value) {
    typename Widen<T, L>::Type wide;
    // fields() is not const, but nothing is written through it.
    for_each_value([](auto& lanes, const auto& one) { lanes = one; }, wide, const_cast<T&>(value));
    return wide;
}

/// A bundle of lanes in memory: `words[w][lane]`.
template <class L, class Plain>
struct Transposed {
    static constexpr std::uint32_t size = words_in<Plain>;

    explicit Transposed(typename Widen<Plain, L>::Type bundle) {
        std::uint32_t next = 0;
        for_each_value([&](auto value) { store(words[next++], value); }, bundle);
    }

    Plain lane(unsigned index) const {
        return read_bundle<Plain, float>([&](std::uint32_t word) { return words[word][index]; });
    }

    std::uint32_t words[size][width<L>];
};

/// One record for all lanes.
template <class T, class L>
struct SharedRecord {
    const T* record;

    template <class Field>
    auto operator[](Field T::* field) const {
        return broadcast<L>(record->*field);
    }
};

/// A record for each lane, from one table.
template <class T, class L>
struct LaneRecords {
    const T* table;
    const T* shared;  ///< Null when the lanes differ.
    Uint<L> indices;

    template <class Field>
    auto operator[](Field T::* field) const {
        if (shared != nullptr) return broadcast<L>(shared->*field);
        const Uint<L> offsets = indices * words_in<T>;
        const auto* first = reinterpret_cast<const std::uint32_t*>(&(table->*field));
        return read_bundle<Field, L>([&](std::uint32_t word) { return gather(first + word, offsets); });
    }
};

/// The records of a vector's instances. A word is fetched into `cache` when it is first read, and stays there
/// for the whole chunk unless it varies from one instance to another.
template <class T, class L>
struct InstanceRecords {
    static constexpr std::uint32_t size = words_in<T>;
    static_assert(size <= 32);
    using Cache = Uint<L>[size];

    const Table<T>& table;
    const std::uint32_t* owners;
    Cache& cache;
    std::uint32_t& stale;  ///< A bit for each word.

    template <class Field>
    auto operator[](Field T::* field) const {
        const T* typical = table.typical;
        const auto first =
            static_cast<std::uint32_t>(reinterpret_cast<const std::uint32_t*>(&(typical->*field)) -
                                       reinterpret_cast<const std::uint32_t*>(typical));
        const std::uint32_t words = ((1U << words_in<Field>)-1) << first;
        if ((stale & words) != 0) [[unlikely]]
            fetch(stale & words);
        return read_bundle<Field, L>([&](std::uint32_t word) { return cache[first + word]; });
    }

    void fetch(std::uint32_t words) const {
        for (stale &= ~words; words != 0; words &= words - 1) {
            const auto word = static_cast<std::uint32_t>(std::countr_zero(words));
            cache[word] = (table.varying >> word & 1U) == 0
                              ? Uint<L>(gather(table.typical, word))
                              : gather(table.records,
                                       min(row_of(load<Uint<L>>(owners)), Uint<L>(table.last)) * size + word);
        }
    }
};

/// Apart from the context, so that the compiler can keep that in registers.
template <class L>
struct InstanceCache {
    // GCC cannot tell that each word is fetched before it is read. For one lane, zeros cost next to nothing.
    InstanceCache() {
        if constexpr (width<L> == 1) {
            std::memset(row, 0, sizeof row);
            std::memset(params, 0, sizeof params);
        }
    }

    Table<InstanceRecord> row_table;
    Table<EmitterParams> params_table;
    typename InstanceRecords<InstanceRecord, L>::Cache row;
    typename InstanceRecords<EmitterParams, L>::Cache params;
    std::uint32_t picked_owners[width<L>];
    // For lanes that are alike. The compiler can see that no store changes a copy.
    InstanceRecord one_row;
    EmitterParams one_params;
};

}  // namespace mote::cpu
