#pragma once

#include "gpu/gpu_pools.hpp"

namespace mote::gpu {

/// Culls, sorts and writes instance data into a buffer of its own. Its calls go inside a visit.
class Extractor {
public:
    explicit Extractor(Workshop& shop) : shop_(shop), device_(shop.device) {}

    Result<> extract(std::span<const Draw> draws, const std::optional<Viewpoint>& view,
                     std::vector<GpuBatch>& batches);
    /// Likewise, and then waits and copies it all to the host's memory.
    Result<> read(std::span<const Draw> draws, const std::optional<Viewpoint>& view,
                  std::span<std::byte> memory, std::vector<Batch>& batches);

private:
    Result<> write(const Draw& draw, const std::optional<Viewpoint>& view, const GpuBatch& batch);
    Result<> write_elements(const Draw& draw, const Batch& batch, const Storage* ranks);

    Workshop& shop_;
    Device& device_;
    Storage output_;
};

}  // namespace mote::gpu
