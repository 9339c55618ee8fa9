#include <cmath>

#include "simulation/fixture.hpp"

namespace mote::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

const std::string spray_keys =
    "rate = 200\nlifetime = [0.5, 1.5]\nspeed = [1, 5]\ndirection = { spread = 40 }\ngravity = [0, -9, 0]\n";

Effect spray(const std::string& more = "") {
    return effect(spray_keys + more);
}

TEST_P(Simulation, BadInputIsAnErrorAndChangesNothing) {
    World steady = world();
    const Instance instance = steady.play(spray());
    must(steady.step(0.25));
    for (const double bad : {-0.001, double{NAN}, HUGE_VAL, 2e6}) {
        EXPECT_THAT(steady.step(bad).error().message, HasSubstr("a step must be"));
        EXPECT_FALSE(steady.seek(instance, bad));
        EXPECT_FALSE(steady.set_time_scale(instance, bad));
        EXPECT_FALSE(steady.set_parameter(instance, "size", static_cast<float>(bad)));
        EXPECT_FALSE(steady.set_quality(static_cast<float>(bad)));
    }
    for (const Transform& bad :
         {Transform(glm::vec3(NAN)), Transform({}, {0, 0, 0, 0}), Transform({}, {1, 0, 0, 0}, -1),
          Transform({}, {1, 0, 0, 0}, NAN), Transform(glm::mat4(NAN)), Transform(glm::vec3(2e9f))}) {
        EXPECT_FALSE(steady.set_transform(instance, bad));
        EXPECT_FALSE(steady.teleport(instance, bad));
        EXPECT_FALSE(steady.play(spray(), {bad}));
        EXPECT_THAT(steady.play_error().message, HasSubstr("must be"));
    }
    EXPECT_FALSE(steady.shift_origin({NAN, 0, 0}));
    EXPECT_FALSE(steady.shift_origin({3e9, 0, 0}));
    EXPECT_FALSE(steady.burst(instance, 1, 1));
    EXPECT_FALSE(steady.emit(instance, 0, std::array{Emission{}, Emission{glm::vec3(NAN)}}));
    EXPECT_THAT(steady.emit(instance, 0, std::array{Emission{.color = Color(0.5f)}}).error().message,
                HasSubstr("host_color"));
    EXPECT_THAT(steady.set_parameter(instance, "heat", 1).error().message, HasSubstr("\"strength\""));
    must(steady.step(0.25));
    EXPECT_THAT(must(steady.particles(instance)), same_particles(after(0.5, spray())));
}

TEST_P(Simulation, SeekGivesTheParticlesOfPlaying) {
    const Effect shells = spray("on_death = [{ emit = 'sparks', count = 2 }]\n[[emitter]]\nname = 'sparks'");
    at_each_pace([&](World& world, Pace& pace) {
        const Instance played = world.play(shells, {.seed = 5});
        const Instance sought = world.play(shells, {.seed = 5});
        must(world.seek(sought, 3));
        pace.run(world, 1.001);
        must(world.seek(sought, 1.001));
        must(world.step(0));
        EXPECT_THAT(must(world.particles(sought)), same_particles(must(world.particles(played))));
    });
}

TEST_P(Simulation, StopLetsTheLivingFinishAndRestartBeginsAgain) {
    World controlled = world();
    const Instance instance = controlled.play(effect("rate = 100"), {.keep = true});
    must(controlled.step(65.0 / 128));
    const auto first_time = must(controlled.particles(instance));
    must(controlled.stop(instance));
    must(controlled.step(0.4));
    EXPECT_EQ(status(controlled, instance).live, 51);
    EXPECT_FALSE(status(controlled, instance).emitting);
    must(controlled.step(0.6));
    EXPECT_THAT(events(controlled), SizeIs(1));
    EXPECT_TRUE(controlled.finished(instance));

    must(controlled.restart(instance));
    EXPECT_FALSE(controlled.finished(instance));
    must(controlled.step(65.0 / 128));
    EXPECT_THAT(must(controlled.particles(instance)), same_particles(first_time));
}

TEST_P(Simulation, APausedInstanceStandsStillBesideOthersThatPlay) {
    World mixed = world();
    const Effect shared = spray("drag = 1");
    const Instance paused = mixed.play(shared, {.seed = 1});
    const Instance playing = mixed.play(shared, {.seed = 1});
    must(mixed.step(0.501));
    const auto frozen = must(mixed.particles(paused));
    must(mixed.pause(paused));
    Pace(60).run(mixed, 1);
    EXPECT_EQ(must(mixed.particles(paused)), frozen);
    EXPECT_THAT(must(mixed.particles(playing)), same_particles(after(1.501, shared, {.seed = 1})));
    must(mixed.pause(paused, false));
    must(mixed.step(0.25));
    EXPECT_THAT(must(mixed.particles(paused)), same_particles(after(0.751, shared, {.seed = 1})));
}

