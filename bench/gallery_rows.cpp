// Every built-in effect, at its own size and at ten times that, as one instance and as 500, on each
// instruction set: nanoseconds a particle to step, to cull and sort, and to write the instance data.

#include <algorithm>

#include <fmt/format.h>

#include "effect_argument.hpp"
#include "groups.hpp"
#include "scenes.hpp"

namespace mote::bench {
namespace {

void add_case(Report& report, const std::string& name, const Effect& effect, std::uint32_t instances,
              Isa isa) {
    Workload load = workload(effect, instances, {.isa = isa});
    Timing step, unsorted, sorted;
    int frames = 0;
    for (; frames < 3 || (frames < 240 && step.seconds + sorted.seconds < 0.2); ++frames) {
        step += load.step();
        unsorted += load.extract(false);
        sorted += load.extract();
    }
    const std::string title =
        fmt::format("{}, {} in {}, {}", name, short_count(step.items / frames), instances, mote::name(isa));
    report.add({title + ": step", step.nanoseconds_each()});
    report.add({title + ": sort", std::max(sorted.nanoseconds_each() - unsorted.nanoseconds_each(), 0.0)});
    report.add({title + ": write", unsorted.nanoseconds_each()});
}

}  // namespace

void gallery_rows(Report& report) {
    for (const std::string& name : program::built_in_names()) {
        const Effect effect = must(parse_effect(*program::built_in_text(name), name));
        for (const double size : {1, 10}) {
            // The instances share the particles, as far as whole bursts can be shared.
            for (const std::uint32_t instances : {1, 500}) {
                const Effect share = must(program::scaled(effect, size / instances));
                for (const Isa isa : supported_isas()) add_case(report, name, share, instances, isa);
            }
        }
    }
}

}  // namespace mote::bench
