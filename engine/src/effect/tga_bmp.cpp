#include <algorithm>
#include <cstdlib>
#include <memory>

#include "effect/decoders.hpp"

// Every symbol is static, so that it cannot clash with a host's stb.
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_ASSERT(condition) ((void)0)
#define STBI_MALLOC(size) std::calloc(size, 1)  // A file that is cut short must not show old memory.
#define STBI_REALLOC(block, size) std::realloc(block, size)
#define STBI_FREE(block) std::free(block)
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image.h>

namespace mote {
namespace {

/// stb fills in what a cut-off TGA or BMP lacks, so truncation is detected by a read past the end.
struct Stream {
    std::string_view rest;
    bool starved = false;
};

constexpr stbi_io_callbacks stream_callbacks{
    [](void* user, char* data, int size) {
        Stream& stream = *static_cast<Stream*>(user);
        const std::size_t count = stream.rest.copy(data, size);
        stream.rest.remove_prefix(count);
        stream.starved |= count == 0 && size > 0;
        return static_cast<int>(count);
    },
    [](void* user, int count) {
        std::string_view& rest = static_cast<Stream*>(user)->rest;
        rest.remove_prefix(std::min<std::size_t>(count, rest.size()));
    },
    [](void* user) -> int { return static_cast<Stream*>(user)->rest.empty(); },
};

}  // namespace

Result<DecodedImage> decode_tga_or_bmp(std::string_view bytes, const CheckSize& check) {
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const auto size = static_cast<int>(bytes.size());
    int width = 0;
    int height = 0;
    if (!stbi_info_from_memory(data, size, &width, &height, nullptr)) {
        return Error{
            "it is not a PNG, JPEG, TGA or uncompressed BMP image, or it is damaged or far too large"};
    }
    const std::int64_t rows = std::llabs(height);  // Negative in a BMP that is stored from the top.
    if (const Result<> fits = check(width, rows); !fits) return fits.error();

    int channels = 0;
    Stream stream{bytes};
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_callbacks(&stream_callbacks, &stream, &width, &height, &channels, 4), stbi_image_free);
    if (!pixels && stbi_failure_reason() && stbi_failure_reason() == std::string_view("outofmem")) {
        return Error{"it is damaged, or there is not enough memory to decode it", Error::Kind::out_of_memory};
    }
    if (!pixels || stream.starved) return damaged_image();
    Image image{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
    image.rgba.assign(pixels.get(), pixels.get() + std::size_t{image.width} * image.height * 4);
    return DecodedImage{std::move(image)};
}

}  // namespace mote
