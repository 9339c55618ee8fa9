#pragma once

#include <memory_resource>
#include <span>
#include <vector>

#include "cpu/block_kernels.hpp"

namespace mote::cpu {

/// The blocks of one emitter. Between steps, all that are in use but the last are full.
class Pool {
public:
    Pool(std::uint32_t columns, std::pmr::memory_resource* memory) : columns_(columns), memory_(memory) {}
    Pool(Pool&&) = default;
    Pool& operator=(Pool&&) = delete;
    ~Pool();

    std::span<Block> blocks() { return std::span(blocks_).first(in_use_); }
    std::uint32_t population() const;
    std::uint64_t slots() const { return blocks_.size() * block_size; }
    std::uint64_t bytes() const { return blocks_.size() * block_bytes(); }
    std::uint64_t bytes_in_use() const { return in_use_ * block_bytes(); }

    /// Has unused blocks ready for so many particles, or for as many as memory allows, which it returns.
    std::uint32_t reserve(std::uint32_t particles);
    /// Puts reserved blocks to use for so many particles, and returns them.
    std::span<Block> open(std::uint32_t particles);
    /// Fills the gaps in the first blocks from the last.
    void settle(const StepKernels& kernels);

private:
    std::size_t block_bytes() const { return std::size_t{columns_} * block_size * sizeof(std::uint32_t); }

    std::uint32_t columns_;
    std::pmr::memory_resource* memory_;
    std::vector<Block> blocks_;
    std::size_t in_use_ = 0;
};

}  // namespace mote::cpu
