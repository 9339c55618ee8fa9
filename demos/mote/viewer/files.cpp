#include "viewer/files.hpp"

#include <cerrno>
#include <fstream>

#include <fmt/format.h>

#include <mote/limits.hpp>

namespace mote::viewer {

std::string to_utf8(const std::filesystem::path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

std::filesystem::path from_utf8(std::string_view path) {
    return std::u8string(path.begin(), path.end());
}

Result<std::string> read_effect_text(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    std::string text;
    char block[1 << 14];
    while (file) {
        text.append(block, file.read(block, sizeof block).gcount());
        if (text.size() > limits::effect_bytes)
            return Error{fmt::format("it is larger than the limit of {} bytes", limits::effect_bytes)};
    }
    if (!file.eof()) return Error{std::generic_category().message(errno), Error::Kind::io};
    return text;
}

}  // namespace mote::viewer
