#pragma once

#include <string_view>
#include <unordered_map>

#include <glm/mat4x4.hpp>

#include "gl/objects.hpp"

namespace mote::gl {

/// A program whose uniforms are set by name. One that the program lacks is ignored.
class Uniforms {
public:
    Uniforms(const Context& gl, Program program) : gl_(&gl), program_(std::move(program)) {}

    /// It must be in use while its uniforms are set.
    void use() const { gl_->UseProgram(program_); }

    // Each `name` must be a literal.
    void set(const char* name, int value) { gl_->Uniform1i(find(name), value); }
    void set(const char* name, float value) { gl_->Uniform1f(find(name), value); }
    void set(const char* name, glm::vec2 value) { gl_->Uniform2fv(find(name), 1, &value.x); }
    void set(const char* name, glm::vec3 value) { gl_->Uniform3fv(find(name), 1, &value.x); }
    void set(const char* name, glm::vec4 value) { gl_->Uniform4fv(find(name), 1, &value.x); }
    void set(const char* name, const glm::mat4& value) {
        gl_->UniformMatrix4fv(find(name), 1, GL_FALSE, &value[0].x);
    }

private:
    GLint find(const char* name) {
        const auto [entry, added] = locations_.try_emplace(name);
        if (added) entry->second = gl_->GetUniformLocation(program_, name);
        return entry->second;
    }

    const Context* gl_;
    Program program_;
    std::unordered_map<std::string_view, GLint> locations_;
};

}  // namespace mote::gl
