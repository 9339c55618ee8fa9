// The fountain, a crowd of them and a burst, in nanoseconds a particle.

#include "groups.hpp"
#include "osg_particle.hpp"
#include "scenes.hpp"
#include "support/allocation_counter.hpp"
#include "timing/stream.hpp"

namespace mote::bench {
namespace {

using program::stream;

void add_osg(Report& report, const std::string& name, const Benchmark& subject,
             const std::optional<Benchmark>& osg) {
    if (osg) report.compare(name, subject, "osgParticle", *osg, Target::speed_up());
}

void add_memory(Report& report, const std::string& name, Workload& workload) {
    const WorldStatus status = workload.world().status();
    const double bytes = static_cast<double>(workload.world().profile().front().total.bytes) /
                         static_cast<double>(status.slots);
    report.add({name + " memory, a slot", bytes, "the limit", 48, Target::at_most(1), "bytes"});

    const std::uint64_t before = test::allocations();
    for (int step = 0; step < 100; ++step) workload.step();
    const auto allocations = static_cast<double>(test::allocations() - before);
    report.add({name + " allocations, 100 steps", allocations, "steps", 100, Target::at_most(0), ""});
}

void add_burst(Report& report) {
    constexpr std::uint32_t births = 1'000'000;
    World world;
    const Instance instance = world.play(burst(births), {.keep = true});
    const Benchmark step = [&] {
        must(world.restart(instance));
        must(world.step(0));
        const double seconds = seconds_for([&] { must(world.step(dt)); });
        return Timing{seconds, static_cast<double>(world.status().live)};
    };
    report.compare("burst of 1M, a birth", step, "stream at 100k", stream(100'000), Target::at_most(8));
    add_osg(report, "burst of 1M, a birth", step, osg_burst(births));
}

}  // namespace

void fountain_rows(Report& report) {
    for (const std::size_t particles : {10'000, 100'000, 1'000'000, 10'000'000}) {
        Workload one = workload(fountain(static_cast<double>(particles)));
        const std::string size = short_count(static_cast<double>(particles));
        const auto times = time_in_turns({steps(one), frames(one), stream(particles)}, 2);
        report.add({"fountain step, " + size, times[0], "stream", times[2],
                    Target::at_most(particles < 1'000'000 ? 1.4 : 1.1)});
        report.add({"fountain frame, " + size, times[1], "stream", times[2], Target::at_most(2.5)});
        if (particles == 100'000) {
            add_osg(report, "fountain step, " + size, steps(one),
                    osg_fountains(static_cast<double>(particles), 1));
            add_memory(report, "fountain", one);
        }
    }

    Workload crowd = workload(fountain(crowd_particles), crowd_instances);
    report.compare("crowd step", steps(crowd), "stream at 100k", stream(100'000), Target::at_most(3));
    add_osg(report, "crowd step", steps(crowd), osg_fountains(crowd_particles, crowd_instances));
    add_memory(report, "crowd", crowd);
    add_burst(report);
}

}  // namespace mote::bench
