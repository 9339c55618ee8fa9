#pragma once

#include <stdexcept>

#include <mote/result.hpp>

namespace mote {

/// The value. An error ends the test or the benchmark with its message.
template <class T>
    requires(!std::is_void_v<T>)
T must(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().message);
    return *std::move(result);
}

inline void must(const Result<>& result) {
    if (!result) throw std::runtime_error(result.error().message);
}

}  // namespace mote
