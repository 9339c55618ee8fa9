#include "gl/program.hpp"

#include <array>

namespace mote::gl {
namespace {

/// Shaders and programs report through twin functions, which come in as `get` and `get_log`.
Result<> check(GLuint object, GLenum status, PFNGLGETSHADERIVPROC get, PFNGLGETSHADERINFOLOGPROC get_log,
               const std::string& name) {
    GLint succeeded = GL_FALSE;
    get(object, status, &succeeded);
    if (succeeded) return {};
    std::array<char, 4096> log{};
    get_log(object, log.size(), nullptr, log.data());
    return Error{"the driver refused the shader for " + name + ": " + log.data(), Error::Kind::unsupported};
}

}  // namespace

Result<Program> make_program(const Context& gl, const std::string& name,
                             std::initializer_list<Stage> stages) {
    Program program(gl);
    for (const Stage& stage : stages) {
        const Shader shader(gl, stage.type);
        const char* text = stage.source.data();
        const auto length = static_cast<GLint>(stage.source.size());
        gl.ShaderSource(shader, 1, &text, &length);
        gl.CompileShader(shader);
        const auto compiled = check(shader, GL_COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog, name);
        if (!compiled) return compiled.error();
        gl.AttachShader(program, shader);  // It now lives as long as the program.
    }
    gl.LinkProgram(program);
    const auto linked = check(program, GL_LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog, name);
    if (!linked) return linked.error();
    return program;
}

}  // namespace mote::gl
