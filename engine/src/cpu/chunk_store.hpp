#pragma once

#include <memory_resource>
#include <vector>

#include "cpu/chunk_kernels.hpp"

namespace mote::cpu {

/// The memory of a world's chunks. One that an emitter has done with serves any other with as many columns.
class ChunkStore {
public:
    explicit ChunkStore(std::pmr::memory_resource* memory) : memory_(memory) {}
    ChunkStore(const ChunkStore&) = delete;
    ChunkStore& operator=(const ChunkStore&) = delete;
    ~ChunkStore() { release(); }

    static constexpr std::size_t bytes_of(std::size_t columns) {
        return columns * chunk_size * sizeof(std::uint32_t);
    }

    /// Has so many chunks ready for `take`, or as many as memory allows. Returns how many of them it has.
    std::size_t reserve(std::uint32_t columns, std::size_t chunks);
    std::uint32_t* take(std::uint32_t columns);
    void give_back(std::uint32_t columns, std::uint32_t* words);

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

    void free_one(std::uint32_t columns);
    /// Frees idle chunks of other sizes, until there are no more than `bytes` of them. Returns whether it
    /// freed any.
    bool free_others(std::uint32_t columns, std::size_t bytes);

    std::pmr::memory_resource* memory_;
    std::vector<Stack> stacks_;  ///< By number of columns.
    std::size_t idle_bytes_ = 0;
    std::size_t all_bytes_ = 0;
};

}  // namespace mote::cpu
