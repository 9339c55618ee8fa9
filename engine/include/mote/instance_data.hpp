#pragma once

// What a renderer needs in order to draw a world. docs/embedding.md shows the layout in use.

#include <cstddef>
#include <cstdint>
#include <optional>

#include <glm/mat4x4.hpp>

#include <mote/effect.hpp>

namespace mote {

/// A box along the axes, relative to the world's origin.
struct Bounds {
    glm::vec3 low{0};
    glm::vec3 high{0};
};

/// Any handedness and up axis, perspective or orthographic, with a finite or an infinite far plane.
struct Camera {
    glm::mat4 view{1};  ///< From positions relative to the world's origin.
    glm::mat4 projection{1};
    bool reversed_z = false;  ///< Nearer things have the greater depth.
};

struct ExtractOptions {
    std::optional<Camera> camera;  ///< Without one, nothing is culled or sorted by depth.
    std::uint32_t layers = ~0U;    ///< Bit n takes layer n.
    bool cull = true;              ///< Leave out what lies outside the camera's view.
    std::uint32_t views = ~0U;     ///< Takes the instances that share a bit with it; see World::set_views.
};

/// The elements of a batch's streams. Each stream is a tight array of one of them.
namespace stream {

struct Position {
    float x, y, z;
    float size;  ///< The full width, after all curves.
};

/// Half floats: linear light with straight alpha, after all curves.
struct Color {
    std::uint16_t r, g, b, a;
};

/// For particles.
struct Spin {
    float rotation;  ///< Radians.
    float frame;     ///< Not wrapped; its fraction is the way to the next frame.
};

/// For strips, in place of Spin. Consecutive points with the same strand are joined.
struct Strand {
    float along;   ///< From 0 to 1.
    float strand;  ///< A whole number. The points just before and just after the batch exist, and have -1.
};

struct Axis {
    /// Stretched: velocity times `stretch`. Flat: the unit normal. Mesh: the unit axis of rotation.
    float x, y, z;
    float random;  ///< In [0, 1), and fixed for the particle's life.
};

}  // namespace stream

/// One draw: particles of one emitter, or points of its trails or ribbons, from any number of instances. An
/// emitter has several batches where other things must be drawn between its particles.
struct Batch {
    enum class Kind { particles, trails, ribbons };

    Effect effect;
    std::uint32_t emitter = 0;  ///< Its look is `effect.spec().emitters[emitter]`.
    Kind kind = Kind::particles;
    std::uint32_t count = 0;  ///< Elements in each stream.

    // Where each stream starts, in bytes. All are multiples of 16.
    std::size_t positions = 0;
    std::size_t colors = 0;
    std::optional<std::size_t> spins;  ///< Left out when nothing turns and every frame is 0.
    std::optional<std::size_t> axes;   ///< Only for stretched, flat and mesh particles.

    bool solid = false;  ///< Opaque meshes, which come first in their layer and should write depth.
};

}  // namespace mote
