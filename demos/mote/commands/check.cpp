#include <cstdio>
#include <memory>

#include "commands/commands.hpp"
#include "effect_argument.hpp"
#include "output.hpp"

namespace mote::program {
namespace {

Result<> check(const std::vector<std::string>& effects) {
    std::string passed;
    std::string mistakes;
    for (const std::string& argument : effects) {
        if (const auto effect = open_effect(argument)) {
            passed += argument + ": ok\n";
        } else {
            mistakes += (mistakes.empty() ? "" : "\n") + effect.error().message;
        }
    }
    if (mistakes.empty()) {
        print(passed);
        return {};
    }
    // Unchecked, so that a closed pipe cannot end the command as a success.
    std::fputs(passed.c_str(), stdout);
    return Error{mistakes};
}

}  // namespace

Command check_command() {
    const auto effects = std::make_shared<std::vector<std::string>>();
    const Reader add = [effects](const std::string& argument) -> Result<> {
        effects->push_back(argument);
        return {};
    };
    return {
        .name = "check",
        .summary = "Report every mistake in effect files, as file:line:column: message",
        .examples = {"mote check fire.toml", "mote check effects/*.toml"},
        .options = {{.name = "EFFECT",
                     .help = "Files, or built-in effects",
                     .read = add,
                     .required = true,
                     .repeated = true}},
        .run = [effects] { return check(*effects); },
    };
}

}  // namespace mote::program
