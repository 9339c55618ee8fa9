#pragma once

// Everything in mote::gl: drawing on OpenGL 3.3 core, and the GPU back end. See docs/drawing.md.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include <mote/gl_loader.hpp>
#include <mote/gpu.hpp>
#include <mote/world.hpp>

#include <mote/detail/begin.h>

namespace mote {

/// How a framebuffer or a texture holds colour.
enum class Encoding {
    linear,  ///< Linear light, as in a floating-point format.
    srgb,    ///< An sRGB format, which OpenGL converts. Blending is in linear light.
    plain,   ///< sRGB values in an ordinary 8-bit format. Mote converts, and blending is of those values.
};

/// What shines on emitters that have `lighting`. Colours are linear.
struct Light {
    /// Towards the light, in the world's axes. Only this default is in the effects' axes, so that it is
    /// always from above.
    glm::vec3 direction{0.4f, 0.8f, 0.45f};
    glm::vec3 color{0.8f};
    glm::vec3 ambient{0.2f};
};

struct DrawOptions {
    glm::mat4 view{1};  ///< From positions relative to the world's origin.
    glm::mat4 projection{1};
    bool reversed_z = false;   ///< Nearer things have the greater depth.
    bool zero_to_one = false;  ///< The host has set glClipControl to GL_ZERO_TO_ONE.

    std::optional<Encoding> target;      ///< When left out, it follows the bound framebuffer's format.
    std::optional<glm::ivec2> viewport;  ///< Its size in pixels. When left out, it is queried.
    /// Against the framebuffer's depth, if it has any. The opaque parts of meshes also write to it.
    bool depth_test = true;

    /// For emitters that have `softness`: a copy of the scene's depth, as large as the framebuffer.
    std::uint32_t depth_texture = 0;
    bool depth_multisampled = false;  ///< It is a GL_TEXTURE_2D_MULTISAMPLE, not a GL_TEXTURE_2D.

    Light light;
    std::uint32_t layers = ~0U;  ///< Bit n draws layer n.
    bool cull = true;            ///< Skip what lies outside the view.
    std::uint32_t views = ~0U;   ///< Draws the instances that share a bit with it; see World::set_views.

    /// The options with which World::extract gives the data for this view.
    ExtractOptions extraction() const { return {Camera{view, projection, reversed_z}, layers, cull, views}; }
};

/// A GL_TEXTURE_2D that the host owns. Its pixels may change; its size, format and filters are read when it
/// is set.
struct HostTexture {
    std::uint32_t texture = 0;
    std::optional<Encoding> encoding;  ///< When left out, it follows the texture's format.
    bool premultiplied = false;        ///< Its colours are already multiplied by alpha.
    bool bottom_up = false;            ///< Its first row is the picture's bottom, as in a render target.
};

struct RendererOptions {
    /// With false, a draw neither queries nor restores the state that it changes.
    bool restore_state = true;
    /// Where it does not, this lets it leave pixel unpacking at its defaults too. Otherwise it cannot keep
    /// particles on the GPU, and uploads all of them for each view.
    bool reset_unpacking = false;
};

/// What the last draw did. Times are seconds on the CPU.
struct DrawStatistics {
    std::uint32_t draw_calls = 0;
    std::size_t uploaded_bytes = 0;
    double extract_time = 0;  ///< Culling and sorting, and writing streams straight into the GPU's buffer.
    double upload_time = 0;   ///< Mapping and releasing that buffer, and sending resident particles.
    double draw_time = 0;
    std::uint64_t shaders_compiled = 0;  ///< Since the renderer was made.
};

/// Draws worlds into the bound framebuffer, through the host's viewport, scissor and stencil.
/// The context that was current when it was made must be current whenever it is used or destroyed.
class Renderer {
public:
    static Result<Renderer> create(const GlLoader& loader, const RendererOptions& options = {});
    Renderer(Renderer&&) noexcept;
    Renderer& operator=(Renderer&&) noexcept;
    ~Renderer();

    /// Compiles the effect's shaders and uploads its textures and meshes, which its draws would do.
    Result<> prepare(const Effect& effect);

    /// Draws a world of either back end. It leaves the world as it was, so any number of views may follow.
    /// A batch that cannot be drawn gives an error, and the others are still drawn.
    Result<> draw(const World& world, const DrawOptions& options);
    /// Draws what World::extract wrote, which may be done while the world takes its next step.
    Result<> draw(std::span<const std::byte> data, std::span<const Batch> batches,
                  const DrawOptions& options);

    /// Serves the emitters whose `host_texture` is `name`. Texture 0 takes the name back.
    Result<> set_texture(std::string_view name, const HostTexture& texture);

    const DrawStatistics& statistics() const;

    /// After its context is lost, lets the renderer be destroyed without a call to OpenGL. Until then, its
    /// calls fail. A new renderer rebuilds all that it needs from the effects.
    void abandon();

private:
    struct MOTE_HIDDEN State;
    explicit Renderer(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace mote

#include <mote/detail/end.h>
