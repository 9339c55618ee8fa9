#include "render/draw_state.hpp"

#include <algorithm>
#include <utility>

namespace mote::render {
namespace {

/// Visits each capability that a draw turns on or off, with its number in the list.
template <class Visit>
void for_each_capability(const gl::Context& gl, Visit visit) {
    std::size_t index = 0;
    for (const GLenum capability :
         {GL_DEPTH_TEST, GL_DEPTH_CLAMP, GL_CULL_FACE, GL_FRAMEBUFFER_SRGB, GL_RASTERIZER_DISCARD,
          GL_COLOR_LOGIC_OP, GL_POLYGON_OFFSET_FILL, GL_POLYGON_SMOOTH, GL_PRIMITIVE_RESTART,
          GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_ALPHA_TO_ONE, GL_SAMPLE_COVERAGE, GL_SAMPLE_MASK}) {
        visit(index++, capability);
    }
    // The eight that every driver has, and that OpenGL has names for.
    for (GLenum plane = 0; plane < 8; ++plane) visit(index++, GL_CLIP_DISTANCE0 + plane);
    // GL_ALPHA_TEST and GL_POLYGON_STIPPLE act on what shaders draw too.
    if (!gl.is_compatibility_profile()) return;
    for (const GLenum capability : {0x0BC0, 0x0B42}) visit(index++, capability);
}

/// From OpenGL 4.0 on each draw buffer has its own, and the host's others must be left alone.
void apply_blending(const gl::Context& gl, const Blending& blending) {
    const auto [color_from, color_to, alpha_from, alpha_to, color_equation, alpha_equation] = blending;
    if (gl.VERSION_4_0) {
        gl.BlendFuncSeparatei(0, color_from, color_to, alpha_from, alpha_to);
        gl.BlendEquationSeparatei(0, color_equation, alpha_equation);
    } else {
        gl.BlendFuncSeparate(color_from, color_to, alpha_from, alpha_to);
        gl.BlendEquationSeparate(color_equation, alpha_equation);
    }
}

constexpr Blending blending_names{GL_BLEND_SRC_RGB,   GL_BLEND_DST_RGB,      GL_BLEND_SRC_ALPHA,
                                  GL_BLEND_DST_ALPHA, GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA};

constexpr std::array<std::pair<GLenum, GLint>, 5> default_unpacking{{{GL_UNPACK_ALIGNMENT, 4},
                                                                     {GL_UNPACK_ROW_LENGTH, 0},
                                                                     {GL_UNPACK_SKIP_ROWS, 0},
                                                                     {GL_UNPACK_SKIP_PIXELS, 0},
                                                                     {GL_UNPACK_SWAP_BYTES, GL_FALSE}}};

Encoding encoding_of_bound_texture(const gl::Context& gl) {
    const auto ask = [&](GLenum name) {
        GLint value = 0;
        gl.GetTexLevelParameteriv(GL_TEXTURE_2D, 0, name, &value);
        return value;
    };
    switch (const GLint format = ask(GL_TEXTURE_INTERNAL_FORMAT)) {
    case GL_SRGB:
    case GL_SRGB8:
    case GL_SRGB_ALPHA:
    case GL_SRGB8_ALPHA8:
    case GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM:
    case GL_COMPRESSED_SRGB8_ETC2:
    case GL_COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2:
    case GL_COMPRESSED_SRGB8_ALPHA8_ETC2_EAC: return Encoding::srgb;
    default:
        // The other compressed formats of EXT_texture_sRGB, S3TC among them, have consecutive numbers.
        if (format >= GL_COMPRESSED_SRGB && format <= GL_COMPRESSED_SRGB + 7) return Encoding::srgb;
        return ask(GL_TEXTURE_RED_TYPE) == GL_FLOAT ? Encoding::linear : Encoding::plain;
    }
}

}  // namespace

Encoding encoding_of_target(const gl::Context& gl) {
    GLenum attachment = gl.integer(GL_DRAW_BUFFER0);
    if (attachment == GL_NONE) return Encoding::linear;
    // A window's buffers are drawn to in groups, and asked about one by one.
    if (attachment == GL_BACK) attachment = GL_BACK_LEFT;
    if (attachment == GL_FRONT || attachment == GL_LEFT || attachment == GL_FRONT_AND_BACK) {
        attachment = GL_FRONT_LEFT;
    }
    if (attachment == GL_RIGHT) attachment = GL_FRONT_RIGHT;

    const auto ask = [&](GLenum name) {
        GLint value = 0;
        gl.GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, name, &value);
        return value;
    };
    if (ask(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == GL_NONE) return Encoding::linear;
    if (ask(GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB) return Encoding::srgb;
    return ask(GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT ? Encoding::linear : Encoding::plain;
}

Result<TextureUse> inspect_texture(const gl::Context& gl, const HostTexture& texture) {
    const std::string number = std::to_string(texture.texture);
    if (!gl.IsTexture(texture.texture)) return Error{"this context has no texture " + number};
    const SavedTexture saved(gl, sprite_unit, GL_TEXTURE_2D);
    bind_texture(gl, sprite_unit, GL_TEXTURE_2D, texture.texture, 0);
    if (gl.integer(GL_TEXTURE_BINDING_2D) != static_cast<GLint>(texture.texture)) {
        return Error{"texture " + number + " is not a GL_TEXTURE_2D"};
    }
    const auto filter = [&](GLenum name) {
        GLint value = 0;
        gl.GetTexParameteriv(GL_TEXTURE_2D, name, &value);
        return value;
    };
    TextureUse use{
        .texture = texture.texture,
        .encoded = (texture.encoding ? *texture.encoding : encoding_of_bound_texture(gl)) == Encoding::plain,
        .straight = !texture.premultiplied,
        .bottom_up = texture.bottom_up};
    gl.GetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &use.size.x);
    gl.GetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_HEIGHT, &use.size.y);
    if (use.straight && filter(GL_TEXTURE_MAG_FILTER) == GL_LINEAR) {
        // Coarser levels, where it has any, were mixed by the host already.
        use.straight_levels = filter(GL_TEXTURE_MIN_FILTER) == GL_LINEAR ? 32 : 1;
    }
    return use;
}

void begin_drawing(const gl::Context& gl, const DrawOptions& options, Encoding target, const View& view) {
    for_each_capability(gl, [&](std::size_t /*index*/, GLenum capability) {
        set_enabled(gl, capability,
                    (capability == GL_DEPTH_TEST && options.depth_test) ||
                        (capability == GL_DEPTH_CLAMP && view.is_flat) ||
                        (capability == GL_FRAMEBUFFER_SRGB && target == Encoding::srgb));
    });
    gl.Enablei(GL_BLEND, 0);
    gl.ColorMaski(0, GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    gl.DepthFunc(options.reversed_z ? GL_GEQUAL : GL_LEQUAL);
    gl.CullFace(GL_BACK);
    gl.FrontFace(view.mirrored ? GL_CW : GL_CCW);
    gl.PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}

void set_blend(const gl::Context& gl, Blend blend) {
    constexpr GLenum uncovered = GL_ONE_MINUS_SRC_ALPHA;
    apply_blending(gl, blend == Blend::multiply
                           ? Blending{GL_DST_COLOR, uncovered, GL_ZERO, GL_ONE, GL_FUNC_ADD, GL_FUNC_ADD}
                           : Blending{GL_ONE, uncovered, GL_ONE, uncovered, GL_FUNC_ADD, GL_FUNC_ADD});
}

void set_enabled(const gl::Context& gl, GLenum capability, bool enabled) {
    (enabled ? gl.Enable : gl.Disable)(capability);
}

gl::Sampler make_sampler(const gl::Context& gl, GLint minify, GLint magnify, GLint wrap) {
    gl::Sampler sampler(gl);
    gl.SamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, minify);
    gl.SamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, magnify);
    gl.SamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wrap);
    gl.SamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wrap);
    return sampler;
}

