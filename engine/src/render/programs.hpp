#pragma once

#include <compare>
#include <map>
#include <optional>
#include <span>
#include <string>

#include <mote/instance_data.hpp>

#include "gl/uniforms.hpp"
#include "kernels/streams.hpp"

namespace mote::render {

/// The part of an emitter's look that takes a shader of its own. The rest is uniforms.
struct ShaderVariant {
    std::optional<Form> form;      ///< None for a trail or a ribbon.
    std::optional<Sprite> sprite;  ///< None for a texture.
    bool lit = false;
    bool soft = false;

    bool is_mesh() const { return form && kernels::traits_of(*form).geometry == kernels::Geometry::mesh; }
    auto operator<=>(const ShaderVariant&) const = default;
};

ShaderVariant variant_of(const Emitter& emitter, Batch::Kind kind);

/// An instanced vertex attribute: a stream's element, or for a strip one that is `shift` points further on.
struct Attribute {
    kernels::StreamId stream;
    int shift = 0;
};

/// In the order of their locations. A mesh's own attributes follow.
std::span<const Attribute> attributes_of(Batch::Kind kind);

struct ShaderSources {
    std::string vertex;
    std::string fragment;
};

/// The vectors of the uniform that holds a plan's values.
inline constexpr std::uint32_t value_vectors = (kernels::words_in<kernels::Values> + 3) / 4;

/// Puts the files of shaders/draw together. With a `kernel`, which is a TracedAppearance's, they draw
/// resident particles, and without one streams.
ShaderSources shader_sources(const ShaderVariant& variant, std::string_view kernel = {});

/// One program for each variant and kernel, compiled at its first use.
class Programs {
public:
    explicit Programs(const gl::Context& gl) : gl_(gl) {}

    Result<gl::Uniforms*> get(const ShaderVariant& variant, std::string_view kernel = {});
    std::size_t size() const { return programs_.size(); }

private:
    const gl::Context& gl_;
    std::map<std::pair<ShaderVariant, std::string>, gl::Uniforms, std::less<>> programs_;
};

}  // namespace mote::render
