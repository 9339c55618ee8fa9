#include "effect/files.hpp"

#include <cerrno>
#include <fstream>

#include "effect/wording.hpp"

namespace mote {
namespace {

/// Stops soon after `limit`, so that an endless file is refused too.
Result<std::string> read_from_disk(const std::string& path, std::size_t limit) {
    std::ifstream file(from_utf8(path), std::ios::binary);
    std::string bytes;
    char block[1 << 14];
    while (file && bytes.size() <= limit) bytes.append(block, file.read(block, sizeof block).gcount());
    if (!file && !file.eof()) return Error{std::generic_category().message(errno), Error::Kind::io};
    return bytes;
}

Result<std::string> read_from_host(const std::string& path, const ReadFile& callback) {
    try {
        return callback(path);
    } catch (const std::exception& exception) {
        return Error{exception.what(), Error::Kind::io};
    }
}

}  // namespace

std::string to_utf8(const std::filesystem::path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

std::filesystem::path from_utf8(std::string_view path) {
    return std::u8string(path.begin(), path.end());
}

Result<std::string> read_file(const std::string& path, std::size_t limit, const LoadOptions& options) {
    Result<std::string> bytes =
        options.read_file ? read_from_host(path, options.read_file) : read_from_disk(path, limit);
    if (bytes && bytes->size() > limit)
        return Error{wording::join("it is larger than the limit of ", limit, " bytes")};
    return bytes;
}

}  // namespace mote
