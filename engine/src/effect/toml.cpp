#define TOML_IMPLEMENTATION
#include "effect/toml.hpp"

#include <algorithm>
#include <optional>

#include <mote/limits.hpp>

#include "effect/files.hpp"
#include "effect/wording.hpp"

namespace mote {
namespace {

using wording::join;

struct Hazard {
    std::size_t offset;
    std::string message;
};

/// Finds the first thing that toml++ would handle badly. It overflows the stack on deep nesting, takes
/// quadratic time over dotted keys, and does not explain a letter that only looks like ASCII.
std::optional<Hazard> find_hazard(std::string_view text) {
    std::size_t brackets = 0;
    std::size_t parts = 1;
    std::size_t dotted = 0;
    for (std::size_t i = 0; i < text.size(); i += token_length(text.substr(i))) {
        const char letter = text[i];
        if (static_cast<unsigned char>(letter) >= 0x80) {
            return Hazard{i,
                          "only plain ASCII may stand outside quotes and comments; look for a curly quote, a "
                          "long dash or a no-break space"};
        }
        if (letter == '[' || letter == '{') ++brackets;
        if ((letter == ']' || letter == '}') && brackets > 0) --brackets;
        if (letter == '.') ++parts;
        if ((letter == '=' && parts > 1) || (letter == '.' && parts > 2)) ++dotted;
        if (dotted > limits::dotted_keys)
            return Hazard{i, join("the file has more dotted keys than the limit of ", limits::dotted_keys)};
        if (letter == '\n' || letter == ',' || letter == '=') parts = 1;
        if (std::max(brackets, parts) > limits::nesting) {
            return Hazard{i, join("this is nested too deeply; the limit is ", limits::nesting, " levels")};
        }
    }
    return std::nullopt;
}

toml::source_position position_after(std::string_view text) {
    toml::source_position position{1, 1};
    for (const char letter : text) {
        if ((static_cast<unsigned char>(letter) & 0xC0U) != 0x80) ++position.column;
        if (letter == '\n') position = {position.line + 1, 1};
    }
    return position;
}

}  // namespace

std::size_t token_length(std::string_view text) {
    const char first = text.front();
    if (first == '#') return std::min(text.find('\n'), text.size());
    if (first != '"' && first != '\'') return 1;
    const bool triple = text.starts_with(R"(""")") || text.starts_with("'''");
    const std::string_view quotes = text.substr(0, triple ? 3 : 1);
    for (std::size_t i = quotes.size(); i < text.size(); ++i) {
        if (text.substr(i).starts_with(quotes)) {
            // Triple quotes may hold two of their own right before the closing three.
            const std::string_view longest = text.substr(0, i + (triple ? 5 : 1));
            return std::min(longest.find_first_not_of(first, i), longest.size());
        }
        if (text[i] == '\n' && !triple) return i;
        if (text[i] == '\\' && first == '"') ++i;
    }
    return text.size();
}

Result<toml::table> parse_toml(std::string_view text, const std::string& path) {
    const auto error = [&](toml::source_position at, const std::string& message) {
        return Error{join(path, ":", at.line, ":", at.column, ": ", message)};
    };
    if (text.size() > limits::effect_bytes) {
        return error({1, 1}, join("the file is larger than the limit of ", limits::effect_bytes, " bytes"));
    }
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") || text.substr(0, 2).find('\0') < 2) {
        return error({1, 1}, "this looks like UTF-16; save the file as UTF-8");
    }
    if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());

    const std::optional<Hazard> hazard = find_hazard(text);
    if (hazard) text = text.substr(0, hazard->offset);
    // The "?" forces an error on the hazard's line. An error on an earlier line is reported instead.
    toml::parse_result parsed = toml::parse(join(text, hazard ? "?" : ""));
    if (hazard && (parsed || parsed.error().source().begin.line >= position_after(text).line)) {
        return error(position_after(text), hazard->message);
    }
    if (!parsed) {
        const toml::source_position at = parsed.error().source().begin;
        std::string message(parsed.error().description());
        // For a bad byte, toml++ gives the place of the letter before it.
        if (message.find("utf-8") != std::string::npos) {
            return error({at.line, at.column + 1}, "this is not UTF-8; save the file as UTF-8");
        }
        std::erase_if(message, wording::is_control);
        if (message.starts_with("Error ")) message[0] = 'e';
        return error(at, message);
    }
    return std::move(parsed).table();
}

}  // namespace mote
