#include "level/scenery.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include <glm/gtc/constants.hpp>
#include <glm/gtc/quaternion.hpp>

#include "level/terrain.hpp"

namespace mote::program {
namespace {

constexpr glm::vec3 up{0, 1, 0};
constexpr float full_turn = glm::two_pi<float>();

/// The tiles are the level's cells, and some rings of ever larger ones round them.
constexpr int outer_rings = 4;
constexpr int tiles_across = Level::side + 2 * outer_rings;
constexpr float level_extent = Level::spacing * Level::side / 2;
constexpr float outer_growth =
    (Scenery::extent - level_extent - outer_rings * Level::spacing) / (outer_rings * outer_rings);

constexpr float basin_radius = 4.2f;
/// The ground is drawn this much lower than it is, so that it hides nothing that lies exactly on it.
constexpr float ground_gap = 0.03f;

constexpr Material granite{{0.15f, 0.15f, 0.155f}};
constexpr Material iron{{0.06f, 0.06f, 0.07f}};
constexpr Material bark{{0.05f, 0.034f, 0.024f}};
constexpr Material water{{0.006f, 0.03f, 0.1f}, 0.5f};
constexpr Material lantern_glass{{1, 0.5f, 0.16f}, 3.5f};

constexpr ProfilePoint cylinder[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};

/// From tiles, counted from the map's corner, to metres.
float map_coordinate(float tiles) {
    const float centred = tiles - tiles_across / 2.0f;
    const float beyond = std::max(std::abs(centred) - Level::side / 2.0f, 0.0f);
    return centred * Level::spacing + std::copysign(outer_growth * beyond * beyond, centred);
}

glm::vec2 map_point(glm::vec2 tiles) {
    return {map_coordinate(tiles.x), map_coordinate(tiles.y)};
}

glm::vec2 heading(float angle) {
    return {std::sin(angle), std::cos(angle)};
}

/// Fills one tile.
class TileBuilder {
public:
    TileBuilder(Scenery& scenery, Tile& tile, glm::ivec2 cell, const std::vector<glm::vec3>& flight_paths)
        : scenery_(scenery),
          tile_(tile),
          flight_paths_(flight_paths),
          cell_(cell),
          low_(map_point(cell_)),
          high_(map_point(cell_ + 1.0f)),
          random_(std::uint_fast32_t{7919} * (1 + cell.x + tiles_across * cell.y)) {}

    void build(const Level& level) {
        for (const Site& site : scenery_.sites) {
            if (contains(site.position)) tile_.site = &site;
        }
        if (tile_.site) add_props(*tile_.site);
        for (const Collider& capsule : level.capsules) {
            if (contains(capsule.position)) add_lantern(capsule);
        }
        scatter();
        add_ground();
        if (tile_.site) add_grass();

        tile_.bounds = {on_ground(low_), on_ground(low_) + up};
        for (const SceneryVertex& vertex : tile_.solids.vertices) {
            tile_.bounds.low = glm::min(tile_.bounds.low, vertex.position);
            tile_.bounds.high = glm::max(tile_.bounds.high, vertex.position);
        }
    }

private:
    /// The standard fixes minstd_rand's numbers, but not what its distributions do with them.
    float random(float low, float high) {
        return glm::mix(low, high, static_cast<float>(random_() % 4096) / 4096);
    }

    glm::vec2 random_point() { return {random(low_.x, high_.x), random(low_.y, high_.y)}; }

    bool contains(glm::vec3 at) const {
        return at.x >= low_.x && at.x < high_.x && at.z >= low_.y && at.z < high_.y;
    }

    /// Metres to the tile's centre, along the axis on which that is farther.
    float from_origin() const { return std::max(std::abs(low_.x + high_.x), std::abs(low_.y + high_.y)) / 2; }

    float distance_to_site(glm::vec2 point) const {
        return tile_.site ? glm::distance(point, on_map(tile_.site->position)) : Level::spacing;
    }

    /// From 0 on the bare earth round a site to 1.
    float grass_cover(glm::vec2 point) const {
        const float bare = tile_.site && tile_.site->kind == Site::Kind::campfire ? 2.2f : 4.4f;
        return glm::smoothstep(bare, bare + 2.5f,
                               distance_to_site(point) + 2 * value_noise(point / 2.0f) - 1);
    }

