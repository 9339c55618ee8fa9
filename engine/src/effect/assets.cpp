#include "effect/assets.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <glm/geometric.hpp>

#include <mote/limits.hpp>

#include "effect/files.hpp"
#include "guarded.hpp"

namespace mote {
namespace {

using wording::join;
using wording::quote;

template <class Vector>
bool is_bounded(const std::vector<Vector>& vectors) {
    return std::ranges::all_of(vectors, [](const Vector& vector) {
        for (int i = 0; i < Vector::length(); ++i) {
            if (!(std::abs(vector[i]) <= limits::magnitude)) return false;
        }
        return true;
    });
}

/// Empty when there is none.
std::string validate(const Mesh& mesh) {
    const std::size_t corners = mesh.positions.size();
    if (corners == 0) return "it has no triangles";
    if (corners % 3 != 0) return join("it has ", corners, " positions, which is not three for each triangle");
    if (corners / 3 > limits::mesh_triangles) {
        return join("it has ", corners / 3, " triangles; the limit is ", limits::mesh_triangles);
    }
    if ((!mesh.normals.empty() && mesh.normals.size() != corners) ||
        (!mesh.uvs.empty() && mesh.uvs.size() != corners)) {
        return "it must have one normal and one uv for each position, or none";
    }
    if (!is_bounded(mesh.positions) || !is_bounded(mesh.normals) || !is_bounded(mesh.uvs)) {
        return join("its numbers must be finite and no larger than ", limits::magnitude);
    }
    const bool has_zero_normal =
        std::ranges::any_of(mesh.normals, [](glm::vec3 n) { return glm::length(n) < limits::shortest_axis; });
    return has_zero_normal ? "one of its normals has no length" : "";
}

std::string validate(const Image& image) {
    if (const Result<> fits = check_image_size(image.width, image.height); !fits) return fits.error().message;
    const std::size_t bytes = std::size_t{image.width} * image.height * 4;
    return image.rgba.size() == bytes
               ? ""
               : join("it has ", image.rgba.size(), " bytes, but its size needs ", bytes);
}

std::size_t bytes_of(const Image& image) {
    return image.rgba.size();
}

std::size_t bytes_of(const Mesh& mesh) {
    return (mesh.positions.size() + mesh.normals.size()) * sizeof(glm::vec3) +
           mesh.uvs.size() * sizeof(glm::vec2);
}

std::filesystem::path asset_path(const std::string& effect_path, std::string name) {
    std::ranges::replace(name, '\\', '/');  // An effect made on Windows loads everywhere.
    return from_utf8(effect_path).parent_path() / from_utf8(name);
}

/// Empty for no name, and for one that cannot be a path, as invalid UTF-8 cannot on Windows.
std::filesystem::path file_named(const std::string& name, const std::string& effect_path) {
    if (name.empty()) return {};
    const auto file =
        guarded([&]() -> Result<std::filesystem::path> { return asset_path(effect_path, name); });
    return file ? *file : std::filesystem::path();
}

class AssetLoader {
public:
    AssetLoader(const std::string& effect_path, const LoadOptions& options, Mistakes& mistakes)
        : effect_path_(effect_path), options_(options), mistakes_(mistakes) {}

    void load(Emitter& emitter, const Path& path) {
        load(emitter.texture, images_, path / "texture");
        if (emitter.form == Form::mesh) load(emitter.mesh, meshes_, path / "mesh");
        if (emitter.shape.type == Shape::Type::mesh &&
            load(emitter.shape.mesh, meshes_, path / "shape" / "mesh")) {
            check_surface(emitter.shape, path / "shape" / "mesh");
        }
    }

private:
    template <class T>
    using Cache = std::map<std::string, Result<std::shared_ptr<const T>>>;

    template <class T>
    bool load(Asset<T>& asset, Cache<T>& cache, const Path& path) {
        if (!asset.data) {
            // A name that is not fit to be a path has its own message.
            const bool refused = std::ranges::count(mistakes_, path.text(), &Mistake::path) != 0;
            if (asset.name.empty() || refused) return false;
            auto entry = cache.find(asset.name);
            if (entry == cache.end()) entry = cache.emplace(asset.name, fetch<T>(asset.name)).first;
            if (!entry->second) return refuse(asset.name, entry->second.error(), path);
            asset.data = *entry->second;
        }
        const std::string fault = validate(*asset.data);
        return fault.empty() || refuse(asset.name, {fault}, path);
    }

