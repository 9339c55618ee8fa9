#include "render/assets.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/color_space.hpp>

#include <mote/limits.hpp>

#include "render/draw_state.hpp"
#include "render/noise.hpp"

namespace mote::render {
namespace {

Result<gl::Texture> upload(const gl::Context& gl, glm::ivec2 size, GLint format, GLenum type,
                           const void* rgba) {
    const std::string what = "a texture of " + std::to_string(size.x) + " x " + std::to_string(size.y);
    const GLint limit = gl.integer(GL_MAX_TEXTURE_SIZE);
    if (std::max(size.x, size.y) > limit) {
        return Error{what + " is past this GPU's limit of " + std::to_string(limit),
                     Error::Kind::unsupported};
    }
    const SavedTexture binding(gl, 0, GL_TEXTURE_2D);
    const DefaultUnpacking unpacking(gl);
    gl::Texture texture(gl);
    bind_texture(gl, 0, GL_TEXTURE_2D, texture, 0);
    gl.TexImage2D(GL_TEXTURE_2D, 0, format, size.x, size.y, 0, GL_RGBA, type, rgba);
    GLint width = 0;
    gl.GetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
    if (width != size.x) return Error{"the GPU has no room for " + what, Error::Kind::out_of_memory};
    gl.GenerateMipmap(GL_TEXTURE_2D);
    return texture;
}

/// Sixteen bits keep all that eight bits of sRGB can tell apart.
std::vector<std::uint16_t> linear_texels(const Image& image, bool premultiplied) {
    std::array<float, 256> linear{};
    for (std::size_t i = 0; i < linear.size(); ++i) {
        linear[i] = glm::convertSRGBToLinear(glm::vec3(static_cast<float>(i) / 255)).x;
    }
    std::vector<std::uint16_t> texels(image.rgba.size());
    for (std::size_t i = 0; i < texels.size(); i += 4) {
        texels[i + 3] = image.rgba[i + 3] * 257;
        const float scale = premultiplied ? 65535.0f : static_cast<float>(texels[i + 3]);
        for (std::size_t channel = i; channel < i + 3; ++channel) {
            texels[channel] = static_cast<std::uint16_t>(std::lrint(linear[image.rgba[channel]] * scale));
        }
    }
    return texels;
}

/// The texels from one cell to the next: a multiple of a power of two that is nearly the cell's shorter side.
glm::ivec2 padded_size(glm::ivec2 cell, glm::ivec2 cells, int limit) {
    for (int unit = static_cast<int>(std::bit_floor(static_cast<unsigned>(std::min(cell.x, cell.y))) + 1) / 2;
         ; unit /= 2) {
        const glm::ivec2 padded = (cell + unit - 1) / unit * unit;
        if (unit == 1 || std::max(padded.x * cells.x, padded.y * cells.y) <= limit) return padded;
    }
}

/// Each cell grown from `cell` to `padded` texels by repeating its edge. A texel that two cells share goes to
/// the one that has more of it.
Image pad_cells(const Image& image, glm::ivec2 cells, glm::ivec2 cell, glm::ivec2 padded) {
    const glm::uvec2 size = cells * padded;
    Image result{size.x, size.y, std::vector<std::uint8_t>(std::size_t{4} * size.x * size.y)};
    const auto source = [&](std::uint32_t place, int axis, std::uint32_t side) -> std::size_t {
        const std::uint32_t start = (2 * (place / padded[axis]) * side + cells[axis]) / (2 * cells[axis]);
        return std::min(start + std::min<std::uint32_t>(place % padded[axis], cell[axis] - 1), side - 1);
    };
    for (std::uint32_t y = 0; y < size.y; ++y) {
        const std::uint8_t* row = &image.rgba[4 * source(y, 1, image.height) * image.width];
        for (std::uint32_t x = 0; x < size.x; ++x)
            std::copy_n(row + 4 * source(x, 0, image.width), 4,
                        &result.rgba[4 * (std::size_t{y} * size.x + x)]);
    }
    return result;
}

/// In a closed mesh each edge is walked once in each direction, so an antisymmetric hash sums to 0.
bool is_closed(const Mesh& mesh) {
    const auto hash = [](glm::vec3 point) {
        // Adding 0 makes -0 and 0 alike.
        const auto bytes = std::bit_cast<std::array<char, sizeof point>>(point + 0.0f);
        return std::hash<std::string_view>{}({bytes.data(), bytes.size()});
    };
    std::size_t sum = 0;
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
        const std::size_t from = hash(mesh.positions[i]);
        const std::size_t to = hash(mesh.positions[i % 3 == 2 ? i - 2 : i + 1]);
        sum += from * to * (from - to);
    }
    return sum == 0;
}

/// The triangles in an order that suits every view: those that face outwards from furthest out can hide
/// others, and so come last. After Sander, Nehab and Barczak, "Fast Triangle Reordering" (2007), who want the
/// reverse.
std::vector<std::size_t> back_to_front(const Mesh& mesh) {
    const std::vector<glm::vec3>& corners = mesh.positions;
    const glm::dvec3 middle =
        std::accumulate(corners.begin(), corners.end(), glm::dvec3(0),
                        [](glm::dvec3 sum, glm::vec3 corner) { return sum + glm::dvec3(corner); }) /
        static_cast<double>(corners.size());
    std::vector<double> heights;
    for (std::size_t first = 0; first < corners.size(); first += 3) {
        const glm::dvec3 face = glm::cross(glm::dvec3(corners[first + 1] - corners[first]),
                                           glm::dvec3(corners[first + 2] - corners[first]));
        heights.push_back(glm::dot(glm::dvec3(corners[first]) - middle, face) /
                          std::max(glm::length(face), 1e-300));
    }
    std::vector<std::size_t> order(heights.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t triangle) { return heights[triangle]; });
    return order;
}

