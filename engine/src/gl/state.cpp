#include "gl/state.hpp"

#include <cassert>

namespace mote::gl {
namespace {

/// The name under which a target's buffer is queried, or GL_NONE where the context lacks the target.
GLenum binding_of(const Context& gl, GLenum target) {
    switch (target) {
    case GL_ARRAY_BUFFER: return GL_ARRAY_BUFFER_BINDING;
    case GL_COPY_READ_BUFFER: return GL_COPY_READ_BUFFER_BINDING;
    case GL_COPY_WRITE_BUFFER: return GL_COPY_WRITE_BUFFER_BINDING;
    case GL_PIXEL_UNPACK_BUFFER: return GL_PIXEL_UNPACK_BUFFER_BINDING;
    case GL_DRAW_INDIRECT_BUFFER: return gl.VERSION_4_0 ? GL_DRAW_INDIRECT_BUFFER_BINDING : GL_NONE;
    case GL_DISPATCH_INDIRECT_BUFFER: return gl.VERSION_4_3 ? GL_DISPATCH_INDIRECT_BUFFER_BINDING : GL_NONE;
    case GL_SHADER_STORAGE_BUFFER: return gl.VERSION_4_3 ? GL_SHADER_STORAGE_BUFFER_BINDING : GL_NONE;
    default: assert(false && "a buffer target that is not listed"); return GL_NONE;
    }
}

}  // namespace

SavedProgram::SavedProgram(const Context& gl) : Saved(gl), program_(gl.integer(GL_CURRENT_PROGRAM)) {}

SavedProgram::~SavedProgram() {
    // A program that the host deleted while it was in use has gone since we replaced it.
    gl_.UseProgram(gl_.IsProgram(program_) ? program_ : 0);
}

SavedBuffer::SavedBuffer(const Context& gl, GLenum target) : Saved(gl), target_(target) {
    if (const GLenum binding = binding_of(gl, target)) buffer_ = gl.integer(binding);
}

SavedBuffer::~SavedBuffer() {
    if (binding_of(gl_, target_)) gl_.BindBuffer(target_, buffer_);
}

SavedStorage::SavedStorage(const Context& gl) : Saved(gl), generic_(gl, GL_SHADER_STORAGE_BUFFER) {
    for (GLuint index = 0; index < bindings; ++index) {
        Range& range = ranges_[index];
        gl.GetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, index, &range.buffer);
        if (range.buffer == 0) continue;
        gl.GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_START, index, &range.start);
        gl.GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_SIZE, index, &range.size);
    }
}

SavedStorage::~SavedStorage() {
    for (GLuint index = 0; index < bindings; ++index) {
        const Range& range = ranges_[index];
        if (range.size == 0) {
            gl_.BindBufferBase(GL_SHADER_STORAGE_BUFFER, index, range.buffer);
        } else {
            gl_.BindBufferRange(GL_SHADER_STORAGE_BUFFER, index, range.buffer, range.start, range.size);
        }
    }
}

SavedComputeState::SavedComputeState(const Context& gl)
    : program_(gl),
      copy_read_(gl, GL_COPY_READ_BUFFER),
      copy_write_(gl, GL_COPY_WRITE_BUFFER),
      dispatch_(gl, GL_DISPATCH_INDIRECT_BUFFER),
      storage_(gl) {}

}  // namespace mote::gl
