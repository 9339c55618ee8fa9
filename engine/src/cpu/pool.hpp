#pragma once

#include <memory_resource>
#include <span>
#include <vector>

#include "cpu/chunk_kernels.hpp"

namespace mote::cpu {

/// The chunks of one emitter. Between steps, all that are in use but the last are full.
class Pool {
public:
    Pool(std::uint32_t columns, std::pmr::memory_resource* memory) : columns_(columns), memory_(memory) {}
    Pool(Pool&&) = default;
    Pool& operator=(Pool&&) = delete;
    ~Pool();

    std::span<Chunk> chunks() { return std::span(chunks_).first(in_use_); }
    std::uint32_t population() const;
    std::uint64_t slots() const { return chunks_.size() * chunk_size; }
    std::uint64_t bytes() const { return chunks_.size() * chunk_bytes(); }
    std::uint64_t bytes_in_use() const { return in_use_ * chunk_bytes(); }

    /// Has unused chunks ready for so many particles, or for as many as memory allows, which it returns.
    std::uint32_t reserve(std::uint32_t particles);
    /// Puts reserved chunks to use for so many particles, and returns them.
    std::span<Chunk> open(std::uint32_t particles);
    /// Fills the gaps in the first chunks from the last.
    void compact(const StepKernels& kernels);

private:
    std::size_t chunk_bytes() const { return std::size_t{columns_} * chunk_size * sizeof(std::uint32_t); }

    std::uint32_t columns_;
    std::pmr::memory_resource* memory_;
    std::vector<Chunk> chunks_;
    std::size_t in_use_ = 0;
};

}  // namespace mote::cpu
