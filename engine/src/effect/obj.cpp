#include <algorithm>
#include <sstream>

#include <glm/geometric.hpp>

#include "effect/assets.hpp"
#include "effect/files.hpp"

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

/// Takes the next line off `text`, without its comment. A backslash at its end joins the next one to it.
std::string take_statement(std::string_view& text) {
    std::string statement;
    do {
        if (!statement.empty()) statement.back() = ' ';
        const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
        text.remove_prefix(line.size());
        text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
        statement += line.substr(0, line.find('#'));
    } while (statement.ends_with('\\'));
    return statement.erase(0, statement.find_first_not_of(" \t"));
}

/// tinyobjloader would read 1,5 as 1.
bool has_decimal_comma(std::string_view numbers) {
    return std::ranges::adjacent_find(
               numbers, [](char a, char b) { return a == ',' && b >= '0' && b <= '9'; }) != numbers.end();
}

/// Keeps the vertices and faces, and counts them before tinyobjloader spends time or memory on any.
Result<std::string> geometry_of(std::string_view text) {
    if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
    std::string kept;
    std::size_t triangles = 0;
    std::size_t vertices = 0;
    for (std::string_view rest = text; !rest.empty();) {
        const auto refuse = [above = text.substr(0, text.size() - rest.size())](const auto&... cause) {
            return Error{join("line ", 1 + std::ranges::count(above, '\n'), cause...)};
        };
        const std::string statement = take_statement(rest);
        const std::string command = statement.substr(0, statement.find_first_of(" \t"));
        if (command == "f") {
            const std::size_t corners = count_words(statement) - 1;
            if (corners < 3 || corners > limits::face_corners)
                return refuse(" is a face of ", corners, " corners; it must have from 3 to ",
                              limits::face_corners);
            triangles += corners - 2;
        } else if (command == "v" || command == "vn" || command == "vt") {
            if (has_decimal_comma(statement)) return refuse(" has a decimal comma; write 1.5, not 1,5");
            ++vertices;
        } else {
            continue;
        }
        if (triangles > limits::mesh_triangles || vertices > std::size_t{9} * limits::mesh_triangles) {
            return Error{join("it is larger than the limit of ", limits::mesh_triangles, " triangles")};
        }
        kept.append(statement).push_back('\n');
    }
    if (triangles == 0) return Error{"it has no faces; it must be a Wavefront OBJ file in UTF-8"};
    return kept;
}

/// Zero for an index of -1, which stands for none.
template <class Vector>
Vector vector_at(const std::vector<float>& numbers, int index) {
    const std::size_t width = Vector::length();
    Vector vector{0};
    for (int i = 0; index >= 0 && i < Vector::length(); ++i) vector[i] = numbers[index * width + i];
    return vector;
}

bool is_known(const tinyobj::index_t& corner, const tinyobj::attrib_t& numbers) {
    return corner.vertex_index >= 0 && corner.vertex_index < std::ssize(numbers.vertices) / 3 &&
           corner.normal_index < std::ssize(numbers.normals) / 3 &&
           corner.texcoord_index < std::ssize(numbers.texcoords) / 2;
}

}  // namespace

Result<Mesh> decode_obj(std::string_view text) {
    Result<std::string> geometry = geometry_of(text);
    if (!geometry) return geometry.error();
    std::istringstream stream(*std::move(geometry));
    tinyobj::attrib_t numbers;
    std::vector<tinyobj::shape_t> shapes;  // Only one, as no group is kept.
    std::vector<tinyobj::material_t> materials;
    std::string ignored;
    const bool parsed = tinyobj::LoadObj(&numbers, &shapes, &materials, &ignored, &ignored, &stream, nullptr,
                                         /*triangulate=*/false, /*default_vcols_fallback=*/false);
    if (!parsed || shapes.empty() || !std::ranges::all_of(shapes[0].mesh.indices, [&](const auto& corner) {
            return is_known(corner, numbers);
        }))
        return Error{"a face names a vertex that the file does not have"};

    Mesh mesh;
    std::span<const tinyobj::index_t> rest = shapes[0].mesh.indices;
    const bool textured =
        std::ranges::any_of(rest, [](const auto& corner) { return corner.texcoord_index >= 0; });
    std::vector<glm::dvec3> outline;
    for (const std::size_t count : shapes[0].mesh.num_face_vertices) {
        outline.clear();
        for (const tinyobj::index_t& corner : rest.first(count))
            outline.emplace_back(vector_at<glm::vec3>(numbers.vertices, corner.vertex_index));
        for (const std::size_t i : triangulate(outline)) {
            mesh.positions.emplace_back(outline[i]);
            if (!numbers.normals.empty())
                mesh.normals.push_back(vector_at<glm::vec3>(numbers.normals, rest[i].normal_index));
            if (textured) mesh.uvs.push_back(vector_at<glm::vec2>(numbers.texcoords, rest[i].texcoord_index));
        }
        rest = rest.subspan(count);
    }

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
