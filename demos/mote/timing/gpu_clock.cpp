#include "timing/gpu_clock.hpp"

#include <algorithm>
#include <array>

namespace mote::program {

Benchmark on_gpu_clock(const gl::Context& gl, Benchmark benchmark) {
    const auto queries = std::make_shared<std::array<gl::Query, 2>>(std::array{gl::Query(gl), gl::Query(gl)});
    return [&gl, queries, benchmark = std::move(benchmark)] {
        gl.QueryCounter((*queries)[0], GL_TIMESTAMP);
        Timing timing = benchmark();
        gl.QueryCounter((*queries)[1], GL_TIMESTAMP);
        std::array<GLuint64, 2> nanoseconds{};
        for (const std::size_t end : {0, 1})
            gl.GetQueryObjectui64v((*queries)[end], GL_QUERY_RESULT, &nanoseconds[end]);
        // Software renderers stamp the time when their rasteriser gets to it, long after the compute work.
        if (!is_software(gl)) timing.seconds = static_cast<double>(nanoseconds[1] - nanoseconds[0]) * 1e-9;
        return timing;
    };
}

Result<Benchmark> buffer_copy(const gl::Context& gl, std::size_t particles) {
    const std::size_t bytes = std::max<std::size_t>(particles, 1) * gpu_bytes_per_particle / 2;
    const auto buffers =
        std::make_shared<std::array<gl::Buffer, 2>>(std::array{gl::Buffer(gl), gl::Buffer(gl)});
    for (const gl::Buffer& buffer : *buffers) {
        gl.BindBuffer(GL_COPY_WRITE_BUFFER, buffer);
        if (auto made = gl::allocate(gl, GL_COPY_WRITE_BUFFER, bytes, GL_DYNAMIC_COPY); !made)
            return made.error();
        gl.ClearBufferData(GL_COPY_WRITE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
    }
    return on_gpu_clock(gl, [&gl, buffers, bytes, particles] {
        gl.BindBuffer(GL_COPY_READ_BUFFER, (*buffers)[0]);
        gl.BindBuffer(GL_COPY_WRITE_BUFFER, (*buffers)[1]);
        const auto copy = [&] {
            gl.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0,
                                 static_cast<GLsizeiptr>(bytes));
        };
        return Timing{seconds_for(copy), static_cast<double>(particles)};
    });
}

bool is_software(const gl::Context& gl) {
    const std::string renderer = gl.text(GL_RENDERER);
    return std::ranges::any_of(std::array{"llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render"},
                               [&](const char* name) { return renderer.find(name) != std::string::npos; });
}

}  // namespace mote::program
