// Compiled once for each instruction set; see lanes/native.hpp.

#include "lanes/native.hpp"
#include "stream.hpp"

namespace mote::program {

using namespace lanes;

template <Isa>
MOTE_KERNEL void add_one(float* values, std::size_t count) {
#pragma GCC unroll 4
    for (std::size_t first = 0; first < count; first += width<Native>) {
        store(values + first, load<Native>(values + first) + 1.0f);
    }
}

template void add_one<native_isa>(float*, std::size_t);

}  // namespace mote::program
