// Every shader against Khronos's reference compiler, which is stricter than most drivers.

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include <gtest/gtest.h>

#include "render/programs.hpp"

namespace mote::render {
namespace {

namespace fs = std::filesystem;

bool validates(const std::string& arguments) {
    const std::string command = "log=$(" MOTE_GLSLANG " " + arguments + R"() || { echo "$log"; false; })";
    return std::system(command.c_str()) == 0;
}

TEST(Shaders, EveryLookIsValidGlsl) {
    const fs::path folder = fs::path(testing::TempDir()) / ("mote-shaders-" + std::to_string(getpid()));
    fs::create_directories(folder);
    int looks = 0;
    // The last of each stands for none: a strip, and a texture.
    for (int form = 0; form <= static_cast<int>(Form::none); ++form) {
        for (int sprite = 0; sprite <= static_cast<int>(Sprite::square) + 1; ++sprite) {
            for (int flags = 0; flags < 4; ++flags) {
                Look look{.lit = (flags & 1) != 0, .soft = (flags & 2) != 0};
                if (form != static_cast<int>(Form::none)) look.form = static_cast<Form>(form);
                if (sprite <= static_cast<int>(Sprite::square)) look.sprite = static_cast<Sprite>(sprite);
                const ShaderSources sources = shader_sources(look);
                const std::string name = std::to_string(looks++);
                std::ofstream(folder / (name + ".vert")) << sources.vertex;
                std::ofstream(folder / (name + ".frag")) << sources.fragment;
            }
        }
    }
    EXPECT_TRUE(validates("'" + folder.string() + "'/*"));
    fs::remove_all(folder);
}

TEST(Shaders, TheStagesAreValidGlsl) {
    EXPECT_TRUE(validates("'" MOTE_SOURCE_DIR "'/shaders/stage/*"));
}

}  // namespace
}  // namespace mote::render
