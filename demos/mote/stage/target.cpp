#include "stage/target.hpp"

#include <fmt/format.h>

#include "embedded/stage_shaders.hpp"
#include "gl/program.hpp"

namespace mote::program {

gl::Texture Target::attach(GLenum attachment, GLenum internal_format, GLenum layout) const {
    const gl::Context& gl = *gl_;
    const GLenum kind = format_.samples > 0 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
    const glm::ivec2 size = format_.size;
    gl::Texture texture(gl);
    gl.BindTexture(kind, texture);
    if (format_.samples > 0) {
        gl.TexImage2DMultisample(kind, format_.samples, internal_format, size.x, size.y, GL_TRUE);
    } else {
        gl.TexImage2D(kind, 0, static_cast<GLint>(internal_format), size.x, size.y, 0, layout, GL_FLOAT,
                      nullptr);
        gl.TexParameteri(kind, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        gl.TexParameteri(kind, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        gl.TexParameteri(kind, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    }
    gl.BindTexture(kind, 0);
    gl.FramebufferTexture2D(GL_FRAMEBUFFER, attachment, kind, texture, 0);
    return texture;
}

Result<> Target::bind(const TargetFormat& format) {
    const bool remake = format != format_;
    if (remake) {
        *this = Target(*gl_);
        framebuffer_ = gl::Framebuffer(*gl_);
    }
    gl_->BindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    gl_->Viewport(0, 0, format.size.x, format.size.y);
    if (!remake) return {};

    format_ = format;
    color_ = attach(GL_COLOR_ATTACHMENT0, format.color, GL_RGBA);
    if (format.depth) depth_ = attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT);
    if (gl_->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) return {};
    format_ = {};
    return Error{fmt::format("the GPU has no room for a picture of {}x{}", format.size.x, format.size.y),
                 Error::Kind::out_of_memory};
}

void Target::clear() const {
    gl_->ClearColor(0, 0, 0, 0);
    gl_->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void Target::copy_from(const Target& source, GLbitfield what) const {
    const glm::ivec2 size = format_.size;
    gl_->BindFramebuffer(GL_READ_FRAMEBUFFER, source.framebuffer_);
    gl_->BlitFramebuffer(0, 0, size.x, size.y, 0, 0, size.x, size.y, what, GL_NEAREST);
}

Result<Filter> Filter::create(const gl::Context& gl, std::string_view fragment) {
    auto program = gl::make_program(
        gl, "the stage",
        {{GL_VERTEX_SHADER, embedded::stage_shaders::screen_vert}, {GL_FRAGMENT_SHADER, fragment}});
    if (!program) return program.error();
    return Filter(gl, *std::move(program));
}

Filter::Filter(const gl::Context& gl, gl::Program program)
    : Uniforms(gl, std::move(program)), context_(&gl), no_attributes_(gl) {}

void Filter::set_texture(const char* name, int unit, GLuint texture) {
    set(name, unit);
    context_->ActiveTexture(GL_TEXTURE0 + unit);
    context_->BindTexture(GL_TEXTURE_2D, texture);
}

void Filter::run() const {
    context_->BindVertexArray(no_attributes_);
    context_->DrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace mote::program
