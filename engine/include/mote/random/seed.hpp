#pragma once

#include <cstdint>

namespace mote {

class Seed {
public:
    constexpr Seed(std::uint64_t number = 0) : key_(number) {}

    /// Philox's key.
    constexpr std::uint64_t key() const { return key_; }

private:
    std::uint64_t key_;
};

}  // namespace mote
