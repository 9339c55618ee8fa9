#include <algorithm>
#include <sstream>

#include <glm/geometric.hpp>

#include "effect/assets.hpp"

// Compiled in under a namespace of its own, so that it cannot clash with a host's copy.
#define tinyobj mote_tinyobj
#define TINYOBJLOADER_IMPLEMENTATION
#include <tiny_obj_loader.h>

namespace mote {
namespace {

using wording::join;

std::size_t count_words(std::string_view line) {
    std::size_t words = 0;
    for (std::size_t i = 0; (i = line.find_first_not_of(" \t", i)) != std::string_view::npos; ++words) {
        i = line.find_first_of(" \t", i);
    }
    return words;
}

/// Keeps the vertices and faces, and counts them before tinyobjloader spends time or memory on any.
Result<std::string> geometry_of(std::string_view text) {
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    std::string kept;
    std::size_t triangles = 0;
    std::size_t vertices = 0;
    while (!text.empty()) {
        std::string_view line = text.substr(0, text.find_first_of("\r\n"));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        line = line.substr(0, line.find('#'));
        line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
        const std::string_view command = line.substr(0, line.find_first_of(" \t"));
        if (command == "f") {
            const std::size_t corners = count_words(line) - 1;
            if (corners < 3 || corners > limits::face_corners) {
                return Error{
                    join("a face has ", corners, " corners; it must have from 3 to ", limits::face_corners)};
            }
            triangles += corners - 2;
        } else if (command == "v" || command == "vn" || command == "vt") {
            ++vertices;
        } else {
            continue;
        }
        if (triangles > limits::mesh_triangles || vertices > std::size_t{9} * limits::mesh_triangles) {
            return Error{join("it is larger than the limit of ", limits::mesh_triangles, " triangles")};
        }
        kept.append(line).push_back('\n');
    }
    if (triangles == 0) return Error{"it has no faces; it must be a Wavefront OBJ file in UTF-8"};
    return kept;
}

template <class Vector>
bool append(std::vector<Vector>& vectors, const std::vector<float>& numbers, int index) {
    const std::size_t width = Vector::length();
    if (index < 0 || static_cast<std::size_t>(index) >= numbers.size() / width) return false;
    Vector& vector = vectors.emplace_back();
    for (int i = 0; i < Vector::length(); ++i) vector[i] = numbers[index * width + i];
    return true;
}

}  // namespace

Result<Mesh> decode_obj(std::string_view text) {
    Result<std::string> geometry = geometry_of(text);
    if (!geometry) return geometry.error();
    std::istringstream stream(*std::move(geometry));
    tinyobj::attrib_t numbers;
    std::vector<tinyobj::shape_t> shapes;
    std::vector<tinyobj::material_t> materials;
    std::string warning;
    std::string error;
    const Error bad_face{"a face names a vertex that the file does not have"};
    if (!tinyobj::LoadObj(&numbers, &shapes, &materials, &warning, &error, &stream, nullptr, true, false) ||
        warning.find("out of bounds") != std::string::npos || warning.find("invalid") != std::string::npos) {
        return bad_face;
    }

    Mesh mesh;
    bool textured = false;
    for (const tinyobj::shape_t& shape : shapes) {
        for (const tinyobj::index_t& corner : shape.mesh.indices) {
            if (!append(mesh.positions, numbers.vertices, corner.vertex_index)) return bad_face;
            if (!append(mesh.normals, numbers.normals, corner.normal_index)) mesh.normals.emplace_back(0);
            if (append(mesh.uvs, numbers.texcoords, corner.texcoord_index)) {
                textured = true;
            } else {
                mesh.uvs.emplace_back(0);
            }
        }
    }
    if (!textured) mesh.uvs = {};
    if (numbers.normals.empty()) mesh.normals = {};

    // In a file that has normals for only some faces, the others are flat.
    for (std::size_t i = 0; i < mesh.normals.size(); ++i) {
        if (glm::length(mesh.normals[i]) >= limits::shortest_axis) continue;
        const glm::vec3* face = &mesh.positions[i - i % 3];
        const glm::dvec3 across = glm::cross(glm::dvec3(face[1] - face[0]), glm::dvec3(face[2] - face[0]));
        mesh.normals[i] = glm::length(across) > 0 ? glm::vec3(glm::normalize(across)) : glm::vec3(0, 1, 0);
    }
    return mesh;
}

}  // namespace mote
