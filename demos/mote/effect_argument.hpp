#pragma once

// EFFECT on the command line: a file, or the name of a built-in effect.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <mote/effect.hpp>

#include "command.hpp"

namespace mote::program {

/// The names of the files in demos/effects, in alphabetical order.
std::vector<std::string> built_in_names();

/// The TOML of a built-in effect.
std::optional<std::string_view> built_in_text(std::string_view name);

/// False when `argument` stands for a built-in effect. A file of the same name comes first.
bool names_a_file(const std::string& argument);

Result<Effect> open_effect(const std::string& argument);

/// The EFFECT argument.
Option effect_option(std::string& target, bool required = true);

}  // namespace mote::program
