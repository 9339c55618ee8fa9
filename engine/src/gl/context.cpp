#include "gl/context.hpp"

namespace mote::gl {

Result<std::unique_ptr<Context>> Context::load(const GlLoader& loader, Version required,
                                               const std::string& purpose) {
    auto gl = std::make_unique<Context>();
    const auto find = [](void* from, const char* name) {
        return reinterpret_cast<GLADapiproc>(static_cast<const GlLoader*>(from)->find(name));
    };
    const int version = mote_load_gl_with(gl.get(), find, const_cast<GlLoader*>(&loader));

    const std::string need =
        purpose + " needs OpenGL " + std::to_string(required.major) + "." + std::to_string(required.minor);
    if (!gl->GetString)
        return Error{need + ", but the loader does not find glGetString", Error::Kind::unsupported};
    if (version == 0) return Error{need + ", but no context is current", Error::Kind::unsupported};
    const std::string found = gl->text(GL_VERSION);
    if (version < GLAD_MAKE_VERSION(required.major, required.minor) || found.starts_with("OpenGL ES")) {
        return Error{need + ", but this context has " + found + " (" + gl->text(GL_RENDERER) + ")",
                     Error::Kind::unsupported};
    }
    gl->compatibility_ = (gl->integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) != 0;
    return gl;
}

GLint Context::integer(GLenum name) const {
    GLint value = 0;
    GetIntegerv(name, &value);
    return value;
}

std::string Context::text(GLenum name) const {
    const GLubyte* value = GetString(name);
    return value ? reinterpret_cast<const char*>(value) : "";
}

}  // namespace mote::gl
