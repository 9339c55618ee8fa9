#pragma once

#include "guarded.hpp"
#include "lanes/float_mode.hpp"

namespace mote {

/// Runs the body of a world's call: guarded, and with the engine's own arithmetic.
template <class Body>
auto simulating(const Body& body) -> decltype(body()) {
    const lanes::FloatMode mode;
    return guarded(body);
}

}  // namespace mote
