#pragma once

#include <array>
#include <csignal>
#include <filesystem>
#include <string>
#include <string_view>

#include <mote/effect_spec.hpp>
#include <mote/result.hpp>

namespace mote::program {

/// Ctrl+C, `kill` and a closed terminal.
inline constexpr std::array interruptions{SIGINT, SIGTERM, SIGHUP};

/// Writes to stdout. Like fmt::print, it throws std::system_error when it cannot, which ends the command:
/// quietly for a closed pipe, and otherwise with the reason.
void print(std::string_view bytes);
void flush_output();

/// As in "1,234,567".
std::string with_commas(std::uint64_t number);

/// Writes all of a file or none of it: whatever was there before survives a failure, and an interruption
/// waits until it is done. A replaced file keeps its permissions, and a symbolic link is followed. For one
/// thread at a time.
Result<> write_file(const std::filesystem::path& path, std::string_view bytes);

/// Likewise, as an RGBA PNG.
Result<> write_png(const std::filesystem::path& path, const Image& image);

/// Foresees a missing folder or permission, for a command that has much to do before it writes.
Result<> check_writable(const std::filesystem::path& path);

/// In any letter case.
bool has_extension(const std::filesystem::path& path, const char* extension);

/// A name that ends in .png, or one with no extension that is already there, such as a pipe or /dev/stdout.
Result<std::filesystem::path> parse_png_path(const std::string& text);

}  // namespace mote::program
