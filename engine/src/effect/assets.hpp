#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mote/effect.hpp>
#include <mote/fields.hpp>
#include <mote/limits.hpp>

#include "effect/mistake.hpp"

namespace mote {

/// Gives each named asset that lacks data its data, from beside `effect_path`, and checks all of them.
void load_assets(EffectSpec& spec, const std::string& effect_path, const LoadOptions& options,
                 Mistakes& mistakes);

static_assert(limits::decoded_bytes == 512U << 20U);
inline constexpr std::string_view over_decoded_limit =
    "the effect's images and meshes pass the limit of 512 MiB together";

/// Fails unless each side is within the limit.
Result<> check_image_size(std::int64_t width, std::int64_t height);

/// PNG, JPEG, TGA or BMP. One that needs more than `max_bytes` bytes is refused before it is decoded.
Result<Image> decode_image(std::string_view bytes, std::size_t max_bytes);

/// The faces of a Wavefront OBJ file, as triangles.
Result<Mesh> decode_obj(std::string_view text);

/// Cuts a flat polygon, convex or not, into triangles that wind as it does: three indices for each.
std::vector<std::size_t> triangulate(std::span<const glm::dvec3> corners);

/// About 1 wide and centred on the origin; null for any other name.
std::shared_ptr<const Mesh> built_in_mesh(std::string_view name);

}  // namespace mote
