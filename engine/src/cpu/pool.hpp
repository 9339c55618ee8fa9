#pragma once

#include <span>
#include <vector>

#include "cpu/chunk_store.hpp"

namespace mote::cpu {

/// The chunks of one emitter, in lists. An instance that can fill a chunk has a list of its own, and the
/// others share the first.
class Pool {
public:
    /// Between steps, all its chunks but the last are full. One that is alone is no larger than it need be.
    struct List {
        std::uint32_t row = mixed_rows;
        std::vector<Chunk> chunks;

        std::uint32_t population() const {
            std::uint32_t sum = 0;
            for (const Chunk& chunk : chunks) sum += chunk.living();
            return sum;
        }
    };

    /// An instance with fewer particles than this gets its births in the shared list.
    static constexpr std::uint32_t fewest_alone = chunk_size / 4;

    Pool(const kernels::Columns& columns, ChunkStore& store) : columns_(columns), store_(&store), lists_(1) {}
    Pool(Pool&&) = default;
    Pool& operator=(Pool&&) = delete;
    ~Pool();

    /// Some may be empty.
    std::span<List> lists() { return lists_; }
    std::uint32_t population() const { return population_; }
    std::uint64_t slots() const { return slots_; }
    std::uint64_t bytes() const { return slots_ * columns_.count * sizeof(std::uint32_t); }
    std::size_t overhead() const;

    /// The list for the births of a row that, with them, has so many particles.
    std::uint32_t list_for(std::uint32_t row, std::uint32_t live);
    /// Has spare chunks ready for so many particles, or for as many as memory allows, which it returns.
    std::uint32_t reserve(std::uint32_t particles);
    /// Appends reserved chunks for so many particles to a list, and returns them.
    std::span<Chunk> open(std::uint32_t list, std::uint32_t particles);
    /// Fills the gaps in a list's first chunks from its last.
    void compact(std::uint32_t list, const StepKernels& kernels);
    /// Does that for all lists, at the end of a step, and frees those that are empty for other rows.
    void compact_all(const StepKernels& kernels);

    /// For those who keep a copy of the chunks, as they are after this step. It stamps them all. For the next
    /// steps the dead then stay in their slots, so that most chunks keep their stamps.
    void keep_in_place(std::uint64_t step);
    /// The step after which the samples in Chunk::sampled were taken.
    std::uint64_t sampled_since() const { return sampled_since_; }
    /// Returns whether the dead stay in their slots in this step.
    bool begin_step(std::uint64_t step);
    /// Their particles have been rewritten.
    void drop_stamps();

private:
    void close_last(List& list);
    void shrink(Chunk& chunk, const StepKernels& kernels);

    kernels::Columns columns_;
    std::uint32_t population_ = 0;
    ChunkStore* store_;
    std::vector<List> lists_;
    /// 0 for a row that has none of its own, as later rows have not.
    std::vector<std::uint32_t> list_of_row_;
    std::vector<std::uint32_t> free_lists_;
    std::size_t slots_ = 0;
    std::uint64_t copied_ = 0;  ///< The step of the last keep_in_place.
    std::uint64_t sampled_since_ = 0;
};

}  // namespace mote::cpu
