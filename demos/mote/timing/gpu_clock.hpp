#pragma once

#include "gl/objects.hpp"
#include "timing/benchmark.hpp"

namespace mote::program {

/// The benchmark's runs, timed on the GPU's clock.
Benchmark on_gpu_clock(const gl::Context& gl, Benchmark benchmark);

/// Bytes that a particle's step is taken to move on the GPU, reading and writing.
constexpr std::size_t gpu_bytes_per_particle = 64;

/// The GPU's yardstick: a buffer copy that moves as many bytes as the step of so many particles.
Result<Benchmark> buffer_copy(const gl::Context& gl, std::size_t particles);

/// True when the renderer runs on the CPU, so that its timings say nothing about a GPU.
bool is_software(const gl::Context& gl);

}  // namespace mote::program
