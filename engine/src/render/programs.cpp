#include "render/programs.hpp"

#include <array>

#include "embedded/draw_shaders.hpp"
#include "gl/program.hpp"

namespace mote::render {
namespace {

namespace files = embedded::draw_shaders;

// In the order of the enumerations.
constexpr std::array form_macros{"FORM_BILLBOARD", "FORM_STRETCHED", "FORM_FLAT", "FORM_MESH"};
constexpr std::array sprite_functions{"glow", "spark", "smoke", "flame", "ring", "flake", "disc", "square"};

std::string preamble(const Look& look) {
    std::string text = "#version 330 core\n";
    const auto define = [&](const std::string& macro) { text += "#define " + macro + "\n"; };
    define(look.form ? form_macros.at(static_cast<std::size_t>(*look.form)) : "FORM_STRIP");
    define(look.sprite ? std::string("SPRITE ") + sprite_functions.at(static_cast<std::size_t>(*look.sprite))
                       : "TEXTURED");
    const bool hard = !look.sprite || look.sprite == Sprite::disc || look.sprite == Sprite::square;
    if (hard && look.form != Form::mesh) define("HARD_EDGE");
    if (look.sprite == Sprite::spark || look.sprite == Sprite::smoke || look.sprite == Sprite::flame) {
        define("SATURATED");
    }
    if (look.lit) define("LIT");
    if (look.soft) define("SOFT");
    return text;
}

}  // namespace

Look look_of(const Emitter& emitter, Batch::Kind kind) {
    Look look{.lit = emitter.lighting > 0, .soft = emitter.softness > 0};
    if (kind == Batch::Kind::particles) look.form = emitter.form;
    if (!emitter.texture.data && emitter.host_texture.empty()) {
        look.sprite = look.form == Form::mesh ? Sprite::square : emitter.sprite;
    }
    return look;
}

ShaderSources shader_sources(const Look& look) {
    std::string_view geometry = files::strip_vert;
    if (look.form) geometry = look.form == Form::mesh ? files::mesh_vert : files::quad_vert;
    return {preamble(look).append(files::vertex_glsl).append(geometry),
            preamble(look).append(files::sprites_glsl).append(files::particle_frag)};
}

Result<gl::Uniforms*> Programs::get(const Look& look) {
    auto found = programs_.find(look);
    if (found == programs_.end()) {
        const ShaderSources sources = shader_sources(look);
        auto program = gl::make_program(
            gl_, "drawing", {{GL_VERTEX_SHADER, sources.vertex}, {GL_FRAGMENT_SHADER, sources.fragment}});
        if (!program) return program.error();
        found = programs_.try_emplace(look, gl_, *std::move(program)).first;
    }
    return &found->second;
}

}  // namespace mote::render
