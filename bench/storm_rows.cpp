// The storm against scalar lanes and on two threads, in nanoseconds a particle.

#include "groups.hpp"
#include "scenes.hpp"
#include "world_arguments.hpp"

namespace mote::bench {

void storm_rows(Report& report) {
    Workload scalar = workload(storm(100'000), 1, {.isa = Isa::scalar});
    for (const Isa isa : supported_isas().subspan(1)) {
        Workload vector = workload(storm(100'000), 1, {.isa = isa});
        const bool eight_lanes = isa == Isa::avx2 || isa == Isa::avx512;
        report.compare("storm frame, 100k, " + std::string(name(isa)), frames(vector), "scalar lanes",
                       frames(scalar), Target::speed_up(eight_lanes ? std::optional(5.0) : std::nullopt));
    }

    Workload one = workload(storm(1'000'000));
    Workload two = workload(storm(1'000'000), 1, {.parallel_for = program::lend_threads(2)});
    report.compare("storm frame, 1M, two threads", frames(two), "one thread", frames(one),
                   Target::speed_up(1.8));
}

}  // namespace mote::bench
