#include <algorithm>

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <mote/effect.hpp>

#include "effect/loading.hpp"
#include "effect/wording.hpp"
#include "effect/writer.hpp"
#include "support/generated_effects.hpp"

namespace mote {
namespace {

using testing::HasSubstr;
using wording::join;

std::string edited(std::string_view text, const std::function<void(EffectSpec&)>& edit) {
    EffectSpec spec = read(text);
    edit(spec);
    return must(rewrite_effect(text, spec));
}

int below(std::size_t count) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, static_cast<int>(count)));
}

EffectSpec any_spec() {
    return *test::any_effect({.extreme = below(2) == 1});
}

/// Spells an effect in any of the ways that TOML allows, with numbered comments.
class Speller {
public:
    std::string spell(const EffectSpec& spec) {
        std::string text =
            "# é" + std::to_string(comments_++) + "\n" + section(to_toml(fields::describe(spec)), "");
        if (below(4) == 1) text.pop_back();
        return text;
    }

private:
    std::string comment() {
        return below(3) == 1 ? "  # é [\"{, " + std::to_string(comments_++) + ".\n" : "\n";
    }

    std::vector<const TomlValue*> keys(const TomlValue& table) {
        std::vector<const TomlValue*> parts;
        for (const TomlValue& part : table.parts) {
            if (!part.is_default || below(12) == 1)
                parts.insert(parts.end() - below(parts.size() + 1), &part);
        }
        return parts;
    }

    static bool can_be_dotted(const TomlValue& written) {
        return written.kind == TomlValue::Kind::table && written.text() != "{}";
    }

    static std::string scalar(const std::string& plain) {
        if (plain.front() != '"' || plain.find_first_of("\\'") != std::string::npos) return plain;
        const std::string text = plain.substr(1, plain.size() - 2);
        return *rc::gen::element(plain, "'" + text + "'", "'''\n" + text + "'''",
                                 "\"\"\"\\\n\n" + text + "\\\n\"\"\"");
    }

    std::string value(const TomlValue& written) {
        if (written.kind == TomlValue::Kind::scalar) return scalar(written.scalar);
        std::string text;
        if (written.kind == TomlValue::Kind::table) {
            for (const TomlValue* part : keys(written)) {
                if (can_be_dotted(*part) && below(2) == 1) {
                    for (const TomlValue* leaf : keys(*part))
                        text +=
                            join(text.empty() ? "" : " , ", part->key, " . ", leaf->key, "=", value(*leaf));
                } else {
                    text += join(text.empty() ? "" : ",", part->key, "=", value(*part));
                }
            }
            return "{" + text + "}";
        }
        const bool tall = below(4) == 1;
        for (const TomlValue& part : written.parts) {
            text += (text.empty() ? "" : ", ") + (tall ? comment() : "") + value(part);
        }
        return "[" + text + (tall ? comment() : "") + "]";
    }

    std::string section(const TomlValue& table, const std::string& name) {
        std::string lines;
        std::string blocks;
        for (const TomlValue* part : keys(table)) {
            const std::string key(part->key);
            const std::string inner = join(name, name.empty() ? "" : ".", key);
            const bool is_table = part->kind == TomlValue::Kind::table;
            const bool has_tables =
                !is_table && !part->parts.empty() && part->parts[0].kind == TomlValue::Kind::table;
            const int style = below(name.empty() ? 8 : 3);
            if (has_tables && style != 1) {
                for (const TomlValue& entry : part->parts) {
                    blocks += comment();
                    blocks += "[[" + inner + "]]" + comment();
                    blocks += section(entry, inner);
                }
            } else if (is_table && style == 0) {
                blocks += " [ " + inner + " ]" + comment();
                blocks += section(*part, inner);
            } else if (style == 2 && can_be_dotted(*part)) {
                for (const TomlValue* leaf : keys(*part))
                    lines += key + "." + std::string(leaf->key) + " = " + value(*leaf) + comment();
            } else {
                lines += (style == 1 ? "\t'" + key + "'" : key) + " = " + value(*part) + comment();
                if (below(8) == 1) lines += comment();
            }
        }
        return lines + blocks;
    }

    int comments_ = 0;
};

TEST(Generator, MakesValidEffects) {
    EXPECT_TRUE(rc::check([] { RC_ASSERT(message(make_effect(any_spec())) == std::string()); }));
}

TEST(Writing, ReadsBackEqual) {
    EXPECT_TRUE(rc::check([] {
        const EffectSpec spec = any_spec();
        RC_ASSERT(read(must(write_effect(spec))) == spec);
    }));
}

