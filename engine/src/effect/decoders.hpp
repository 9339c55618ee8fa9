#pragma once

// One function for each kind of image file. libpng and libjpeg read theirs; stb_image reads TGA and BMP.

#include <functional>
#include <string_view>

#include <mote/effect_spec.hpp>
#include <mote/result.hpp>

namespace mote {

/// Called with an image's size before it is decoded.
using CheckSize = std::function<Result<>(std::int64_t width, std::int64_t height)>;

struct DecodedImage {
    Image image;       ///< As it is stored.
    std::string exif;  ///< From its TIFF header on; empty if it has none.
};

Result<DecodedImage> decode_png(std::string_view bytes, const CheckSize& check);
Result<DecodedImage> decode_jpeg(std::string_view bytes, const CheckSize& check);
Result<DecodedImage> decode_tga_or_bmp(std::string_view bytes, const CheckSize& check);

inline Error damaged_image(const std::string& cause = {}) {
    return {"it is damaged or cut short" + (cause.empty() ? "" : " (" + cause + ")")};
}

}  // namespace mote
