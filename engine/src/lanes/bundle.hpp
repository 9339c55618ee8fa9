#pragma once

// A bundle is a lane value, or a struct of bundles whose `fields()` ties them together. Loops carry bundles,
// and records are read and written as bundles.

#include <tuple>
#include <utility>

#include "lanes/lanes.hpp"

namespace mote::lanes {

template <class T>
concept Compound = requires(T bundle) { bundle.fields(); };

/// Calls `visit` with each lane value of a bundle, in order, beside the matching value of each further one.
template <class Visit, class T, class... Others>
void for_each_value(Visit&& visit, T& bundle, Others&... others) {
    if constexpr (Compound<T>) {
        const auto field = [&]<std::size_t Index>() {
            for_each_value(visit, std::get<Index>(bundle.fields()), std::get<Index>(others.fields())...);
        };
        [&]<std::size_t... Index>(std::index_sequence<Index...>) {
            (field.template operator()<Index>(), ...);
        }(std::make_index_sequence<std::tuple_size_v<decltype(bundle.fields())>>());
    } else {
        visit(bundle, others...);
    }
}

template <class M, Compound T>
T select(M mask, T yes, T no) {
    for_each_value([&](auto& chosen, auto& other) { chosen = select(mask, chosen, other); }, yes, no);
    return yes;
}

/// The type that holds in every lane of L what T holds in one: T is a word, or `Struct<float>`.
template <class T, class L>
struct Widen {
    using Type = typename Family<L>::template With<T>;
};

template <template <class> class Struct, class L>
struct Widen<Struct<float>, L> {
    using Type = Struct<L>;
};

/// Fills a bundle from consecutive words, the first of which is `word(0)`.
template <class T, class L, class ReadWord>
typename Widen<T, L>::Type read_bundle(ReadWord word) {
    typename Widen<T, L>::Type bundle;
    std::uint32_t next = 0;
    for_each_value(
        [&]<class V>(V& value) {
            if constexpr (std::same_as<V, Float<L>>) {
                value = as_float(word(next++));
            } else if constexpr (std::same_as<V, Int<L>>) {
                value = as_int(word(next++));
            } else {
                value = word(next++);
            }
        },
        bundle);
    return bundle;
}

}  // namespace mote::lanes
