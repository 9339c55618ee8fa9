#include <fmt/format.h>
#include <fmt/ranges.h>

#include <mote/isa.hpp>

#include "commands.hpp"
#include "output.hpp"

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
