// Long steps, seeks and edits: which particles they leave, which events they report, and what they may cost.

#include <map>
#include <ranges>

#include <mote/limits.hpp>

#include "simulation/properties.hpp"

namespace mote::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

constexpr Modules closed_form{.forces = false, .colliders = false, .strips = false, .capacity = false};

std::size_t count_of(Event::Kind kind, const std::vector<Event>& all) {
    return static_cast<std::size_t>(std::ranges::count(all, kind, &Event::kind));
}

TEST_P(Simulation, SeekingAndWakingFitTheBudgetThatPlayingFits) {
    const Effect mixed = effect("rate = 500\nlifetime = [0.1, 8]");
    World played = world({.budget = 2500});
    const Instance expected = played.play(mixed, {.seed = 3});
    Pace(8).run(played, 20);
    ASSERT_EQ(played.status().dropped, 0U);
    for (const bool sleeps : {false, true}) {
        World jumped = world({.budget = 2500});
        const Instance instance = jumped.play(mixed, {.seed = 3});
        must(jumped.sleep(instance, sleeps));
        must(jumped.step(20));
        must(sleeps ? jumped.sleep(instance, false) : jumped.seek(instance, 20));
        must(jumped.step(0));
        EXPECT_THAT(must(jumped.particles(instance)), same_particles(must(played.particles(expected))));
    }
}

TEST_P(Simulation, ALongStepReportsWhatLivedAndDiedWithinIt) {
    World scene = world();
    const Instance gun = scene.play(
        effect("rate = 20\nlifetime = 0.1\nspeed = 50\nreport_deaths = true\nreport_collisions = true\n"
               "collider = [{ point = [0, 2, 0], normal = [0, -1, 0], restitution = 1 }]\nduration = 7"),
        {.keep = true});
    must(scene.step(limits::reported_step));
    const std::vector<Event> all = events(scene);
    EXPECT_EQ(count_of(Event::Kind::collision, all), 140U);
    EXPECT_EQ(count_of(Event::Kind::death, all), 140U);
    EXPECT_EQ(scene.status().unreported, 0U);
    EXPECT_TRUE(scene.finished(gun));
}

