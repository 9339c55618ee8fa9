#pragma once

// The OpenGL state that drawing depends on: how it is set, and how the host's is put back.

#include <array>
#include <bitset>

#include <mote/gl.hpp>

#include "gl/objects.hpp"
#include "gl/state.hpp"
#include "render/view.hpp"

namespace mote::render {

// Texture units.
inline constexpr GLint sprite_unit = 0;
inline constexpr GLint depth_unit = 1;
inline constexpr GLint state_unit = 2;
/// For the kind of depth sampler that a view does not read, since samplers of two kinds cannot share a unit.
/// Nothing is bound to it.
inline constexpr GLint unread_unit = 3;

/// The encoding that suits the format of the bound framebuffer's first draw buffer.
Encoding encoding_of_target(const gl::Context& gl);

/// A GL_TEXTURE_2D, and how to read it. The defaults are those of Mote's own.
struct TextureUse {
    GLuint texture = 0;
    GLuint sampler = 0;
    bool encoded = false;   ///< It holds sRGB values and OpenGL does not know.
    bool straight = false;  ///< Its colours are yet to be multiplied by alpha.
    /// Below this level of detail the shader does the filtering, so that transparent texels add no fringe.
    float straight_levels = 0;
    bool bottom_up = false;
    glm::ivec2 size{1};
    glm::vec2 cell_use{1};  ///< The share of a flipbook's cell that is not padding.
};

Result<TextureUse> inspect_texture(const gl::Context& gl, const HostTexture& texture);

/// Sets all that stays the same from batch to batch.
void begin_drawing(const gl::Context& gl, const DrawOptions& options, Encoding target, const View& view);
/// For premultiplied colour, in the first draw buffer.
void set_blend(const gl::Context& gl, Blend blend);
void set_enabled(const gl::Context& gl, GLenum capability, bool enabled);
gl::Sampler make_sampler(const gl::Context& gl, GLint minify, GLint magnify, GLint wrap);
void bind_texture(const gl::Context& gl, GLint unit, GLenum target, GLuint texture, GLuint sampler);

/// One unit's texture and sampler, and which unit is active.
class SavedTexture : gl::Saved {
public:
    SavedTexture(const gl::Context& gl, GLint unit, GLenum target);
    ~SavedTexture();

private:
    GLint unit_;
    GLenum target_;
    GLenum active_;
    GLuint texture_;
    GLuint sampler_;
};

/// Images are then read from client memory in tight rows.
void reset_unpacking(const gl::Context& gl);

/// That, for as long as it lives.
class DefaultUnpacking : gl::Saved {
public:
    explicit DefaultUnpacking(const gl::Context& gl);
    ~DefaultUnpacking();

private:
    gl::SavedBuffer buffer_;
    std::array<GLint, 5> settings_{};
};

/// While it lives, nothing is written to a draw buffer whose colour mask is not set again. OpenGL lets a draw
/// leave anything in those that its shader has no output for.
class MaskedDrawBuffers : gl::Saved {
public:
    explicit MaskedDrawBuffers(const gl::Context& gl);
    ~MaskedDrawBuffers();

private:
    std::array<std::array<GLboolean, 4>, 8> masks_{};  ///< Every driver has eight.
};

/// Source and destination factors for colour, the same for alpha, and the equations for both.
using Blending = std::array<GLenum, 6>;

/// All that a draw changes.
class SavedDrawState : gl::Saved {
public:
    explicit SavedDrawState(const gl::Context& gl);
    ~SavedDrawState();

private:
    gl::SavedProgram program_;
    gl::SavedBuffer array_buffer_;
    gl::SavedBuffer indirect_buffer_;
    SavedTexture sprite_;
    SavedTexture depth_;
    SavedTexture depth_samples_;
    SavedTexture state_;
    MaskedDrawBuffers draw_buffers_;
    GLuint vertex_array_;
    GLenum depth_function_;
    GLboolean depth_mask_;
    GLenum cull_face_;
    GLenum front_face_;
    GLboolean blend_;
    Blending blending_{};
    std::array<GLint, 2> polygon_modes_{};
    std::bitset<32> enabled_;
};

}  // namespace mote::render
