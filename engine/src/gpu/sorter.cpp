#include "gpu/sorter.hpp"

namespace mote::gpu {
namespace {

/// As in sort.comp.
enum Phase : std::uint32_t { begin, fetch, histogram, scatter, invert };

/// Keys for each thread. Every group reads all groups' histograms, so fewer, longer stretches are cheaper.
constexpr std::size_t keys_per_thread = 8;

}  // namespace

Result<> Sorter::reserve(std::size_t most) {
    constexpr std::size_t histograms = 1 + std::size_t{most_looping_groups} * group_size;
    if (auto made = device_.reserve_words(histograms_, histograms, Device::Contents::zeroed); !made)
        return made;
    for (const std::span<Storage> arrays :
         {std::span<Storage>(words_), std::span<Storage>(keys_), std::span<Storage>(order_)}) {
        for (Storage& array : arrays) {
            if (auto made = device_.reserve_words(array, most); !made) return made;
        }
    }
    return {};
}

std::array<Sorter::Word, kernels::key_words> Sorter::bind_keys() {
    std::array<Word, kernels::key_words> words{};
    for (GLuint word = 0; word < words_.size(); ++word) {
        device_.bind(4 + word, words_[word]);
        words[word].values = &words_[word];
    }
    return words;
}

const Storage& Sorter::sort(std::uint32_t emitter, std::size_t most, std::span<const Word> words,
                            bool listed) {
    const auto bind_side = [&](std::size_t side) {
        device_.bind(4, keys_[side]);
        device_.bind(5, order_[side]);
        device_.bind(6, keys_[1 - side]);
        device_.bind(7, order_[1 - side]);
    };
    device_.bind(0, histograms_);
    // A word takes an even number of passes, so one that is the same in all keys can be skipped on the GPU.
    for (std::size_t word = words.size(); word-- > 0;) {
        const std::uint32_t stamp = device_.stamp();
        device_.bind(3, *words[word].values);
        bind_side(0);
        device_.run(Utility::sort, {emitter, word + 1 == words.size() && !listed ? begin : fetch, stamp},
                    most);
        for (std::uint32_t byte = 0; byte < words[word].bytes; ++byte) {
            bind_side(byte % 2);
            device_.run(Utility::sort, {emitter, histogram, stamp, 8 * byte}, most / keys_per_thread);
            device_.run(Utility::sort, {emitter, scatter, stamp, 8 * byte}, most / keys_per_thread);
        }
    }
    return order_[0];
}

const Storage& Sorter::ranks(std::uint32_t emitter, std::size_t most) {
    device_.bind(5, order_[0]);
    device_.bind(7, order_[1]);
    device_.run(Utility::sort, {emitter, invert}, most);
    return order_[1];
}

std::size_t Sorter::bytes() const {
    std::size_t sum = histograms_.bytes;
    for (const std::span<const Storage> arrays :
         {std::span<const Storage>(words_), std::span<const Storage>(keys_),
          std::span<const Storage>(order_)}) {
        for (const Storage& array : arrays) sum += array.bytes;
    }
    return sum;
}

void Sorter::release() {
    words_ = {};
    keys_ = {};
    order_ = {};
}

}  // namespace mote::gpu
