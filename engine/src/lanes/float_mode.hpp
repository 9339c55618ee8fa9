#pragma once

#include <cstdint>

namespace mote::lanes {

/// While it lives, this thread rounds to nearest, flushes denormals to zero and traps nothing, whatever the
/// host had set. GPUs flush too, and a speed that decays under drag would otherwise crawl through denormals.
class FloatMode {
public:
    FloatMode();
    ~FloatMode();
    FloatMode(const FloatMode&) = delete;
    FloatMode& operator=(const FloatMode&) = delete;

private:
    std::uint64_t host_;
};

}  // namespace mote::lanes