TEST(Writing, LeavesOutDefaultsAndPrefersHex) {
    EffectSpec spec =
        read("[[emitter]]\ncolor = '#FF8020'\nspeed = 1\nforce = [{}]\nsize = [0.1, 0.25]\n[scene]");
    spec.emitters[0].trail.emplace();
    spec.emitters[0].color_over_life = {{0, {4, 1, 0.2f, 1}}, {1, {0, 0, 0, 0}}};
    EXPECT_EQ(must(write_effect(spec)), R"(format = 1

[[emitter]]
size = [0.1, 0.25]
color = "#ff8020"
color_over_life = [[0, [4, 1, 0.2]], [1, "#00000000"]]
trail = {}

[[emitter.force]]
type = "attractor"
)");
}

TEST(Writing, KeepsNamesAsText) {
    const EffectSpec spec{.emitters = {{.name = "é\" \\ # ]\u2028'''", .speed = 7.038531e-26f}}};
    EXPECT_EQ(read(must(write_effect(spec))), spec);
}

TEST(Writing, RefusesWhatAFileCannotHold) {
    EffectSpec spec{.emitters = {{.name = "\xff"}}};
    EXPECT_THAT(write_effect(spec).error().message, HasSubstr("UTF-8"));
    spec.emitters = {{.texture = {.data = std::make_shared<Image>()}}};
    EXPECT_THAT(write_effect(spec).error().message, HasSubstr("no name"));
    spec.emitters = {{.drag = -1}};
    EXPECT_THAT(rewrite_effect("[[emitter]]", spec).error().message, HasSubstr("drag"));
}

TEST(Rewriting, AnySpellingBecomesAnyOtherEffect) {
    EXPECT_TRUE(rc::check([] {
        const EffectSpec before = any_spec();
        const std::string text = Speller().spell(before);
        RC_LOG() << text;
        RC_ASSERT(read(text) == before);
        RC_ASSERT(must(rewrite_effect(text, before)) == text);
        const EffectSpec after = any_spec();
        RC_ASSERT(read(must(rewrite_effect(text, after))) == after);
    }));
}

TEST(Rewriting, ChangingAndAddingKeepsEveryCommentInOrder) {
    const auto comments = [](const std::string& text) {
        std::vector<std::string> found;
        for (std::size_t at = 0; (at = text.find("# é", at)) != std::string::npos; ++at) {
            found.push_back(text.substr(at, text.find('\n', at) - at));
        }
        return found;
    };
    EXPECT_TRUE(rc::check([&] {
        EffectSpec spec = any_spec();
        const std::string text = Speller().spell(spec);
        RC_LOG() << text;
        Emitter& emitter = spec.emitters[below(spec.emitters.size())];
        emitter.gravity.y = 3;
        emitter.shape.position.x = 5;
        emitter.size_over_life.push_back({1, 7});
        emitter.forces.insert(emitter.forces.begin() + below(emitter.forces.size() + 1), *test::any_force());
        emitter.bursts.push_back({.count = 999});
        spec.emitters.insert(spec.emitters.begin() + below(spec.emitters.size() + 1), {.name = "new"});
        const std::string result = must(rewrite_effect(text, spec));
        RC_ASSERT(read(result) == spec);
        RC_ASSERT(comments(result) == comments(text));
    }));
}

constexpr std::string_view commented = R"(# A test.

# The first.
[[emitter]]
name = "one"
size  = 1e-1   # Small.
rate  = 1_000  # Many.
shape = { radius = 2.0, type = "sphere" }
color_over_life = [
  [0, "#FFF"],    # Hot.
  # Cooling.
  [0.5, "#F00"],  # Red.
  [1, "#0000"]    # Gone.
]
# drag = 1

# The second.
[[emitter]]
name = "two"
speed = 3

[[emitter.force]]  # Its force.
strength = 2

# The third.
[[emitter]]
name = "three"
)";

std::string with(std::string text, std::string_view from, std::string_view to) {
    return text.replace(text.find(from), from.size(), to);
}

std::string commented_with(std::string_view from, std::string_view to) {
    return with(std::string(commented), from, to);
}

TEST(Rewriting, ChangesOnlyTheValue) {
    EXPECT_EQ(edited(commented, [](EffectSpec& s) { s.emitters[0].rate = 0; }), commented_with("1_000", "0"));
    EXPECT_EQ(edited(commented, [](EffectSpec& s) { s.emitters[0].color_over_life[1].at = 0.25f; }),
              commented_with("0.5", "0.25"));
}

TEST(Rewriting, PutsANewKeyBesideItsKin) {
    EXPECT_EQ(edited(commented, [](EffectSpec& s) { s.emitters[0].duration = 4; }),
              commented_with("# Many.\n", "# Many.\nduration = 4\n"));
}

