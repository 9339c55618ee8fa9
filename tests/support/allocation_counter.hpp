#pragma once

// allocation_counter.cpp replaces the program's operator new and delete.

#include <cstdint>

namespace mote::test {

/// Calls to operator new so far.
std::uint64_t allocations();

/// Those that have not been deleted.
std::uint64_t live_allocations();

}  // namespace mote::test
