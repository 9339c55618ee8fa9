#include <fmt/format.h>
#include <fmt/ranges.h>

#include <mote/isa.hpp>

#include "commands/commands.hpp"
#include "effect_argument.hpp"
#include "headless/headless.hpp"
#include "output.hpp"
#include "world_arguments.hpp"

namespace mote::program {
namespace {

void print_row(std::string_view label, std::string_view value) {
    print(fmt::format("{:<18}{}\n", label, value));
}

Result<> info() {
    print_row("version", MOTE_VERSION);
    std::vector<std::string_view> isas;
    for (const Isa isa : supported_isas()) isas.push_back(name(isa));
    print_row("instruction sets", fmt::format("{} (default: {})", fmt::join(isas, " "), name(best_isa())));

    const auto context = HeadlessContext::create();
    if (context) {
        print_row("GL renderer", (*context)->gl().text(GL_RENDERER));
        print_row("GL version", (*context)->gl().text(GL_VERSION));
    } else {
        print_row("GL renderer", "none (" + context.error().message + ")");
    }
    const auto on_gpu = make_world({.backend = BackendKind::gpu});
    print_row("back ends", on_gpu ? "cpu gpu" : "cpu (" + on_gpu.error().message + ")");
    print_row("built-in effects", fmt::format("{}", fmt::join(built_in_names(), " ")));
    return {};
}

}  // namespace

Command info_command() {
    return {
        .name = "info",
        .summary = "Show the version, instruction sets, OpenGL renderer, back ends and built-in effects",
        .examples = {"mote info"},
        .run = info,
    };
}

}  // namespace mote::program
