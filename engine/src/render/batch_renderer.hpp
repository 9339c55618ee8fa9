#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include <mote/gl.hpp>

#include "render/assets.hpp"
#include "render/draw_state.hpp"
#include "render/programs.hpp"
#include "render/resident_sources.hpp"
#include "render/view.hpp"

namespace mote::render {

/// One call of Renderer::draw, with all that was left to be found out filled in.
struct Pass {
    const DrawOptions& options;
    View view;
    Encoding target;
};

/// Where a batch's particles come from.
struct Feed {
    GLuint buffer;                       ///< It holds the streams, or the indices of a resident source.
    std::optional<std::size_t> command;  ///< An indirect one, in the buffer.

    const ResidentFeed* resident = nullptr;
    std::size_t first_index = 0;  ///< In bytes. The batch's count is of indices.
    std::uint32_t block = 1;      ///< See cpu::DrawLists::Draw.
};

/// Turns batches into draw calls, and owns what they need on the GPU.
class BatchRenderer {
public:
    BatchRenderer(const gl::Context& gl, Programs& programs);

    /// See Assets::sweep.
    void sweep() { assets_.sweep(); }
    Result<> prepare(const EffectSpec& effect);
    Result<> set_texture(std::string_view name, const HostTexture& texture);

    void begin(const Pass& pass);
    Result<> draw_batch(const Pass& pass, const Batch& batch, const Feed& feed);

    /// Since `begin`.
    std::uint32_t draw_calls() const { return draw_calls_; }

private:
    /// What a batch needs besides its program and its particles.
    struct Material {
        const GpuMesh* mesh = nullptr;
        TextureUse texture;
    };

    /// Uploads what is missing. It leaves a host's texture out.
    Result<Material> load(const Emitter& emitter, const ShaderVariant& variant);
    void bind_attributes(const Batch& batch, const Feed& feed, const GpuMesh* mesh);

    const gl::Context& gl_;
    Programs& programs_;
    Assets assets_;
    std::map<std::string, TextureUse, std::less<>> host_textures_;
    gl::VertexArray vertex_array_;
    GLuint enabled_attributes_ = 0;
    std::uint32_t draw_calls_ = 0;
    gl::Sampler clamping_;
    gl::Sampler repeating_;
    gl::Sampler unfiltered_;
};

}  // namespace mote::render
