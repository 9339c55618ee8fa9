#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include <glm/mat4x4.hpp>

#include "gl/objects.hpp"

namespace mote::gl {

/// A program whose uniforms are set by name. One that the program lacks is ignored, and one that has the
/// value already costs no call.
class Uniforms {
public:
    Uniforms(const Context& gl, Program program) : gl_(&gl), program_(std::move(program)) {}

    /// It must be in use while its uniforms are set.
    void use() const { gl_->UseProgram(program_); }

    // Each `name` must be a literal.
    void set(const char* name, int value) {
        if (const GLint at = note(name, value); at >= 0) gl_->Uniform1i(at, value);
    }
    void set(const char* name, float value) {
        if (const GLint at = note(name, value); at >= 0) gl_->Uniform1f(at, value);
    }
    void set(const char* name, glm::vec2 value) {
        if (const GLint at = note(name, value); at >= 0) gl_->Uniform2fv(at, 1, &value.x);
    }
    void set(const char* name, glm::vec3 value) {
        if (const GLint at = note(name, value); at >= 0) gl_->Uniform3fv(at, 1, &value.x);
    }
    void set(const char* name, glm::vec4 value) {
        if (const GLint at = note(name, value); at >= 0) gl_->Uniform4fv(at, 1, &value.x);
    }
    void set(const char* name, const glm::mat4& value) {
        if (const GLint at = note(name, value); at >= 0) gl_->UniformMatrix4fv(at, 1, GL_FALSE, &value[0].x);
    }
    /// An array, which is sent each time.
    void set(const char* name, std::span<const glm::uvec4> values) {
        if (const GLint at = find(name).location; at >= 0)
            gl_->Uniform4uiv(at, static_cast<GLsizei>(values.size()), &values[0].x);
    }

private:
    struct Uniform {
        std::string_view name;
        GLint location;
        bool known = false;
        std::array<std::byte, sizeof(glm::mat4)> value{};
    };

    /// Literals that read alike need not have one address.
    struct Literal {
        const char* address;
        std::size_t uniform;
    };

    /// Keeps the value. Returns the location, or -1 if there is nothing to do.
    template <class T>
    GLint note(const char* name, const T& value) {
        Uniform& uniform = find(name);
        const auto bytes = std::as_bytes(std::span(&value, 1));
        if (uniform.known && std::memcmp(uniform.value.data(), bytes.data(), bytes.size()) == 0) return -1;
        std::memcpy(uniform.value.data(), bytes.data(), bytes.size());
        uniform.known = true;
        return uniform.location;
    }

    /// Each draw sets its uniforms in much the same order, so the search goes on from the last one.
    Uniform& find(const char* name) {
        for (std::size_t tries = literals_.size(); tries > 0; --tries) {
            if (++last_ >= literals_.size()) last_ = 0;
            if (literals_[last_].address == name) return uniforms_[literals_[last_].uniform];
        }
        return add(name);
    }

    Uniform& add(const char* name);

    const Context* gl_;
    Program program_;
    std::vector<Uniform> uniforms_;
    std::vector<Literal> literals_;
    std::size_t last_ = 0;
};

}  // namespace mote::gl
