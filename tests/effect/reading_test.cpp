#include <cmath>
#include <set>

#include <gmock/gmock.h>

#include <mote/editing.hpp>
#include <mote/limits.hpp>
#include <mote/world.hpp>

#include "effect/files.hpp"
#include "effect/loading.hpp"
#include "effect/wording.hpp"
#include "effect/writer.hpp"
#include "support/generated_effects.hpp"

namespace mote {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::string source_file(const std::string& path) {
    return must(read_file(MOTE_SOURCE_DIR "/" + path, limits::effect_bytes));
}

std::string repeat(std::string_view part, int times) {
    std::string text;
    for (int i = 0; i < times; ++i) text += part;
    return text;
}

TEST(Reading, GivesTheDocumentedDefaults) {
    const Emitter emitter = read("[[emitter]]").emitters.at(0);
    EXPECT_EQ(emitter, Emitter{});
    EXPECT_EQ(emitter.lifetime, Range(1));
    EXPECT_EQ(emitter.speed, Range(1));
    EXPECT_EQ(emitter.size, Range(0.1f));
    EXPECT_EQ(emitter.color, ColorRange(Color{1}));
    EXPECT_EQ(emitter.blend, Blend::alpha);
}

TEST(Reading, OpensAFileOfFormat1Whole) {
    const Effect effect = must(parse_effect(source_file("tests/effect/format_1.toml"), "a.toml",
                                            serving({{"sheet.tga", tga(1, 1, "bgra")}})));
    const EffectSpec& spec = effect.spec();
    const Emitter& shell = spec.emitters.at(0);
    EXPECT_EQ(shell.bursts, (std::vector<Burst>{{0.5, 5, 0.25, 3}}));
    EXPECT_EQ(shell.shape, (Shape{Shape::Type::cone, {0, 0.5f, 0}, {0, 1, 1}, true, 0.25f, 0, 2}));
    EXPECT_EQ(shell.speed, Range(4, 8, Distribution::bowl));
    EXPECT_EQ(shell.size.density, (Curve{{0, 2}, {1, 0}}));
    EXPECT_EQ(shell.color, ColorRange({1, 0, 0, 1}, {4, 2, 0, 0.5f}, Distribution::pinch));
    EXPECT_EQ(shell.forces.at(0), (Force{Force::Type::vortex, 3, {0, 2, 0}, 5, {0, 0, 1}, 1.5f}));
    EXPECT_EQ(shell.colliders.at(1).rotation, glm::vec3(0, 45, 0));
    EXPECT_EQ(shell.along_path, (std::vector<SubEmitter>{{.emit = "smoke", .rate = 30}}));
    EXPECT_EQ(shell.trail, (Trail{0.25f, 8, 0.5f, {{0, 1}, {1, 0}}, {{1, {1, 1, 1, 0}}}}));
    EXPECT_EQ(spec.emitters.at(1).flipbook, (Flipbook{2, 4, 12, 1, false}));
    EXPECT_EQ(spec.emitters.at(1).sort, false);
    EXPECT_EQ(spec.emitters.at(2).color.weights, (std::vector<float>{5, 1, 0}));
    EXPECT_EQ(spec.chains.at(0),
              (BurstChain{1, 0.5, 10, 3, "shell", {{"shell", "debris", 2}, {"debris", "shell", 1}}}));
    EXPECT_EQ(spec.parameters.at(0), (Parameter{"heat", Parameter::Target::tint, {"shell", "smoke"}}));
    EXPECT_EQ(spec.scene.camera, glm::vec3(1, 2, 9));
}

void sort_fields(const fields::Object& object, std::set<std::string>& all, std::set<std::string>& set) {
    for (const fields::Field& field : object.record->fields) {
        const std::string name = wording::join(object.record->name, ".", field.key);
        all.insert(name);
        if (field.is_default(object)) continue;
        set.insert(name);
        const fields::Value value = field.of(object);
        if (const auto* inner = std::get_if<fields::Object>(&value)) sort_fields(*inner, all, set);
        if (const auto* list = std::get_if<fields::List>(&value)) {
            for (std::size_t i = 0; i < list->size(); ++i) sort_fields((*list)[i], all, set);
        }
    }
}

TEST(Reading, TheFileOfFormat1SetsEveryField) {
    const EffectSpec spec = read(source_file("tests/effect/format_1.toml"));
    const EffectSpec no_ground =
        read("scene.ground = false\n[[emitter]]");  // It would rule out its own keys.
    std::set<std::string> all;
    std::set<std::string> set;
    sort_fields(fields::describe(spec), all, set);
    sort_fields(fields::describe(no_ground), all, set);
    // The file stays as it was first saved, so keys that have joined format 1 since are set here.
    const EffectSpec later =
        read("lod.quality_by_distance = [[5, 1], [20, 0.5]]\n[[emitter]]\nmax_distance = 30\ncategory = 3");
    sort_fields(fields::describe(later), all, set);
    EXPECT_EQ(read(must(write_effect(later))), later);
    EXPECT_EQ(set, all);
    EXPECT_EQ(read(must(write_effect(spec))), spec);
}

/// Joins a page's blocks of TOML one by one, and loads the file after each.
Effect follow(const std::string& path) {
    const std::string page = source_file(path);
    std::string text;
    for (std::size_t at = 0; (at = page.find("```toml\n", at)) != std::string::npos;) {
        at += 8;
        text += page.substr(at, page.find("```", at) - at);
        EXPECT_EQ(message(parse_effect(text, path)), "");
    }
    return must(parse_effect(text));
}

TEST(Docs, TheReferencesExampleLoads) {
    EXPECT_EQ(follow("docs/effects.md").spec().emitters.size(), 2U);
}

TEST(Docs, TheFirstEffectBouncesAndSmokes) {
    World world;
    const Instance instance = world.play(follow("docs/first-effect.md"));
    ASSERT_EQ(message(world.step(4)), "");
    int puffs = 0;
    for (const Particle& particle : must(world.particles(instance))) {
        EXPECT_GT(particle.position.y, -1e-3f);
        puffs += static_cast<int>(particle.emitter);
    }
    // A tenth of 1,500 sparks a second, for 1.5 s each; some sparks die before they land.
    EXPECT_NEAR(puffs, 215, 50);
}

TEST(Reading, TakesEverySpellingOfATable) {
    const EffectSpec expected =
        read("emitter = [{ shape = { type = 'disc', radius = 2 }, bursts = [{ count = 1000 }] }]");
    EXPECT_EQ(expected.emitters.at(0).shape.radius, 2);
    EXPECT_EQ(read("[[emitter]]\nshape.type = 'disc'\nshape.radius = 2.0\n[[emitter.bursts]]\ncount = 1e3"),
              expected);
    EXPECT_EQ(read("[[emitter]]\nbursts = [{count = 1_000}]\n[emitter.shape]\nradius = +2\ntype = \"disc\""),
              expected);
}

TEST(Reading, TakesEverySpellingOfText) {
    const std::pair<std::string, std::string> spellings[] = {
        {R"("""a""")", "a"},
        {R"(""""a" ""[{é\"""""")", R"("a" ""[{é""")"},
        {"'''\r\n# é\\''''", "# é\\'"},
        {"\"\"\"\\\n  é\\ \n\u00a0\"\"\"", "é\u00a0"},
        {"''''''", ""},
    };
    for (const auto& [spelling, name] : spellings) {
        const std::string text = "[[emitter]]\nname = " + spelling;
        EXPECT_EQ(read(text).emitters.at(0).name, name);
        EXPECT_THAT(message(parse_effect(text + "\na = " + repeat("[", 17))), HasSubstr("nested too deeply"));
    }
}

TEST(Reading, TakesWordsInAnyLetterCase) {
    const Effect effect = must(parse_effect("[[emitter]]\nblend = 'ADDITIVE'\nform = 'Mesh'\nmesh = 'Cube'"));
    const Emitter& emitter = effect.spec().emitters.at(0);
    EXPECT_EQ(emitter.blend, Blend::additive);
    EXPECT_EQ(emitter.mesh.data->positions.size(), 36U);
}

TEST(Reading, IgnoresAByteOrderMarkAndCarriageReturns) {
    EXPECT_EQ(read("\xEF\xBB\xBF[[emitter]] # é\r\nname = \"é\"\r\n"),
              read("[[emitter]]\nname = \"\\u00e9\""));
    EXPECT_THAT(message(parse_effect("\xEF\xBB\xBFsize = 1\r\n[[emitter]]\r\n", "a")), StartsWith("a:1:1: "));
}

TEST(Reading, NamesAnotherEncoding) {
    using namespace std::string_literals;
    EXPECT_THAT(message(parse_effect("\xFF\xFE[\0[\0"s)), HasSubstr("UTF-16"));
    EXPECT_THAT(message(parse_effect("[\0[\0"s)), HasSubstr("UTF-16"));
    EXPECT_THAT(message(parse_effect("[[emitter]]\n\n# caf\xE9 au lait\n", "a")),
                StartsWith("a:3:6: this is not UTF-8"));
    EXPECT_THAT(message(parse_effect("[[emitter]]\nname = “é”", "a")), StartsWith("a:2:8: only plain ASCII"));
}

TEST(Reading, GivesOnlyTheFirstSyntaxError) {
    EXPECT_THAT(message(parse_effect("[[emitter]]\nrate = = 1\nname = é", "a")),
                testing::MatchesRegex("a:2:8: [^\n]*"));
}

TEST(Reading, RefusesALaterFormatBeforeItsKeys) {
    EXPECT_EQ(message(parse_effect("format = 2\n[[emitter]]\nplasma = 1", "a")),
              "a:1:10: the file has format 2, which needs a newer Mote; this one reads format 1");
    EXPECT_EQ(message(parse_effect("format = '1'", "a")), "a:1:10: \"format\" must be 1, not the text \"1\"");
}

TEST(Reading, RefusesDeepOrHugeFilesQuickly) {
    for (const std::string& text : {repeat("a.", 100'000) + "a = 1", "[" + repeat("\"a\" . ", 100'000) + "a]",
                                    "a = " + repeat("[", 100'000), "a = " + repeat("{a=", 100'000)}) {
        EXPECT_THAT(message(parse_effect(text)), HasSubstr("nested too deeply; the limit is 16"));
    }
    EXPECT_THAT(message(parse_effect(repeat("\n", limits::effect_bytes + 1))),
                HasSubstr("limit of 1048576 bytes"));
    EXPECT_THAT(message(parse_effect(repeat("[[a]]\nb.c = 1.5\n", 10'001))),
                HasSubstr(":20002:5: the file has more dotted keys"));
    EXPECT_THAT(message(parse_effect(repeat("[[emitter]]\n", 10'000))),
                HasSubstr("10000 entries; the limit is 64"));
    EXPECT_EQ(
        message(parse_effect("[[emitter]] # " + repeat("[.", 100) + "\nname = '" + repeat("{.", 50) + "'")),
        "");
}

TEST(Reading, NamesAFileThatCannotBeRead) {
    const Result<Effect> effect = load_effect("no/such/é.toml");
    EXPECT_THAT(message(effect), StartsWith("no/such/é.toml: cannot read the effect: No such file"));
    EXPECT_EQ(effect.error().kind, Error::Kind::io);
    const ReadFile throws = [](const std::string&) -> Result<std::string> {
        throw std::runtime_error("no disc");
    };
    EXPECT_EQ(message(load_effect("a", {throws})), "a: cannot read the effect: no disc");
}

TEST(Hex, FollowsTheSrgbStandardAtEveryLevel) {
    for (int level = 0; level < 256; ++level) {
        const double encoded = level / 255.0;
        const double light = encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
        const std::string pair{"0123456789abcdef"[level / 16], "0123456789abcdef"[level % 16]};
        const Color color = color_from_hex("#" + repeat(pair, 4)).value();
        EXPECT_EQ(color, Color(glm::vec3(static_cast<float>(light)), static_cast<float>(encoded)));
        EXPECT_EQ(color_to_hex(color), "#" + repeat(pair, level == 255 ? 3 : 4));
    }
}

TEST(Hex, TakesShortFormsAndEitherCaseOnly) {
    EXPECT_EQ(color_from_hex("#F82"), color_from_hex("#ff8822ff"));
    EXPECT_EQ(color_from_hex("#f824"), color_from_hex("#FF882244"));
    for (const char* text :
         {"", "#", "ff8822", "#ff", "#ff882", "#ff8822f", "#gg8822", "#-f8822", "#ff8822ff00"}) {
        EXPECT_EQ(color_from_hex(text), std::nullopt) << text;
    }
}

}  // namespace
}  // namespace mote
