#include "cpu/pool.hpp"

#include <algorithm>
#include <new>

namespace mote::cpu {
namespace {

constexpr std::size_t cache_line = 64;

}  // namespace

void Pool::shrink(std::size_t blocks) {
    for (; blocks_.size() > blocks; blocks_.pop_back())
        memory_->deallocate(blocks_.back().words, block_bytes(), cache_line);
    if (!blocks_.empty()) blocks_.back().next = blocks_.back().words;
}

std::uint32_t Pool::population() const {
    return in_use_ == 0 ? 0
                        : static_cast<std::uint32_t>(in_use_ - 1) * block_size + blocks_[in_use_ - 1].count;
}

std::uint32_t Pool::reserve(std::uint32_t particles) {
    const auto room = [&] { return (blocks_.size() - in_use_) * block_size; };
    const std::size_t before = blocks_.size();
    try {
        while (room() < particles) {
            blocks_.reserve(std::bit_ceil(blocks_.size() + 1));
            auto* words = static_cast<std::uint32_t*>(memory_->allocate(block_bytes(), cache_line));
            std::memset(words, 0, block_bytes());
            if (!blocks_.empty()) blocks_.back().next = words;
            blocks_.push_back({words, 0, words});
        }
        return particles;
    } catch (const std::bad_alloc&) {
        // Some goes back, or the rest of the step and the host would have none to go on with.
        shrink(blocks_.size() - (blocks_.size() - before) / 32);
        return static_cast<std::uint32_t>(room());
    }
}

std::span<Block> Pool::open(std::uint32_t particles) {
    const std::size_t first = in_use_;
    for (; particles > 0; particles -= blocks_[in_use_++].count) {
        blocks_[in_use_].count = std::min(particles, block_size);
    }
    return blocks().subspan(first);
}

void Pool::settle(const StepKernels& kernels) {
    for (std::size_t first = 0; in_use_ > 0;) {
        Block& last = blocks_[in_use_ - 1];
        if (last.count == 0) {
            --in_use_;
        } else if (first + 1 >= in_use_) {
            return;
        } else if (const std::uint32_t gap = block_size - blocks_[first].count; gap == 0) {
            ++first;
        } else {
            kernels.pour(last, blocks_[first], std::min(gap, last.count), columns_);
        }
    }
}

}  // namespace mote::cpu
