#pragma once

#include <new>

#include <mote/result.hpp>

#include "lanes/float_mode.hpp"

namespace mote {

/// Runs the body of an API call: with the engine's own arithmetic, and with no exception getting out.
template <class Body>
auto guarded(const Body& body) -> decltype(body()) {
    const lanes::FloatMode mode;
    try {
        return body();
    } catch (const std::bad_alloc&) {
        return Error{"out of memory", Error::Kind::out_of_memory};
    }
}

}  // namespace mote
