#pragma once

// The pieces that messages and effect files are made of. None of them depends on the locale.

#include <concepts>
#include <span>
#include <string>
#include <string_view>

namespace mote::wording {

/// The shortest digits that read back as the same value, in a form that TOML and JSON accept.
std::string number(double value);
std::string number(float value);

/// Two digits.
std::string hex(unsigned char byte);

constexpr bool is_control(unsigned char code) {
    return code < 0x20 || code == 0x7f;
}

/// A TOML string. Control characters are escaped, so it is also safe for a terminal.
std::string quote(std::string_view text);

/// Joins text and numbers.
template <class... Parts>
std::string join(const Parts&... parts) {
    std::string result;
    const auto append = [&]<class Part>(const Part& part) {
        if constexpr (std::floating_point<Part>) {
            result += number(part);
        } else if constexpr (std::integral<Part>) {
            result += std::to_string(part);
        } else {
            result += part;
        }
    };
    (append(parts), ...);
    return result;
}

/// Changes ASCII letters only.
std::string lower_case(std::string_view word);

/// `"a", "b" or "c"`.
std::string one_of(std::span<const std::string_view> words);

/// The known word that `word` is most likely a typo of, or an empty one if none is near.
std::string_view nearest(std::string_view word, std::span<const std::string_view> known);

/// `; did you mean "a"?`, or else `; expected "a", "b" or "c"`.
std::string suggestion(std::string_view word, std::span<const std::string_view> known);

}  // namespace mote::wording