std::vector<GpuMesh::Vertex> interleave(const Mesh& mesh) {
    const std::vector<std::size_t> order = back_to_front(mesh);
    std::vector<GpuMesh::Vertex> vertices;
    vertices.reserve(mesh.positions.size());
    for (std::size_t next = 0; next < mesh.positions.size(); ++next) {
        const std::size_t i = 3 * order[next / 3] + next % 3;
        const glm::vec3* corner = &mesh.positions[i - i % 3];
        const glm::vec3 face = glm::cross(corner[1] - corner[0], corner[2] - corner[0]);
        vertices.push_back({mesh.positions[i], mesh.normals.empty() ? face : mesh.normals[i],
                            mesh.uvs.empty() ? glm::vec2(0.5f) : mesh.uvs[i]});
    }
    return vertices;
}

}  // namespace

Result<const GpuImage*> Assets::image(const std::shared_ptr<const Image>& source, bool premultiplied,
                                      glm::ivec2 cells) {
    const std::tuple key(source.get(), premultiplied, cells.x, cells.y);
    if (const auto found = images_.find(key); found != images_.end()) return &found->second;

    const glm::ivec2 whole(source->width, source->height);
    const glm::ivec2 cell = glm::max(whole / cells, 1);
    const glm::ivec2 padded =
        cells == glm::ivec2(1)
            ? cell
            : padded_size(cell, cells, std::min<int>(gl_.integer(GL_MAX_TEXTURE_SIZE), limits::image_side));
    const glm::ivec2 size = padded * cells;
    auto texture = upload(gl_, size, GL_RGBA16, GL_UNSIGNED_SHORT,
                          (size == whole && padded == cell
                               ? linear_texels(*source, premultiplied)
                               : linear_texels(pad_cells(*source, cells, cell, padded), premultiplied))
                              .data());
    if (!texture) return texture.error();
    GpuImage copy{source, *std::move(texture), size, glm::vec2(cell) / glm::vec2(padded)};

    return &images_.emplace(key, std::move(copy)).first->second;
}

Result<const GpuMesh*> Assets::mesh(const std::shared_ptr<const Mesh>& source) {
    if (const auto found = meshes_.find(source.get()); found != meshes_.end()) return &found->second;

    const std::vector<GpuMesh::Vertex> vertices = interleave(*source);
    GpuMesh copy{source, gl::Buffer(gl_), static_cast<GLsizei>(vertices.size()), 0, is_closed(*source)};
    for (const glm::vec3& point : source->positions)
        copy.width = std::max(copy.width, 2 * glm::length(point));

    // Exporters round a coordinate at the edge either way.
    for (const glm::vec2 uv : source->uvs)
        copy.tiles = glm::max(copy.tiles, glm::step(0.501f, glm::abs(uv - 0.5f)));

    const gl::SavedBuffer binding(gl_, GL_ARRAY_BUFFER);
    gl_.BindBuffer(GL_ARRAY_BUFFER, copy.vertices);
    const auto filled = gl::allocate(gl_, GL_ARRAY_BUFFER, vertices.size() * sizeof(GpuMesh::Vertex),
                                     GL_STATIC_DRAW, vertices.data());
    if (!filled) return filled.error();
    return &meshes_.emplace(source.get(), std::move(copy)).first->second;
}

Result<GLuint> Assets::noise() {
    if (!noise_) {
        auto texture = upload(gl_, glm::ivec2(noise_size), GL_RGBA16F, GL_FLOAT, make_noise().data());
        if (!texture) return texture.error();
        noise_ = *std::move(texture);
    }
    return GLuint{noise_};
}

void Assets::sweep() {
    const auto orphaned = [](const auto& entry) { return entry.second.source.expired(); };
    std::erase_if(images_, orphaned);
    std::erase_if(meshes_, orphaned);
}

}  // namespace mote::render
