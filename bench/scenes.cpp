#include "scenes.hpp"

#include <fmt/core.h>

#include "embedded/workloads.hpp"

namespace mote::bench {
namespace {

constexpr double standard_population = 100'000;

}  // namespace

std::string_view fountain_text() {
    return embedded::workloads::fountain_toml;
}

Effect fountain(double particles) {
    return must(program::scaled(must(parse_effect(fountain_text())), particles / standard_population));
}

Effect storm(double particles) {
    return must(program::scaled(must(parse_effect(embedded::workloads::storm_toml)),
                                particles / standard_population));
}

Workload workload(const Effect& effect, std::uint32_t instances, WorldOptions options) {
    return must(Workload::create(must(World::create(std::move(options))), effect, instances));
}

std::string short_count(double count) {
    if (count >= 1e6) return fmt::format("{:.3g}M", count / 1e6);
    return count >= 1e3 ? fmt::format("{:.3g}k", count / 1e3) : fmt::format("{:.0f}", count);
}

}  // namespace mote::bench
