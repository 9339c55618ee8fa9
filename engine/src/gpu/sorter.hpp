#pragma once

#include "gpu/device.hpp"

namespace mote::gpu {

/// Sorts on the GPU by keys of several words. How many there are is Header::sorted of the bound counters.
class Sorter {
public:
    explicit Sorter(Device& device) : device_(device) {}

    /// Makes room for up to `most` keys, and binds an array for each of their words, from binding 4 on.
    Result<> bind_keys(std::size_t most);
    /// Returns the keys' indices in rising order.
    const Storage& sort(std::uint32_t emitter, std::size_t most);
    /// After `sort`: the place of each index in that order.
    const Storage& ranks(std::uint32_t emitter, std::size_t most);

private:
    Device& device_;
    std::array<Storage, kernels::key_words> words_;
    std::array<Storage, 2> keys_, order_;
    Storage histograms_;
};

}  // namespace mote::gpu
