#pragma once

#include <map>
#include <memory>
#include <tuple>

#include <mote/effect_spec.hpp>

#include "gl/objects.hpp"

namespace mote::render {

/// Linear colour, multiplied by alpha so that filtering leaves no dark fringe. The first row is the top.
struct GpuImage {
    std::weak_ptr<const Image> source;
    gl::Texture texture;
    glm::ivec2 size;
    glm::vec2 cell_use;  ///< See TextureUse.
};

struct GpuMesh {
    struct Vertex {
        glm::vec3 position;
        glm::vec3 normal;
        glm::vec2 uv;
    };

    std::weak_ptr<const Mesh> source;
    gl::Buffer vertices;
    GLsizei count = 0;
    float width = 0;      ///< Of the sphere round its origin that holds it.
    bool closed = false;  ///< It has no rim, so the backs of its faces are never in sight.
    glm::vec2 tiles{0};   ///< 1 along each axis on which its coordinates go beyond the picture.
};

/// The GPU's copies of images and meshes. Each lasts as long as its source, which effects may share, and does
/// not keep it alive. An upload leaves all OpenGL state as it was.
class Assets {
public:
    explicit Assets(const gl::Context& gl) : gl_(gl) {}

    /// With `premultiplied`, the image's colours are taken to be multiplied by alpha already. A flipbook's
    /// `cells` are padded, so that its mipmaps keep them apart.
    Result<const GpuImage*> image(const std::shared_ptr<const Image>& source, bool premultiplied,
                                  glm::ivec2 cells);
    Result<const GpuMesh*> mesh(const std::shared_ptr<const Mesh>& source);
    /// See make_noise.
    Result<GLuint> noise();

    /// Frees the copies whose sources have gone. Call it before a round of look-ups, since a new source may
    /// have the address of an old one.
    void sweep();

private:
    const gl::Context& gl_;
    std::map<std::tuple<const Image*, bool, int, int>, GpuImage> images_;
    std::map<const Mesh*, GpuMesh> meshes_;
    gl::Texture noise_;
};

}  // namespace mote::render
