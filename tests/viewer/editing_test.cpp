#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <mote/fields.hpp>

#include "effect/loading.hpp"
#include "effect_argument.hpp"
#include "support/generated_effects.hpp"
#include "viewer/edits.hpp"
#include "viewer/form.hpp"
#include "viewer/playback.hpp"

namespace mote::viewer {
namespace {

/// As the editor would see it, after any edit.
std::string verdict(EffectSpec spec) {
    fill_blanks(spec);
    fields::reset_inactive(fields::describe(spec));
    return message(make_effect(spec));
}

/// Tries every entry that can be added and every word that can be chosen.
void try_everything(EffectSpec& spec, const fields::Object& object) {
    for (const fields::Field& field : object.record->fields) {
        if (field.is_absent(object)) continue;
        const fields::Value value = field.of(object);
        if (const auto* inner = std::get_if<fields::Object>(&value)) try_everything(spec, *inner);
        if (const auto* choice = std::get_if<fields::Choice>(&value)) {
            for (int i = static_cast<int>(choice->names.size()) - 1; i >= 0; --i) {
                choice->set(i);
                EXPECT_EQ(verdict(spec), "") << field.key << " = " << choice->names[i];
            }
        }
        if (const auto* list = std::get_if<fields::List>(&value); list && field.key != "transitions") {
            try_everything(spec, list->append());
            EXPECT_EQ(verdict(spec), "") << field.key;
            list->erase(list->size() - 1);
        }
    }
}

TEST(Edits, WhateverIsAddedOrChosenWorksAtOnce) {
    EffectSpec spec{.emitters = {{.rate = 1}}};
    try_everything(spec, fields::describe(spec));
}

TEST(Edits, RenamingCopyingAndAddingLeaveAValidEffect) {
    EXPECT_TRUE(rc::check([] {
        EffectSpec spec = *test::any_effect();
        const std::size_t index = *rc::gen::inRange<std::size_t>(0, spec.emitters.size());
        rename_emitter(spec, index, *rc::gen::element<std::string>("", "e0", "new"));
        duplicate_emitter(spec, index);
        add_emitter(spec);
        if (!spec.parameters.empty()) spec.parameters.push_back(spec.parameters.front());
        for (BurstChain& chain : spec.chains) chain.transitions.emplace_back();
        RC_ASSERT(verdict(spec) == std::string());
    }));
}

TEST(Edits, RemovingAnEmitterTakesWhatNeedsIt) {
    EffectSpec spec{
        .emitters = {{.name = "a", .on_death = {{"b"}}}, {.name = "b"}},
        .chains = {{.first = "b", .transitions = {{"a", "a"}, {"b", "a"}}}},
        .parameters = {{.name = "one", .emitters = {"b"}}, {.name = "both", .emitters = {"a", "b"}}}};
    remove_emitter(spec, 1);
    EXPECT_EQ(spec, (EffectSpec{.emitters = {{.name = "a"}},
                                .chains = {{.transitions = {{"a", "a"}}}},
                                .parameters = {{.name = "both", .emitters = {"a"}}}}));
}

TEST(Edits, AMistakeIsPlacedAsThePanelCounts) {
    const EffectSpec spec{.emitters = {{.name = "a", .forces = {{}, {.radius = 0}}}, {.gravity{0, 2e6f, 0}}}};
    EXPECT_THAT(describe(check_effect(spec).mistakes, spec),
                testing::MatchesRegex("a, Force 2: \"radius\" .*\nEmitter 2: \"gravity\" .*"));
}

TEST(Edits, EveryBuiltInEffectSavesWithAllItsComments) {
    for (const std::string& name : program::built_in_names()) {
        const std::string_view text = *program::built_in_text(name);
        EffectSpec spec = read(text);
        for (Emitter& emitter : spec.emitters) emitter.brightness += 1;
        duplicate_emitter(spec, 0);
        const std::string saved = must(rewrite_effect(text, spec));
        spec.emitters.erase(spec.emitters.begin() + 1);
        const std::string again = must(rewrite_effect(saved, spec));
        EXPECT_EQ(std::ranges::count(again, '#'), std::ranges::count(text, '#')) << name;
    }
}

Playback play(const EffectSpec& spec) {
    const GlLoader no_opengl = [](const char*) -> void* { return nullptr; };
    return must(Playback::create(must(make_effect(spec)), {.threads = 1}, no_opengl));
}

std::vector<Particle> after(Playback& playback, double dt) {
    EXPECT_EQ(message(playback.update(dt)), "");
    return must(playback.world().particles(playback.instance()));
}

const EffectSpec stream{.emitters = {{.rate = 10, .lifetime = 10}}};

TEST(Playback, PausesStepsAndScrubs) {
    Playback playback = play(stream);
    playback.speed = 2;
    EXPECT_EQ(after(playback, 0.125).size(), 3U);
    playback.step(1);
    after(playback, 5);
    EXPECT_DOUBLE_EQ(playback.time(), 0.25 + 1.0 / 60);
    playback.step(-1);
    EXPECT_FLOAT_EQ(after(playback, 5).at(0).age, 0.25f);
    playback.seek(3.05);
    EXPECT_EQ(after(playback, 5).size(), 31U);
}

TEST(Playback, ShowsAnEditOfBirthInTheLiving) {
    Playback playback = play(stream);
    playback.paused = true;
    playback.seek(1.05);
    after(playback, 0);
    EffectSpec faster = stream;
    faster.emitters[0].speed = 2;
    EXPECT_EQ(message(playback.replace(must(make_effect(faster)))), "");
    playback.show_edits(false);
    EXPECT_NEAR(after(playback, 0).at(0).position.y, 2.1f, 1e-5f);
}

TEST(Playback, KeepsTheTimeAcrossSeedsAndSurvivesAMissingGpu) {
    Playback playback = play({.emitters = {{.rate = 10, .lifetime = {5, 10}}}});
    const std::vector<Particle> first = after(playback, 0.25);
    EXPECT_NE(message(playback.configure({.backend = program::BackendKind::gpu})), "");
    EXPECT_EQ(after(playback, 0), first);
    EXPECT_EQ(message(playback.configure({.seed = Seed(7), .threads = 1})), "");
    EXPECT_EQ(after(playback, 0).size(), first.size());
    EXPECT_NE(after(playback, 0).at(0).lifetime, first[0].lifetime);
}

TEST(Playback, RepeatsAnEffectThatEnds) {
    Playback playback = play({.emitters = {{.bursts = {{.count = 5}}, .lifetime = 0.3f}}});
    std::vector<std::size_t> live(6);
    for (std::size_t& count : live) count = after(playback, 0.25).size();
    EXPECT_THAT(live, testing::ElementsAre(5, 0, 0, 0, 5, 0));
}

TEST(Playback, ScrubbingFliesTheOrbitAgain) {
    EffectSpec spec{.emitters = {{.rate = 1, .lifetime = 10, .speed = 0}}, .scene{.orbit{2, 0, 2}}};
    Playback playback = play(spec);
    playback.seek(2.5);
    const std::vector<Particle> particles = after(playback, 0);
    ASSERT_EQ(particles.size(), 3U);
    EXPECT_NEAR(particles[0].position.x, 2, 1e-3f);
    EXPECT_NEAR(particles[2].position.x, -2, 1e-3f);
}

}  // namespace
}  // namespace mote::viewer
