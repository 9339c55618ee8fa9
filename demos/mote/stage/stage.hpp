#pragma once

#include <functional>
#include <memory>

#include <mote/gl.hpp>

#include "stage/shot.hpp"

namespace mote::program {

/// Where a finished picture goes.
struct Destination {
    glm::ivec2 size{0};
    std::uint32_t framebuffer = 0;  ///< It takes sRGB values as they are, and is left bound.
    bool transparent = false;       ///< No sky and no floor; the picture has straight alpha.
};

/// All that is in a picture besides the particles.
struct Composition {
    Camera camera;
    Light light;
    float bloom = 1;
    float exposure = 1;
    bool multisample = false;  ///< For the edges of solids and meshes. It is left out above 4K, for its cost.
    bool clear_borders = false;  ///< See Shot.
    /// Fills the colour and depth of the bound target, in linear light. When empty, the target is cleared.
    std::function<void()> draw_solids;
};

/// All that the library leaves to its host: an HDR target, a backdrop, bloom and tone mapping.
/// It expects OpenGL's default switches (no blending, depth test or scissor), and leaves them so.
class Stage {
public:
    /// The context that `loader` belongs to must be current for as long as the stage lives.
    static Result<Stage> create(const GlLoader& loader);
    Stage(Stage&&) noexcept;
    Stage& operator=(Stage&&) noexcept;
    ~Stage();

    Result<> prepare(const Effect& effect);

    /// Draws the world in the scene of `effect`.
    Result<> draw(const World& world, const Effect& effect, const Shot& shot, const Destination& destination);
    /// The same, into memory.
    Result<Image> photograph(const World& world, const Effect& effect, const Shot& shot, glm::ivec2 size,
                             bool transparent);

    /// Draws the world among the caller's own solids.
    Result<> draw(const World& world, const Composition& composition, const Destination& destination);
    /// The same, into memory.
    Result<Image> photograph(const World& world, const Composition& composition, glm::ivec2 size);

    /// Of the main view's particles in the last picture.
    const DrawStatistics& statistics() const;

private:
    struct State;
    explicit Stage(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace mote::program
