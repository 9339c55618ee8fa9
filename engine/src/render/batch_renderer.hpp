#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include <mote/gl.hpp>

#include "render/assets.hpp"
#include "render/draw_state.hpp"
#include "render/programs.hpp"
#include "render/view.hpp"

namespace mote::render {

/// One call of Renderer::draw, with all that was left to be found out filled in.
struct Pass {
    const DrawOptions& options;
    View view;
    Encoding target;
};

/// Turns batches into draw calls, and owns what they need on the GPU.
class BatchRenderer {
public:
    explicit BatchRenderer(const gl::Context& gl);

    /// See Assets::sweep.
    void sweep() { assets_.sweep(); }
    Result<> prepare(const EffectSpec& effect);
    Result<> set_texture(std::string_view name, const HostTexture& texture);

    void begin(const Pass& pass);
    /// The batch's streams are in `buffer`, and so is the indirect `command` if there is one.
    Result<> draw_batch(const Pass& pass, const Batch& batch, GLuint buffer,
                        std::optional<std::size_t> command);

    /// Since `begin`.
    std::uint32_t draw_calls() const { return draw_calls_; }
    std::size_t shaders_compiled() const { return programs_.size(); }

private:
    /// All that a batch needs but its streams.
    struct Material {
        gl::Uniforms* program = nullptr;
        const GpuMesh* mesh = nullptr;
        TextureUse texture;
    };

    /// Compiles and uploads what is missing. It leaves a host's texture out.
    Result<Material> load(const Emitter& emitter, Batch::Kind kind);
    void bind_streams(const Batch& batch, GLuint buffer, const GpuMesh* mesh);

    const gl::Context& gl_;
    Programs programs_;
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
