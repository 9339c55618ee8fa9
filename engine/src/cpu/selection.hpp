#pragma once

#include "cpu/cpu_pools.hpp"

namespace mote::cpu {

struct alignas(lanes::cache_line) CacheLine {
    std::byte bytes[lanes::cache_line];
};

/// Scratch memory only grows.
template <class T>
T* at_least(std::vector<T>& scratch, std::size_t size) {
    if (scratch.size() < size) scratch.resize(size);
    return scratch.data();
}

/// Finds the particles of one source that a view draws, and their targets.
class Selection {
public:
    /// Particles that are next to each other in memory.
    struct Run {
        Chunk chunk;
        std::uint32_t target;          ///< Of all of them, when `targets` is null.
        const std::uint32_t* targets;  ///< One each; kernels::no_target for a few that are not drawn.
        std::uint32_t place = 0;       ///< For the caller.
    };

    explicit Selection(SharedState& shared) : shared_(shared) {}

    /// Valid until the next call. Where a chunk is only partly drawn, its run is a copy of that part.
    std::span<Run> select(const DrawPlan::Source& source, const KernelInputs& inputs, const Routing& routing);
    std::size_t bytes() const { return footprint(runs_, undecided_, routed_, targets_, packed_); }

private:
    void pack(std::uint32_t columns);

    SharedState& shared_;
    std::vector<Run> runs_;
    std::vector<Chunk> undecided_;  ///< Their particles must be routed one by one.
    std::vector<Routed> routed_;
    std::vector<std::uint32_t> targets_;  ///< A chunk's worth for each of those.
    std::vector<CacheLine> packed_;
};

}  // namespace mote::cpu
