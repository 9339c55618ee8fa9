#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <mote/result.hpp>

namespace mote::viewer {

/// With forward slashes, as effect files have them.
std::string to_utf8(const std::filesystem::path& path);
std::filesystem::path from_utf8(std::string_view path);

/// A file of up to limits::effect_bytes. An error gives only the cause, such as "Permission denied".
Result<std::string> read_effect_text(const std::filesystem::path& path);

}  // namespace mote::viewer