TEST_P(Simulation, ASleeperCatchesUpAndHoldsNoParticlesMeanwhile) {
    for (const double nap : {0.3, 4.0}) {
        World sleepy = world();
        const Instance sleeper = sleepy.play(spray(), {.seed = 1});
        const Instance waker = sleepy.play(spray(), {.seed = 1});
        must(sleepy.step(1.001));
        must(sleepy.sleep(sleeper));
        Pace(30).run(sleepy, nap);
        EXPECT_EQ(status(sleepy, sleeper).live == 0, nap > 1.5);
        must(sleepy.sleep(sleeper, false));
        must(sleepy.step(0.1));
        EXPECT_THAT(must(sleepy.particles(sleeper)), same_particles(must(sleepy.particles(waker))));
    }
}

TEST_P(Simulation, AnInstanceThatSleepsPastItsEndFinishes) {
    World sleepy = world();
    const Instance instance = sleepy.play(spray("duration = 1"));
    must(sleepy.sleep(instance));
    Pace(10).run(sleepy, 3);
    must(sleepy.synchronize());
    EXPECT_TRUE(sleepy.finished(instance));
}

TEST_P(Simulation, AStaleHandleIsHarmless) {
    World reused = world();
    const Effect shared = spray();
    const Instance killed = reused.play(shared);
    must(reused.step(0.5));
    must(reused.kill(killed));
    must(reused.step(0.1));
    EXPECT_THAT(events(reused), IsEmpty());
    EXPECT_EQ(reused.status().live, 0);

    const Instance heir = reused.play(shared, {.seed = 9});
    for (const Instance stale :
         {killed, Instance{}, Instance{1000, 1}, Instance{killed.index, killed.generation + 1}}) {
        for (const Result<>& result :
             {reused.stop(stale), reused.kill(stale), reused.pause(stale), reused.seek(stale, 1),
              reused.burst(stale, 0, 5), reused.set_transform(stale, glm::vec3(1))}) {
            EXPECT_EQ(result.error().kind, Error::Kind::stale_handle);
        }
        EXPECT_TRUE(reused.finished(stale));
        EXPECT_FALSE(reused.bounds(stale));
    }
    must(reused.step(0.5));
    EXPECT_THAT(must(reused.particles(heir)), same_particles(after(0.5, shared, {.seed = 9})));
}

TEST_P(Simulation, ParametersActOnOneInstanceAndOnTheEmittersNamed) {
    World tuned = world();
    const Effect torch = effect(R"(
        name = "flame"
        rate = 100
        speed = 0
        force = [{ position = [1000, 0, 0] }]
        [[emitter]]
        name = "smoke"
        rate = 100
        [[parameter]]
        name = "soot"
        target = "rate"
        emitters = ["smoke"])");
    const Instance plain = tuned.play(torch);
    const Instance changed = tuned.play(torch);
    must(tuned.set_parameter(changed, "rate", 2));
    must(tuned.set_parameter(changed, "soot", 0.25f));
    must(tuned.set_parameter(changed, "size", 3));
    must(tuned.set_parameter(changed, "strength", -4));
    must(tuned.set_parameter(changed, "tint", Color(2, 1, 0, 0.5f)));
    must(tuned.step(0.499));

    const auto particles = must(tuned.particles(changed));
    EXPECT_THAT(of_emitter(particles, 0), SizeIs(100));
    EXPECT_THAT(of_emitter(particles, 1), SizeIs(25));
    EXPECT_FLOAT_EQ(particles[0].size, 0.3f);
    EXPECT_EQ(particles[0].color, Color(2, 1, 0, 0.5f));
    EXPECT_NEAR(particles[0].velocity.x, -4 * 0.499, 1e-5);
    EXPECT_THAT(must(tuned.particles(plain)), same_particles(after(0.499, torch)));
}

TEST_P(Simulation, OneInstanceServesEveryImpact) {
    World game = world();
    const Instance impacts = game.play(effect("speed = 2\ncolor = [1, 0.5, 1, 1]"));
    Pace(10).run(game, 3);
    must(game.emit(impacts, 0,
                   std::array{Emission{{5, 0, 0}, {0, 0, 1}, {0, 4, 0, 1}, {}, 2},
                              Emission{.position = {9, 0, 0}, .up = {-3, 0, 0}}}));
    must(game.step(0.5));
    const auto particles = must(game.particles(impacts));
    ASSERT_THAT(particles, SizeIs(3));
    EXPECT_THAT(particles[1].position, near({5, 1, 0.5}, 1e-6f));
    EXPECT_EQ(particles[1].color, Color(0, 2, 0, 1));
    EXPECT_THAT(particles[2].position, near({8, 0, 0}, 1e-6f));
}

