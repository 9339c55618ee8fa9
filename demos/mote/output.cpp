#include "output.hpp"

#include <strings.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <new>
#include <system_error>

#include <fmt/format.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
// Its compressor only asserts that a buffer has grown, and then writes past the end.
#define STBIW_ASSERT(holds) ((holds) ? void() : throw std::bad_alloc())
#include <stb_image_write.h>

namespace mote::program {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() {
    return {errno, std::generic_category()};
}

Error cannot_write(const fs::path& path, std::error_code error) {
    return {fmt::format("cannot write {}: {}", path.string(), error.message()), Error::Kind::io};
}

/// While it lives, an interruption waits. A signal mask would hold it off only this thread.
class DeferredSignals {
public:
    DeferredSignals() {
        std::ranges::transform(interruptions, handlers_.begin(), [](int signal) {
            return std::signal(signal, [](int caught) { waiting_ = caught; });
        });
    }
    DeferredSignals(const DeferredSignals&) = delete;
    DeferredSignals& operator=(const DeferredSignals&) = delete;
    ~DeferredSignals() {
        for (std::size_t i = 0; i < handlers_.size(); ++i) std::signal(interruptions[i], handlers_[i]);
        if (const int signal = waiting_.exchange(0)) std::raise(signal);
    }

private:
    static inline std::atomic<int> waiting_;
    std::array<void (*)(int), interruptions.size()> handlers_{};
};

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

    const DeferredSignals deferred;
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

std::string with_commas(std::uint64_t number) {
    if (number < 1000) return std::to_string(number);
    return fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

Result<> write_file(const fs::path& path, std::string_view bytes) {
    if (const std::error_code error = replace(path, bytes)) return cannot_write(path, error);
    return {};
}

Result<> check_writable(const fs::path& path) {
    if (access(path.c_str(), W_OK) == 0) return {};
    if (errno == ENOENT && access((path.parent_path() / ".").c_str(), W_OK) == 0) return {};
    return cannot_write(path, last_error());
}

bool has_extension(const fs::path& path, const char* extension) {
    return strcasecmp(path.extension().c_str(), extension) == 0;
}

Result<fs::path> parse_png_path(const std::string& text) {
    const fs::path path = text;
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) return Error{fmt::format("\"{}\" is a folder", text)};
    if (has_extension(path, ".png") || (!path.has_extension() && fs::exists(path, ignored))) return path;
    return Error{fmt::format("pictures are written as PNG, so \"{}\" should end in .png", text)};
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
