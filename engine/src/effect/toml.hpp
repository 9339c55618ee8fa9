#pragma once

// toml++, compiled in under a namespace of its own, so that it cannot clash with a host's copy.

#include <string>
#include <string_view>

#include <mote/result.hpp>

namespace mote {

/// toml++'s test for white space beyond ASCII is undefined for some letters, such as é. TOML has no such
/// white space, so the macro below sends its calls here. In toml++'s own definition, the added argument
/// reads as a parameter, which leaves that one an unused overload.
struct AsciiSpacesOnly {};
constexpr bool is_non_ascii_horizontal_whitespace(char32_t, AsciiSpacesOnly) {
    return false;
}

}  // namespace mote

#define is_non_ascii_horizontal_whitespace(c) is_non_ascii_horizontal_whitespace(c, mote::AsciiSpacesOnly())
#define toml mote_toml
#define TOML_HEADER_ONLY 0
#define TOML_SHARED_LIB 0
#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
#define TOML_ENABLE_WINDOWS_COMPAT 0
// Some bad files break toml++'s assertions on their way to an error. With NDEBUG those become assumptions for
// the optimiser, and without it they abort.
#define TOML_ASSERT(condition) static_assert(true)
#pragma push_macro("NDEBUG")
#undef NDEBUG
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")
#undef is_non_ascii_horizontal_whitespace

namespace mote {

/// Parses within the limits of size and nesting. An error is `path:line:column: message`.
Result<toml::table> parse_toml(std::string_view text, const std::string& path);

/// The length of the string or comment that `text` starts with, and otherwise 1.
std::size_t token_length(std::string_view text);

}  // namespace mote
