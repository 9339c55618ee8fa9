#pragma once

#include <span>

#include "gl/objects.hpp"

namespace mote::render {

/// The buffer of one view's vertex attributes. The driver gives it fresh memory whenever the GPU is still
/// reading the last view's.
class StreamBuffer {
public:
    explicit StreamBuffer(const gl::Context& gl) : gl_(gl), buffer_(gl) {}

    GLuint name() const { return buffer_; }

    /// Binds it to GL_ARRAY_BUFFER. Memory that is not empty must be given back with `unmap`.
    Result<std::span<std::byte>> map(std::size_t size);
    /// The first `used` bytes were written.
    Result<> unmap(std::size_t used);

private:
    const gl::Context& gl_;
    gl::Buffer buffer_;
    std::size_t capacity_ = 0;
    int small_draws_ = 0;
};

}  // namespace mote::render
