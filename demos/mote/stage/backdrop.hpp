#pragma once

#include <functional>

#include <mote/gl.hpp>

#include "stage/blur.hpp"
#include "stage/shot.hpp"

namespace mote::program {

/// The sky and the floor.
class Backdrop {
public:
    /// Draws the particles into the bound target, from a view and a projection.
    using DrawParticles = std::function<Result<>(const glm::mat4&, const glm::mat4&)>;

    static Result<Backdrop> create(const gl::Context& gl);

    /// Renders what the floor shows of the effect, for a picture of `size`.
    Result<> prepare(const Scene& scene, const Shot& shot, glm::ivec2 size, Blur& blur,
                     const DrawParticles& draw_particles);
    /// Fills the colour and depth of the bound target.
    void draw(const Scene& scene, const Shot& shot, float aspect);

private:
    /// A second view of the effect, blurred.
    struct BlurredView {
        Target sharp;
        Pyramid pyramid;
        GLuint blurred = 0;
    };

    Backdrop(const gl::Context& gl, Filter filter)
        : gl_(gl), filter_(std::move(filter)), mirror_{Target(gl)}, overhead_{Target(gl)} {}

    const gl::Context& gl_;
    Filter filter_;
    BlurredView mirror_;
    BlurredView overhead_;
};

}  // namespace mote::program
