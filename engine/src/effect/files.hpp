#pragma once

#include <filesystem>
#include <string>

#include <mote/effect.hpp>

namespace mote {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

std::string to_utf8(const std::filesystem::path& path);
std::filesystem::path from_utf8(std::string_view path);

/// The bytes of a file, from the host's callback or else the file system. It reads no more than `limit`.
/// An error gives only the cause, such as "No such file or directory".
Result<std::string> read_file(const std::string& path, std::size_t limit, const LoadOptions& options = {});

}  // namespace mote
