#pragma once

#include <mote/gl.hpp>

namespace mote::render {

/// What the shaders need to know of a camera. All of it comes from the product of the two matrices, so it
/// holds whichever of them carries the host's choice of axes.
struct View {
    glm::mat4 clip_from_world;
    glm::vec4 eye;    ///< A position, or with w = 0 the direction to an orthographic camera.
    glm::vec3 right;  ///< The screen's axes, in the world.
    glm::vec3 up;
    bool mirrored;  ///< Anticlockwise in the world is clockwise on the screen.
    float pixel;    ///< The width of a pixel, at w = 1.
    /// For a point in clip space, the ratio of its products with these is its distance along the view.
    glm::vec4 distance_above;
    glm::vec4 distance_below;
    glm::vec2 viewport;
    bool flips_y;  ///< It has a perspective, and its projection turns the picture upside down.
    /// It is orthographic, with so little depth that its host must be drawing in 2D.
    bool is_flat;
};

/// How a picture that faces the camera lies in the world.
struct PictureAxes {
    glm::vec3 right, up;
    bool clockwise;         ///< From right to up, seen from the eye.
    bool follow_instances;  ///< A mirrored instance's are reversed.
};

/// They are the screen's, unless the view mirrors a world whose axes are known: in a reflection, or in a
/// target that is upside down.
PictureAxes picture_axes(const View& view, const std::optional<Axes>& axes);

Result<View> make_view(const DrawOptions& options, glm::ivec2 viewport);

}  // namespace mote::render
