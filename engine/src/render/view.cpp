#include "render/view.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace mote::render {

Result<View> make_view(const DrawOptions& options, glm::ivec2 viewport) {
    const glm::dmat4 clip_from_world = glm::dmat4(options.projection) * glm::dmat4(options.view);
    if (!std::isnormal(glm::determinant(clip_from_world))) {
        return Error{"the view and projection matrices must be finite and have an inverse"};
    }
    const glm::dmat4 world_from_clip = glm::inverse(clip_from_world);
    const glm::dmat4 rows = glm::transpose(clip_from_world);

    // All lines of sight meet where x, y and w are 0: at the eye, or infinitely far along the depth axis.
    const glm::dvec4 apex = world_from_clip[2];
    const bool perspective = glm::dvec3(rows[3]) != glm::dvec3(0);
    const glm::dvec3 ahead = perspective ? rows[3] : apex * (options.reversed_z ? -1.0 : 1.0);
    const glm::dvec3 forward = glm::normalize(ahead);
    const glm::dvec4 eye = perspective ? apex / apex.w : glm::dvec4(-forward, 0);

    // Clip units for each unit of length, across the line of sight.
    const auto across = [&](glm::dvec3 row) { return row - forward * glm::dot(row, forward); };
    const glm::dvec3 right = across(rows[0]);
    const glm::dvec3 up = across(rows[1]);
    const double density = std::min(glm::length(right) * viewport.x, glm::length(up) * viewport.y);

    const glm::dvec4 distance(forward, -glm::dot(forward, glm::dvec3(eye)) * eye.w);
    return View{.clip_from_world = clip_from_world,
                .eye = eye,
                .right = glm::normalize(right),
                .up = glm::normalize(up),
                .mirrored = glm::dot(glm::cross(right, up), forward) > 0,
                .pixel = static_cast<float>(2 / density),
                .distance_above = distance * world_from_clip,
                .distance_below = glm::transpose(world_from_clip)[3],
                .viewport = viewport,
                .flips_y = perspective && options.projection[1][1] < 0,
                .is_flat = !perspective && 2 * glm::length(up) < glm::length(glm::dvec3(rows[2]))};
}

PictureAxes picture_axes(const View& view, const std::optional<Axes>& axes) {
    // Nothing tells a mirror from a left-handed world then. Either way, one mirror must undo another.
    if (!axes) return {view.right, view.up, view.mirrored, !view.mirrored};

    const bool left_handed = glm::dot(glm::cross(axes->right, axes->up), axes->back) < 0;
    const bool upside_down = view.flips_y || glm::dot(view.up, axes->up) < 0;
    bool reflects = view.mirrored != left_handed;
    // A 2D host's depth may run either way, so its handedness says little.
    if (view.eye.w == 0) reflects = glm::dot(view.right, axes->right) > 0 ? upside_down : reflects;
    if (!reflects) return {view.right, view.up, view.mirrored, true};
    return {upside_down ? view.right : -view.right, upside_down ? -view.up : view.up, !view.mirrored, true};
}

}  // namespace mote::render
