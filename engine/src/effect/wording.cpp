#include "effect/wording.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <vector>

namespace mote::wording {
namespace {

template <class T>
std::string shortest(T value) {
    const T size = std::abs(value);
    const bool everyday = size == 0 || (size > 1e-7 && size < 1e12);
    char digits[48];
    const auto form = everyday ? std::chars_format::fixed : std::chars_format::scientific;
    return {digits, std::to_chars(std::begin(digits), std::end(digits), value, form).ptr};
}

/// Insertions, deletions, changes and swaps of neighbours (optimal string alignment).
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> before(b.size() + 1), above(b.size() + 1), row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        before.swap(above);
        above.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] != b[j - 1])});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = std::min(row[j], before[j - 2] + 1);
            }
        }
    }
    return row.back();
}

}  // namespace

std::string number(double value) {
    return shortest(value);
}

std::string number(float value) {
    // A reader rounds twice, to double and then to float. Of all floats, that changes only this one.
    constexpr float rounds_twice = 7.038531e-26f;
    return std::abs(value) == rounds_twice ? shortest<double>(value) : shortest(value);
}

std::string hex(unsigned char byte) {
    char digits[3];
    std::snprintf(digits, sizeof digits, "%02x", byte);
    return digits;
}

std::string quote(std::string_view text) {
    std::string result = "\"";
    for (const char letter : text) {
        if (is_control(letter)) {
            result += "\\u00" + hex(letter);
            continue;
        }
        if (letter == '"' || letter == '\\') result += '\\';
        result += letter;
    }
    return result + '"';
}

std::string lower_case(std::string_view word) {
    std::string result(word);
    for (char& letter : result) {
        if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    }
    return result;
}

std::string one_of(std::span<const std::string_view> words) {
    std::string result;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (i > 0) result += i + 1 < words.size() ? ", " : " or ";
        result += quote(words[i]);
    }
    return result;
}

std::string_view nearest(std::string_view word, std::span<const std::string_view> known) {
    constexpr std::size_t longest_compared = 40;
    const std::string typed = lower_case(word.substr(0, longest_compared));
    const std::size_t tolerance = std::max<std::size_t>(1, (typed.size() + 1) / 3);
    std::string_view best;
    std::size_t least = tolerance + 2;
    for (const std::string_view name : known) {
        const std::string candidate = lower_case(name.substr(0, longest_compared));
        std::size_t distance = edit_distance(typed, candidate);
        // A word that is part of another, as "life" is of "lifetime", is the last resort.
        const bool part = std::min(typed.size(), candidate.size()) >= 3 &&
                          (candidate.starts_with(typed) || typed.find(candidate) != std::string::npos);
        if (distance > tolerance) distance = part ? tolerance + 1 : least;
        if (distance < least) {
            least = distance;
            best = name;
        }
    }
    return best;
}

std::string suggestion(std::string_view word, std::span<const std::string_view> known) {
    constexpr std::size_t most_listed = 12;
    const std::string_view near = nearest(word, known);
    if (!near.empty()) return join("; did you mean ", quote(near), "?");
    return known.empty() || known.size() > most_listed ? "" : join("; expected ", one_of(known));
}

}  // namespace mote::wording
