#pragma once

#include <functional>
#include <string>
#include <string_view>

#include <mote/effect_spec.hpp>
#include <mote/result.hpp>

#include "effect/mistake.hpp"

namespace mote {

/// A step that follows reading, such as loading assets. Its mistakes are reported with the file's own.
using AfterRead = std::function<void(EffectSpec& spec, Mistakes& mistakes)>;

/// Reads and checks an effect file, whose assets are only named.
Result<EffectSpec> read_spec(std::string_view text, const std::string& path,
                             const AfterRead& after_read = {});

}  // namespace mote
