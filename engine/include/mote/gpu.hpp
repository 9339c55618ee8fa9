#pragma once

// The GPU back end: the same kernels as on the CPU, in OpenGL 4.3 compute shaders.

#include <cstdint>
#include <memory>
#include <vector>

#include <mote/gl_loader.hpp>
#include <mote/world.hpp>

#include <mote/detail/begin.h>

namespace mote {

struct GpuOptions {
    /// With false, Mote neither queries nor restores the program and buffer bindings that it changes.
    bool restore_state = true;
    /// Bytes of a buffer that one shader sees at once. The driver's limit applies when it is lower.
    std::size_t storage_block_size = std::size_t{1} << 30U;
};

/// Makes a back end for WorldOptions::backend. The current context must also be current whenever that world
/// is used or destroyed. Without OpenGL 4.3, the error says what the context has.
Result<std::shared_ptr<Backend>> make_gpu_backend(GlLoader loader, const GpuOptions& options = {});

/// True when the world was given a GPU back end.
bool runs_on_gpu(const World& world);

/// A batch that stays on the GPU. Its offsets are into `buffer`; its `count` is only an upper bound.
struct GpuBatch {
    Batch batch;
    std::uint32_t buffer = 0;  ///< An OpenGL buffer that the back end owns.
    /// Where in `buffer` the command for glDrawArraysIndirect is. It has an instance for each particle, or
    /// for each point of a strip but the last, and 4 vertices, or as many as the emitter's mesh. An emitter's
    /// batches share their streams, and the command's base instance says where in them this one starts.
    std::size_t command = 0;
};

/// Writes a GPU world's instance data on the GPU, without waiting for it, and lists the batches in drawing
/// order. They are valid until the next call or step.
Result<> extract_on_gpu(const World& world, std::vector<GpuBatch>& batches,
                        const ExtractOptions& options = {});

/// Totals since the back end was made.
struct GpuCounters {
    std::uint64_t dispatches = 0;
    std::uint64_t shaders_compiled = 0;
    std::uint64_t waits = 0;  ///< Times that a call waited for the GPU.
};

GpuCounters gpu_counters(const World& world);

/// After its context is lost, lets a GPU world be destroyed without a call to OpenGL. Until then, its steps
/// fail.
void abandon_gpu(World& world);

}  // namespace mote

#include <mote/detail/end.h>
