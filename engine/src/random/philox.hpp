#pragma once

#include <array>

#include "lanes/lanes.hpp"

namespace mote::random {

/// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011): four random words from a counter and a key.
/// U is an unsigned lane type.
template <class U>
std::array<U, 4> philox_block(std::array<U, 4> counter, lanes::Wide<U> key) {
    using lanes::multiply_wide;
#pragma GCC unroll 10
    for (int round = 0; round < 10; ++round) {
        const auto first = multiply_wide(counter[0], U(0xD2511F53U));
        const auto second = multiply_wide(counter[2], U(0xCD9E8D57U));
        counter = {second.high ^ counter[1] ^ key.low, second.low, first.high ^ counter[3] ^ key.high,
                   first.low};
        key = {key.low + 0x9E3779B9U, key.high + 0xBB67AE85U};
    }
    return counter;
}

}  // namespace mote::random
