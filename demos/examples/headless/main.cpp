// A host with no OpenGL. It reads Mote's instance data, as a Vulkan or Metal renderer would, and paints a
// fountain in the terminal.

#include <cmath>
#include <cstdio>
#include <vector>

#include <glm/gtc/color_space.hpp>
#include <glm/gtc/packing.hpp>

#include <mote/mote.hpp>

constexpr const char* fountain = R"(
[[emitter]]
rate = 30000
lifetime = [1.6, 2.6]
direction = { spread = 17, distribution = "bowl" }
speed = [7.5, 8.5]
gravity = [0, -9.81, 0]
color_over_life = [[0, "#ffffff"], [0.25, "#60c0ff"], [0.7, "#2060ff"], [1, "#8020ff00"]]
blend = "additive"
collider = [{ type = "plane", restitution = 0.3, friction = 0.05 }]
)";

constexpr int width = 80;
constexpr int height = 40;
constexpr float pixels_per_metre = 10;

int fail(const mote::Error& error) {
    std::fprintf(stderr, "%s\n", error.message.c_str());
    return 1;
}

/// A character is two pixels: the upper is its ink (38), and the lower its paper (48).
void set_color(int which, glm::vec3 light) {
    const glm::ivec3 srgb(glm::convertLinearToSRGB(1.0f - glm::exp(-0.03f * light)) * 255.0f);
    std::printf("\x1b[%d;2;%d;%d;%dm", which, srgb.r, srgb.g, srgb.b);
}

int main() {
    const auto effect = mote::parse_effect(fountain);
    if (!effect) return fail(effect.error());
    mote::World world;
    world.play(*effect);
    if (auto stepped = world.step(3); !stepped) return fail(stepped.error());

    // In a real renderer, this memory is a mapped vertex buffer.
    std::vector<std::byte> memory(world.instance_data_size());
    std::vector<mote::Batch> batches;
    if (auto written = world.extract(memory, batches); !written) return fail(written.error());

    glm::vec3 picture[height][width]{};
    unsigned particles = 0;
    for (const mote::Batch& batch : batches) {
        const auto* positions = reinterpret_cast<const mote::stream::Position*>(&memory[batch.positions]);
        const auto* colors = reinterpret_cast<const mote::stream::Color*>(&memory[batch.colors]);
        for (std::uint32_t i = 0; i < batch.count; ++i) {
            const long x = std::lround(positions[i].x * pixels_per_metre) + width / 2;
            const long y = height - 1 - std::lround(positions[i].y * pixels_per_metre);
            if (x < 0 || x >= width || y < 0 || y >= height) continue;
            const auto [r, g, b, a] = colors[i];
            const glm::vec4 color = glm::unpackHalf(glm::u16vec4(r, g, b, a));
            picture[y][x] += glm::vec3(color) * color.a;
        }
        particles += batch.count;
    }

    for (int y = 0; y < height; y += 2) {
        for (int x = 0; x < width; ++x) {
            set_color(38, picture[y][x]);
            set_color(48, picture[y + 1][x]);
            std::printf("▀");
        }
        std::printf("\x1b[0m\n");
    }
    std::printf("%u particles in %zu bytes\n", particles, memory.size());
}
