// The fountain from small to large, in nanoseconds a particle for a frame, and the memory of plain effects.

#include "groups.hpp"
#include "scenes.hpp"
#include "support/allocation_counter.hpp"
#include "timing/stream.hpp"

namespace mote::bench {
namespace {

void add_memory(Report& report, const std::string& name, Workload& workload) {
    const WorldStatus status = workload.world().status();
    const double bytes = static_cast<double>(workload.world().profile().front().total.bytes) /
                         static_cast<double>(status.slots);
    report.add({name + " memory, a slot", bytes, "the limit", 48, Target::at_most(1), "bytes"});

    const std::uint64_t before = test::allocations();
    for (int frame = 0; frame < 100; ++frame) workload.frame();
    const auto allocations = static_cast<double>(test::allocations() - before);
    report.add({name + " allocations, 100 frames", allocations, "frames", 100, Target::at_most(0), ""});
}

void add_small_effects(Report& report, const std::string& name, const Effect& effect) {
    constexpr std::size_t effects = 1000;
    Workload many = must(Workload::create(World(), variations(effect, effects)));
    // Until the chunks that they have outgrown are given back.
    for (int step = 0; step < 1800; ++step) many.step();
    const double kilobytes = static_cast<double>(many.world().status().bytes) / effects / 1024;
    report.add({"memory of a small " + name, kilobytes, "the limit", 8, Target::at_most(1), "KiB"});
}

}  // namespace

void fountain_rows(Report& report) {
    for (const std::size_t particles : {10'000, 100'000, 1'000'000, 10'000'000}) {
        Workload one = workload(fountain(static_cast<double>(particles)));
        report.compare("fountain frame, " + short_count(static_cast<double>(particles)), frames(one),
                       "stream", program::stream(particles), Target::at_most(2.5));
        if (particles == 100'000) add_memory(report, "fountain", one);
    }

    Workload crowd = workload(fountain(crowd_particles), crowd_instances);
    add_memory(report, "crowd", crowd);
    add_small_effects(report, "fountain", fountain(crowd_particles));
    add_small_effects(report, "bounce", bounce(crowd_particles));
}

}  // namespace mote::bench
