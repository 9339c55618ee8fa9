#pragma once

// Owners of OpenGL objects. Each converts to its name; a default-constructed one owns nothing.

#include <cstddef>
#include <utility>

#include "gl/context.hpp"

namespace mote::gl {

/// `Kind` says how to make and delete the object.
template <class Kind, class Name = GLuint>
class Object {
public:
    Object() = default;
    template <class... Arguments>
    explicit Object(const Context& gl, Arguments... arguments)
        : gl_(&gl), name_(Kind::create(gl, arguments...)) {}
    Object(Object&& other) noexcept : gl_(other.gl_), name_(std::exchange(other.name_, {})) {}
    Object& operator=(Object other) noexcept {
        std::swap(gl_, other.gl_);
        std::swap(name_, other.name_);
        return *this;
    }
    ~Object() {
        if (name_ && !gl_->abandoned()) Kind::destroy(*gl_, name_);
    }

    operator Name() const { return name_; }

private:
    const Context* gl_ = nullptr;
    Name name_{};
};

namespace kind {

template <auto Generate, auto Delete>
struct Generated {
    static GLuint create(const Context& gl) {
        GLuint name = 0;
        (gl.*Generate)(1, &name);
        return name;
    }
    static void destroy(const Context& gl, GLuint name) { (gl.*Delete)(1, &name); }
};

struct Shader {
    static GLuint create(const Context& gl, GLenum stage) { return gl.CreateShader(stage); }
    static void destroy(const Context& gl, GLuint name) { gl.DeleteShader(name); }
};

struct Program {
    static GLuint create(const Context& gl) { return gl.CreateProgram(); }
    static void destroy(const Context& gl, GLuint name) { gl.DeleteProgram(name); }
};

struct Fence {
    static GLsync create(const Context& gl) { return gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0); }
    static void destroy(const Context& gl, GLsync name) { gl.DeleteSync(name); }
};

}  // namespace kind

using Buffer = Object<kind::Generated<&Context::GenBuffers, &Context::DeleteBuffers>>;
using Texture = Object<kind::Generated<&Context::GenTextures, &Context::DeleteTextures>>;
using Sampler = Object<kind::Generated<&Context::GenSamplers, &Context::DeleteSamplers>>;
using VertexArray = Object<kind::Generated<&Context::GenVertexArrays, &Context::DeleteVertexArrays>>;
using Framebuffer = Object<kind::Generated<&Context::GenFramebuffers, &Context::DeleteFramebuffers>>;
using Query = Object<kind::Generated<&Context::GenQueries, &Context::DeleteQueries>>;
using Shader = Object<kind::Shader>;
using Program = Object<kind::Program>;
/// Signalled when the GPU has finished the commands that came before it was made.
using Fence = Object<kind::Fence, GLsync>;

/// Gives new storage to the buffer that is bound to `target`, and checks that the driver had room for it.
Result<> allocate(const Context& gl, GLenum target, std::size_t bytes, GLenum usage,
                  const void* data = nullptr);

/// An offset into a bound buffer, as the pointer that some functions take it for.
inline const void* buffer_offset(std::size_t bytes) {
    return reinterpret_cast<const void*>(bytes);
}

}  // namespace mote::gl
