#include "plot/canvas.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#define STB_TRUETYPE_IMPLEMENTATION
#define STBTT_STATIC
#include <stb_truetype.h>

#include "embedded/font.hpp"

namespace mote::program {
namespace {

/// Visits each pixel that touches the box.
void each_pixel(glm::vec2 low, glm::vec2 high, auto visit) {
    const glm::ivec2 first(glm::floor(low));
    const glm::ivec2 end(glm::ceil(high));
    for (int y = first.y; y < end.y; ++y) {
        for (int x = first.x; x < end.x; ++x) visit(glm::ivec2(x, y));
    }
}

float distance_to_segment(glm::vec2 point, glm::vec2 from, glm::vec2 to) {
    const glm::vec2 run = to - from;
    const float share = glm::dot(point - from, run) / std::max(glm::dot(run, run), 1e-9f);
    return glm::distance(point, from + run * std::clamp(share, 0.0f, 1.0f));
}

int glyph_for(char byte) {
    return byte >= ' ' && byte <= '~' ? byte : '?';
}

}  // namespace

Canvas::Canvas(glm::ivec2 size, Ink background)
    : size_(size), pixels_(static_cast<std::size_t>(size.x) * size.y, background) {}

void Canvas::blend(glm::ivec2 pixel, Ink ink, float coverage) {
    if (pixel.x < 0 || pixel.y < 0 || pixel.x >= size_.x || pixel.y >= size_.y) return;
    Ink& under = pixels_[static_cast<std::size_t>(pixel.y) * size_.x + pixel.x];
    under = glm::mix(under, ink, std::clamp(coverage, 0.0f, 1.0f));
}

void Canvas::rectangle(glm::vec2 top_left, glm::vec2 bottom_right, Ink ink) {
    each_pixel(top_left, bottom_right, [&](glm::ivec2 pixel) {
        const glm::vec2 corner(pixel);
        const glm::vec2 overlap = glm::min(corner + 1.0f, bottom_right) - glm::max(corner, top_left);
        blend(pixel, ink, overlap.x * overlap.y);
    });
}

void Canvas::polyline(std::span<const glm::vec2> points, float thickness, Ink ink) {
    // A pixel is inked once, by its nearest segment; otherwise the joints would show as beads.
    std::map<std::pair<int, int>, float> coverages;
    const float reach = thickness / 2 + 0.5f;
    for (std::size_t i = 1; i < points.size(); ++i) {
        const glm::vec2 from = points[i - 1];
        const glm::vec2 to = points[i];
        each_pixel(glm::min(from, to) - reach, glm::max(from, to) + reach, [&](glm::ivec2 pixel) {
            float& coverage = coverages[{pixel.x, pixel.y}];
            coverage = std::max(coverage, reach - distance_to_segment(glm::vec2(pixel) + 0.5f, from, to));
        });
    }
    for (const auto& [pixel, coverage] : coverages) blend({pixel.first, pixel.second}, ink, coverage);
}

void Canvas::text(std::string_view text, glm::vec2 anchor, float height, Ink ink, Align align) {
    stbtt_fontinfo font{};
    stbtt_InitFont(&font, reinterpret_cast<const unsigned char*>(embedded::font::DejaVuSans_ttf.data()), 0);
    const float scale = stbtt_ScaleForMappingEmToPixels(&font, height);
    const auto advance = [&](char byte) {
        int units = 0;
        stbtt_GetCodepointHMetrics(&font, glyph_for(byte), &units, nullptr);
        return static_cast<float>(units) * scale;
    };

    float width = 0;
    for (const char byte : text) width += advance(byte);
    float pen = anchor.x - (align == Align::left ? 0 : align == Align::centre ? width / 2 : width);
    for (const char byte : text) {
        glm::ivec2 size(0);
        glm::ivec2 offset(0);
        unsigned char* glyph = stbtt_GetCodepointBitmapSubpixel(
            &font, scale, scale, glm::fract(pen), 0, glyph_for(byte), &size.x, &size.y, &offset.x, &offset.y);
        const glm::ivec2 corner = glm::ivec2(std::floor(pen), std::round(anchor.y)) + offset;
        each_pixel({0, 0}, size, [&](glm::ivec2 pixel) {
            blend(corner + pixel, ink, static_cast<float>(glyph[pixel.y * size.x + pixel.x]) / 255);
        });
        stbtt_FreeBitmap(glyph, nullptr);
        pen += advance(byte);
    }
}

Image Canvas::image() const {
    Image image{static_cast<std::uint32_t>(size_.x), static_cast<std::uint32_t>(size_.y)};
    for (const Ink pixel : pixels_) {
        for (const float channel : {pixel.r, pixel.g, pixel.b, 255.0f}) {
            image.rgba.push_back(static_cast<std::uint8_t>(std::lround(channel)));
        }
    }
    return image;
}

}  // namespace mote::program
