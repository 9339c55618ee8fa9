#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <memory>

#include <fmt/format.h>

#include <mote/limits.hpp>

#include "commands/commands.hpp"
#include "effect_argument.hpp"
#include "output.hpp"
#include "world_arguments.hpp"

namespace mote::program {
namespace {

constexpr double most_steps = 1e8;

struct Arguments {
    std::string effect;
    double time = 0;
    double dt = 1.0 / 60;
    bool hash = false;
    WorldArguments world;
};

void append_row(std::string& csv, const Particle& p) {
    std::array<char, 320> row;  // Two integers and fourteen floats of at most 15 characters.
    char* const last = &row.back();
    char* end = std::to_chars(row.data(), last, p.emitter).ptr;
    *end++ = ',';
    end = std::to_chars(end, last, p.id).ptr;
    for (const float value :
         {p.age, p.lifetime, p.position.x, p.position.y, p.position.z, p.velocity.x, p.velocity.y,
          p.velocity.z, p.size, p.rotation, p.color.r, p.color.g, p.color.b, p.color.a}) {
        *end++ = ',';
        end = std::to_chars(end, last, value, std::chars_format::general, 9).ptr;
    }
    csv.append(row.data(), end).push_back('\n');
}

/// Digits take far longer than particles, so threads each write a page of rows.
void print_csv(std::span<const Particle> particles, const ParallelFor& parallel_for) {
    constexpr std::size_t page_rows = 1024;
    std::vector<std::string> pages(parallel_for ? 64 : 1);
    const auto write_page = [&](std::size_t page) {
        pages[page].clear();
        const std::size_t end = std::min((page + 1) * page_rows, particles.size());
        for (std::size_t i = page * page_rows; i < end; ++i) append_row(pages[page], particles[i]);
    };

    print("emitter,id,age,lifetime,x,y,z,vx,vy,vz,size,rotation,r,g,b,a\n");
    while (!particles.empty()) {
        parallel_for ? parallel_for(pages.size(), write_page) : write_page(0);
        for (const std::string& page : pages) print(page);
        particles = particles.subspan(std::min(pages.size() * page_rows, particles.size()));
    }
}

/// Steps by `dt` from 0, and shortens the last step to land on `time`.
Result<> step_to(World& world, double time, double dt) {
    // The allowance keeps rounding in the division from adding a last step of no length.
    const auto steps = static_cast<std::uint64_t>(std::max(std::ceil(time / dt - 1e-9), 1.0));
    for (std::uint64_t step = 1; step < steps; ++step) {
        if (auto stepped = world.step(dt); !stepped) return stepped;
    }
    return world.step(std::max(time - static_cast<double>(steps - 1) * dt, 0.0));
}

Result<> dump(const Arguments& arguments) {
    const auto effect = open_effect(arguments.effect);
    if (!effect) return effect.error();
    auto world = make_world(arguments.world);
    if (!world) return world.error();
    const Instance instance = world->play(*effect, {.seed = arguments.world.seed, .keep = true});
    if (!instance) return world->play_error();
    if (auto stepped = step_to(*world, arguments.time, arguments.dt); !stepped) return stepped;
    const auto particles = world->particles(instance);
    if (!particles) return particles.error();

    if (arguments.hash) {
        print(fmt::format("{:016x}\n", hash(*particles)));
    } else {
        print_csv(*particles, lend_threads(arguments.world.threads));
    }
    return report_dropped_births(*world);
}

Result<> validate(const Arguments& arguments) {
    if (arguments.time / arguments.dt <= most_steps) return {};
    return Error{fmt::format("--time and --dt ask for more than {} steps; give a longer --dt", most_steps)};
}

}  // namespace

Command dump_command() {
    const auto arguments = std::make_shared<Arguments>();
    return {
        .name = "dump",
        .summary = "Print an effect's live particles at one moment, as CSV or as a hash",
        .examples = {"mote dump fountain --time 2 > particles.csv",
                     "mote dump fire.toml --time 1.5 --dt 0.001 --seed run-7:torch:3",
                     "mote dump fountain --time 2 --hash --isa scalar --threads 1"},
        .options = with_world_options(
            {effect_option(arguments->effect),
             {"--time", "T", "Seconds to play", number(arguments->time, 0, limits::step), true},
             {"--dt", "DT", "Seconds in a step; the last is shortened to land on T (default: 1/60)",
              number(arguments->dt, 1e-9, limits::step)},
             {"--hash", "", "Print one hash of the particles in place of them", flag(arguments->hash)}},
            arguments->world),
        .run = [arguments] { return dump(*arguments); },
        .validate = [arguments] { return validate(*arguments); },
    };
}

}  // namespace mote::program
