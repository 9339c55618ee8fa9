#include "effect/files.hpp"

#include <cerrno>
#include <fstream>

#include "effect/unicode.hpp"
#include "effect/wording.hpp"

namespace mote {
namespace {

/// What is there in place of a path that is not, if only letter case or the spelling of accents sets them
/// apart.
std::optional<std::filesystem::path> find_lookalike(const std::filesystem::path& path) {
    namespace fs = std::filesystem;
    std::error_code error;
    fs::path found;
    for (const fs::path& part : path) {
        if (fs::exists(found / part, error)) {
            found /= part;
            continue;
        }
        const std::string wanted = folded(to_utf8(part));
        fs::directory_iterator entry(found.empty() ? "." : found, error);
        while (!error && entry != fs::directory_iterator() &&
               folded(to_utf8(entry->path().filename())) != wanted)
            entry.increment(error);
        if (error || entry == fs::directory_iterator()) return std::nullopt;
        found /= entry->path().filename();
    }
    return found;
}

Error cannot_read(const std::string& path, int cause) {
    Error error{std::generic_category().message(cause), Error::Kind::io};
    const auto other = cause == ENOENT ? find_lookalike(from_utf8(path)) : std::nullopt;
    if (!other || *other == from_utf8(path)) return error;
    const bool by_accents = composed(to_utf8(*other)) == composed(path);
    error.message += wording::join(
        ", but there is ", wording::quote(to_utf8(*other)),
        by_accents ? ", whose accents are encoded in another way" : ", which differs in letter case");
    return error;
}

/// Stops soon after `limit`, so that an endless file is refused too.
Result<std::string> read_from_disk(const std::string& path, std::size_t limit) {
    std::ifstream file(from_utf8(path), std::ios::binary);
    std::string bytes;
    char block[1 << 14];
    while (file && bytes.size() <= limit) bytes.append(block, file.read(block, sizeof block).gcount());
    if (!file && !file.eof()) return cannot_read(path, errno);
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
