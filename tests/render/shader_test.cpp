#include <iterator>

#include <gtest/gtest.h>

#include "render/programs.hpp"
#include "support/glsl_files.hpp"

namespace mote::render {
namespace {

TEST(Shaders, EveryLookIsValidGlsl) {
    test::GlslFiles files;
    // The last of each stands for none: a strip, and a texture.
    for (int form = 0; form <= static_cast<int>(Form::none); ++form) {
        for (int sprite = 0; sprite <= static_cast<int>(Sprite::square) + 1; ++sprite) {
            for (int flags = 0; flags < 4; ++flags) {
                ShaderVariant variant{.lit = (flags & 1) != 0, .soft = (flags & 2) != 0};
                if (form != static_cast<int>(Form::none)) variant.form = static_cast<Form>(form);
                if (sprite <= static_cast<int>(Sprite::square)) variant.sprite = static_cast<Sprite>(sprite);
                const ShaderSources sources = shader_sources(variant);
                files.add("vert", sources.vertex);
                files.add("frag", sources.fragment);
            }
        }
    }
    EXPECT_TRUE(files.are_valid());
}

TEST(Shaders, TheStagesAreValidGlsl) {
    test::GlslFiles files;
    for (const auto& entry : std::filesystem::directory_iterator(MOTE_SOURCE_DIR "/shaders/stage")) {
        std::ifstream file(entry.path());
        files.add(entry.path().extension().string().substr(1),
                  std::string(std::istreambuf_iterator(file), {}));
    }
    EXPECT_TRUE(files.are_valid());
}

}  // namespace
}  // namespace mote::render
