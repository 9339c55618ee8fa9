#pragma once

#include <initializer_list>
#include <memory>
#include <string_view>
#include <tuple>
#include <utility>

#include <gmock/gmock.h>

#include <mote/mote.h>

#define EXPECT_OK(call) EXPECT_EQ(call, MOTE_OK)
#define ASSERT_OK(call) ASSERT_EQ(call, MOTE_OK)

/// Calls a function once for each of its pointers, with that one null. Leave out the mote_error, and pass
/// nullptr for pointers that are optional.
#define EXPECT_REFUSES_NULLS(function, ...) mote::test::refuses_nulls(#function, function, __VA_ARGS__)

namespace mote::test {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

inline Owned<mote_effect> parse(std::string_view text, const mote_files* files = nullptr) {
    mote_effect* effect = nullptr;
    mote_error error{};
    EXPECT_OK(mote_effect_parse(text.data(), text.size(), nullptr, files, &effect, &error)) << error.message;
    return {effect, mote_effect_destroy};
}

inline Owned<mote_world> make_world(const mote_world_options* options = nullptr) {
    mote_world* world = nullptr;
    EXPECT_OK(mote_world_create(options, &world, nullptr));
    return {world, mote_world_destroy};
}

template <class Function, class... Arguments>
void refuses_nulls(const char* name, Function function, Arguments... arguments) {
    const auto without = [&]<std::size_t index>() {
        std::tuple changed(arguments...);
        if constexpr (std::is_pointer_v<std::tuple_element_t<index, decltype(changed)>>) {
            std::get<index>(changed) = nullptr;
            mote_error error{};
            const mote_result result = std::apply(function, std::tuple_cat(changed, std::tuple(&error)));
            if (result != MOTE_NULL_POINTER || error.code != result ||
                !std::string_view(error.message).ends_with(" must not be null")) {
                ADD_FAILURE() << name << " took null as argument " << index << ": " << error.message;
            }
        }
    };
    [&]<std::size_t... index>(std::index_sequence<index...>) {
        (without.template operator()<index>(), ...);
    }(std::index_sequence_for<Arguments...>());
}

}  // namespace mote::test
