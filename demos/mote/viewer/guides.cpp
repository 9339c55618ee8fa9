#include "viewer/guides.hpp"

#include <cmath>
#include <numbers>

#include <mote/editing.hpp>

namespace mote::viewer {
namespace {

constexpr ImU32 shape_color = IM_COL32(255, 170, 76, 220);
constexpr ImU32 force_color = IM_COL32(190, 140, 255, 200);
constexpr ImU32 collider_color = IM_COL32(96, 220, 200, 170);
constexpr glm::vec3 x_axis{1, 0, 0}, y_axis{0, 1, 0}, z_axis{0, 0, 1}, origin{0};

/// Draws wires in one thing's own axes.
struct Pen {
    const Area& view;
    glm::mat4 to_clip;
    ImU32 color;

    void line(glm::vec3 from, glm::vec3 to) const {
        glm::vec4 a = to_clip * glm::vec4(from, 1);
        glm::vec4 b = to_clip * glm::vec4(to, 1);
        // Cut at the four sides of the view, which also removes what is behind the eye.
        for (int side = 0; side < 4; ++side) {
            const float sign = side < 2 ? 1.0f : -1.0f;
            const float inside_a = a.w + sign * a[side % 2];
            const float inside_b = b.w + sign * b[side % 2];
            if (inside_a <= 0 && inside_b <= 0) return;
            if (inside_a < 0 || inside_b < 0)
                (inside_a < 0 ? a : b) = glm::mix(a, b, inside_a / (inside_a - inside_b));
        }
        const auto pixel = [&](glm::vec4 clip) {
            return view.at(0.5f + clip.x / clip.w / 2, 0.5f - clip.y / clip.w / 2);
        };
        if (a.w > 0 && b.w > 0) ImGui::GetBackgroundDrawList()->AddLine(pixel(a), pixel(b), color, em(0.08f));
    }

    /// From `centre + first` towards `centre + second`.
    void arc(glm::vec3 centre, glm::vec3 first, glm::vec3 second, float turns = 1) const {
        constexpr int pieces = 48;
        const auto point = [&](int i) {
            const float angle = 2 * std::numbers::pi_v<float> * turns * static_cast<float>(i) / pieces;
            return centre + first * std::cos(angle) + second * std::sin(angle);
        };
        for (int i = 0; i < pieces; ++i) line(point(i), point(i + 1));
    }

    void ring(float radius, float height = 0) const {
        arc(y_axis * height, x_axis * radius, z_axis * radius);
    }

    /// `side` is 1 for one that bulges upwards, and -1 for downwards.
    void dome(float radius, float height, float side) const {
        ring(radius, height);
        for (const glm::vec3 across : {x_axis, z_axis})
            arc(y_axis * height, across * radius, y_axis * side * radius, 0.5f);
    }

    /// The four lines down the side of a cone or a cylinder, between two pairs of radius and height.
    void ribs(glm::vec2 low, glm::vec2 high) const {
        for (const glm::vec3 out : {x_axis, z_axis, -x_axis, -z_axis})
            line(out * low.x + y_axis * low.y, out * high.x + y_axis * high.y);
    }

    void capsule(float radius, float length = 0) const {
        dome(radius, length / 2, 1);
        dome(radius, -length / 2, -1);
        ribs({radius, -length / 2}, {radius, length / 2});
    }

    void box(glm::vec3 size) const {
        const auto corner = [&](int bits) {
            return (glm::vec3(bits & 1, (bits >> 1) & 1, bits >> 2) - 0.5f) * size;
        };
        for (int bits = 0; bits < 8; ++bits) {
            for (const int bit : {1, 2, 4}) {
                if ((bits & bit) == 0) line(corner(bits), corner(bits | bit));
            }
        }
    }

    void cross(float size) const {
        for (const glm::vec3 axis : {x_axis, y_axis, z_axis}) line(-axis * size, axis * size);
    }
};

void outline(const Pen& pen, const Shape& shape, float small) {
    constexpr std::size_t most_corners = 3000;
    switch (shape.type) {
    case Shape::Type::point: return pen.cross(small);
    case Shape::Type::line: return pen.line(-y_axis * shape.length / 2.0f, y_axis * shape.length / 2.0f);
    case Shape::Type::box: return pen.box(shape.size);
    case Shape::Type::sphere: return pen.capsule(shape.radius);
    case Shape::Type::hemisphere: return pen.dome(shape.radius, 0, 1);
    case Shape::Type::disc: return pen.ring(shape.radius);
    case Shape::Type::ring:
        pen.ring(shape.radius - shape.thickness / 2);
        return pen.ring(shape.radius + shape.thickness / 2);
    case Shape::Type::cone:
        pen.ring(shape.radius, shape.length);
        return pen.ribs({0, 0}, {shape.radius, shape.length});
    case Shape::Type::mesh: break;
    }
    const std::vector<glm::vec3>& corners = shape.mesh.data->positions;
    for (std::size_t i = 0; i < corners.size(); i += 1 + corners.size() / most_corners) {
        pen.line(corners[i] * shape.size, corners[i - i % 3 + (i + 1) % 3] * shape.size);
    }
}

void outline(const Pen& pen, const Force& force, float small) {
    if (force.type == Force::Type::vortex) {
        pen.line(-y_axis * 12.0f * small, y_axis * 12.0f * small);
        return pen.ring(force.radius.value_or(2 * small));
    }
    if (force.type == Force::Type::attractor) pen.cross(small);
    if (force.radius) pen.capsule(*force.radius);
}

void outline(const Pen& pen, const Collider& collider, float small) {
    if (collider.type == Collider::Type::box) return pen.box(collider.size);
    if (collider.type == Collider::Type::sphere) return pen.capsule(collider.radius);
    if (collider.type == Collider::Type::capsule) return pen.capsule(collider.radius, collider.length);
    for (const float across : {-12.0f, -4.0f, 4.0f, 12.0f}) {
        pen.line(glm::vec3(across, 0, -12) * small, glm::vec3(across, 0, 12) * small);
        pen.line(glm::vec3(-12, 0, across) * small, glm::vec3(12, 0, across) * small);
    }
    pen.line(origin, y_axis * 3.0f * small);
}

}  // namespace

void draw_guides(const Area& view, const glm::mat4& to_clip, const Emitter& emitter) {
    const auto draw = [&](const auto& thing, ImU32 color) {
        const Pen pen{view, to_clip * gizmo_transform(thing), color};
        // What has no size of its own is drawn in proportion to its distance.
        outline(pen, thing, std::abs(pen.to_clip[3].w) / 60);
    };
    for (const Collider& collider : emitter.colliders) draw(collider, collider_color);
    for (const Force& force : emitter.forces) draw(force, force_color);
    draw(emitter.shape, shape_color);
}

}  // namespace mote::viewer
