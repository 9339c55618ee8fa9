#include "timing/stream.hpp"

#include <memory>

#include "lanes/dispatch.hpp"

namespace mote::program {

Benchmark stream(std::size_t particles) {
    struct alignas(64) Chunk {
        float values[64];
    };
    const auto chunks = std::make_shared<std::vector<Chunk>>(9 * particles / 64 + 1);
    const auto pass = lanes::dispatch(best_isa(), []<Isa Chosen>() { return &add_one<Chosen>; });
    return [=] {
        return Timing{seconds_for([&] { pass(chunks->front().values, 64 * chunks->size()); }),
                      static_cast<double>(particles)};
    };
}

}  // namespace mote::program
