#include <algorithm>

#include "effect/assets.hpp"
#include "effect/decoders.hpp"

namespace mote {
namespace {

/// The Orientation tag of EXIF data, from 1 to 8. It is 1 where the data has none, or is damaged.
std::uint32_t orientation_in(std::string_view exif) {
    const auto number = [&](std::size_t start, std::size_t bytes) {
        std::uint32_t value = 0;
        for (std::size_t byte = 0; byte < bytes && start + bytes <= exif.size(); ++byte)
            value = value << 8U | static_cast<std::uint8_t>(
                                      exif[start + (exif.starts_with("MM") ? byte : bytes - 1 - byte)]);
        return value;
    };
    const std::size_t directory = number(4, 4);
    for (std::size_t index = 0; index < number(directory, 2); ++index) {
        const std::size_t entry = directory + 2 + 12 * index;
        if (const std::uint32_t value = number(entry + 8, 2);
            number(entry, 2) == 0x0112 && value >= 1 && value <= 8)
            return value;
    }
    return 1;
}

/// As a picture viewer shows it.
Image upright(Image stored, std::uint32_t orientation) {
    if (orientation == 1) return stored;
    const bool transposed = orientation >= 5;
    const bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
    const bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    Image shown{transposed ? stored.height : stored.width, transposed ? stored.width : stored.height,
                std::vector<std::uint8_t>(stored.rgba.size())};
    for (std::size_t y = 0; y < shown.height; ++y) {
        for (std::size_t x = 0; x < shown.width; ++x) {
            const auto [across, down] = transposed ? std::pair(y, x) : std::pair(x, y);
            const std::size_t from = (from_bottom ? stored.height - 1 - down : down) * stored.width +
                                     (from_right ? stored.width - 1 - across : across);
            std::copy_n(&stored.rgba[4 * from], 4, &shown.rgba[4 * (y * shown.width + x)]);
        }
    }
    return shown;
}

}  // namespace

Result<> check_image_size(std::int64_t width, std::int64_t height) {
    if (std::min(width, height) >= 1 && std::max(width, height) <= limits::image_side) return {};
    return Error{wording::join("it is ", width, " x ", height, " pixels; each side must be from 1 to ",
                               limits::image_side)};
}

Result<Image> decode_image(std::string_view bytes, std::size_t max_bytes) {
    const auto check = [&](std::int64_t width, std::int64_t height) -> Result<> {
        if (Result<> fits = check_image_size(width, height); !fits) return fits;
        if (static_cast<std::size_t>(width * height * 4) > max_bytes)
            return Error{std::string(over_decoded_limit)};
        return {};
    };
    const auto decode = bytes.starts_with("\x89PNG")    ? decode_png
                        : bytes.starts_with("\xFF\xD8") ? decode_jpeg
                                                        : decode_tga_or_bmp;
    Result<DecodedImage> decoded = decode(bytes, check);
    if (!decoded) return decoded.error();
    return upright(std::move(decoded->image), orientation_in(decoded->exif));
}

}  // namespace mote
