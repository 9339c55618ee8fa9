#include "gl/objects.hpp"

namespace mote::gl {

Result<> allocate(const Context& gl, GLenum target, std::size_t bytes, GLenum usage, const void* data) {
    gl.BufferData(target, static_cast<GLsizeiptr>(bytes), data, usage);
    // The error queue is the host's, so a failure is told by the size.
    GLint64 size = 0;
    gl.GetBufferParameteri64v(target, GL_BUFFER_SIZE, &size);
    if (static_cast<std::size_t>(size) == bytes) return {};
    return Error{"the GPU has no room for a buffer of " + std::to_string(bytes) + " bytes",
                 Error::Kind::out_of_memory};
}

}  // namespace mote::gl
