#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "gl/objects.hpp"

namespace mote::gl {

struct Stage {
    GLenum type = GL_VERTEX_SHADER;
    std::string_view source;  ///< Whole, from its #version line.
};

/// Compiles and links a program, and changes no binding. An error has `name` and the driver's log.
Result<Program> make_program(const Context& gl, const std::string& name, std::initializer_list<Stage> stages);

}  // namespace mote::gl
