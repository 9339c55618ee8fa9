#include <cstring>
#include <map>
#include <stdexcept>
#include <string>

#include "c/calls.hpp"

namespace mote::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

struct Archive {
    std::map<std::string, std::string> contents;
    int borrowed = 0;

    mote_files files() {
        return {.read =
                    [](void* user, const char* path, const void** data, size_t* size) {
                        Archive& archive = *static_cast<Archive*>(user);
                        const auto found = archive.contents.find(path);
                        if (found == archive.contents.end()) return false;
                        *data = found->second.data();
                        *size = found->second.size();
                        ++archive.borrowed;
                        return true;
                    },
                .release = [](void* user, const void*, size_t) { --static_cast<Archive*>(user)->borrowed; },
                .user = this};
    }
};

TEST(CEffect, ComesWithItsAssetsThroughTheHostsFiles) {
    Archive archive{{{"fx/déb.toml", "[[emitter]]\nrate = 10\nform = 'mesh'\nmesh = 'rock.obj'\nlayer = 3"},
                     {"fx/rock.obj", "v 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3\n"}}};
    const mote_files files = archive.files();
    mote_effect* effect = nullptr;
    ASSERT_OK(mote_effect_load("fx/déb.toml", &files, &effect, nullptr));
    EXPECT_EQ(archive.borrowed, 0);
    archive.contents.clear();

    const auto world = make_world();
    ASSERT_OK(mote_play(world.get(), effect, nullptr, nullptr, nullptr));
    const uintptr_t id = mote_effect_id(effect);
    mote_effect_destroy(effect);
    ASSERT_OK(mote_step(world.get(), 0.55, nullptr));

    alignas(64) std::byte memory[1 << 16];
    const mote_batch* batches = nullptr;
    size_t count = 0;
    ASSERT_OK(mote_extract(world.get(), nullptr, memory, sizeof memory, &batches, &count, nullptr));
    ASSERT_EQ(count, 1U);
    EXPECT_EQ(batches->effect_id, id);
    EXPECT_EQ(batches->count, 6U);
    EXPECT_NE(batches->axes, MOTE_NO_STREAM);
    const mote_look& look = batches->look;
    EXPECT_EQ(look.form, MOTE_FORM_MESH);
    EXPECT_EQ(look.layer, 3U);
    EXPECT_EQ(look.texture.rgba, nullptr);
    ASSERT_EQ(look.mesh.vertices, 3U);
    EXPECT_EQ(look.mesh.positions[3], 2);
    EXPECT_EQ(look.mesh.positions[7], 3);
}

TEST(CEffect, AMissingFileIsNamed) {
    Archive archive;
    const mote_files files = archive.files();
    for (const mote_files* source : {&files, static_cast<const mote_files*>(nullptr)}) {
        mote_effect* effect = nullptr;
        mote_error error{};
        EXPECT_EQ(mote_effect_load("nowhere.toml", source, &effect, &error), MOTE_IO);
        EXPECT_THAT(error.message, HasSubstr("nowhere.toml"));
        EXPECT_EQ(effect, nullptr);
    }
}

TEST(CEffect, AMistakeSaysWhereItIs) {
    const std::string text = "[[emitter]]\nlifetme = 1";
    mote_effect* effect = nullptr;
    mote_error error{};
    EXPECT_EQ(mote_effect_parse(text.data(), text.size(), "a.toml", nullptr, &effect, &error), MOTE_INVALID);
    EXPECT_EQ(error.code, MOTE_INVALID);
    EXPECT_THAT(error.message, StartsWith("a.toml:2:1: "));
}

TEST(CEffect, ALongMessageIsCutBetweenCharacters) {
    const auto effect = parse("[[emitter]]\nrate = 1");
    for (std::string name : {"", "x", "xx"}) {
        for (int i = 0; i < 2000; ++i) name += "€";
        uint32_t emitter = 0;
        mote_error error{};
        EXPECT_EQ(mote_effect_find_emitter(effect.get(), name.c_str(), &emitter, &error), MOTE_INVALID);
        EXPECT_THAT(error.message, EndsWith("€..."));
        EXPECT_LT(std::strlen(error.message), sizeof error.message);
    }
}

TEST(CEffect, FindsAnEmitterByName) {
    const auto effect = parse("[[emitter]]\nname = 'smoke'\n[[emitter]]\nname = 'sparks'");
    uint32_t emitter = 0;
    ASSERT_OK(mote_effect_find_emitter(effect.get(), "sparks", &emitter, nullptr));
    EXPECT_EQ(emitter, 1U);
}

TEST(CEffect, AnExceptionFromACallbackStaysInside) {
    const mote_files files{.read = [](void*, const char*, const void**, size_t*) -> bool {
        throw std::runtime_error("on fire");
    }};
    mote_effect* effect = nullptr;
    mote_error error{};
    EXPECT_NE(mote_effect_load("a.toml", &files, &effect, &error), MOTE_OK);
    EXPECT_THAT(error.message, HasSubstr("on fire"));
}

TEST(CEffect, RefusesNulls) {
    const auto effect = parse("[[emitter]]\nrate = 1");
    mote_effect* made = nullptr;
    uint32_t emitter = 0;
    EXPECT_REFUSES_NULLS(mote_effect_load, "a.toml", nullptr, &made);
    EXPECT_REFUSES_NULLS(mote_effect_parse, "#", 1, nullptr, nullptr, &made);
    EXPECT_REFUSES_NULLS(mote_effect_find_emitter, effect.get(), "a", &emitter);
    const mote_files no_reader{};
    EXPECT_EQ(mote_effect_load("a.toml", &no_reader, &made, nullptr), MOTE_NULL_POINTER);
    EXPECT_EQ(mote_effect_id(nullptr), 0U);
    mote_effect_destroy(nullptr);
}

}  // namespace
}  // namespace mote::test
