#pragma once

// Turns a pointer to a member into a fields::Member, for the tables of records.cpp.

#include <optional>
#include <type_traits>

#include <mote/fields.hpp>

namespace mote::fields {

/// Specialised with the Record of each struct, and with the names of each enum.
template <class T>
inline constexpr std::nullptr_t description = nullptr;

template <class T>
inline constexpr List::Operations list_operations{
    [](const void* vector) { return static_cast<const std::vector<T>*>(vector)->size(); },
    [](void* vector, std::size_t index) -> void* { return &(*static_cast<std::vector<T>*>(vector))[index]; },
    [](void* vector, std::size_t index, const void* element) {
        auto& list = *static_cast<std::vector<T>*>(vector);
        list.insert(list.begin() + index, element ? *static_cast<const T*>(element) : T{});
    },
    [](void* vector, std::size_t index) {
        auto& list = *static_cast<std::vector<T>*>(vector);
        list.erase(list.begin() + index);
    },
};

template <class T>
concept is_optional = requires(T value) { value.has_value(); };

template <class T>
Value value_of(T& value, [[maybe_unused]] std::string_view key) {
    if constexpr (std::is_enum_v<T>) {
        static_assert(std::is_same_v<std::underlying_type_t<T>, int>);
        return Choice{description<T>, &value};
    } else if constexpr (requires { Value{std::in_place_type<T*>}; }) {
        return &value;
    } else if constexpr (is_optional<T>) {
        if (!value) value = typename T::value_type{};
        return value_of(*value, key);
    } else if constexpr (requires { typename T::value_type; }) {
        using Element = typename T::value_type;
        return List{&description<Element>, &value, key, &list_operations<Element>};
    } else {
        return Object{&description<T>, &value, key};
    }
}

template <class Owner>
const Owner& defaults() {
    static const Owner owner{};
    return owner;
}

template <auto pointer, class Owner, class T>
constexpr Member make_member(T Owner::*) {
    return {
        [](void* owner, std::string_view key) { return value_of(static_cast<Owner*>(owner)->*pointer, key); },
        [](const void* owner) {
            return static_cast<const Owner*>(owner)->*pointer == defaults<Owner>().*pointer;
        },
        [](void* owner) { static_cast<Owner*>(owner)->*pointer = defaults<Owner>().*pointer; },
        is_optional<T>,
    };
}

template <auto pointer>
inline constexpr Member at = make_member<pointer>(pointer);

/// The field belongs to these types only.
template <class... Types>
constexpr Condition only(Types... types) {
    return {.types = ((1U << static_cast<unsigned>(types)) | ...)};
}

/// The field does nothing unless `Test` holds for its owner.
template <class Owner, class Test>
constexpr Condition needs(std::string_view key, std::string_view text, Test) {
    return {.met = [](const void* owner) -> bool { return Test{}(*static_cast<const Owner*>(owner)); },
            .key = key,
            .text = text};
}

}  // namespace mote::fields