TEST_P(Simulation, ReplacingValuesKeepsTheParticles) {
    World edited = world();
    const Effect before = effect("rate = 100\nlifetime = 2");
    const Instance instance = edited.play(before);
    must(edited.step(0.505));
    must(edited.replace(
        before, effect("rate = 200\nlifetime = 2\nspeed = 3\ncolor = '#ff0000'\nbursts = [{ count = 9 }]")));
    must(edited.step(0.251));
    const auto particles = must(edited.particles(instance));
    ASSERT_THAT(particles, SizeIs(101));
    for (std::size_t k = 0; k < particles.size(); ++k) {
        EXPECT_EQ(particles[k].id, k);
        EXPECT_EQ(particles[k].velocity.y, k <= 50 ? 1 : 3);
        EXPECT_EQ(particles[k].color, Color(1, 0, 0, 1));
    }
}

TEST_P(Simulation, AnEmitterThatAnEditAddsHasAlwaysBeenThere) {
    World edited = world();
    const Effect before = spray();
    const Effect doubled = spray("[[emitter]]\nrate = 5");
    const Instance instance = edited.play(before, {.transform = glm::vec3(1, 2, 3)});
    must(edited.step(2.001));
    must(edited.replace(before, doubled));
    must(edited.step(0.1));
    EXPECT_THAT(must(edited.particles(instance)),
                same_particles(after(2.101, doubled, {.transform = glm::vec3(1, 2, 3)})));
}

TEST_P(Simulation, ReplacingWithAnEffectThatIsPlayingLeavesOnePoolInTheEnd) {
    World merged = world();
    const Effect kept = effect("bursts = [{ count = 10 }]");
    const Effect dropped = effect("bursts = [{ count = 20 }]");
    const std::array instances{merged.play(dropped), merged.play(kept)};
    must(merged.step(0.5));
    EXPECT_THAT(merged.profile(), SizeIs(2));
    must(merged.replace(dropped, kept));
    EXPECT_THAT(must(merged.particles(instances[0])), SizeIs(20));
    EXPECT_THAT(must(merged.particles(instances[1])), SizeIs(10));
    must(merged.step(1));
    must(merged.synchronize());
    const Instance again = merged.play(kept);
    must(merged.step(0));
    EXPECT_THAT(must(merged.particles(again)), SizeIs(10));
    EXPECT_THAT(merged.profile(), SizeIs(1));
}

TEST_P(Simulation, AnInstanceThatIsKilledBeforeItsFirstStepDisturbsNoOther) {
    World busy = world();
    const Effect shared = spray();
    const Instance survivor = busy.play(shared);
    for (int step = 0; step < 8; ++step) {
        must(busy.step(0.125));
        must(busy.kill(busy.play(shared)));
        must(busy.kill(busy.play(shared)));
        for (int more = 0; more < step; ++more) must(busy.kill(busy.play(shared)));
    }
    EXPECT_THAT(must(busy.particles(survivor)), same_particles(after(1, shared)));
}

TEST_P(Simulation, ALongStepDropsNothingToACapacityThatPlayNeverReaches) {
    const auto shells = [](const std::string& keys) {
        return effect(keys +
                      "\nrate = 100\nlifetime = [0.05, 0.1]\non_death = [{ emit = 'sparks' "
                      "}]\n[[emitter]]\nname = 'sparks'\nlifetime = [1, 5]\n" +
                      (keys.find("capacity") != std::string::npos ? "capacity = 350" : ""));
    };
    const auto expected = after(20.001, shells(""));
    EXPECT_THAT(after(20.001, shells("capacity = 20")), same_particles(expected));
    EXPECT_THAT(after(0.001, shells("capacity = 20\nprewarm = 20")), same_particles(expected));
    for (const bool by_seek : {true, false}) {
        World capped = world();
        const Instance instance = capped.play(shells("capacity = 20"));
        must(capped.step(1));
        must(by_seek ? capped.seek(instance, 20) : capped.step(19));
        must(capped.step(0.001));
        EXPECT_THAT(must(capped.particles(instance)), same_particles(expected));
        EXPECT_EQ(status(capped, instance).dropped, 0);
    }
}

TEST_P(Simulation, AStepInPiecesSpreadsItsMoveOverAllOfThem) {
    World hitched = world();
    const Instance instance = hitched.play(effect("rate = 100\nspeed = 0\ncapacity = 1000"));
    must(hitched.set_transform(instance, glm::vec3(50, 0, 0)));
    must(hitched.step(0.5));
    for (const Particle& p : must(hitched.particles(instance))) ASSERT_NEAR(p.position.x, p.id, 1e-3);
}

