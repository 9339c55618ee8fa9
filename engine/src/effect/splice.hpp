#pragma once

#include <string>
#include <string_view>

#include <mote/result.hpp>

#include "effect/writer.hpp"

namespace mote {

/// Makes the least change that turns the effect file `text`, which means `before`, into one that means
/// `after`.
Result<std::string> splice(std::string_view text, const TomlValue& before, const TomlValue& after);

}  // namespace mote
