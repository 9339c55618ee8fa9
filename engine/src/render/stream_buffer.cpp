#include "render/stream_buffer.hpp"

namespace mote::render {
namespace {

/// The buffer goes when so many draws in a row have needed less than a quarter of it.
constexpr int patience = 600;

}  // namespace

Result<std::span<std::byte>> StreamBuffer::map(std::size_t size) {
    small_draws_ = size < capacity_ / 4 && capacity_ > (1 << 20) ? small_draws_ + 1 : 0;
    if (small_draws_ >= patience) {
        buffer_ = gl::Buffer(gl_);
        capacity_ = 0;
    }
    if (size == 0) return std::span<std::byte>();

    gl_.BindBuffer(GL_ARRAY_BUFFER, buffer_);
    if (size > capacity_) {
        capacity_ = 0;
        const std::size_t roomy = size + size / 4;
        if (auto grown = gl::allocate(gl_, GL_ARRAY_BUFFER, roomy, GL_STREAM_DRAW); !grown)
            return grown.error();
        capacity_ = roomy;
    }
    void* memory =
        gl_.MapBufferRange(GL_ARRAY_BUFFER, 0, static_cast<GLsizeiptr>(size),
                           GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT | GL_MAP_FLUSH_EXPLICIT_BIT);
    if (!memory) return Error{"the GPU has no room for the instance data", Error::Kind::out_of_memory};
    return std::span(static_cast<std::byte*>(memory), size);
}

Result<> StreamBuffer::unmap(std::size_t used) {
    gl_.FlushMappedBufferRange(GL_ARRAY_BUFFER, 0, static_cast<GLsizeiptr>(used));
    if (!gl_.UnmapBuffer(GL_ARRAY_BUFFER))
        return Error{"the driver lost this frame's instance data", Error::Kind::io};
    return {};
}

}  // namespace mote::render
