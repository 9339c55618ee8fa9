#pragma once

// What a renderer needs in order to draw a world. docs/embedding.md shows the layout in use.

#include <cstddef>
#include <cstdint>
#include <optional>

#include <mote/effect.hpp>

#include <mote/detail/begin.h>

namespace mote {

/// The host's axes and unit. Effects are written in metres, with +X to the right, +Y up and +Z towards the
/// viewer. These say where those three point in the host's world: any three unit vectors at right angles.
struct Axes {
    glm::vec3 right{1, 0, 0};
    glm::vec3 up{0, 1, 0};
    glm::vec3 back{0, 0, 1};
    float metre = 1;  ///< In the host's units.

    /// Right-handed, as in Blender.
    static Axes z_up(float units_per_metre = 1) {
        return {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}, units_per_metre};
    }
    /// For 2D.
    static Axes y_down(float pixels_per_metre) {
        return {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}, pixels_per_metre};
    }
};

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
    /// The full width, after all curves. It is negative for a mirrored particle, whose own X is reversed.
    float size;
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

/// A unit quaternion that takes a particle's own axes to the world's, with its rotation. A flat particle's
/// picture has X to its right and Y up.
struct Orientation {
    float x, y, z, w;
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

    std::optional<std::size_t> orientations;  ///< A further stream, only for flat and mesh particles.
    bool mirrors = false;                     ///< Some sizes may be negative.
    std::optional<Axes> world_axes;           ///< See WorldOptions::axes.
};

}  // namespace mote

#include <mote/detail/end.h>
