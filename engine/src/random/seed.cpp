#include <mote/random/seed.hpp>

#include <algorithm>
#include <charconv>
#include <exception>
#include <optional>
#include <random>

#include "random/keys.hpp"

namespace mote {
namespace {

constexpr std::string_view stream_mark = "stream";

/// In quotes, on one line and cut short, so that any input makes a readable message.
std::string quote(std::string_view text) {
    std::size_t length = std::min<std::size_t>(text.size(), 80);
    const auto inside_a_character = [&] { return (static_cast<unsigned char>(text[length]) >> 6U) == 2; };
    while (length > 0 && length < text.size() && inside_a_character()) --length;
    std::string shown(text.substr(0, length));
    std::ranges::replace_if(shown, [](unsigned char byte) { return byte < ' '; }, '?');
    return '"' + shown + (length < text.size() ? "...\"" : "\"");
}

bool is_digits(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

template <class Integer>
std::optional<Integer> read_integer(std::string_view digits) {
    Integer value = 0;
    const auto read = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return read.ec == std::errc{} ? std::optional(value) : std::nullopt;
}

Result<> check_name(const std::string& role, std::string_view name) {
    constexpr auto nowhere = std::string_view::npos;
    if (!name.empty() && name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == nowhere &&
        name.front() != '-' && name.back() != '-' && name.find("--") == nowhere) {
        return {};
    }
    return Error{role + " " + quote(name) + " must be lowercase kebab-case, like \"boss-room\""};
}

Result<> check_root(std::string_view root) {
    if (root.empty()) return Error{"it must begin with a text seed, like \"run-7\""};
    if (root.find(':') == std::string_view::npos) return {};
    return Error{"the text seed " + quote(root) + " must not hold a colon"};
}

Result<std::int64_t> read_index(std::string_view text) {
    const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
    if (!is_digits(digits) || (digits.front() == '0' && text != "0")) {
        return Error{"index " + quote(text) + " must be an integer without \"+\", leading zeros or \"-0\""};
    }
    if (const auto index = read_integer<std::int64_t>(text)) return *index;
    return Error{"index " + quote(text) + " must fit in a signed 64-bit integer"};
}

Result<SeedAddress> read_address(std::string_view rest) {
    bool more = true;
    const auto next_field = [&] {
        const std::string_view field = rest.substr(0, rest.find(':'));
        more = field.size() < rest.size();
        rest.remove_prefix(field.size() + (more ? 1 : 0));
        return field;
    };

    SeedAddress address{std::string(next_field())};
    if (const auto root = check_root(address.root); !root) return root.error();
    while (more) {
        if (!address.stream.empty()) return Error{"nothing may follow stream " + quote(address.stream)};
        const std::string unit(next_field());
        if (const auto name = check_name("unit", unit); !name) return name.error();
        if (unit == stream_mark) {
            if (!more) return Error{"\"stream\" needs a name after it, like \":stream:layout\""};
            address.stream = next_field();
            if (const auto name = check_name("stream name", address.stream); !name) return name.error();
        } else {
            if (!more) return Error{"unit " + quote(unit) + " needs an index after it, like \":floor:3\""};
            const auto index = read_index(next_field());
            if (!index) return index.error();
            address.parts.push_back({unit, *index});
        }
    }
    return address;
}

Result<std::string> write_address(const SeedAddress& address) {
    if (const auto root = check_root(address.root); !root) return root.error();
    std::string text = address.root;
    for (const SeedAddress::Part& part : address.parts) {
        if (const auto name = check_name("unit", part.unit); !name) return name.error();
        if (part.unit == stream_mark) return Error{"\"stream\" marks a stream's name and cannot be a unit"};
        text += ':' + part.unit + ':' + std::to_string(part.index);
    }
    if (address.stream.empty()) return text;
    if (const auto name = check_name("stream name", address.stream); !name) return name.error();
    return text + ":stream:" + address.stream;
}

}  // namespace

Seed::Seed(std::string_view text)
    : key_(random::hash_text(text)), state_(random::fnv1a<std::uint32_t>(text, 0x811C9DC5U, 0x01000193U)) {}

Result<Seed> Seed::parse(std::string_view text) {
    if (text.empty()) return Error{"the seed is empty; give a number, some text or a seed address"};
    if (is_digits(text)) {
        if (const auto number = read_integer<std::uint64_t>(text)) return Seed(*number);
        return Error{"seed " + quote(text) + " is past the largest number, 18446744073709551615"};
    }
    if (const auto address = SeedAddress::parse(text); !address) return address.error();
    return Seed(text);
}

Result<Seed> Seed::fresh() {
    try {
        std::random_device device;
        return Seed(std::uniform_int_distribution<std::uint64_t>()(device));
    } catch (const std::exception& failure) {
        return Error{std::string("the system gave no random seed: ") + failure.what(), Error::Kind::io};
    }
}

Result<SeedAddress> SeedAddress::parse(std::string_view text) {
    auto address = read_address(text);
    if (!address) return Error{"seed address " + quote(text) + ": " + address.error().message};
    return address;
}

Result<std::string> SeedAddress::text() const {
    auto written = write_address(*this);
    if (!written) return Error{"seed address: " + written.error().message};
    return written;
}

Result<Seed> SeedAddress::seed() const {
    const auto written = text();
    if (!written) return written.error();
    return Seed(*written);
}

}  // namespace mote
