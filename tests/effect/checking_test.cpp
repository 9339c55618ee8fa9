#include <cmath>

#include <gmock/gmock.h>

#include <mote/limits.hpp>

#include "effect/check.hpp"
#include "effect/files.hpp"
#include "effect/loading.hpp"

namespace mote {
namespace {

using testing::HasSubstr;
using wording::join;

/// `lines` start on line 2 of the file, in an emitter.
struct Case {
    const char* lines;
    const char* place;
    const char* says;
};

// clang-format off
constexpr Case cases[] = {
    // Keys and words
    {"lifetme = 1", "2:1", R"(unknown key "lifetme"; did you mean "lifetime"?)"},
    {"Rate = 1", "2:1", R"(did you mean "rate"?)"},
    {"colour = '#fff'", "2:1", R"(did you mean "color"?)"},
    {"life = 1", "2:1", R"(did you mean "lifetime"?)"},
    {"blend = 'Aditive'", "2:9", R"(unknown blend "Aditive"; did you mean "additive"?)"},
    {"space = 'x'", "2:9", R"(expected "world" or "local")"},
    {"[[emitter.forces]]", "2:11", R"(did you mean "force"?)"},
    {"[[emitter.force]]\ndrag = 1", "3:1", "put it right under [[emitter]]"},
    {"\"\\u001b[2J\" = 1", "2:1", R"("\u001b[2J")"},
    // Forms
    {"rate = '5'", "2:8", R"("rate" must be a number, not the text "5")"},
    {"loop = 1", "2:8", "must be true or false, not 1"},
    {"gravity = [0, -9]", "2:11", "three numbers, [x, y, z], not a list of 2"},
    {"capacity = 1.5", "2:12", "a whole number"},
    {"capacity = -1", "2:12", "from 1 to 100000000, not -1"},
    {"drag = 1e300", "2:8", "from 0 to 1000000/s"},
    {"color = 'red'", "2:9", "a colour such as"},
    {"color = ['#f00', '#0f0', '#00f']", "2:9", "palette"},
    {"speed = { distribution = 'bowl' }", "2:9", R"(needs a "range")"},
    {"size_over_life = [1]", "2:19", "a pair"},
    {"shape = 'sphere'", "2:9", "a table such as { type = ... }"},
    {"[emitter.force]", "2:1", "[[emitter.force]]"},
    // Ranges
    {"lifetime = 0", "2:12", "from 0.0001 to 100000 s, not 0"},
    {"size = [-1, 1]", "2:8", "not -1"},
    {"speed = [8, 4]", "2:9", "write [4, 8]"},
    {"gravity = [0, nan, 0]", "2:15", "not nan"},
    {"color = [1, 1, 1, 2]", "2:19", "alpha"},
    {"color = ['#fff', [1, -2, 3]]", "2:22", R"("color" must be from 0)"},
    {"direction.axis = [0, 0, 0]", "2:18", "points nowhere"},
    {"size_over_life = [[0.5, 1], [0.25, 1]]", "2:30", "rising order"},
    {"size_over_life = [[0, 1], [100, 1]]", "2:28", "from 0 to 1, so no point can be at 100"},
    {"bursts = [{ time = 1 }]", "2:11", R"("count" must be from 1)"},
    {"bursts = [{ count = 1, interval = 1e-5 }]", "2:35", "0, or from 0.001"},
    {"bursts = [{ count = 1e8, interval = 0.01 }]", "2:11", "births a second"},
    {"rate = 1e9\nrate_over_time = [[0, 2]]", "3:18", "births a second"},
    {"texture = \"a\\tb.png\"", "2:11", "control character"},
    {"name = '''\nsparks\n'''", "2:8", "line break"},
    
    // What would do nothing
    {"wind = [1, 0, 0]", "2:8", "does nothing without drag"},
    {"rate = 1\nloop = true", "3:8", "does nothing without a duration"},
    {"prewarm = 1", "2:11", "does nothing without a rate"},
    {"duration = 2\nbursts = [{ time = 2, count = 1 }]", "3:20", "never fires"},
    {"shape = { type = 'box', radius = 1 }", "2:34", R"("radius" does not apply to type "box")"},
    {"stretch = 1", "2:11", R"(only to "stretched")"},
    {"direction.distribution = 'bowl'", "2:26", "without a spread"},
    {"size = { range = [1, 1], distribution = 'bowl' }", "2:41", "two different values"},
    {"size = { range = [1, 2], density = [[0, 1]] }", "2:36", R"(without distribution = "curve")"},
    {"collider = [{ kill = true, friction = 1 }]", "2:39", "with kill = true"},
    {"flipbook.rows = 2", "2:1", "without a texture"},
    // What is missing
    {"size = { range = [1, 2], distribution = 'curve' }", "2:41", R"(needs a "density")"},
    {"size = { range = [1, 2], distribution = 'curve', density = [[0, 0]] }", "2:60", "no area"},
    {"form = 'mesh'", "2:8", R"(needs a "mesh")"},
    {"shape = { type = 'mesh' }", "2:9", R"(needs a "mesh")"},
    {"color = { palette = [] }", "2:21", "at least one colour"},
    {"color = { palette = ['#f00'], weights = [1, 2] }", "2:41", "one for each colour"},
    {"color = { palette = ['#f00'], weights = [0] }", "2:41", "all 0"},
    {"color = { palette = ['#f00'], weights = [-1] }", "2:42", "not -1"},
    // References
    {"name = 'é'\n[[emitter]]\nname = 'é'", "4:8", "already named"},
    {"on_death = [{ emit = 'sprks' }]\n[[emitter]]\nname = 'sparks'", "2:22", R"(did you mean "sparks"?)"},
    {"on_death = [{ count = 2 }]", "2:13", "must name an emitter"},
    {"on_death = [{ emit = 'b', rate = 10 }]\n[[emitter]]\nname = 'b'", "2:34", R"(only to "along_path")"},
    {"name = 'a'\non_birth = [{ emit = 'b' }]\n[[emitter]]\nname = 'b'\non_death = [{ emit = 'a' }]", "6:22",
     R"(cycle: "a" -> "b" -> "a")"},
    {"lifetime = 10\nalong_path = [{ emit = 'b', rate = 100, count = 100 }]\n[[emitter]]\nname = 'b'\n"
     "on_collision = [{ emit = 'c', times = 10, count = 10 }]\n[[emitter]]\nname = 'c'", "1:1", "10100000 descendants"},
    {"lifetime = 6e4\non_death = [{ emit = 'b' }]\n[[emitter]]\nname = 'b'\ntrail.duration = 5e4", "1:1", "last 110001 s"},
    {"brightness = 1e6\ncolor = [2, 1, 1]\non_death = [{ emit = 'b', inherit_color = true }]\n[[emitter]]\nname = 'b'",
     "1:1", "inherited colours"},
    {"[[chain]]", "2:1", R"(needs "transitions")"},
    {"name = 'a'\n[[emitter]]\nname = 'b'\n[[chain]]\ntransitions = [{ from = 'a', to = 'b' }]", "6:35", "dead end"},
    {"name = 'a'\n[[chain]]\ntransitions = [{ from = 'a', to = 'a', weight = 0 }]", "4:25", "dead end"},
    {"[[parameter]]\nname = 'tint'", "3:8", "already has a parameter"},
    {"[[parameter]]\nname = 'p'\nemitters = ['x']", "4:13", R"(no emitter is named "x")"},
    {"[scene]\ncamera = [0, 1, 0]", "3:10", "stands on its"},
    // One slip is one mistake, whatever rests on it
    {"rate = 1\ndurration = 1\nloop = true", "3:1", "duration"},
    {"shape = { type = 'spere', radius = 2 }", "2:18", "sphere"},
    {"drag = 'x'\nwind = [1, 0, 0]", "2:8", "a number"},
    {"direction.axis = [0, true, 0]", "2:22", "a number"},
    {"lifetime = ['x', 2]", "2:13", "a number"},
    {"speed = { rang = [1, 2], distribution = 'bowl' }", "2:11", "range"},
};
// clang-format on

TEST(Checking, SaysWhereAndWhatOnce) {
    for (const Case& mistake : cases) {
        const std::string text = message(parse_effect(join("[[emitter]]\n", mistake.lines), "a.toml"));
        EXPECT_THAT(text, testing::AllOf(testing::StartsWith(join("a.toml:", mistake.place, ": ")),
                                         HasSubstr(mistake.says), testing::Not(HasSubstr("\n"))))
            << mistake.lines;
    }
}

TEST(Checking, ReportsEveryMistakeInTheOrderOfTheFile) {
    EXPECT_EQ(message(parse_effect("[[emitter]]\nmesh = 'cube'\nlifetme = 1\nloop = true\ntexture = 'x.png'",
                                   "a", serving({}))),
              R"(a:2:8: "mesh" does not apply to form "billboard", only to "mesh"
a:3:1: unknown key "lifetme"; did you mean "lifetime"?
a:4:8: "loop" does nothing without a duration
a:5:11: cannot use the texture "x.png": not in the archive)");
}

TEST(Checking, AllowsWhatTheHostMayMakeUseOf) {
    EXPECT_EQ(message(parse_effect(
                  "[[emitter]]\non_collision = [{ emit = 'b' }]\nloop = false\nspeed = -1\n"
                  "size_over_life = [[0.5, 1], [0.5, 0]]\n[[emitter]]\nname = 'b'\nlifetime = 1e-4")),
              "");
}

TEST(Checking, JudgesStructsAsFiles) {
    EXPECT_EQ(message(make_effect({.emitters = {{}, {.wind{1, 0, 0}, .forces = {{.scale = 2}}}}})),
              "emitter[1].wind: \"wind\" does nothing without drag\n"
              "emitter[1].force[0].scale: \"scale\" does not apply to type \"attractor\", only to \"noise\"");
    EXPECT_THAT(message(make_effect({})), HasSubstr("no emitter"));
    EXPECT_THAT(message(make_effect({.emitters = std::vector<Emitter>(65)})), HasSubstr("the limit is 64"));
}

TEST(Checking, LimitsGenerations) {
    EffectSpec spec{.emitters = {{.name = "1"}}};
    for (std::uint32_t generations = 2; generations <= limits::generations + 1; ++generations) {
        EXPECT_EQ(message(make_effect(spec)), "");
        spec.emitters.push_back({.name = join(generations), .on_death = {{.emit = join(generations - 1)}}});
    }
    EXPECT_THAT(message(make_effect(spec)), HasSubstr("9 generations; the limit is 8"));
}

/// Finds every real number in an effect.
struct Numbers {
    void operator()(std::floating_point auto* number) { all.emplace_back(number); }
    void operator()(glm::vec3* vector) { each(vector->x, vector->y, vector->z); }
    void operator()(Color* color) { each(color->r, color->g, color->b, color->a); }
    void operator()(CurvePoint* point) { each(point->at, point->value); }
    void operator()(GradientStop* stop) { each(stop->at, stop->color); }
    void operator()(Range* range) { each(range->low, range->high, range->density); }
    void operator()(ColorRange* range) {
        each(range->low, range->high, range->density, range->palette, range->weights);
    }
    void operator()(const auto&) {}

    template <class T>
    void operator()(std::vector<T>* values) {
        for (T& value : *values) each(value);
    }

    void operator()(const fields::List& list) {
        for (std::size_t i = 0; i < list.size(); ++i) (*this)(list[i]);
    }

    void operator()(const fields::Object& object) {
        for (const fields::Field& field : object.record->fields) {
            if (!field.is_absent(object)) std::visit(*this, field.of(object));
        }
    }

    void each(auto&... values) { ((*this)(&values), ...); }

    std::vector<std::variant<float*, double*>> all;
};

TEST(Checking, RefusesEveryNumberThatIsNotFiniteOrIsHuge) {
    const EffectSpec spec =
        read(must(read_file(MOTE_SOURCE_DIR "/tests/effect/format_1.toml", limits::effect_bytes)));
    EffectSpec spoilt = spec;
    Numbers numbers;
    numbers(fields::describe(spoilt));
    ASSERT_GT(numbers.all.size(), 300U);
    for (const auto& place : numbers.all) {
        std::visit(
            [&](auto* number) {
                const auto original = *number;
                for (const float value : {NAN, INFINITY, -INFINITY, 2e9f, -2e6f}) {
                    *number = value;
                    EXPECT_FALSE(find_mistakes(spoilt).empty())
                        << "number " << &place - numbers.all.data() << ": " << value;
                }
                *number = original;
            },
            place);
    }
    EXPECT_TRUE(find_mistakes(spoilt).empty());
}

TEST(Checking, LetsTheHostsOwnStandFarOut) {
    const Force far{.position{5e8f, 0, 0}};
    EXPECT_EQ(message(check(far)), "");
    EXPECT_EQ(message(check(Collider{.point{0, -5e8f, 0}})), "");
    EXPECT_THAT(message(make_effect({.emitters = {{.forces = {far}}}})), HasSubstr("position"));
    EXPECT_THAT(message(check(Force{.position{2e9f, 0, 0}})), HasSubstr("force: \"position\""));
    EXPECT_THAT(message(check(Collider{.normal{0, 0, 0}})), HasSubstr("collider: \"normal\" points nowhere"));
    EXPECT_THAT(message(check(Force{.type = static_cast<Force::Type>(7)})), HasSubstr("not 7"));
}

TEST(Checking, DroppingIdleFieldsKeepsTheRest) {
    EffectSpec spec{.emitters = {{.duration = 1,
                                  .loop = true,
                                  .shape{.type = Shape::Type::line, .radius = 3, .length = 2},
                                  .wind{1, 0, 0}}}};
    fields::reset_inactive(fields::describe(spec));
    EXPECT_TRUE(spec.emitters[0] == (Emitter{.shape{.type = Shape::Type::line, .length = 2}}));
}

}  // namespace
}  // namespace mote
