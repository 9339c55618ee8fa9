#include <array>
#include <cmath>
#include <memory>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <mote/limits.hpp>

#include "commands/commands.hpp"
#include "effect_argument.hpp"
#include "embedded/workloads.hpp"
#include "headless/headless.hpp"
#include "output.hpp"
#include "timing/gpu_clock.hpp"
#include "timing/stream.hpp"
#include "timing/workload.hpp"
#include "world_arguments.hpp"

namespace mote::program {
namespace {

struct Arguments {
    std::string effect;
    std::optional<std::uint32_t> particles;
    std::uint32_t instances = 1;
    bool json = false;
    WorldArguments world{.threads = 1};

    std::string subject() const { return effect.empty() ? "the benchmark fountain" : effect; }
};

struct Measurement {
    std::string device;  ///< The instruction set and threads, or the renderer.
    bool software = false;
    const char* yardstick = "stream";
    double particles = 0;
    double bytes_per_slot = 0;
    std::vector<double> nanoseconds;  ///< Of a step, a frame and the yardstick, for each particle.
};

Result<Effect> effect_to_time(const Arguments& arguments) {
    const bool standard = arguments.effect.empty();
    auto effect = standard ? parse_effect(embedded::workloads::fountain_toml) : open_effect(arguments.effect);
    if (!effect || (!standard && !arguments.particles)) return effect;
    const double population = typical_population(*effect);
    if (population == 0)
        return Error{arguments.effect + " makes no particles by itself, so it cannot be scaled"};
    return scaled(*effect, arguments.particles.value_or(1'000'000) / (population * arguments.instances));
}

Result<Measurement> measure(const Arguments& arguments, const Effect& effect, const gl::Context* gl) {
    auto world = make_world(arguments.world, HeadlessContext::loader());
    if (!world) return world.error();
    world->set_budget(limits::budget);
    auto workload = Workload::create(*std::move(world), effect, arguments.instances, arguments.world.seed);
    if (!workload) return workload.error();

    // Four simulated seconds a turn, where that is quick, so that a turn sees the whole of a show.
    Timing sample;
    int runs = 0;
    for (; runs < 4 || (runs < 240 && sample.seconds < 0.2); ++runs) sample += workload->frame();
    Measurement result{.particles = sample.items / runs};
    if (result.particles == 0)
        return Error{arguments.subject() +
                     " has no particles after four seconds, so there is nothing to time"};

    std::vector<Benchmark> benchmarks{[&] { return workload->step(); }, [&] { return workload->frame(); }};
    const auto particles = static_cast<std::size_t>(std::ceil(result.particles));
    if (gl == nullptr) {
        const std::uint32_t threads = *arguments.world.threads;
        result.device = fmt::format("{}, {} thread{}", name(arguments.world.isa.value_or(best_isa())),
                                    threads, threads == 1 ? "" : "s");
        benchmarks.push_back(stream(particles));
    } else {
        for (Benchmark& benchmark : benchmarks) benchmark = on_gpu_clock(*gl, benchmark);
        auto copy = buffer_copy(*gl, particles);
        if (!copy) return copy.error();
        benchmarks.push_back(*std::move(copy));
        result.device = gl->text(GL_RENDERER);
        result.software = is_software(*gl);
        result.yardstick = "copy";
    }
    result.nanoseconds = time_in_turns(benchmarks, 1.5, runs);
    if (!workload->health()) return workload->health().error();
    const WorldStatus status = workload->world().status();
    result.bytes_per_slot = static_cast<double>(workload->world().profile().front().total.bytes) /
                            static_cast<double>(status.slots);
    return result;
}

void report(const Arguments& arguments, const Measurement& result) {
    const std::string effect = arguments.subject();
    const std::array<const char*, 3> names{"step", "frame", result.yardstick};
    const auto milliseconds = [&](double nanoseconds) { return nanoseconds * result.particles * 1e-6; };
    if (arguments.json) {
        nlohmann::ordered_json json{{"effect", effect},
                                    {"backend", arguments.world.backend == BackendKind::cpu ? "cpu" : "gpu"},
                                    {"device", result.device},
                                    {"software_renderer", result.software},
                                    {"instances", arguments.instances},
                                    {"particles", std::llround(result.particles)},
                                    {"bytes_per_slot", result.bytes_per_slot}};
        for (std::size_t row = 0; row < names.size(); ++row) {
            const double time = result.nanoseconds[row];
            json[names[row]] = {{"ms", milliseconds(time)},
                                {"ns_per_particle", time},
                                {"particles_per_second", 1e9 / time},
                                {"ratio", time / result.nanoseconds.back()}};
        }
        return print(json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
    }
    print(fmt::format(
        "{}: {:.0f} particles in {} instance{}, {:.0f} bytes a slot\non {}{}\n\n", effect, result.particles,
        arguments.instances, arguments.instances == 1 ? "" : "s", result.bytes_per_slot, result.device,
        result.software
            ? "\nThis is a software renderer, timed on the CPU's clock: it says nothing about a GPU."
            : ""));
    print(fmt::format("{:8}{:>10}{:>14}{:>18}{:>12}\n", "", "ms", "ns/particle", "M particles/s",
                      fmt::format("x {}", result.yardstick)));
    for (std::size_t row = 0; row < names.size(); ++row) {
        const double time = result.nanoseconds[row];
        print(fmt::format("{:8}{:10.3f}{:14.3f}{:18.1f}{:12.2f}\n", names[row], milliseconds(time), time,
                          1e3 / time, time / result.nanoseconds.back()));
    }
}

Result<> bench(const Arguments& arguments) {
    const auto effect = effect_to_time(arguments);
    if (!effect) return effect.error();
    std::unique_ptr<HeadlessContext> context;
    if (arguments.world.backend == BackendKind::gpu) {
        auto made = HeadlessContext::create();
        if (!made) return made.error();
        context = *std::move(made);
    }
    const auto result = measure(arguments, *effect, context ? &context->gl() : nullptr);
    if (!result) return result.error();
    report(arguments, *result);
    return {};
}

}  // namespace

Command bench_command() {
    const auto arguments = std::make_shared<Arguments>();
    return {
        .name = "bench",
        .summary = "Time an effect's step and frame on this machine",
        .examples = {"mote bench", "mote bench fire.toml --particles 200000 --instances 500 --json",
                     "mote bench --backend gpu --particles 16000000"},
        .options =
            with_world_options({effect_option(arguments->effect, false),
                                {"--particles", "N",
                                 "Scale the births to so many live particles in all (default: an effect's "
                                 "own; with no EFFECT, a fountain of 1000000)",
                                 count(arguments->particles, 1, limits::burst_count)},
                                {"--instances", "N", "Play so many, all moving (default: 1)",
                                 count(arguments->instances, 1, limits::instances)},
                                {"--json", "", "Print JSON in place of a table", flag(arguments->json)}},
                               arguments->world),
        .run = [arguments] { return bench(*arguments); },
    };
}

}  // namespace mote::program