TEST_P(Simulation, AnHourOfSubstepsIsFlownToItsEnd) {
    const Effect slow = effect("bursts = [{ count = 1 }]\nlifetime = 4000\nspeed_limit = 2");
    EXPECT_NEAR(after(3600, slow).at(0).position.y, 3600, 20);  // 180,000 additions to a float
}

TEST_P(Simulation, ASleeperIsWokenToBurst) {
    World sleepy = world();
    const Instance instance = sleepy.play(effect(""));
    must(sleepy.sleep(instance));
    must(sleepy.step(4));
    must(sleepy.burst(instance, 0, 1));
    must(sleepy.step(0.25));
    must(sleepy.sleep(instance, false));
    must(sleepy.step(0.25));
    EXPECT_EQ(must(sleepy.particles(instance)).at(0).age, 0.5);
}

TEST_P(Simulation, AStepOfNoTimeStillMovesAnInstance) {
    World frozen = world();
    const Instance instance = frozen.play(effect("rate_per_metre = 10"));
    must(frozen.step(0.1));
    must(frozen.set_transform(instance, glm::vec3(5, 0, 0)));
    must(frozen.burst(instance, 0, 1));
    must(frozen.step(0));
    EXPECT_THAT(must(frozen.particles(instance)),
                testing::ElementsAre(testing::Field(&Particle::position, glm::vec3(5, 0, 0))));
}

TEST_P(Simulation, AnInstanceThatShrinksAwayDoesNotFloodTheWorld) {
    World shrunk = world();
    const Instance instance = shrunk.play(effect("rate_per_metre = 10"), {{{}, {1, 0, 0, 0}, 0}});
    must(shrunk.set_transform(instance, {{1, 0, 0}, {1, 0, 0, 0}, 0}));
    must(shrunk.step(0.1));
    EXPECT_EQ(status(shrunk, instance).live, 100);
}

TEST_P(Simulation, AnEditCanReviveAFinishedInstanceOrSlowItsChildren) {
    World edited = world();
    const Effect brief = effect("rate = 10\nduration = 1");
    const auto rocket = [](const std::string& rate) {
        return effect("bursts = [{ count = 1 }]\nlifetime = 9\nalong_path = [{ emit = 'smoke', rate = " +
                      rate + " }]\n[[emitter]]\nname = 'smoke'");
    };
    const Effect dense = rocket("100");
    const Instance kept = edited.play(brief, {.keep = true});
    const Instance flying = edited.play(dense);
    must(edited.step(3.001));
    must(edited.synchronize());
    EXPECT_TRUE(edited.finished(kept));
    must(edited.replace(brief, effect("rate = 10\nduration = 9")));
    must(edited.replace(dense, rocket("50")));
    must(edited.step(1));
    EXPECT_FALSE(edited.finished(kept));
    EXPECT_EQ(status(edited, flying).live, 51);
}

TEST_P(Simulation, AHotReloadLeavesNoPoolsBehind) {
    World edited = world();
    {
        const Effect before = spray();
        const Effect after = spray("drag = 1");
        const Instance instance = edited.play(before);
        must(edited.step(0.1));
        must(edited.prepare(after));
        must(edited.replace(before, after));
        must(edited.kill(instance));
    }
    Pace(10).run(edited, 0.3);
    EXPECT_EQ(edited.status().slots, 0);
}

TEST_P(Simulation, BoundsHoldEachInstancesOwnParticlesTightly) {
    World measured = world();
    const Effect shared = spray("size = 0.5");
    const std::array instances{measured.play(shared), measured.play(shared, {glm::vec3(-100, 0, 0)})};
    EXPECT_FALSE(measured.bounds(instances[0]));
    Pace(30).run(measured, 1);
    must(measured.synchronize());
    for (const Instance instance : instances) {
        Bounds exact{glm::vec3(INFINITY), glm::vec3(-INFINITY)};
        for (const Particle& p : must(measured.particles(instance)))
            exact = {min(exact.low, p.position), max(exact.high, p.position)};
        const Bounds bounds = measured.bounds(instance).value();
        EXPECT_THAT(bounds.low, near(exact.low - 0.35355f, 1e-4f));
        EXPECT_THAT(bounds.high, near(exact.high + 0.35355f, 1e-4f));
    }
}

TEST_P(Simulation, PoolsGoWithTheLastHolderOfTheirEffect) {
    World tidy = world();
    std::optional<Effect> held = effect("bursts = [{ count = 10 }]");
    tidy.play(*held);
    const auto effects_after_a_while = [&] {
        Pace(2).run(tidy, 2, [&](double) { must(tidy.synchronize()); });
        return tidy.profile().size();
    };
    EXPECT_EQ(effects_after_a_while(), 1U);
    held.reset();
    EXPECT_EQ(effects_after_a_while(), 0U);
    EXPECT_EQ(tidy.status().slots, 0U);
}

}  // namespace
}  // namespace mote::test
