#pragma once

#include <mote/effect_spec.hpp>

namespace mote::test {

/// From the top left, with each channel from 0 to 255.
inline glm::ivec4 pixel(const Image& image, std::size_t x, std::size_t y) {
    const std::uint8_t* bytes = &image.rgba.at((y * image.width + x) * 4);
    return {bytes[0], bytes[1], bytes[2], bytes[3]};
}

}  // namespace mote::test
