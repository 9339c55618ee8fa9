#pragma once

#include "gpu/device.hpp"

namespace mote::gpu {

/// Sorts on the GPU by keys of several words. How many things there are is Header::sorted of the bound
/// counters.
class Sorter {
public:
    /// An array with one word of each thing's key.
    struct Word {
        const Storage* values;
        std::uint32_t bytes = 4;  ///< 2 if the others are 0.
    };

    explicit Sorter(Device& device) : device_(device) {}

    /// Makes room for things with indices below `most`.
    Result<> reserve(std::size_t most);
    /// Binds its own arrays for the words of a key, from binding 4 on, and returns them.
    std::array<Word, kernels::key_words> bind_keys();
    /// Where the indices of the things go, if they are not simply the first so many.
    const Storage& things() const { return order_[0]; }

    /// The first word is the most significant. Returns the things' indices in rising order.
    const Storage& sort(std::uint32_t emitter, std::size_t most, std::span<const Word> words,
                        bool listed = false);
    /// After `sort`: the place of each index in that order.
    const Storage& ranks(std::uint32_t emitter, std::size_t most);

    std::size_t bytes() const;
    void release();

private:
    Device& device_;
    std::array<Storage, kernels::key_words> words_;
    std::array<Storage, 2> keys_, order_;
    Storage histograms_;
};

}  // namespace mote::gpu
