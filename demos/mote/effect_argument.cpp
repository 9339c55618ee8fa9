#include "effect_argument.hpp"

#include <filesystem>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "embedded/effects.hpp"

namespace mote::program {
namespace {

std::string_view stem(std::string_view file) {
    return file.substr(0, file.rfind('.'));
}

}  // namespace

std::vector<std::string> built_in_names() {
    std::vector<std::string> names;
    for (const auto& [file, text] : embedded::effects::files) names.emplace_back(stem(file));
    return names;
}

std::optional<std::string_view> built_in_text(std::string_view name) {
    for (const auto& [file, text] : embedded::effects::files) {
        if (stem(file) == name) return text;
    }
    return std::nullopt;
}

bool names_a_file(const std::string& argument) {
    std::error_code ignored;
    return !built_in_text(argument) || std::filesystem::is_regular_file(argument, ignored);
}

Result<Effect> open_effect(const std::string& argument) {
    if (!names_a_file(argument)) return parse_effect(*built_in_text(argument), argument + ".toml");

    std::error_code ignored;
    const bool bare_name = argument.find_first_of("./") == std::string::npos;
    if (bare_name && !std::filesystem::exists(argument, ignored)) {
        return Error{fmt::format("\"{}\" is neither a file nor a built-in effect; those are {}", argument,
                                 fmt::join(built_in_names(), ", ")),
                     Error::Kind::io};
    }
    return load_effect(argument);
}

Option effect_option(std::string& target, bool required) {
    return {.name = "EFFECT",
            .help = "A file, or a built-in effect (\"mote info\" lists them)",
            .read = text(target),
            .required = required};
}

}  // namespace mote::program
