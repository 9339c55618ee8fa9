#pragma once

#include <compare>
#include <map>
#include <optional>
#include <string>

#include <mote/instance_data.hpp>

#include "gl/uniforms.hpp"

namespace mote::render {

/// The part of an emitter's look that takes a shader of its own. The rest is uniforms.
struct Look {
    std::optional<Form> form;      ///< None for a trail or a ribbon.
    std::optional<Sprite> sprite;  ///< None for a texture.
    bool lit = false;
    bool soft = false;

    auto operator<=>(const Look&) const = default;
};

Look look_of(const Emitter& emitter, Batch::Kind kind);

struct ShaderSources {
    std::string vertex;
    std::string fragment;
};

/// Puts the files of shaders/draw together.
ShaderSources shader_sources(const Look& look);

/// One program for each look, compiled at its first use.
class Programs {
public:
    explicit Programs(const gl::Context& gl) : gl_(gl) {}

    Result<gl::Uniforms*> get(const Look& look);
    std::size_t size() const { return programs_.size(); }

private:
    const gl::Context& gl_;
    std::map<Look, gl::Uniforms> programs_;
};

}  // namespace mote::render
