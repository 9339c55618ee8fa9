#pragma once

#include <cstdlib>

namespace mote {

/// Follows a `switch` that returns for each enumerator. Such a switch has no `default`, so that a new
/// enumerator is a compile error until it has a case.
[[noreturn]] inline void unreachable() {
    std::abort();
}

}  // namespace mote
