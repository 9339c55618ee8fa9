#pragma once

// What an effect editor needs beside <mote/fields.hpp>. It reads a file with parse_spec, passes each edit to
// check_effect for a preview, and saves with rewrite_effect. Paths in strings are UTF-8.

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <glm/mat4x4.hpp>

#include <mote/effect.hpp>

#include <mote/detail/begin.h>

namespace mote {

/// One thing that is wrong with a spec.
struct Mistake {
    /// Field keys and list indices, as in "emitter[0].force[1].radius". It may go on into a value, as in
    /// "emitter[0].gravity[1]".
    std::string path;
    std::string message;  ///< What is wrong and what would be right. It does not repeat the path.
    std::string cause;    ///< The path of another field that it depends on, or empty.
    Error::Kind kind = Error::Kind::invalid;

    /// Whether it is in the field or list entry at `field_path`, at any depth. The empty path holds all.
    bool is_within(std::string_view field_path) const;
};

struct CheckedEffect {
    Result<Effect> effect;          ///< As make_effect gives it.
    std::vector<Mistake> mistakes;  ///< Empty on success, and for a failure such as lack of memory.
};

/// Like make_effect, but it also lists the mistakes one by one, and finds assets beside the effect file
/// `path`. An asset that already has data is not loaded again.
CheckedEffect check_effect(EffectSpec spec, const std::string& path = {}, const LoadOptions& options = {});

/// Like parse_effect, but it opens no file: assets have their names and no data, and may be missing.
Result<EffectSpec> parse_spec(std::string_view text, const std::string& path = "effect.toml");

/// Like rewrite_effect, but `spec` may have mistakes, so the result may not load. It is for autosave and
/// crash recovery, and should not replace the user's file.
Result<std::string> rewrite_effect_unchecked(std::string_view text, const EffectSpec& spec);

/// The file that an asset of the effect file `effect_path` is loaded from, whether or not it exists.
/// Empty for a built-in mesh, and for an asset with no name.
std::filesystem::path asset_file(const Asset<Image>& image, const std::string& effect_path);
std::filesystem::path asset_file(const Asset<Mesh>& mesh, const std::string& effect_path);

/// Reads sRGB #rgb, #rgba, #rrggbb or #rrggbbaa, in either case, with the same bits on every platform.
std::optional<Color> color_from_hex(std::string_view text);

/// The nearest #rrggbb or #rrggbbaa. A colour that is exactly one of those is saved as hex.
std::string color_to_hex(Color color);

/// For drawing gizmos: the rotation and translation from a part's own axes to its instance's, as the
/// simulation uses them. Its +Y is the `axis`, or a plane's `normal`. Sizes are not included.
glm::mat4 gizmo_transform(const Shape& shape);
glm::mat4 gizmo_transform(const Force& force);
glm::mat4 gizmo_transform(const Collider& collider);

}  // namespace mote

#include <mote/detail/end.h>
