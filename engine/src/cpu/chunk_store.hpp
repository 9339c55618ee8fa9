#pragma once

#include <algorithm>
#include <memory_resource>
#include <vector>

#include "cpu/chunk_kernels.hpp"

namespace mote::cpu {

/// The slots that a chunk can have.
inline constexpr std::array<std::uint32_t, 10> chunk_strides{16,  32,  48,  80,  112,
                                                             176, 272, 432, 688, chunk_size};

/// The smallest that holds so many particles, or else the largest.
inline std::uint32_t stride_for(std::uint32_t particles) {
    return *std::ranges::lower_bound(chunk_strides, std::min(particles, chunk_size));
}

/// A number for each size of chunk.
struct ChunkShape {
    explicit ChunkShape(std::uint32_t columns, std::uint32_t stride = chunk_size)
        : index(static_cast<std::uint32_t>(
              columns * chunk_strides.size() +
              (stride == chunk_size ? chunk_strides.size() - 1
                                    : std::ranges::find(chunk_strides, stride) - chunk_strides.begin()))) {}

    std::uint32_t index;
};

/// The memory of a world's chunks. One that an emitter has done with serves any other of its shape.
class ChunkStore {
public:
    explicit ChunkStore(std::pmr::memory_resource* memory) : memory_(memory) {}
    ChunkStore(const ChunkStore&) = delete;
    ChunkStore& operator=(const ChunkStore&) = delete;
    ~ChunkStore() { release(); }

    /// Has so many chunks ready for `take`, or as many as memory allows. Returns how many of them it has.
    std::size_t reserve(ChunkShape shape, std::size_t chunks);
    std::uint32_t* take(ChunkShape shape) { return pop(shape.index); }
    void give_back(ChunkShape shape, std::uint32_t* words);

    std::size_t idle_bytes() const { return idle_bytes_; }
    /// Frees the chunks that nobody has needed since the last call.
    void trim();
    /// Frees all that are idle.
    void release();

private:
    /// Idle chunks of one size. Each starts with a pointer to the next.
    struct Stack {
        std::uint32_t* top = nullptr;
        std::size_t count = 0;
        std::size_t fewest = 0;  ///< Since the last trim.
    };

    std::uint32_t* pop(std::uint32_t shape);
    void free_one(std::uint32_t shape);
    /// Frees idle chunks of other sizes, until there are no more than `bytes` of them. Returns whether it
    /// freed any.
    bool free_others(std::uint32_t shape, std::size_t bytes);

    std::pmr::memory_resource* memory_;
    std::vector<Stack> stacks_;  ///< By shape.
    std::size_t idle_bytes_ = 0;
    std::size_t all_bytes_ = 0;
};

}  // namespace mote::cpu
