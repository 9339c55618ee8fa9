#pragma once

// The edge of the C API, where pointers are checked and errors and exceptions become codes.

#include <initializer_list>
#include <string>

#include <mote/c/base.h>
#include <mote/random/seed.hpp>
#include <mote/result.hpp>

namespace mote::c {

/// A pointer that a call cannot do without.
struct Needed {
    template <class T>
    Needed(T* pointer, const char* argument) : given(pointer != nullptr), name(argument) {}
    /// An array, which may be null when it is empty.
    Needed(const void* array, std::size_t size, const char* argument)
        : given(array != nullptr || size == 0), name(argument) {}

    bool given;
    const char* name;
};

[[gnu::cold]] mote_result report(const Error& failure, mote_error* error) noexcept;
[[gnu::cold]] mote_result report_null(const char* name, mote_error* error) noexcept;
/// Reports the exception that is being handled.
[[gnu::cold]] mote_result report_exception(mote_error* error) noexcept;

/// Runs `body`, which returns a Result<> or nothing, unless a pointer is null.
template <class Body>
[[gnu::always_inline]] inline mote_result call(mote_error* error, std::initializer_list<Needed> pointers,
                                               Body body) noexcept {
    for (const Needed& pointer : pointers) {
        if (!pointer.given) return report_null(pointer.name, error);
    }
    try {
        if constexpr (std::is_void_v<decltype(body())>) {
            body();
        } else if (const Result<> result = body(); !result) {
            return report(result.error(), error);
        }
        return MOTE_OK;
    } catch (...) {
        return report_exception(error);
    }
}

/// Hands the value of `result` to `use`, which returns a Result<> or nothing, or else returns its error.
template <class T, class Use>
Result<> then(Result<T> result, Use use) {
    if (!result) return result.error();
    if constexpr (std::is_void_v<decltype(use(*std::move(result)))>) {
        use(*std::move(result));
        return {};
    } else {
        return use(*std::move(result));
    }
}

/// Puts the value of `result` in a new C object.
template <class Object, class T>
Result<> hand_over(Result<T> result, Object** object) {
    return then(std::move(result), [&](T value) { *object = new Object{std::move(value)}; });
}

/// The C++ enumerator of the same number, from 0 to `last`.
template <class Enum>
Result<Enum> to_enum(std::int32_t value, Enum last, const char* type) {
    if (value >= 0 && value <= static_cast<std::int32_t>(last)) return static_cast<Enum>(value);
    return Error{std::to_string(value) + " is not a " + type};
}

inline Result<Seed> to_cpp(const mote_seed& seed) {
    return seed.text != nullptr ? Seed::parse(seed.text) : Seed(seed.number);
}

}  // namespace mote::c
