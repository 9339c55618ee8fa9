// Colours as hex text.

#include <algorithm>
#include <array>
#include <charconv>

#include <mote/editing.hpp>

#include "effect/wording.hpp"

namespace mote {
namespace {

/// IEC 61966-2-1. The power 2.4 is x² times the fifth root of x², by Newton's method, as pow differs by
/// platform.
constexpr double to_linear(double encoded) {
    if (encoded <= 0.04045) return encoded / 12.92;
    const double x = (encoded + 0.055) / 1.055;
    double root = 1;
    for (int i = 0; i < 16; ++i) root = (4 * root + x * x / (root * root * root * root)) / 5;
    return x * x * root;
}

using Levels = std::array<float, 256>;

constexpr Levels levels(bool alpha) {
    Levels result{};
    for (int i = 0; i < 256; ++i) result[i] = static_cast<float>(alpha ? i / 255.0 : to_linear(i / 255.0));
    return result;
}

constexpr Levels light_levels = levels(false);
constexpr Levels alpha_levels = levels(true);

const Levels& levels_of(int channel) {
    return channel == 3 ? alpha_levels : light_levels;
}

}  // namespace

std::optional<Color> color_from_hex(std::string_view text) {
    if (!text.starts_with('#')) return std::nullopt;
    text.remove_prefix(1);
    const std::size_t width = text.size() > 4 ? 2 : 1;
    if (text.size() != 3 * width && text.size() != 4 * width) return std::nullopt;
    Color color{1};
    for (int channel = 0; !text.empty(); ++channel, text.remove_prefix(width)) {
        unsigned level = 0;
        const char* first = text.data();
        if (std::from_chars(first, first + width, level, 16).ptr != first + width) return std::nullopt;
        color[channel] = levels_of(channel)[width == 1 ? level * 17 : level];
    }
    return color;
}

std::string color_to_hex(Color color) {
    std::string text = "#";
    for (int channel = 0; channel < 4; ++channel) {
        const Levels& table = levels_of(channel);
        const float value = color[channel];
        std::size_t level = std::lower_bound(table.begin() + 1, table.end() - 1, value) - table.begin();
        if (value - table[level - 1] < table[level] - value) --level;
        if (channel < 3 || level != 255) text += wording::hex(static_cast<unsigned char>(level));
    }
    return text;
}

}  // namespace mote