void bind_texture(const gl::Context& gl, GLint unit, GLenum target, GLuint texture, GLuint sampler) {
    gl.ActiveTexture(GL_TEXTURE0 + unit);
    gl.BindTexture(target, texture);
    gl.BindSampler(unit, sampler);
}

SavedTexture::SavedTexture(const gl::Context& gl, GLint unit, GLenum target)
    : Saved(gl), unit_(unit), target_(target), active_(gl.integer(GL_ACTIVE_TEXTURE)) {
    gl.ActiveTexture(GL_TEXTURE0 + unit);
    texture_ =
        gl.integer(target == GL_TEXTURE_2D ? GL_TEXTURE_BINDING_2D : GL_TEXTURE_BINDING_2D_MULTISAMPLE);
    sampler_ = gl.integer(GL_SAMPLER_BINDING);
}

SavedTexture::~SavedTexture() {
    bind_texture(gl_, unit_, target_, texture_, sampler_);
    gl_.ActiveTexture(active_);
}

void reset_unpacking(const gl::Context& gl) {
    gl.BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    for (const auto& [name, value] : default_unpacking) gl.PixelStorei(name, value);
}

DefaultUnpacking::DefaultUnpacking(const gl::Context& gl) : Saved(gl), buffer_(gl, GL_PIXEL_UNPACK_BUFFER) {
    for (std::size_t i = 0; i < settings_.size(); ++i) settings_[i] = gl.integer(default_unpacking[i].first);
    reset_unpacking(gl);
}

