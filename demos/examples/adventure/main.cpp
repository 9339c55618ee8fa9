// mote::random with no particles: dice, loot, a river and a map. Try `adventure run-7`, then another seed.

#include <cmath>
#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

#include <mote/random.hpp>

namespace {

using mote::random::Generator;

void roll_dice(Generator generator) {
    std::printf("Six rolls of 3d6:");
    for (int roll = 0; roll < 6; ++roll) {
        std::printf(" %d", generator.integer(1, 6) + generator.integer(1, 6) + generator.integer(1, 6));
    }
    std::printf("\n\n");
}

void open_chests(Generator generator) {
    const auto loot = *mote::random::Weighted<std::string>::create(
        {"a rusty dagger", "a healing potion", "a silver ring", "a dragon's egg"}, {50, 35, 14, 1});
    for (int chest = 1; chest <= 4; ++chest) {
        const float gold = generator.shaped(mote::Distribution::pinch, 10, 90);  // Mostly near 50.
        const std::string& item = loot.draw(generator);
        std::printf("Chest %d: %s and %.0f gold%s\n", chest, item.c_str(), gold,
                    generator.coin(0.2) ? ", and it bites" : "");
    }
}

/// A stretch has four lanes. It may follow another only if every channel of that one flows into it, so no
/// boat is ever trapped.
void lay_river(Generator generator) {
    // clang-format off
    auto river = *mote::random::Chain<std::string>::create({
        {"~~~~", "OO~~"},    {"~~~~", "~~OO"}, {"~~~~", "O~~O"}, {"~~~~", "~OO~"},
        {"OO~~", "O~~O", 3}, {"OO~~", "~~~~"},
        {"~~OO", "O~~O", 3}, {"~~OO", "~~~~"},
        {"O~~O", "OO~~"},    {"O~~O", "~~OO"}, {"O~~O", "~~~~"},
        {"~OO~", "~~~~"},
    });
    // clang-format on
    std::vector<std::string> stretches;
    river.extend(generator, stretches, 64);
    std::printf("\nThe river, flowing right:\n");
    for (int lane = 0; lane < 4; ++lane) {
        for (const std::string& stretch : stretches) std::putchar(stretch[lane]);
        std::putchar('\n');
    }
}

/// Each corner of a coarse grid has an address, so any part of an endless map can be made first.
void print_map(const std::string& world) {
    const auto corner = [&](int x, int y) {
        const mote::SeedAddress address{world, {{"chunk-x", x}, {"chunk-y", y}}, "terrain"};
        return Generator::mulberry32(*address.seed()).fraction();
    };
    const std::string_view terrain = "~~~~.,\"\"^^A";
    std::printf("\nThe land around %s:chunk-x:0:chunk-y:0:stream:terrain\n", world.c_str());
    for (int row = 0; row < 16; ++row) {
        for (int column = 0; column < 64; ++column) {
            const int x = column / 8 - 4;
            const int y = row / 4 - 2;
            const double across = column % 8 / 8.0;
            const double height =
                std::lerp(std::lerp(corner(x, y), corner(x + 1, y), across),
                          std::lerp(corner(x, y + 1), corner(x + 1, y + 1), across), row % 4 / 4.0);
            std::putchar(terrain[static_cast<std::size_t>(height * static_cast<double>(terrain.size()))]);
        }
        std::putchar('\n');
    }
}

}  // namespace

int main(int argc, char** argv) {
    const std::string world = argc > 1 ? argv[1] : "run-7";
    if (const auto seed = mote::SeedAddress{world}.seed(); !seed) {
        std::fprintf(stderr, "%s\n", seed.error().message.c_str());
        return 1;
    }
    // With a stream each, opening one more chest never changes the river.
    const auto stream = [&](const char* name) {
        return Generator(*mote::SeedAddress{world, {}, name}.seed());
    };
    roll_dice(stream("dice"));
    open_chests(stream("loot"));
    lay_river(stream("river"));
    print_map(world);
}
