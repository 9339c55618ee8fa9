#include "render/noise.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

namespace mote::render {
namespace {

/// One octave: a grid that wraps round the tile, with a random point of [0, 1)² for each cell.
class Lattice {
public:
    /// `cells` is a power of two.
    Lattice(int cells, std::minstd_rand& random)
        : cells_(cells), points_(static_cast<std::size_t>(cells) * cells) {
        const auto next = [&] { return static_cast<float>(random() % 4096) / 4096; };
        for (glm::vec2& each : points_) each = {next(), next()};
    }

    /// Round heaps, one at each point (after Worley, "A Cellular Texture Basis Function", 1996).
    float billows(glm::vec2 uv) const {
        const auto [cell, within] = locate(uv);
        float nearest = 1;
        for (int y = -1; y <= 1; ++y) {
            for (int x = -1; x <= 1; ++x) {
                const glm::vec2 offset = glm::vec2(x, y) + point(cell + glm::ivec2(x, y)) - within;
                // A minimum with its corner rounded, so that creases do not show as lines.
                const float squared = glm::dot(offset, offset);
                const float near_tie = std::max(0.2f - std::abs(squared - nearest), 0.0f);
                nearest = std::min(nearest, squared) - near_tie * near_tie * 1.25f;
            }
        }
        return 1 - 2 * nearest;
    }

    /// Gradient noise, within about ±0.35.
    float waves(glm::vec2 uv) const {
        const Place place = locate(uv);
        const auto corner = [&](int x, int y) {
            return glm::dot(point(place.cell + glm::ivec2(x, y)) - 0.5f, place.within - glm::vec2(x, y));
        };
        const glm::vec2 weight = glm::smoothstep(0.0f, 1.0f, place.within);
        return glm::mix(glm::mix(corner(0, 0), corner(1, 0), weight.x),
                        glm::mix(corner(0, 1), corner(1, 1), weight.x), weight.y);
    }

private:
    struct Place {
        glm::ivec2 cell;
        glm::vec2 within;
    };

    Place locate(glm::vec2 uv) const {
        const glm::vec2 scaled = uv * static_cast<float>(cells_);
        const glm::ivec2 cell(scaled);
        return {cell, scaled - glm::vec2(cell)};
    }

    glm::vec2 point(glm::ivec2 cell) const {
        return points_[(cell.y & (cells_ - 1)) * cells_ + (cell.x & (cells_ - 1))];
    }

    int cells_;
    std::vector<glm::vec2> points_;
};

}  // namespace

std::vector<glm::vec4> make_noise() {
    std::minstd_rand random(7);  // The standard fixes its sequence.
    const Lattice first(4, random), second(8, random), third(16, random), fourth(32, random);

    std::vector<glm::vec4> texels(std::size_t{noise_size} * noise_size);
    const auto at = [&](int x, int y) -> glm::vec4& {
        return texels[(y & (noise_size - 1)) * noise_size + (x & (noise_size - 1))];
    };
    for (int y = 0; y < noise_size; ++y) {
        for (int x = 0; x < noise_size; ++x) {
            const glm::vec2 uv = glm::vec2(x, y) / float{noise_size};
            at(x, y).x = 0.56f * second.billows(uv) + 0.24f * third.billows(uv) + 0.1f * fourth.billows(uv);
            at(x, y).w = 0.5f + first.waves(uv) + 0.6f * second.waves(uv) + 0.3f * third.waves(uv) +
                         0.14f * fourth.waves(uv);
        }
    }
    constexpr float steepness = noise_size / 32.0f;  // Brings the steepest slopes to about 1.
    for (int y = 0; y < noise_size; ++y) {
        for (int x = 0; x < noise_size; ++x) {
            at(x, y).y = (at(x + 1, y).x - at(x - 1, y).x) * steepness;
            at(x, y).z = (at(x, y + 1).x - at(x, y - 1).x) * steepness;
        }
    }
    return texels;
}

}  // namespace mote::render
