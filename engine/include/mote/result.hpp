#pragma once

#include <cassert>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include <mote/detail/begin.h>

namespace mote {

/// Why a call failed.
struct Error {
    enum class Kind {
        invalid,        ///< A value or a file is wrong, or past a limit.
        stale_handle,   ///< The handle names something that has gone.
        io,             ///< A file could not be read or written.
        unsupported,    ///< This CPU or OpenGL context cannot do it.
        out_of_memory,  ///< On the host or on the GPU.
    };

    std::string message;  ///< Where, what, and what would be right. One line for each mistake.
    Kind kind = Kind::invalid;
};

/// A value or an error. Test it before you take either.
template <class T = void>
class Result {
public:
    Result(T value) : state_(std::move(value)) {}
    Result(Error error) : state_(std::move(error)) {}

    explicit operator bool() const { return state_.index() == 0; }

    T* operator->() { return held<T>(state_); }
    const T* operator->() const { return held<const T>(state_); }
    T& operator*() & { return *held<T>(state_); }
    const T& operator*() const& { return *held<const T>(state_); }
    T operator*() && { return std::move(*held<T>(state_)); }
    const Error& error() const { return *held<const Error>(state_); }

private:
    template <class Held, class State>
    static Held* held(State& state) {
        Held* pointer = std::get_if<std::remove_const_t<Held>>(&state);
        assert(pointer && "test a Result before you take its value or its error");
        return pointer;
    }

    std::variant<T, Error> state_;
};

/// Success or an error.
template <>
class Result<void> {
public:
    // User-provided, so that `return {}` does not zero the room for the message on a hot path.
    Result() : error_(std::nullopt) {}
    Result(Error error) : error_(std::move(error)) {}

    explicit operator bool() const { return !error_; }

    const Error& error() const {
        assert(error_ && "test a Result before you take its error");
        return *error_;
    }

private:
    std::optional<Error> error_;
};

}  // namespace mote

#include <mote/detail/end.h>
