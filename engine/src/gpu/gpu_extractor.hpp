#pragma once

#include "gpu/gpu_pools.hpp"

namespace mote::gpu {

/// Culls, sorts and writes instance data into a buffer of its own. Its calls go inside a visit.
class Extractor {
public:
    explicit Extractor(SharedState& shared) : shared_(shared), device_(shared.device) {}

    Result<> extract(std::span<const BatchSource> draws, const std::optional<Viewpoint>& view,
                     std::vector<GpuBatch>& batches);
    /// Likewise, and then waits and copies it all to the host's memory.
    Result<> read(std::span<const BatchSource> draws, const std::optional<Viewpoint>& view,
                  std::span<std::byte> memory, std::vector<Batch>& batches);

private:
    Result<> write(const BatchSource& draw, const std::optional<Viewpoint>& view, const GpuBatch& batch);
    Result<> write_elements(const BatchSource& draw, const Batch& batch, const Storage* ranks);

    SharedState& shared_;
    Device& device_;
    Storage output_;
};

}  // namespace mote::gpu
