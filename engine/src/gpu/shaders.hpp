#pragma once

// The sources of the compute shaders.

#include <string>

#include "kernels/instance_data.hpp"

namespace mote::gpu {

/// Traced from an emitter's kernels, and called by a shader from shaders/gpu.
enum class Kernel {
    birth,
    advance,
    advance_among_host_fields,
    rebase,
    translate,
    measure,
    bound,
    read_particles,
    cull,
    route,
    depth_keys,
    ribbon_keys,
    particles,
    trails,
    ribbons,
    count,
};

/// The same for every emitter.
enum class Utility { spawn_keys, admit, compact, finish, command, sort, count };

/// The kernels that write a batch's sort keys and its elements.
Kernel keys_kernel(Batch::Kind kind);
Kernel elements_kernel(Batch::Kind kind);

/// Whether the emitter has any use for the kernel.
bool uses(const kernels::EmitterPlan& plan, Kernel kernel);

/// It depends on the plan's structure, and on none of its values.
std::string source_of(Kernel kernel, const kernels::EmitterPlan& plan);
std::string source_of(Utility utility);

}  // namespace mote::gpu
