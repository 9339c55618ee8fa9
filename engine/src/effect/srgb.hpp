#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <mote/effect_spec.hpp>

namespace mote {

/// Reads #rgb, #rgba, #rrggbb or #rrggbbaa in either case. The result has the same bits on every platform.
std::optional<Color> from_hex(std::string_view text);

/// The nearest colour that hex can spell, as #rrggbb or #rrggbbaa.
std::string to_hex(Color color);

}  // namespace mote
