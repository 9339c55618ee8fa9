// What a game does besides stepping: loading, starting, stopping, seeking, and keeping instances idle.

#include <deque>

#include "groups.hpp"
#include "scenes.hpp"

namespace mote::bench {
namespace {

void add(Report& report, std::string name, const Benchmark& benchmark, bool microseconds = false) {
    const double time = time_in_turns({benchmark}, 0.3).front();
    report.add({.name = std::move(name),
                .value = microseconds ? time / 1000 : time,
                .unit = microseconds ? "us" : "ns"});
}

/// A crowd in which `treat` has been given each instance and its number.
template <class Treat>
void add_crowd(Report& report, std::string name, double particles_each, bool per_instance, Treat treat) {
    World world;
    const Effect effect = fountain(particles_each);
    std::vector<Instance> instances(crowd_instances);
    for (Instance& instance : instances) instance = world.play(effect, {.keep = true});
    for (int step = 0; step < 480; ++step) {
        for (std::uint32_t index = 0; step == 240 && index < crowd_instances; ++index)
            must(treat(world, instances[index], index));
        must(world.step(dt));
    }
    add(report, std::move(name), [&] {
        return Timing{seconds_for([&] { world.step(dt); }),
                      per_instance ? crowd_instances : static_cast<double>(world.status().live)};
    });
}

/// Starts 1,000 instances a second, and ends each a second later.
void add_churn(Report& report, std::string name, Result<> (World::*end)(Instance)) {
    World world;
    const Effect effect = fountain(crowd_particles);
    std::deque<Instance> playing;
    const Benchmark step = [&] {
        const double seconds = seconds_for([&] {
            for (int started = 0; started < 17; ++started) playing.push_back(world.play(effect));
            for (; playing.size() > 1000; playing.pop_front()) (world.*end)(playing.front());
            world.step(dt);
        });
        return Timing{seconds, 1};
    };
    for (int settling = 0; settling < 300; ++settling) step();
    add(report, std::move(name), step, true);
}

/// What a host asks of each instance of a crowd, after each step.
void add_queries(Report& report) {
    World world;
    const Effect effect = fountain(crowd_particles);
    std::vector<Instance> instances(crowd_instances);
    for (Instance& instance : instances) instance = world.play(effect);
    for (int step = 0; step < 240; ++step) must(world.step(dt));
    add(report, "the bounds of each instance of a crowd", [&] {
        must(world.step(dt));
        return Timing{seconds_for([&] {
                          for (const Instance instance : instances) world.bounds(instance);
                      }),
                      crowd_instances};
    });
    add(
        report, "the particles of one instance of a crowd",
        [&] { return Timing{seconds_for([&] { must(world.particles(instances[0])); }), 1}; }, true);
}

}  // namespace

void lifecycle_rows(Report& report) {
    add(
        report, "load the fountain",
        [] { return Timing{seconds_for([] { must(parse_effect(fountain_text())); }), 1}; }, true);
    const Effect small = fountain(crowd_particles);
    add(
        report, "first play and step in a world",
        [&] {
            World world;
            return Timing{seconds_for([&] { world.play(small), world.step(dt); }), 1};
        },
        true);

    for (const auto& [name, effect] :
         {std::pair("fountain", fountain(100'000)), std::pair("storm", storm(100'000))}) {
        World world;
        const Instance instance = world.play(effect);
        add(
            report, std::string("seek a ") + name + " of 100k to 1 hour",
            [&] { return Timing{seconds_for([&] { world.seek(instance, 3600), world.step(0); }), 1}; }, true);
    }

    add_churn(report, "step, 1,000 starts and stops a second", &World::stop);
    add_churn(report, "step, 1,000 starts and kills a second", &World::kill);

    add_queries(report);

    const auto leave = [](World&, Instance, std::uint32_t) { return Result<>(); };
    add_crowd(report, "an idle instance", 0, true, leave);
    add_crowd(report, "a sleeping instance", crowd_particles, true,
              [](World& world, Instance instance, std::uint32_t) { return world.sleep(instance); });
    add_crowd(report, "still crowd, a particle", crowd_particles, false, leave);
    add_crowd(report, "with one instance paused", crowd_particles, false,
              [](World& world, Instance instance, std::uint32_t index) {
                  return world.pause(instance, index == 0);
              });
    add_crowd(report, "with a scale for each instance", crowd_particles, false,
              [](World& world, Instance instance, std::uint32_t index) {
                  return world.teleport(instance,
                                        {{}, {1, 0, 0, 0}, 1 + static_cast<float>(index) / crowd_instances});
              });
    add_crowd(report, "with a time scale for each instance", crowd_particles, false,
              [](World& world, Instance instance, std::uint32_t index) {
                  return world.set_time_scale(instance, 1 + 0.1 * index / crowd_instances);
              });
}

}  // namespace mote::bench
