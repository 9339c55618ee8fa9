#include "output.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include <fmt/core.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

namespace mote::program {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() {
    return {errno, std::generic_category()};
}

/// Opens a file in one of fopen's modes, fills it and closes it.
std::error_code fill(const fs::path& path, const char* mode, std::string_view bytes) {
    std::FILE* file = std::fopen(path.c_str(), mode);
    if (file == nullptr) return last_error();
    // Some file systems report a full disk only when asked to sync. A pipe or a device cannot be synced.
    const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() &&
                         std::fflush(file) == 0 && (fsync(fileno(file)) == 0 || errno == EINVAL);
    const std::error_code error = written ? std::error_code{} : last_error();
    return std::fclose(file) != 0 && !error ? last_error() : error;
}

std::error_code replace(const fs::path& path, std::string_view bytes) {
    std::error_code error;
    const fs::file_status old = fs::status(path, error);
    if (!fs::status_known(old)) return error;
    if (fs::exists(old)) {
        if (!fs::is_regular_file(old)) return fill(path, "wb", bytes);
        // A rename would ask only the folder's permission.
        if (access(path.c_str(), W_OK) != 0) return last_error();
    }
    if (fs::is_symlink(path, error)) return replace(path.parent_path() / fs::read_symlink(path), bytes);

    const fs::path draft = path.parent_path() / fmt::format(".mote-{}.tmp", getpid());
    fs::remove(draft, error);  // One that a killed process of the same number left.
    error = fill(draft, "wbx", bytes);
    if (!error && fs::exists(old)) fs::permissions(draft, old.permissions(), error);
    if (!error) fs::rename(draft, path, error);
    if (error) std::remove(draft.c_str());
    return error;
}

}  // namespace

void print(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size()) {
        throw std::system_error(last_error(), "cannot write the output");
    }
}

void flush_output() {
    if (std::fflush(stdout) != 0) throw std::system_error(last_error(), "cannot write the output");
}

Result<> write_file(const fs::path& path, std::string_view bytes) {
    if (const std::error_code error = replace(path, bytes)) {
        return Error{fmt::format("cannot write {}: {}", path.string(), error.message()), Error::Kind::io};
    }
    return {};
}

Result<> write_png(const fs::path& path, const Image& image) {
    int size = 0;
    const std::unique_ptr<unsigned char, void (*)(void*)> png(
        stbi_write_png_to_mem(image.rgba.data(), 0, static_cast<int>(image.width),
                              static_cast<int>(image.height), 4, &size),
        std::free);
    if (!png) return Error{"out of memory for " + path.string(), Error::Kind::out_of_memory};
    return write_file(path, {reinterpret_cast<const char*>(png.get()), static_cast<std::size_t>(size)});
}

}  // namespace mote::program