TEST(Rewriting, DropsKeysOfTheOldType) {
    const auto to_box = [](EffectSpec& s) {
        s.emitters[0].shape = {.type = Shape::Type::box, .size{2, 2, 2}};
    };
    EXPECT_EQ(edited(commented, to_box),
              commented_with(R"(radius = 2.0, type = "sphere")", R"(type = "box", size = [2, 2, 2])"));
}

TEST(Rewriting, TakesOnlyItsOwnCommentsWithAnEntry) {
    const auto drop_stop = [](EffectSpec& s) {
        s.emitters[0].color_over_life.erase(s.emitters[0].color_over_life.begin() + 1);
    };
    EXPECT_EQ(edited(commented, drop_stop), commented_with("  # Cooling.\n  [0.5, \"#F00\"],  # Red.\n", ""));
    EXPECT_EQ(edited(commented, [](EffectSpec& s) { s.emitters.erase(s.emitters.begin() + 1); }),
              commented_with("# The second.\n[[emitter]]\nname = \"two\"\nspeed = 3\n\n"
                             "[[emitter.force]]  # Its force.\nstrength = 2\n\n",
                             ""));
}

TEST(Rewriting, MovesAnEmitterWithItsCommentsAndSpelling) {
    const std::string head = "# The effect.\n\n";
    const std::string a =
        "# First.\n[[emitter]]\nname = 'a'\nrate = 1_0 # Ten.\n\n[[emitter.force]] # Its own.\n";
    const std::string b = "# Second.\n[[emitter]]\nrate = 10\n";
    const auto c = [](const std::string& name) {
        return "[[emitter]]\nname = " + name + "\nrate = 10 # Third.\n";
    };
    const auto reverse_and_rename = [](EffectSpec& s) {
        std::ranges::reverse(s.emitters);
        s.emitters[0].name = "d";
    };
    EXPECT_EQ(edited(head + a + "\n" + b + "\n" + c("'c'"), reverse_and_rename),
              head + c("\"d\"") + "\n" + b + "\n" + a);
}

TEST(Rewriting, MovesAnEmitterWithoutTheTablesAmidItsOwn) {
    const std::string a = "[[emitter]]\nname = 'a'\n";
    const std::string b = "[[emitter]]\nname = 'b'\n";
    const std::string force = "# Its force.\n[[emitter.force]]\n";
    const std::string p = "\n# A knob.\n[[parameter]]\nname = 'p'\n";
    const std::string q = "[[parameter]]\nname = 'q'\n";
    EXPECT_EQ(edited(a + p + force + b + q + force, [](EffectSpec& s) { std::ranges::reverse(s.emitters); }),
              b + force + p + a + force + q);
}

TEST(Rewriting, EmittersMayTakeAnyOrder) {
    EXPECT_TRUE(rc::check([] {
        EffectSpec spec = any_spec();
        const std::string text = Speller().spell(spec);
        RC_LOG() << text;
        for (Emitter& emitter : spec.emitters) std::swap(emitter, spec.emitters[below(spec.emitters.size())]);
        RC_ASSERT(read(must(rewrite_effect(text, spec))) == spec);
    }));
}

TEST(Rewriting, AddsABlockAfterItsEmittersComments) {
    EXPECT_EQ(edited(commented, [](EffectSpec& s) { s.emitters[0].colliders.emplace_back(); }),
              commented_with("# drag = 1\n", "# drag = 1\n\n[[emitter.collider]]\ntype = \"plane\"\n"));
}

TEST(Rewriting, TakesNoLineOfAStringForAComment) {
    const std::string first = "[[emitter]]\ncolor = '''\n#ff0000'''\n";
    EXPECT_EQ(edited(first + "[[emitter]]\nrate = 1\n", [](EffectSpec& s) { s.emitters.pop_back(); }), first);
}

TEST(Rewriting, KeepsTheRestOfAnInlineTableWithDottedKeys) {
    const std::string text =
        "emitter = [{ shape.type = 'disc', rate = 0x10, shape.radius = 2, drag = 1.0 }]\n";
    EXPECT_EQ(edited(text, [](EffectSpec& s) { s.emitters[0].drag = 3; }), with(text, "1.0", "3"));
    EXPECT_EQ(
        edited(text, [](EffectSpec& s) { s.emitters[0].shape = {.type = Shape::Type::line, .length = 3}; }),
        "emitter = [{ shape.type = \"line\", shape.length = 3, rate = 0x10, drag = 1.0 }]\n");
}

TEST(Rewriting, KeepsTheByteOrderMarkAndLineEnds) {
    EXPECT_EQ(
        edited("\xEF\xBB\xBF[[emitter]]\r\nrate = 1 # é", [](EffectSpec& s) { s.emitters[0].drag = 2; }),
        "\xEF\xBB\xBF[[emitter]]\r\nrate = 1 # é\r\ndrag = 2\r\n");
}

}  // namespace
}  // namespace mote