    bool refuse(const std::string& name, const Error& cause, const Path& path) {
        const std::string which = name.empty() ? "" : join(" ", quote(name));
        mistakes_.push_back({.path = path.text(),
                             .message = join("cannot use the ", path.key, which, ": ", cause.message),
                             .kind = cause.kind});
        return false;
    }

    template <class T>
    Result<std::shared_ptr<const T>> fetch(const std::string& name) {
        constexpr bool is_mesh = std::is_same_v<T, Mesh>;
        if constexpr (is_mesh) {
            if (auto mesh = built_in_mesh(name)) return mesh;
            if (name.find_first_of("./\\") == std::string::npos) {
                return Error{"it is neither an OBJ file nor built in" +
                             wording::suggestion(name, fields::built_in_meshes)};
            }
        }
        const Result<std::string> bytes = read(name);
        if (!bytes) return bytes.error();
        Result<T> decoded = [&] {
            if constexpr (is_mesh) {
                return decode_obj(*bytes);
            } else {
                return decode_image(*bytes, bytes_left_);
            }
        }();
        if (!decoded) return decoded.error();
        if (bytes_of(*decoded) > bytes_left_) return Error{std::string(over_decoded_limit)};
        bytes_left_ -= bytes_of(*decoded);
        return std::make_shared<const T>(*std::move(decoded));
    }

    Result<std::string> read(const std::string& name) const {
        std::filesystem::path file = asset_path(effect_path_, name);
        std::error_code unknown;
        if (options_.read_file) {
            file = file.lexically_normal();                     // An archive has no "..".
        } else if (std::filesystem::is_other(file, unknown)) {  // A pipe or a device might never answer.
            return Error{"it is not an ordinary file", Error::Kind::io};
        }
        Result<std::string> bytes = read_file(to_utf8(file), limits::asset_bytes, options_);
        if (bytes || to_utf8(file) == name) return bytes;
        return Error{join(bytes.error().message, " (looked for ", quote(to_utf8(file)), ")"),
                     bytes.error().kind};
    }

    void check_surface(const Shape& shape, const Path& path) {
        const std::vector<glm::vec3>& corners = shape.mesh.data->positions;
        const glm::dvec3 scale = shape.size;
        double area = 0;
        double reach = 0;
        for (std::size_t i = 0; i < corners.size(); i += 3) {
            const glm::dvec3 a = glm::dvec3(corners[i]) * scale;
            const glm::dvec3 b = glm::dvec3(corners[i + 1]) * scale;
            const glm::dvec3 c = glm::dvec3(corners[i + 2]) * scale;
            area += glm::length(glm::cross(b - a, c - a)) / 2;
            reach = std::max({reach, glm::length(a), glm::length(b), glm::length(c)});
        }
        if (area < 1e-12) refuse(shape.mesh.name, {"at this \"size\" it has no area to be born on"}, path);
        if (reach > limits::magnitude) {
            refuse(shape.mesh.name,
                   {join("at this \"size\" it reaches past the limit of ", limits::magnitude, " m")}, path);
        }
    }

    const std::string& effect_path_;
    const LoadOptions& options_;
    Mistakes& mistakes_;
    Cache<Image> images_;
    Cache<Mesh> meshes_;
    std::size_t bytes_left_ = limits::decoded_bytes;
};

}  // namespace

std::filesystem::path asset_file(const Asset<Image>& image, const std::string& effect_path) {
    return file_named(image.name, effect_path);
}

std::filesystem::path asset_file(const Asset<Mesh>& mesh, const std::string& effect_path) {
    return built_in_mesh(mesh.name) ? std::filesystem::path() : file_named(mesh.name, effect_path);
}

void load_assets(EffectSpec& spec, const std::string& effect_path, const LoadOptions& options,
                 Mistakes& mistakes) {
    if (spec.emitters.size() > limits::emitters) return;
    AssetLoader loader(effect_path, options, mistakes);
    const Path root;
    for (std::size_t i = 0; i < spec.emitters.size(); ++i)
        loader.load(spec.emitters[i], (root / "emitter")[i]);
}

}  // namespace mote
