#pragma once

#include <cstddef>
#include <cstdint>

namespace mote::cpu {

/// Particles in a chunk of the full size. At 63 cache lines each, its columns do not compete for the same
/// sets.
constexpr std::uint32_t chunk_size = 1008;

constexpr std::uint32_t mixed_rows = ~0U;

/// Particles of one emitter, column by column. Slots past `count` hold anything, even other effects' old
/// particles.
struct Chunk {
    std::uint32_t* words;
    std::uint32_t count;
    std::uint32_t row;  ///< That of all its particles, or `mixed_rows`.
    /// Mostly the next chunk's words. Columns are too short for the hardware to see them coming, so kernels
    /// prefetch.
    const std::uint32_t* next;
    std::uint32_t stride = chunk_size;  ///< Slots in each column: a whole number of cache lines.
    std::uint32_t dead = 0;             ///< Slots below `count` for which kernels::is_gone holds.
    /// Ticks that are yet to be taken from the ticks_left column, so that a closed-form particle ages without
    /// a write. It wraps, and is the same throughout a list.
    std::uint32_t elapsed = 0;
    /// Some of its particles take sub-steps. That changes their motion, lifetime, ticks, rotation, counters
    /// and trail.
    bool moving = false;

    // For those who keep a copy; see Pool::keep_in_place.
    /// While it stays the same, and is not 0, the chunk has only been appended to and taken through
    /// sub-steps.
    std::uint64_t stamp = 0;
    std::uint64_t sampled = 0;  ///< Bit `i % 64` for each index i of the trails' rings that has been written.

    std::uint32_t* column(std::size_t index) const { return words + index * stride; }
    std::uint32_t living() const { return count - dead; }

    /// So many of its slots from `first` on, which is a whole number of cache lines. `dead` is then a bound.
    Chunk part(std::uint32_t first, std::uint32_t slots) const {
        Chunk result = *this;
        result.words += first;
        result.next += first;
        result.count = slots;
        return result;
    }
};

}  // namespace mote::cpu
