#include "render/programs.hpp"

#include <array>

#include "embedded/draw_shaders.hpp"
#include "gl/program.hpp"

namespace mote::render {
namespace {

namespace files = embedded::draw_shaders;

struct SpriteTraits {
    std::string_view function;  ///< Of sprites.glsl.
    bool hard_edge = false;
    bool saturated = false;  ///< It changes the colour's saturation.
};

SpriteTraits traits_of(Sprite sprite) {
    switch (sprite) {
    case Sprite::glow: return {"glow"};
    case Sprite::spark: return {.function = "spark", .saturated = true};
    case Sprite::smoke: return {.function = "smoke", .saturated = true};
    case Sprite::flame: return {.function = "flame", .saturated = true};
    case Sprite::ring: return {"ring"};
    case Sprite::flake: return {"flake"};
    case Sprite::disc: return {.function = "disc", .hard_edge = true};
    case Sprite::square: return {.function = "square", .hard_edge = true};
    }
    std::unreachable();
}

std::string preamble(const ShaderVariant& variant) {
    std::string text = "#version 330 core\n";
    const auto define = [&](std::string_view macro) { text.append("#define ").append(macro).append("\n"); };
    define(variant.form ? kernels::traits_of(*variant.form).macro : "FORM_STRIP");
    const SpriteTraits sprite = variant.sprite ? traits_of(*variant.sprite) : SpriteTraits{.hard_edge = true};
    define(variant.sprite ? std::string("SPRITE ").append(sprite.function) : "TEXTURED");
    if (sprite.hard_edge && !variant.is_mesh()) define("HARD_EDGE");
    if (sprite.saturated) define("SATURATED");
    if (variant.lit) define("LIT");
    if (variant.soft) define("SOFT");
    return text;
}

/// A strip's names end in the number of their point, from 0 to 3. For resident particles they name
/// variables, which the kernel fills.
std::string declare_attributes(bool strip, bool resident) {
    std::string text;
    const auto define = [&](std::string_view name, const std::string& value) {
        text.append("#define ").append(name).append(" ").append(value).append("\n");
    };
    int place = 0;
    for (const Attribute& attribute : attributes_of(strip ? Batch::Kind::trails : Batch::Kind::particles)) {
        const kernels::StreamFormat& format = kernels::streams[attribute.stream];
        const std::string name =
            std::string(format.attribute) + (strip ? std::to_string(attribute.shift + 1) : "");
        if (resident) {
            define(name, "attributes[" + std::to_string(place++) + (format.components == 2 ? "].xy" : "]"));
        } else {
            text.append("layout(location = ").append(std::to_string(place++)).append(") in vec");
            text.append(std::to_string(format.components)).append(" ").append(name).append(";\n");
        }
    }
    if (resident) {
        text.append("vec4 attributes[").append(std::to_string(place)).append("];\n");
        define("VALUE_VECTORS", std::to_string(value_vectors));
    }
    int location = resident ? 1 : place;
    for (const char* own : {"MESH_VERTEX", "MESH_NORMAL", "MESH_UV"}) define(own, std::to_string(location++));
    return text;
}

std::string vertex_main(std::string_view kernel) {
    if (kernel.empty()) return "void main() {\n    make_vertex();\n}\n";
    return std::string(files::resident_glsl).append("void kernel() {\n").append(kernel).append("}\n");
}

}  // namespace

std::span<const Attribute> attributes_of(Batch::Kind kind) {
    using enum kernels::StreamId;
    static constexpr auto of_particles = [] {
        std::array<Attribute, stream_count> all{};
        for (std::uint32_t id = 0; id < stream_count; ++id) all[id] = {kernels::StreamId{id}};
        return all;
    }();
    static constexpr Attribute of_strips[] = {
        {position_stream, -1}, {position_stream, 0}, {position_stream, 1}, {position_stream, 2},
        {spin_stream, -1},     {spin_stream, 0},     {spin_stream, 1},     {spin_stream, 2},
        {color_stream, 0},     {color_stream, 1}};
    return kind == Batch::Kind::particles ? std::span<const Attribute>(of_particles) : of_strips;
}

ShaderVariant variant_of(const Emitter& emitter, Batch::Kind kind) {
    ShaderVariant variant{.lit = emitter.lighting > 0, .soft = emitter.softness > 0};
    if (kind == Batch::Kind::particles) variant.form = emitter.form;
    if (!emitter.texture.data && emitter.host_texture.empty()) {
        variant.sprite = variant.is_mesh() ? Sprite::square : emitter.sprite;
    }
    return variant;
}

ShaderSources shader_sources(const ShaderVariant& variant, std::string_view kernel) {
    std::string_view geometry = files::strip_vert;
    if (variant.form) geometry = variant.is_mesh() ? files::mesh_vert : files::quad_vert;
    const auto varyings = [&](const std::string& direction) {
        return variant.form ? ""
                            : "#define STRIP_VARYING " + direction + "\n" + std::string(files::strip_glsl);
    };
    return {
        preamble(variant)
            .append(declare_attributes(!variant.form, !kernel.empty()))
            .append(files::vertex_glsl)
            .append(varyings("out"))
            .append(geometry)
            .append(vertex_main(kernel)),
        preamble(variant).append(files::sprites_glsl).append(varyings("in")).append(files::particle_frag)};
}

Result<gl::Uniforms*> Programs::get(const ShaderVariant& variant, std::string_view kernel) {
    auto found = programs_.find(std::pair(variant, kernel));
    if (found == programs_.end()) {
        const ShaderSources sources = shader_sources(variant, kernel);
        auto program = gl::make_program(
            gl_, "drawing", {{GL_VERTEX_SHADER, sources.vertex}, {GL_FRAGMENT_SHADER, sources.fragment}});
        if (!program) return program.error();
        found = programs_.try_emplace({variant, std::string(kernel)}, gl_, *std::move(program)).first;
    }
    return &found->second;
}

}  // namespace mote::render
