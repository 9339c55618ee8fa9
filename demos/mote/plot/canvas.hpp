#pragma once

#include <span>
#include <string_view>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <mote/effect_spec.hpp>

namespace mote::program {

/// An opaque picture, drawn on without OpenGL. Places are in pixels from the top left, and whatever falls
/// outside is left out.
class Canvas {
public:
    using Ink = glm::vec3;  ///< sRGB, from 0 to 255.
    enum class Align { left, centre, right };

    Canvas(glm::ivec2 size, Ink background);

    /// Edges that fall inside a pixel cover their share of it.
    void rectangle(glm::vec2 top_left, glm::vec2 bottom_right, Ink ink);

    void polyline(std::span<const glm::vec2> points, float thickness, Ink ink);

    /// `anchor` is on the baseline. Each byte outside printable ASCII shows as a question mark.
    void text(std::string_view text, glm::vec2 anchor, float height, Ink ink, Align align = Align::left);

    Image image() const;

private:
    void blend(glm::ivec2 pixel, Ink ink, float coverage);

    glm::ivec2 size_;
    std::vector<Ink> pixels_;
};

}  // namespace mote::program
