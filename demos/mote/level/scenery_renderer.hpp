#pragma once

#include <vector>

#include "gl/uniforms.hpp"
#include "level/scenery.hpp"
#include "stage/stage.hpp"

namespace mote::program {

/// Draws the scenery under an evening sky, in linear light.
class SceneryRenderer {
public:
    /// The context and the scenery must outlive it.
    static Result<SceneryRenderer> create(const gl::Context& gl, const Scenery& scenery);

    /// For the stage, `time` seconds into the level. It refers to this renderer.
    Composition compose(const Camera& camera, double time);

private:
    struct IndexRange {
        std::size_t first = 0;
        std::size_t count = 0;
    };

    struct TileRanges {
        IndexRange solids;
        IndexRange grass;
    };

    /// Of the arrays in solid.frag.
    struct Locations {
        GLint light_places, light_colors, casters;
    };

    SceneryRenderer(const gl::Context& gl, const Scenery& scenery, gl::Program solid, gl::Program sky);

    Result<> upload();
    void draw(const Camera& camera, double time);
    void draw_tiles(const glm::mat4& clip_from_world, glm::vec3 eye, double time);
    /// `shared` are the lights that reach more than one tile.
    void set_lights(const Tile& tile, const std::vector<PointLight>& shared, double time);

    const gl::Context& gl_;
    const Scenery& scenery_;
    Locations locations_;
    gl::Uniforms solid_;
    gl::Uniforms sky_;
    gl::VertexArray attributes_{gl_};
    gl::Buffer vertices_{gl_};
    gl::Buffer indices_{gl_};
    std::vector<TileRanges> ranges_;  ///< One for each tile.
};

}  // namespace mote::program