    glm::vec3 ground_albedo(glm::vec2 point) const {
        constexpr glm::vec3 earth{0.085f, 0.07f, 0.06f}, lush{0.045f, 0.095f, 0.04f},
            dry{0.11f, 0.125f, 0.05f};
        return glm::mix(earth, glm::mix(lush, dry, value_noise(point / 11.0f)), grass_cover(point));
    }

    /// Notes an obstacle, unless it would be in a rocket's way.
    bool reserve(glm::vec2 at, float radius, float height) {
        const Obstacle obstacle{at, radius, terrain_height(at) + height};
        const auto hits = [&](glm::vec3 rocket) {
            return rocket.y < obstacle.top + 1 && glm::distance(on_map(rocket), at) < radius + 2.5f;
        };
        if (std::ranges::any_of(flight_paths_, hits)) return false;
        scenery_.obstacles.push_back(obstacle);
        if (distance_to_site(at) < 10) tile_.shadow_casters.push_back(obstacle);
        return true;
    }

    void add_standing_stone(glm::vec2 at, float facing, float height) {
        static constexpr ProfilePoint profile[] = {{0.95f, -0.2f}, {1, 0.2f},      {1, 0.5f},
                                                   {0.85f, 0.8f},  {0.55f, 0.97f}, {0, 1}};
        const float width = 0.3f + 0.13f * height;
        if (!reserve(at, 0.85f * width, height)) return;
        const glm::vec3 lean{random(-0.07f, 0.07f), facing, 0};
        tile_.solids.add_lathe(profile, {.transform = {on_ground(at), glm::quat(lean)},
                                         .stretch = {width, height, 0.65f * width},
                                         .sides = 7,
                                         .roughness = 0.14f,
                                         .material = granite});
    }

    void add_boulder(glm::vec2 at, float radius) {
        static constexpr ProfilePoint profile[] = {
            {0.7f, -0.7f}, {1, 0}, {0.92f, 0.5f}, {0.55f, 0.9f}, {0, 1}};
        const float height = radius * random(0.7f, 1.2f);
        if (radius > 0.4f && !reserve(at, radius, height)) return;
        tile_.solids.add_lathe(profile,
                               {.transform = {on_ground(at), glm::angleAxis(random(0, full_turn), up)},
                                .stretch = {radius, height, 0.85f * radius},
                                .roughness = 0.2f,
                                .material = granite});
    }

    /// A spruce, of `tiers` cones.
    void add_tree(glm::vec2 at, float height, int tiers) {
        if (!reserve(at, 0.1f * height, height)) return;
        const Transform placed{on_ground(at), glm::angleAxis(random(0, full_turn), up), height};
        const bool detailed = tiers > 2;
        std::vector<ProfilePoint> crown;
        for (int tier = 0; tier < tiers; ++tier) {
            const float rise = static_cast<float>(tier) / static_cast<float>(tiers);
            const float radius = 0.22f * (1 - 0.92f * rise),
                        level = detailed ? 0.17f + 0.8f * rise : 0.8f * rise;
            if (detailed || tier > 0) crown.push_back({tier == 0 ? 0 : 0.5f * radius, level + 0.03f});
            crown.push_back({radius, level});
        }
        crown.push_back({0, 1});
        tile_.solids.add_lathe(crown, {.transform = placed,
                                       .sides = detailed ? 8 : 5,
                                       .roughness = 0.22f,
                                       .material = {random(0.7f, 1.3f) * glm::vec3(0.025f, 0.06f, 0.035f)}});
        static constexpr ProfilePoint trunk[] = {{0.03f, -0.05f}, {0.018f, 0.22f}};
        if (detailed) tile_.solids.add_lathe(trunk, {.transform = placed, .sides = 5, .material = bark});
    }

