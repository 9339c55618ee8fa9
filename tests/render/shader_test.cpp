#include <iterator>
#include <set>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "kernels/instance_data.hpp"
#include "plan/make_plan.hpp"
#include "render/programs.hpp"
#include "render/traced_appearance.hpp"
#include "support/generated_effects.hpp"
#include "support/glsl_files.hpp"
#include "support/must.hpp"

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

TEST(Shaders, ResidentOnesAreValidGlslForTheGalleryAndForGeneratedEffects) {
    std::vector<Effect> effects;
    for (const auto& file : std::filesystem::directory_iterator(MOTE_SOURCE_DIR "/demos/effects")) {
        if (file.path().extension() == ".toml") effects.push_back(must(load_effect(file)));
    }
    for (std::uint64_t seed = 0; seed < 20; ++seed)
        effects.push_back(must(make_effect(test::any_effect()(rc::Random(seed), rc::kNominalSize).value())));

    std::set<std::string> sources;
    for (const Effect& effect : effects) {
        for (std::size_t emitter = 0; const auto& plan : plan::make_plan(effect.spec()).emitters) {
            const Emitter& spec = effect.spec().emitters[emitter++];
            for (const Batch::Kind kind : {Batch::Kind::particles, Batch::Kind::trails}) {
                if (draws_kind(plan, kind))
                    sources.insert(
                        shader_sources(variant_of(spec, kind), trace_appearance(plan, kind).glsl).vertex);
            }
        }
    }
    test::GlslFiles files;
    for (const std::string& source : sources) files.add("vert", source);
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
