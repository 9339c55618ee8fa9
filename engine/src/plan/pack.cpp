#include "plan/pack.hpp"

#include <cmath>

#include "random/tables.hpp"

namespace mote::plan {

using namespace kernels;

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

/// Rounded so that a kernel never passes `to`: what fades to 0 must not turn negative.
float slope_between(float from, float to, float length) {
    const auto passes = [&](float slope) {
        return from < to ? from + slope * length > to : from + slope * length < to;
    };
    float slope = length > 1e-20f ? (to - from) / length : 0;
    while (passes(slope)) slope *= 1 - 0x1p-23f;
    return slope;
}

/// Where two points coincide, the curve steps. `channels` gives a point's values as an array.
template <class T, class Point, class Channels>
CurveSegments<T> pack_segments(const std::vector<Point>& points, Channels channels, float end,
                               Tables& tables) {
    if (points.empty()) return {};
    std::array<std::vector<float>, 1 + 2 * words_in<T>> arrays;
    const auto add = [&](float start, const Point& from, const Point& to) {
        arrays[0].push_back(start);
        for (std::uint32_t channel = 0; channel < words_in<T>; ++channel) {
            arrays[1 + 2 * channel].push_back(channels(from)[channel]);
            arrays[2 + 2 * channel].push_back(
                slope_between(channels(from)[channel], channels(to)[channel], to.at - from.at));
        }
    };
    const auto steps = [&](std::size_t to) { return points[to].at == points[to - 1].at; };
    const std::size_t last = points.size() - 1;
    if (last == 0 || points.front().at > 0 || steps(1)) add(0, points.front(), points.front());
    for (std::size_t to = 1; to <= last; ++to) {
        if (!steps(to)) add(points[to - 1].at, points[to - 1], points[to]);
    }
    if (last != 0 && (points.back().at < end || steps(last)))
        add(points.back().at, points.back(), points.back());
    const CurveSegments<T> segments{static_cast<std::uint32_t>(arrays[0].size()),
                                    tables.add<float>(arrays[0])};
    for (const std::vector<float>& array : std::span(arrays).subspan(1)) tables.add<float>(array);
    return segments;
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

Vec4<float> quaternion_of(const Basis<float>& axes) {
    const auto& [x, y, z] = axes;
    // Each row is the quaternion times four times one of its parts. The largest is the most precise.
    const std::array<Vec4<float>, 4> rows{{{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
                                           {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                           {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                                           {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}}};
    Vec4<float> best = rows[3];
    for (const Vec4<float>& row : rows) best = dot(row, row) > dot(best, best) ? row : best;
    return best * (1 / std::sqrt(dot(best, best)));
}

Vec3<float> pack_direction(glm::vec3 direction) {
    return unit_or(pack(direction), up);
}

std::uint32_t pack_turns(double turns) {
    return static_cast<std::uint32_t>(std::llround((turns - std::floor(turns)) * 0x1p32));
}

Uint64<float> pack_interval(double ticks) {
    return split(static_cast<std::uint64_t>(std::min(ticks, 0x1p31) * 0x1p32));
}

DragValues pack_drag(float rate) {
    // For x up to 1/2, this polynomial is (e^-x - 1 + x) / x^2 to within 4e-8.
    std::array series{0.5f, -0.166666581f, 0.0416611746f, -0.00827782536f, 0.0012064662f};
    double power = 1;
    for (float& coefficient : series)
        coefficient = static_cast<float>(coefficient * std::exchange(power, power * rate));
    const float per_rate = 1 / std::max(rate, tiny);
    return {rate, per_rate, per_rate / 2, series};
}

ForceData pack(const Force& force, double tick) {
    return {.kind = force.type,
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
    ColliderData data{.kind = ColliderKind::capsule,
                      .position = pack(collider.position),
                      .axes = Basis<float>::identity(),
                      .restitution = collider.restitution,
                      .friction = collider.friction,
                      .kill = collider.kill ? 1U : 0U,
                      .turn = Vec4<float>::identity()};
    switch (collider.type) {
    case Collider::Type::plane:
        data.kind = ColliderKind::plane;
        data.position = pack(collider.point);
        data.axes = basis_around(pack_direction(collider.normal));
        break;
    case Collider::Type::sphere: data.radius = collider.radius; break;
    case Collider::Type::box:
        data.kind = ColliderKind::box;
        data.axes = rotation_in_degrees(collider.rotation);
        data.half_size = pack(collider.size) * 0.5f;
        break;
    case Collider::Type::capsule:
        data.axes = basis_around(pack_direction(collider.axis));
        data.half_size.y = collider.length / 2;
        data.radius = collider.radius;
        break;
    }
    data.half_diagonal = length(data.half_size);
    data.reach =
        data.kind == kernels::ColliderKind::plane ? 1e18f : (data.half_diagonal + data.radius) * 1.001f;
    return data;
}

CurveValues pack_curves(const Curve& curve, float size, const Gradient& gradient, Color color, float end,
                        Tables& tables) {
    const auto sizes = [&](CurvePoint point) { return std::array{point.value * size}; };
    const auto colors = [&](const GradientStop& stop) {
        return std::bit_cast<std::array<float, 4>>(pack(stop.color) * pack(color));
    };
    return {pack_segments<float>(curve, sizes, end, tables),
            pack_segments<Vec4<float>>(gradient, colors, end, tables)};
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

}  // namespace mote::plan