TEST_P(Simulation, DeathsThatAreNotReportedAreCounted) {
    for (const auto& [keys, seconds, deaths] :
         {std::tuple("rate = 10\nduration = 99", 100.5, 990U), {"bursts = [{ count = 70000 }]", 2, 70'000}}) {
        World scene = world();
        scene.play(effect(std::string(keys) + "\nreport_deaths = true"), {.keep = true});
        must(scene.step(seconds));
        const std::size_t reported = count_of(Event::Kind::death, events(scene));
        EXPECT_GT(reported, 0U);
        EXPECT_EQ(reported + scene.status().unreported, deaths);
    }
}

TEST_P(Simulation, APrewarmASeekAndAnEditReportNothing) {
    const std::string keys = "rate = 100\nlifetime = 0.5\nprewarm = 2\nreport_deaths = true\n";
    World scene = world();
    const Effect first = effect(keys);
    const Instance instance = scene.play(first);
    const auto reported = [&] {
        must(scene.step(0));
        return events(scene);
    };
    EXPECT_THAT(reported(), IsEmpty());
    must(scene.seek(instance, 3));
    EXPECT_THAT(reported(), IsEmpty());
    must(scene.replace(first, effect(keys + "spin = 9\n[[emitter]]\n" + keys)));
    EXPECT_THAT(reported(), IsEmpty());
    must(scene.step(0.1));
    EXPECT_THAT(events(scene), SizeIs(20));
    EXPECT_EQ(scene.status().unreported, 0U);
}

TEST_P(Simulation, AnEditKeepsTheParticlesThatNoScheduleCouldBringBack) {
    const std::string keys = "name = 'tracks'\nrate_per_metre = 2\n";
    for (const std::string& edited :
         {keys + "lifetime = 100\nspin = 30", keys + "lifetime = 3000",
          keys + "lifetime = 100\nspeed_limit = 9", keys + "lifetime = 100\nspace = 'local'",
          keys + "lifetime = 100\ntrail = {}", "name = 'new'\n[[emitter]]\n" + keys + "lifetime = 100"}) {
        SCOPED_TRACE(edited);
        World scene = world();
        const Effect first = effect(keys + "lifetime = 100");
        const Instance instance = scene.play(first);
        must(scene.step(0));
        must(scene.set_transform(instance, glm::vec3(5.1f, 0, 0)));
        must(scene.burst(instance, 0, 4));
        const Emission emission{.position = {0, 0, 7}, .count = 3};
        must(scene.emit(instance, 0, {&emission, 1}));
        must(scene.step(0.5));
        const auto before = must(scene.particles(instance));
        ASSERT_THAT(before, SizeIs(17));
        must(scene.replace(first, effect(edited)));
        must(scene.step(0));
        const auto kept = must(scene.particles(instance));
        ASSERT_THAT(kept, SizeIs(17));
        for (std::size_t k = 0; k < kept.size(); ++k) {
            EXPECT_THAT(kept[k].position, near(before[k].position, 1e-3f));
            EXPECT_NEAR(kept[k].age, before[k].age, 1e-3);
        }
    }
}

TEST_P(Simulation, ALongLivedEmitterLeavesTheOthersAlone) {
    const std::string smoke = "name = 'smoke'\nrate = 333\nlifetime = [1, 2]\nspeed = [1, 3]\n";
    const Effect with_prop = effect(smoke + "[[emitter]]\nbursts = [{ count = 1 }]\nlifetime = 50000");
    EXPECT_EQ(of_emitter(after(3.21, with_prop), 0), after(3.21, effect(smoke)));

    World scene = world();
    const Instance instance = scene.play(with_prop);
    must(scene.step(3));
    must(scene.sleep(instance));
    Pace(2).run(scene, 4);
    EXPECT_EQ(status(scene, instance).live, 1U);
    must(scene.sleep(instance, false));
    must(scene.step(0));
    EXPECT_THAT(must(scene.particles(instance)), same_particles(after(7, with_prop)));
}

TEST_P(Simulation, WorkPastTheLimitIsRefusedAndChangesNothing) {
    const std::string keys = "rate = 10\nlifetime = 90000\nforce = [{ type = 'noise', strength = 1 }]\n";
    World scene = world();
    const Instance instance = scene.play(effect(keys));
    EXPECT_THAT(scene.step(90'000).error().message, HasSubstr("limit"));
    EXPECT_THAT(scene.seek(instance, 90'000).error().message, HasSubstr("limit"));
    must(scene.step(0.5));
    EXPECT_EQ(status(scene, instance).time, 0.5);
}

/// A call that a host might make on an instance.
using Call = std::function<void(World&, Instance)>;

/// Calls that leave the schedule's births as they are, and the seconds that they play.
std::pair<std::vector<Call>, double> any_calls() {
    std::vector<Call> calls;
    double seconds = 0;
    for (int count = 0; count < 12; ++count) {
        const glm::vec3 place(*rc::gen::element(0, 1, -3), 0, 0);
        const double dt = *rc::gen::element(0.0, 1.0 / 64, 0.125, 0.125, 0.75, 5.0);
        const int kind = *rc::gen::element(0, 1, 2, 3);
        calls.emplace_back([=](World& world, Instance instance) {
            if (kind == 0) must(world.set_transform(instance, place));
            if (kind == 1) must(world.teleport(instance, {place, {0.8f, 0, 0.6f, 0}}));
            must(world.pause(instance, kind == 2));
            must(world.step(dt));
        });
        seconds += kind == 2 ? 0 : dt;
    }
    return {calls, seconds};
}

Effect with_reports(EffectSpec spec) {
    for (Emitter& emitter : spec.emitters) {
        emitter.report_deaths = true;
        emitter.rate_per_metre = 0;
    }
    return must(make_effect(std::move(spec)));
}

TEST_P(Simulation, GeneratedEffectsSeekAsTheyPlayUnderABudgetToo) {
    check(GetParam() == Device::cpu ? 100 : 3, [] {
        const Effect effect = generate(closed_form);
        World played;
        const Instance expected = played.play(effect, {.keep = true});
        std::uint64_t peak = 0;
        Pace(32).run(played, 6, [&](double) { peak = std::max(peak, played.status().live); });

        World sought = world({.budget = static_cast<std::uint32_t>(2 * peak + 100)});
        const Instance instance = sought.play(effect, {.keep = true});
        must(sought.step(*rc::gen::element(0.0, 0.5)));
        must(sought.seek(instance, 6));
        must(sought.step(0));
        const bool substeps = std::ranges::any_of(
            effect.spec().emitters, [](const Emitter& emitter) { return !emitter.along_path.empty(); });
        assert_same(must(sought.particles(instance)), must(played.particles(expected)),
                    substeps ? 0.01f : 1e-4f);
    });
}

TEST_P(Simulation, GeneratedEffectsAreUnchangedByAnEditOfNoValue) {
    check(GetParam() == Device::cpu ? 60 : 2, [] {
        const Effect original = generate({});
        const std::vector<Call> calls = any_calls().first;
        const auto run = [&](bool edits) {
            World scene = world();
            Effect effect = original;
            const Instance instance = scene.play(effect, {.keep = true});
            std::vector<std::uint64_t> hashes;
            for (const Call& call : calls) {
                const Effect copy = must(make_effect(effect.spec()));
                if (edits) must(scene.replace(std::exchange(effect, copy), copy));
                call(scene, instance);
                hashes.push_back(hash(must(scene.particles(instance))));
            }
            return hashes;
        };
        RC_ASSERT(run(true) == run(false));
    });
}

TEST_P(Simulation, GeneratedEffectsReportEachDeathOnce) {
    check(GetParam() == Device::cpu ? 60 : 2, [] {
        using Deaths = std::map<std::pair<std::uint32_t, std::uint64_t>, int>;
        const auto note = [](World& scene, Deaths& deaths) {
            for (const Event& event : events(scene)) {
                if (event.kind == Event::Kind::death) ++deaths[{event.emitter, event.id}];
            }
        };
        Effect effect = with_reports(generate(closed_form).spec());
        const auto [calls, seconds] = any_calls();

        World steady;
        steady.play(effect, {.keep = true});
        Deaths expected;
        for (int step = 0; step < seconds * 64; ++step) {
            must(steady.step(1.0 / 64));
            note(steady, expected);
        }

        World scene = world();
        const Instance instance = scene.play(effect, {.keep = true});
        Deaths deaths;
        for (const Call& call : calls) {
            call(scene, instance);
            note(scene, deaths);
            // Another column has the pools built anew.
            EffectSpec spec = effect.spec();
            spec.emitters[0].host_color = *rc::gen::arbitrary<bool>();
            const Effect edited = must(make_effect(spec));
            must(scene.replace(std::exchange(effect, edited), edited));
        }
        RC_PRE(scene.status().unreported == 0U);
        RC_ASSERT(deaths.size() == expected.size());
        RC_ASSERT(deaths == expected);
        RC_ASSERT(std::ranges::all_of(deaths, [](const auto& death) { return death.second == 1; }));
    });
}

TEST_P(Simulation, GeneratedEffectsHoldMemoryForTheirLiveParticles) {
    check(GetParam() == Device::cpu ? 25 : 2, [] {
        const Effect effect = generate(closed_form);
        const auto settle = [](World& scene) {
            Pace(1).run(scene, 60, [&](double) { must(scene.synchronize()); });
            return scene.status();
        };
        World calm = world();
        calm.play(effect, {.seed = 1, .keep = true});
        const WorldStatus expected = settle(calm);

        World scene = world();
        const Instance crowded = scene.play(effect, {.keep = true});
        must(scene.burst(crowded, 0, 200'000));
        for (const Call& call : any_calls().first | std::views::take(2)) call(scene, crowded);
        must(scene.kill(crowded));
        scene.play(effect, {.seed = 1, .keep = true});
        const WorldStatus got = settle(scene);
        RC_ASSERT(got.live == expected.live);
        RC_ASSERT(got.bytes <= 2 * expected.bytes + (1U << 20U));
    });
}

}  // namespace
}  // namespace mote::test
