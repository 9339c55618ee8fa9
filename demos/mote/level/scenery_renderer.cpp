#include "level/scenery_renderer.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include <fmt/format.h>
#include <glm/gtc/matrix_access.hpp>

#include "embedded/level_shaders.hpp"
#include "gl/program.hpp"

namespace mote::program {
namespace {

namespace shaders = embedded::level_shaders;

constexpr std::size_t most_lights = 10, most_casters = 10;  ///< For one tile.
constexpr float grass_range = 28;                           ///< Metres at which it has shrunk away.

const Light moon{.direction = glm::normalize(glm::vec3(0.62f, 0.42f, -0.66f)),
                 .color = {0.2f, 0.27f, 0.46f},
                 .ambient = {0.075f, 0.1f, 0.2f}};

Result<gl::Program> make_program(const gl::Context& gl, std::string_view vertex, std::string_view fragment) {
    const std::string start =
        fmt::format("#version 330 core\n#define MOST_LIGHTS {}\n#define MOST_CASTERS {}\n{}", most_lights,
                    most_casters, shaders::air_glsl);
    return gl::make_program(gl, "the level's scenery",
                            {{GL_VERTEX_SHADER, start + std::string(vertex)},
                             {GL_FRAGMENT_SHADER, start + std::string(fragment)}});
}

float distance_to(const Bounds& bounds, glm::vec3 point) {
    return glm::distance(point, glm::clamp(point, bounds.low, bounds.high));
}

/// Tests the box against the four sides of the view (Gribb and Hartmann, 2001).
bool in_view(const Bounds& bounds, const glm::mat4& clip_from_world) {
    const glm::vec4 centre((bounds.low + bounds.high) / 2.0f, 1), half((bounds.high - bounds.low) / 2.0f, 0);
    for (const int axis : {0, 1}) {
        for (const float side : {-1.0f, 1.0f}) {
            const glm::vec4 plane = glm::row(clip_from_world, 3) + side * glm::row(clip_from_world, axis);
            if (glm::dot(plane, centre) + glm::dot(glm::abs(plane), half) < 0) return false;
        }
    }
    return true;
}

}  // namespace

Result<SceneryRenderer> SceneryRenderer::create(const gl::Context& gl, const Scenery& scenery) {
    auto solid = make_program(gl, shaders::solid_vert, shaders::solid_frag);
    if (!solid) return solid.error();
    auto sky = make_program(gl, shaders::sky_vert, shaders::sky_frag);
    if (!sky) return sky.error();
    SceneryRenderer renderer(gl, scenery, *std::move(solid), *std::move(sky));
    if (auto uploaded = renderer.upload(); !uploaded) return uploaded.error();
    return renderer;
}

SceneryRenderer::SceneryRenderer(const gl::Context& gl, const Scenery& scenery, gl::Program solid,
                                 gl::Program sky)
    : gl_(gl),
      scenery_(scenery),
      locations_{gl.GetUniformLocation(solid, "u_light_places"),
                 gl.GetUniformLocation(solid, "u_light_colors"), gl.GetUniformLocation(solid, "u_casters")},
      solid_(gl, std::move(solid)),
      sky_(gl, std::move(sky)) {}

Result<> SceneryRenderer::upload() {
    SceneryMesh all;
    const auto append = [&](const SceneryMesh& mesh) {
        const IndexRange range{all.indices.size(), mesh.indices.size()};
        for (const std::uint32_t index : mesh.indices)
            all.indices.push_back(static_cast<std::uint32_t>(all.vertices.size()) + index);
        all.vertices.insert(all.vertices.end(), mesh.vertices.begin(), mesh.vertices.end());
        return range;
    };
    for (const Tile& tile : scenery_.tiles) ranges_.push_back({append(tile.solids), append(tile.grass)});

    const auto fill = [&](GLenum target, GLuint buffer, const auto& values) {
        gl_.BindBuffer(target, buffer);
        return gl::allocate(gl_, target, std::span(values).size_bytes(), GL_STATIC_DRAW, values.data());
    };
    gl_.BindVertexArray(attributes_);
    if (auto filled = fill(GL_ARRAY_BUFFER, vertices_, all.vertices); !filled) return filled;
    if (auto filled = fill(GL_ELEMENT_ARRAY_BUFFER, indices_, all.indices); !filled) return filled;
    const auto attribute = [&](GLuint location, GLint floats, std::size_t offset) {
        gl_.EnableVertexAttribArray(location);
        gl_.VertexAttribPointer(location, floats, GL_FLOAT, GL_FALSE, sizeof(SceneryVertex),
                                gl::buffer_offset(offset));
    };
    attribute(0, 3, offsetof(SceneryVertex, position));
    attribute(1, 3, offsetof(SceneryVertex, normal));
    attribute(2, 4, offsetof(SceneryVertex, material));
    attribute(3, 1, offsetof(SceneryVertex, blade_height));
    gl_.BindVertexArray(0);
    return {};
}

Composition SceneryRenderer::compose(const Camera& camera, double time) {
    // Particles have one light for the whole level. It is warmer and brighter than the moon, as most of the
    // lit ones are beside a flame.
    return {.camera = camera,
            .light = {moon.direction, {0.62f, 0.5f, 0.46f}, {0.14f, 0.14f, 0.22f}},
            .multisample = true,
            .draw_solids = [this, camera, time] { draw(camera, time); }};
}

void SceneryRenderer::draw(const Camera& camera, double time) {
    const glm::mat4 clip_from_world = camera.projection * camera.view;
    const glm::vec3 eye = glm::inverse(camera.view)[3];
    gl_.Clear(GL_DEPTH_BUFFER_BIT);
    gl_.Enable(GL_DEPTH_TEST);
    gl_.DepthFunc(GL_LEQUAL);
    gl_.BindVertexArray(attributes_);

    solid_.use();
    solid_.set("u_clip_from_world", clip_from_world);
    solid_.set("u_eye", eye);
    solid_.set("u_sway", static_cast<float>(std::fmod(1.7 * time, glm::radians(360.0))));
    solid_.set("u_grass_range", grass_range);
    solid_.set("u_moon", moon.direction);
    solid_.set("u_moonlight", moon.color);
    solid_.set("u_skylight", moon.ambient);
    draw_tiles(clip_from_world, eye, time);

    // Last, so that it is shaded only where it shows.
    sky_.use();
    sky_.set("u_ray_from_clip", glm::inverse(camera.projection * glm::mat4(glm::mat3(camera.view))));
    sky_.set("u_moon", moon.direction);
    gl_.DrawArrays(GL_TRIANGLES, 0, 3);
    gl_.BindVertexArray(0);
    gl_.Disable(GL_DEPTH_TEST);
}

void SceneryRenderer::draw_tiles(const glm::mat4& clip_from_world, glm::vec3 eye, double time) {
    std::vector<std::pair<float, std::size_t>> nearest_first;
    for (std::size_t index = 0; index < scenery_.tiles.size(); ++index) {
        const Bounds& bounds = scenery_.tiles[index].bounds;
        if (in_view(bounds, clip_from_world)) nearest_first.emplace_back(distance_to(bounds, eye), index);
    }
    std::ranges::sort(nearest_first);

    std::vector<PointLight> shared = scenery_.lanterns;
    for (const Site& site : scenery_.sites) {
        if (site.kind == Site::Kind::rocket) shared.push_back(site.light(time));
    }
    const auto draw_range = [&](IndexRange range) {
        gl_.DrawElements(GL_TRIANGLES, static_cast<GLsizei>(range.count), GL_UNSIGNED_INT,
                         gl::buffer_offset(range.first * sizeof(std::uint32_t)));
    };
    for (const auto& [distance, index] : nearest_first) {
        set_lights(scenery_.tiles[index], shared, time);
        gl_.Enable(GL_CULL_FACE);
        draw_range(ranges_[index].solids);
        gl_.Disable(GL_CULL_FACE);
        if (distance < grass_range) draw_range(ranges_[index].grass);
    }
}

void SceneryRenderer::set_lights(const Tile& tile, const std::vector<PointLight>& shared, double time) {
    std::array<glm::vec4, most_lights> places{}, colors{};
    std::size_t lights = 0;
    const auto add = [&](const PointLight& light) {
        if (lights == most_lights || distance_to(tile.bounds, light.position) >= light.range) return;
        places[lights] = {light.position, 1 / (light.range * light.range)};
        colors[lights++] = {light.color, 0};
    };
    if (tile.site && tile.site->kind != Site::Kind::rocket) add(tile.site->light(time));

    std::array<glm::vec4, most_casters> casters{};
    const std::size_t caster_count = lights == 0 ? 0 : std::min(tile.shadow_casters.size(), most_casters);
    for (std::size_t index = 0; index < caster_count; ++index) {
        const Obstacle& caster = tile.shadow_casters[index];
        casters[index] = {caster.centre, caster.radius, caster.top};
    }
    for (const PointLight& light : shared) add(light);

    solid_.set("u_light_count", static_cast<int>(lights));
    solid_.set("u_caster_count", static_cast<int>(caster_count));
    gl_.Uniform4fv(locations_.light_places, most_lights, &places[0].x);
    gl_.Uniform4fv(locations_.light_colors, most_lights, &colors[0].x);
    gl_.Uniform4fv(locations_.casters, most_casters, &casters[0].x);
}

}  // namespace mote::program
