#pragma once

#include "gpu/gpu_pools.hpp"

namespace mote::gpu {

/// Carries out a DrawPlan in a buffer of its own. Its calls go inside a visit.
///
/// A source has one set of streams, with room for all that it may have, and an indirect command for each
/// draw.
class Extractor {
public:
    explicit Extractor(SharedState& shared) : shared_(shared), device_(shared.device) {}

    Result<> extract(const DrawPlan& plan, std::vector<GpuBatch>& batches);
    /// Likewise, and then waits and copies it all to the host's memory.
    Result<> read(const DrawPlan& plan, std::span<std::byte> memory, std::vector<Batch>& batches);
    std::size_t bytes() const {
        return output_.bytes + plan_.bytes + targets_.bytes + places_.bytes +
               footprint(words_, arguments_, commands_, streams_);
    }

private:
    Result<> upload(const DrawPlan& plan);
    Result<> write(const DrawPlan& plan, const DrawPlan::Source& source, ViewArguments arguments,
                   const GpuBatch& first);
    Result<> write_elements(const DrawPlan::Source& source, const Batch& batch, const Storage* ranks);

    SharedState& shared_;
    Device& device_;
    Storage output_;
    Storage plan_;
    Storage targets_, places_;  ///< By slot.
    std::vector<std::uint32_t> words_;
    std::vector<ViewArguments> arguments_;  ///< By source.
    std::vector<std::size_t> commands_;     ///< By draw.
    std::vector<std::size_t> streams_;      ///< By source: where in the output they start.
};

}  // namespace mote::gpu
