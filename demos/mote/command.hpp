#pragma once

// How a command describes itself. Only command_line.cpp sees CLI11, which is slow to compile.

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <glm/vec2.hpp>

#include <mote/isa.hpp>
#include <mote/random/seed.hpp>
#include <mote/result.hpp>

namespace mote::program {

struct Option {
    std::string name;   ///< "--time", "-o,--output", or "EFFECT" for an argument with no dashes.
    std::string value;  ///< What the help calls its value, such as "T". A flag has none.
    std::string help;   ///< Says the default, where there is one.
    /// Stores the value. An error is bad usage, and says what would be right.
    std::function<Result<>(const std::string& text)> read;
    bool required = false;
    bool repeated = false;  ///< Takes any number of values, and `read` is called for each.
};

struct Command {
    std::string name;
    std::string summary;
    std::vector<std::string> examples;  ///< Whole command lines.
    std::vector<Option> options;
    std::function<Result<>()> run;       ///< An error goes to stderr as it is, and the exit status is 1.
    std::function<Result<>()> validate;  ///< Optional: refuses options that conflict, as bad usage.
};

/// Runs the command that the arguments name, and returns the exit status.
int run_command_line(std::span<const Command> commands, int argc, const char* const* argv);

// Readers for Option::read. Each keeps a reference to `target`, which may be a std::optional.

using Reader = decltype(Option::read);

Result<double> parse_number(const std::string& text, double low, double high);
Result<std::uint64_t> parse_count(const std::string& text, std::uint64_t low, std::uint64_t high);
/// As in "1280x720".
Result<glm::ivec2> parse_picture_size(const std::string& text);

/// Stores what `parse` makes of the text.
template <class Target, class Parse>
Reader parsed(Target& target, Parse parse) {
    return [&target, parse = std::move(parse)](const std::string& text) -> Result<> {
        auto value = parse(text);
        if (!value) return value.error();
        target = *std::move(value);
        return {};
    };
}

inline Reader flag(bool& target) {
    return parsed(target, [](const std::string&) { return Result<bool>(true); });
}

template <class Target>
Reader text(Target& target) {
    return parsed(target, [](const std::string& text) { return Result<std::string>(text); });
}

template <class Target>
Reader number(Target& target, double low, double high) {
    return parsed(target, [=](const std::string& text) { return parse_number(text, low, high); });
}

/// A whole number. `high` must fit the target.
template <class Target>
Reader count(Target& target, std::uint64_t low, std::uint64_t high) {
    return parsed(target, [=](const std::string& text) { return parse_count(text, low, high); });
}

/// One of a few words: `choice<Format>(format, {{"float", Format::real}, {"raw", Format::raw}})`.
template <class T, class Target>
Reader choice(Target& target, std::vector<std::pair<std::string, T>> choices) {
    return parsed(target, [choices = std::move(choices)](const std::string& text) -> Result<T> {
        std::string words;
        for (const auto& [word, value] : choices) {
            if (word == text) return value;
            words += (words.empty() ? "" : ", ") + word;
        }
        return Error{"expected one of " + words + ", not \"" + text + "\""};
    });
}

Option seed_option(std::optional<Seed>& target);
Option isa_option(std::optional<Isa>& target);

}  // namespace mote::program