DefaultUnpacking::~DefaultUnpacking() {
    for (std::size_t i = 0; i < settings_.size(); ++i)
        gl_.PixelStorei(default_unpacking[i].first, settings_[i]);
}

MaskedDrawBuffers::MaskedDrawBuffers(const gl::Context& gl) : Saved(gl) {
    for (GLuint index = 0; index < masks_.size(); ++index) {
        gl.GetBooleani_v(GL_COLOR_WRITEMASK, index, masks_[index].data());
        gl.ColorMaski(index, GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    }
}

MaskedDrawBuffers::~MaskedDrawBuffers() {
    for (GLuint index = 0; const auto& [r, g, b, a] : masks_) gl_.ColorMaski(index++, r, g, b, a);
}

SavedDrawState::SavedDrawState(const gl::Context& gl)
    : Saved(gl),
      program_(gl),
      array_buffer_(gl, GL_ARRAY_BUFFER),
      indirect_buffer_(gl, GL_DRAW_INDIRECT_BUFFER),
      sprite_(gl, sprite_unit, GL_TEXTURE_2D),
      depth_(gl, depth_unit, GL_TEXTURE_2D),
      depth_samples_(gl, depth_unit, GL_TEXTURE_2D_MULTISAMPLE),
      state_(gl, state_unit, GL_TEXTURE_2D),
      draw_buffers_(gl),
      vertex_array_(gl.integer(GL_VERTEX_ARRAY_BINDING)),
      depth_function_(gl.integer(GL_DEPTH_FUNC)),
      depth_mask_(gl.integer(GL_DEPTH_WRITEMASK)),
      cull_face_(gl.integer(GL_CULL_FACE_MODE)),
      front_face_(gl.integer(GL_FRONT_FACE)),
      blend_(gl.IsEnabledi(GL_BLEND, 0)) {
    std::ranges::transform(blending_names, blending_.begin(), [&](GLenum name) { return gl.integer(name); });
    gl.GetIntegerv(GL_POLYGON_MODE, polygon_modes_.data());
    for_each_capability(gl, [&](std::size_t index, GLenum name) { enabled_[index] = gl.IsEnabled(name); });
}

SavedDrawState::~SavedDrawState() {
    for_each_capability(gl_,
                        [&](std::size_t index, GLenum name) { set_enabled(gl_, name, enabled_[index]); });
    // Only a compatibility profile has a mode for each side; a core one may report just the first.
    const auto [front, back] = polygon_modes_;
    gl_.PolygonMode(GL_FRONT_AND_BACK, front);
    if (back != 0 && back != front) gl_.PolygonMode(GL_BACK, back);
    apply_blending(gl_, blending_);
    (blend_ ? gl_.Enablei : gl_.Disablei)(GL_BLEND, 0);
    gl_.FrontFace(front_face_);
    gl_.CullFace(cull_face_);
    gl_.DepthMask(depth_mask_);
    gl_.DepthFunc(depth_function_);
    gl_.BindVertexArray(vertex_array_);
}

}  // namespace mote::render
