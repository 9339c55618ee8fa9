#pragma once

#include "cpu/cpu_pools.hpp"
#include "cpu/radix_sort.hpp"

namespace mote::cpu {

/// Culls, sorts and writes instance data. It keeps its scratch memory from one frame to the next.
class Extractor {
public:
    explicit Extractor(Workshop& shop) : shop_(shop) {}

    void extract(std::span<const Draw> draws, const std::optional<Viewpoint>& view,
                 std::span<std::byte> memory, std::vector<Batch>& batches);

private:
    struct alignas(lanes::cache_line) Line {
        std::byte bytes[lanes::cache_line];
    };

    bool is_visible(const Scope& scope, Pool& pool, const Viewpoint& view) const;
    void write(const Scope& scope, Pool& pool, Batch::Kind kind, Streams streams);
    std::span<const RadixSort::Item> sort(const Scope& scope, Pool& pool, Batch::Kind kind,
                                          kernels::Vec3<float> forward);
    void reorder(Streams from, Streams to, std::span<const RadixSort::Item> order,
                 std::uint32_t per_particle) const;

    Workshop& shop_;
    RadixSort sorter_;
    std::vector<std::uint32_t> keys_;
    std::vector<std::byte> unsorted_;
    std::vector<Line> scratch_;  ///< A share for each job.
};

}  // namespace mote::cpu
