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

inline Pool& pool_of(const BatchSource& source) {
    return static_cast<CpuPools*>(source.pools)->pool(source.emitter);
}

/// The most particles that a view can draw of a source.
std::uint32_t most_selected(const DrawPlan& plan, const DrawPlan::Source& source);
Routing routing_of(const DrawPlan& plan, const DrawPlan::Source& source);

/// Finds the particles of one source that a view draws, and their targets.
class Selection {
public:
    /// Particles that are next to each other in memory.
    struct Run {
        Chunk chunk;
        std::uint32_t kept;
        std::uint32_t target;  ///< Of all that are kept, or kernels::no_target if they differ.
        /// One for each slot, with kernels::no_target for those that are not drawn; or null.
        const std::uint32_t* targets = nullptr;
        std::uint32_t place = 0;  ///< For the caller.
    };

    /// What is worth a look at each particle of a chunk that needs none for its order.
    struct LeaveOut {
        bool culled = true;
        bool dead = true;
    };

    Selection(const ReadKernels& kernels, const Workers& workers) : kernels_(kernels), workers_(workers) {}

    /// A run for each chunk that has something to draw, in the order of the pool. Valid until the next call.
    std::span<Run> select(const DrawPlan::Source& source, const KernelInputs& inputs, const Routing& routing,
                          LeaveOut leave_out);
    /// Those runs, in order, but for copies of the drawn parts in place of those that are partly drawn.
    std::span<Run> pack(std::uint32_t columns);

    std::size_t bytes() const { return footprint(runs_, undecided_, targets_, packed_); }

private:
    const ReadKernels& kernels_;
    const Workers& workers_;
    std::vector<Run> runs_;
    std::vector<std::uint32_t> undecided_;  ///< The runs whose particles must be routed one by one.
    std::vector<std::uint32_t> targets_;    ///< A chunk's worth for each of those.
    std::vector<CacheLine> packed_;
};

}  // namespace mote::cpu