    /// The capsule's own shape in stone, with a band of light below its cap.
    void add_lantern(const Collider& capsule) {
        const float radius = capsule.radius, half = capsule.length / 2;
        const auto add = [&](std::initializer_list<ProfilePoint> profile, const Material& material) {
            tile_.solids.add_lathe(profile,
                                   {.transform = capsule.position, .sides = 10, .material = material});
        };
        const float sill = half - 0.2f, inner = 0.7f * radius;
        add({{1.2f * radius, -half - 1.2f * radius}, {radius, -half}, {radius, sill}, {inner, sill}},
            granite);
        add({{inner, sill}, {inner, half}}, lantern_glass);
        add({{inner, half},
             {radius, half},
             {0.87f * radius, half + 0.5f * radius},
             {0.5f * radius, half + 0.87f * radius},
             {0, half + radius}},
            granite);
        for (int post = 0; post < 5; ++post) {
            const glm::vec2 out = 0.82f * radius * heading(full_turn * static_cast<float>(post) / 5);
            tile_.solids.add_lathe(cylinder, {.transform = capsule.position + glm::vec3(out.x, sill, out.y),
                                              .stretch = {0.06f, half - sill, 0.06f},
                                              .sides = 4,
                                              .material = iron});
        }
        scenery_.obstacles.push_back({on_map(capsule.position), radius, capsule.position.y + half + radius});
        scenery_.lanterns.push_back({capsule.position + half * up, 6, 6.0f * lantern_glass.albedo});
    }

    void add_props(const Site& site) {
        const glm::vec2 centre = on_map(site.position);
        const auto add_circle = [&](int count, float radius, float height) {
            for (int stone = 0; stone < count; ++stone) {
                const float angle = site.phase + full_turn *
                                                     (static_cast<float>(stone) + random(-0.15f, 0.15f)) /
                                                     static_cast<float>(count);
                add_standing_stone(centre + radius * heading(angle), angle, height * random(0.75f, 1.2f));
            }
        };
        // In the instance's own space.
        const auto add_cylinder = [&](glm::vec3 base, glm::vec3 axis, float radius,
                                      const Material& material) {
            const Transform placed = site.transform(0);
            tile_.solids.add_lathe(cylinder,
                                   {.transform = {placed.position + placed.rotation * base,
                                                  placed.rotation * glm::quat(up, glm::normalize(axis))},
                                    .stretch = {radius, glm::length(axis), radius},
                                    .sides = 9,
                                    .material = material});
        };
        switch (site.kind) {
        case Site::Kind::campfire:
            add_circle(7, 5.2f, 2.3f);
            add_cylinder({-0.9f, 0.13f, 2.1f}, {1.7f, 0, 0.3f}, 0.19f, bark);
            add_cylinder({-2.2f, 0.13f, 0.3f}, {0.7f, 0, -1.6f}, 0.19f, bark);
            break;
        case Site::Kind::sparks:
            add_cylinder({-1.52f, -0.1f, -0.42f}, {0, 1.4f, 0}, 0.1f, bark);
            add_cylinder({-1.52f, 1.17f, -0.42f}, {0, 0, 0.36f}, 0.03f, iron);
            add_circle(4, 5.5f, 1.8f);
            break;
        case Site::Kind::portal: add_circle(8, 6, 3.8f); break;
        case Site::Kind::wisps: add_circle(3, 3.2f, 3.8f); break;
        case Site::Kind::fountain: {
            static constexpr ProfilePoint rim[] = {{basin_radius + 0.45f, -0.1f},
                                                   {basin_radius + 0.4f, 0.3f},
                                                   {basin_radius, 0.3f},
                                                   {basin_radius, -0.1f}};
            static constexpr ProfilePoint pool[] = {{basin_radius, -ground_gap / 3}, {0, -ground_gap / 3}};
            tile_.solids.add_lathe(rim, {.transform = site.position, .sides = 20, .material = granite});
            tile_.solids.add_lathe(pool, {.transform = site.position, .sides = 20, .material = water});
            add_circle(3, 7.5f, 3);
            break;
        }
        case Site::Kind::confetti:
            for (const float side : {-1.0f, 1.0f})
                add_cylinder({5.3f * side, -0.13f, -0.15f}, {-0.55f * side, 0.6f, 0.27f}, 0.16f, iron);
            add_circle(2, 8, 2.6f);
            break;
        case Site::Kind::rocket:
        case Site::Kind::fireworks: add_boulder(centre, 2.6f); break;
        }
    }

