#pragma once

// Pictures on the GPU, and shaders that run over the whole of one.

#include <string_view>

#include "gl/uniforms.hpp"

namespace mote::program {

struct TargetFormat {
    glm::ivec2 size{0};
    GLenum color = GL_RGBA16F;
    bool depth = false;
    int samples = 0;  ///< With any, the textures can be copied but not sampled.

    bool operator==(const TargetFormat&) const = default;
};

/// A framebuffer with its textures.
class Target {
public:
    explicit Target(const gl::Context& gl) : gl_(&gl) {}

    /// Binds it, with a viewport to match. It is made anew when the format differs from the last.
    Result<> bind(const TargetFormat& format);
    /// Clears it to transparent black and the farthest depth. It must be bound.
    void clear() const;
    /// Copies GL_COLOR_BUFFER_BIT or GL_DEPTH_BUFFER_BIT from a target of the same size. It must be bound.
    void copy_from(const Target& source, GLbitfield what) const;

    const TargetFormat& format() const { return format_; }
    GLuint framebuffer() const { return framebuffer_; }
    GLuint color() const { return color_; }
    GLuint depth() const { return depth_; }

private:
    gl::Texture attach(GLenum attachment, GLenum internal_format, GLenum layout) const;

    const gl::Context* gl_;
    TargetFormat format_;
    gl::Framebuffer framebuffer_;
    gl::Texture color_;
    gl::Texture depth_;
};

/// A fragment shader of shaders/stage.
class Filter : public gl::Uniforms {
public:
    static Result<Filter> create(const gl::Context& gl, std::string_view fragment);

    void set_texture(const char* name, int unit, GLuint texture);
    /// Runs it over the viewport.
    void run() const;

private:
    Filter(const gl::Context& gl, gl::Program program);

    const gl::Context* context_;
    gl::VertexArray no_attributes_;
};

}  // namespace mote::program
