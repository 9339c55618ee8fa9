#pragma once

#include "cpu/cpu_pools.hpp"
#include "cpu/radix_sort.hpp"

namespace mote::cpu {

/// Culls, sorts and writes instance data. It keeps its scratch memory from one frame to the next.
class Extractor {
public:
    explicit Extractor(SharedState& shared) : shared_(shared) {}

    void extract(std::span<const BatchSource> draws, const std::optional<Viewpoint>& view,
                 std::span<std::byte> memory, std::vector<Batch>& batches);

private:
    struct alignas(lanes::cache_line) Line {
        std::byte bytes[lanes::cache_line];
    };

    bool is_visible(const KernelInputs& inputs, Pool& pool, const Viewpoint& view) const;
    void write(const KernelInputs& inputs, Pool& pool, Batch::Kind kind, Streams streams);
    std::span<const RadixSort::Item> sort(const KernelInputs& inputs, Pool& pool, Batch::Kind kind,
                                          kernels::Vec3<float> forward);
    void reorder(Streams from, Streams to, std::span<const RadixSort::Item> order,
                 std::uint32_t per_particle) const;

    SharedState& shared_;
    RadixSort sorter_;
    std::vector<std::uint32_t> keys_;
    std::vector<std::byte> unsorted_;
    std::vector<Line> scratch_;  ///< A share for each job.
};

}  // namespace mote::cpu