    /// Boulders, and woods that thicken outside the level.
    void scatter() {
        if (from_origin() > 300) return;
        const bool outside = !tile_.site;
        const auto is_free = [&](glm::vec2 at) {
            const glm::vec2 to_corner = at - Level::spacing * glm::round(at / Level::spacing);
            return distance_to_site(at) > 9.5f && glm::length(to_corner) > 4;  // Lanterns stand at corners.
        };
        const bool distant = from_origin() > level_extent + Level::spacing;
        for (int boulder = 0; boulder < (distant ? 0 : 6); ++boulder) {
            const glm::vec2 at = random_point();
            const float size = random(0, 1);
            if (is_free(at)) add_boulder(at, 0.3f + 1.8f * size * size * size);
        }
        for (int tree = 0; tree < (distant ? 40 : outside ? 16 : 7); ++tree) {
            const glm::vec2 at = random_point();
            if (is_free(at) && value_noise(at / 38.0f + 9.0f) > (outside ? 0.4f : 0.62f))
                add_tree(at, random(6, outside ? 15 : 11), distant ? 2 : 6);
        }
    }

    void add_ground() {
        constexpr std::uint32_t quads = 16, row = quads + 1;
        SceneryMesh& mesh = tile_.solids;
        const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
        for (std::uint32_t z = 0; z < row; ++z) {
            for (std::uint32_t x = 0; x < row; ++x) {
                const glm::vec2 point = map_point(cell_ + glm::vec2(x, z) / float{quads});
                mesh.vertices.push_back(
                    {on_ground(point) - ground_gap * up, terrain_normal(point), {ground_albedo(point)}});
                if (x == quads || z == quads) continue;
                const std::uint32_t at = first + z * row + x;
                mesh.indices.insert(mesh.indices.end(),
                                    {at, at + row, at + 1, at + 1, at + row, at + row + 1});
            }
        }
    }

    void add_grass() {
        constexpr int tufts = 1500, blades = 6;
        for (int tuft = 0; tuft < tufts; ++tuft) {
            const glm::vec2 at = random_point();
            const float vigour = grass_cover(at) * (0.5f + value_noise(at / 3.0f));
            if (vigour < 0.4f) continue;
            const glm::vec3 root = on_ground(at) - 2 * ground_gap * up, albedo = ground_albedo(at);
            for (int blade = 0; blade < blades; ++blade) {
                const glm::vec2 way = heading(random(0, full_turn));
                const glm::vec3 out{way.x, 0, way.y}, across = 0.022f * glm::cross(up, out);
                const glm::vec3 base = root + random(0, 0.14f) * out,
                                normal = glm::normalize(up + 0.6f * out);
                const float height = vigour * random(0.2f, 0.45f);
                tile_.grass.add_triangle(
                    {base - across, normal, {0.7f * albedo}}, {base + across, normal, {0.7f * albedo}},
                    {base + height * (up + random(0.1f, 0.6f) * out), normal, {1.7f * albedo}, height});
            }
        }
    }

    Scenery& scenery_;
    Tile& tile_;
    const std::vector<glm::vec3>& flight_paths_;
    glm::vec2 cell_;
    glm::vec2 low_;
    glm::vec2 high_;
    std::minstd_rand random_;
};

/// Points along every rocket's circuit, about two metres apart.
std::vector<glm::vec3> flight_paths(const std::vector<Site>& sites) {
    constexpr double interval = 0.2;
    std::vector<glm::vec3> points;
    for (const Site& site : sites) {
        if (site.kind != Site::Kind::rocket) continue;
        for (int step = 0; step * interval < site.lap_seconds; ++step)
            points.push_back(site.transform(step * interval).position);
    }
    return points;
}

}  // namespace

Scenery::Scenery(const Level& level) : sites(make_sites(level)) {
    const std::vector<glm::vec3> paths = flight_paths(sites);
    for (int z = 0; z < tiles_across; ++z) {
        for (int x = 0; x < tiles_across; ++x)
            TileBuilder(*this, tiles.emplace_back(), {x, z}, paths).build(level);
    }
}

}  // namespace mote::program
