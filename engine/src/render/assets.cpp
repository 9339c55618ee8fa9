#include "render/assets.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <vector>

#include <glm/geometric.hpp>
#include <glm/gtc/color_space.hpp>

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

std::vector<GpuMesh::Vertex> interleave(const Mesh& mesh) {
    std::vector<GpuMesh::Vertex> vertices;
    vertices.reserve(mesh.positions.size());
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
        const glm::vec3* corner = &mesh.positions[i - i % 3];
        const glm::vec3 face = glm::cross(corner[1] - corner[0], corner[2] - corner[0]);
        vertices.push_back({mesh.positions[i], mesh.normals.empty() ? face : mesh.normals[i],
                            mesh.uvs.empty() ? glm::vec2(0.5f) : mesh.uvs[i]});
    }
    return vertices;
}

}  // namespace

Result<const GpuImage*> Assets::image(const std::shared_ptr<const Image>& source, bool premultiplied) {
    const std::pair key(source.get(), premultiplied);
    if (const auto found = images_.find(key); found != images_.end()) return &found->second;

    auto texture = upload(gl_, {source->width, source->height}, GL_RGBA16, GL_UNSIGNED_SHORT,
                          linear_texels(*source, premultiplied).data());
    if (!texture) return texture.error();
    GpuImage copy{source, *std::move(texture)};

    return &images_.emplace(key, std::move(copy)).first->second;
}

Result<const GpuMesh*> Assets::mesh(const std::shared_ptr<const Mesh>& source) {
    if (const auto found = meshes_.find(source.get()); found != meshes_.end()) return &found->second;

    const std::vector<GpuMesh::Vertex> vertices = interleave(*source);
    GpuMesh copy{source, gl::Buffer(gl_), static_cast<GLsizei>(vertices.size()), 0, is_closed(*source)};
    for (const glm::vec3& point : source->positions)
        copy.width = std::max(copy.width, 2 * glm::length(point));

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
