#pragma once

#include <string>
#include <string_view>

#include <mote/effect.hpp>
#include <mote/limits.hpp>

#include "effect/mistake.hpp"

namespace mote {

std::filesystem::path asset_path(const std::string& effect_path, std::string name);

/// Gives each named asset that lacks data its data, from beside `effect_path`, and checks all of them.
void load_assets(EffectSpec& spec, const std::string& effect_path, const LoadOptions& options,
                 Mistakes& mistakes);

static_assert(limits::decoded_bytes == 512U << 20U);
inline constexpr std::string_view no_room =
    "the effect's images and meshes pass the limit of 512 MiB together";

/// PNG, JPEG, TGA or BMP. One that needs more than `room` bytes is refused before it is decoded.
Result<Image> decode_image(std::string_view bytes, std::size_t room);

/// The faces of a Wavefront OBJ file, as triangles.
Result<Mesh> decode_obj(std::string_view text);

inline constexpr std::string_view built_in_meshes[] = {"cube", "rock", "shard", "sphere", "card"};

/// About 1 wide and centred on the origin; null for any other name.
std::shared_ptr<const Mesh> built_in_mesh(std::string_view name);

}  // namespace mote
