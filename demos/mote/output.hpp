#pragma once

#include <filesystem>
#include <string_view>

#include <mote/effect_spec.hpp>
#include <mote/result.hpp>

namespace mote::program {

/// Writes to stdout. Like fmt::print, it throws std::system_error when it cannot, which ends the command:
/// quietly for a closed pipe, and otherwise with the reason.
void print(std::string_view bytes);
void flush_output();

/// Writes all of a file or none of it: whatever was there before survives a failure. A replaced file keeps
/// its permissions, and a symbolic link is followed.
Result<> write_file(const std::filesystem::path& path, std::string_view bytes);

/// Likewise, as an RGBA PNG.
Result<> write_png(const std::filesystem::path& path, const Image& image);

}  // namespace mote::program
