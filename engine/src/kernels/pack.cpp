#include "kernels/pack.hpp"

#include <cmath>

#include "random/tables.hpp"

namespace mote::kernels {
namespace {

constexpr Vec3<float> up{0, 1, 0};

/// About X, then Y, then Z.
Basis<float> rotation_in_degrees(glm::vec3 angles) {
    const auto [sx, cx] = sine_cosine<float>(pack_turns(angles.x / 360.0));
    const auto [sy, cy] = sine_cosine<float>(pack_turns(angles.y / 360.0));
    const auto [sz, cz] = sine_cosine<float>(pack_turns(angles.z / 360.0));
    return {{cy * cz, cy * sz, -sy},
            {sx * sy * cz - cx * sz, sx * sy * sz + cx * cz, sx * cy},
            {cx * sy * cz + sx * sz, cx * sy * sz - sx * cz, cx * cy}};
}

/// Where two points coincide the curve steps: the next segment takes over, so a level piece is needed only
/// before a first step and after a last one.
template <class T, class Point, class Value>
std::uint32_t pack_segments(const std::vector<Point>& points, Value value, Segments<T>& segments) {
    std::uint32_t count = 0;
    const auto add_level = [&](const Point& point) { segments[count++] = {point.at, 0, value(point), {}}; };
    if (points.size() == 1) add_level(points.front());
    for (std::size_t i = 1; i < points.size(); ++i) {
        const Point& from = points[i - 1];
        const Point& to = points[i];
        if (to.at - from.at > 1e-9f) {
            segments[count++] = {from.at, 1 / (to.at - from.at), value(from), value(to) - value(from)};
            continue;
        }
        if (i == 1) add_level(from);
        if (i + 1 == points.size()) add_level(to);
    }
    return count;
}

void pack_mesh(const Mesh& mesh, Vec3<float> scale, Tables& tables, ShapeValues& values) {
    const Vec3<float> normal_scale{scale.y * scale.z, scale.x * scale.z, scale.x * scale.y};
    std::vector<MeshTriangle> triangles;
    std::vector<float> areas;
    for (std::size_t first = 0; first < mesh.positions.size(); first += 3) {
        const auto corner = [&](std::size_t i) { return pack(mesh.positions[first + i]) * scale; };
        const Vec3<float> face = cross(corner(1) - corner(0), corner(2) - corner(0));
        // In doubles, because the square of an area can leave a float's range at either end.
        const double area =
            std::sqrt(double{face.x} * face.x + double{face.y} * face.y + double{face.z} * face.z);
        const Vec3<float> flat = area > tiny ? face * static_cast<float>(1 / area) : up;
        const auto normal = [&](std::size_t i) {
            return mesh.normals.empty() ? flat : unit_or(pack(mesh.normals[first + i]) * normal_scale, flat);
        };
        triangles.push_back({corner(0), corner(1) - corner(0), corner(2) - corner(0), normal(0),
                             normal(1) - normal(0), normal(2) - normal(0)});
        areas.push_back(static_cast<float>(area));
    }
    values.faces = tables.add_choice(areas);
    values.triangles = tables.add<MeshTriangle>(triangles);
}

}  // namespace

Vec3<float> pack_direction(glm::vec3 direction) {
    return unit_or(pack(direction), up);
}

std::uint32_t pack_turns(double turns) {
    return static_cast<std::uint32_t>(std::llround((turns - std::floor(turns)) * 0x1p32));
}

Long<float> pack_interval(double ticks) {
    return split(static_cast<std::uint64_t>(std::min(ticks, 0x1p31) * 0x1p32));
}

ForceData pack(const Force& force, double tick) {
    static_assert(static_cast<int>(Force::Type::noise) == static_cast<int>(ForceKind::noise));
    return {.kind = static_cast<ForceKind>(force.type),
            .strength = force.strength,
            .position = pack(force.position),
            .per_radius = force.radius ? 1 / *force.radius : 0,
            .axis = pack_direction(force.axis),
            .pull = force.pull,
            .per_scale = 1 / force.scale,
            .octaves = force.octaves,
            .phase = 0,
            .phase_per_tick = pack_turns(force.speed * tick)};
}

ColliderData pack(const Collider& collider) {
    ColliderData data{.kind = ColliderKind::rounded_box,
                      .position = pack(collider.position),
                      .axes = Basis<float>::identity(),
                      .restitution = collider.restitution,
                      .friction = collider.friction,
                      .kill = collider.kill ? 1U : 0U};
    switch (collider.type) {
    case Collider::Type::plane:
        data.kind = ColliderKind::plane;
        data.position = pack(collider.point);
        data.axes = basis_around(pack_direction(collider.normal));
        break;
    case Collider::Type::sphere: data.radius = collider.radius; break;
    case Collider::Type::box:
        data.axes = rotation_in_degrees(collider.rotation);
        data.half_size = pack(collider.size) * 0.5f;
        break;
    case Collider::Type::capsule:
        data.axes = basis_around(pack_direction(collider.axis));
        data.half_size.y = collider.length / 2;
        data.radius = collider.radius;
        break;
    }
    return data;
}

CurveShape pack_curves(const Curve& curve, float size, const Gradient& gradient, Color color,
                       CurveValues& values) {
    return {pack_segments(
                curve, [&](CurvePoint point) { return point.value * size; }, values.size),
            pack_segments(
                gradient, [&](const GradientStop& stop) { return pack(stop.color) * pack(color); },
                values.color)};
}

std::uint32_t Tables::add_density(Distribution distribution, const Curve& density) {
    return distribution == Distribution::curve ? add<std::uint32_t>(*random::density_table(density)) : 0;
}

std::uint32_t Tables::add_choice(std::span<const float> weights) {
    // Only a shape that is squashed to a line or a point has no area to go by.
    const auto weighted = random::alias_table(weights);
    return add<std::uint32_t>(weighted ? *weighted : *random::alias_table(std::vector(weights.size(), 1.0f)));
}

RangeValues<float> pack(const Range& range, Tables& tables) {
    return {(range.low + range.high) / 2, (range.high - range.low) / 2,
            tables.add_density(range.distribution, range.density)};
}

ShapeValues pack(const Shape& shape, Tables& tables) {
    const Vec3<float> size = pack(shape.size);
    ShapeValues values{.position = pack(shape.position),
                       .axes = basis_around(pack_direction(shape.axis)),
                       .size = size * 0.5f,
                       .radius = shape.radius,
                       .tube = shape.thickness / 2,
                       .length = shape.length};
    if (shape.type == Shape::Type::point) values.radius = 0;
    if (shape.type == Shape::Type::box) {
        values.faces = tables.add_choice(std::array{size.y * size.z, size.x * size.z, size.x * size.y});
    }
    if (shape.type == Shape::Type::mesh) pack_mesh(*shape.mesh.data, size, tables, values);
    return values;
}

}  // namespace mote::kernels
