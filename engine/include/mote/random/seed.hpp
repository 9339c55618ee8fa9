#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <mote/result.hpp>

#include <mote/detail/begin.h>

namespace mote {

/// Where a generator or an effect instance starts: a number, some text or a seed address.
class Seed {
public:
    constexpr Seed(std::uint64_t number = 0) : key_(number), state_(static_cast<std::uint32_t>(number)) {}

    /// Hashes UTF-8 text, whatever it holds: Seed("42") is not Seed(42). To have it checked, use parse.
    explicit Seed(std::string_view text);

    /// Reads what a user typed. Digits alone are a number; anything else is a text seed or a seed address.
    static Result<Seed> parse(std::string_view text);

    /// A number from the system's entropy. Keep its key() to repeat the run.
    static Result<Seed> fresh();

    /// Philox's key: the number itself, or a 64-bit hash of the text.
    constexpr std::uint64_t key() const { return key_; }

    /// The first state of a 32-bit generator: the number's low half, or the text's FNV-1a hash.
    constexpr std::uint32_t state() const { return state_; }

    bool operator==(const Seed&) const = default;

private:
    std::uint64_t key_;
    std::uint32_t state_;
};

/// An OpenGDD seed address, which gives each part of a game its own numbers whatever was drawn elsewhere.
/// `{"run-7", {{"floor", 3}}, "layout"}` is `run-7:floor:3:stream:layout`.
struct SeedAddress {
    struct Part {
        std::string unit;  ///< Lowercase kebab-case, and not "stream".
        std::int64_t index = 0;

        bool operator==(const Part&) const = default;
    };

    std::string root;           ///< Any text without a colon.
    std::vector<Part> parts{};  ///< From the outside in.
    std::string stream{};       ///< Lowercase kebab-case, or empty for none.

    static Result<SeedAddress> parse(std::string_view text);

    /// These two fail when a field breaks its rule.
    Result<std::string> text() const;
    Result<Seed> seed() const;

    bool operator==(const SeedAddress&) const = default;
};

}  // namespace mote

#include <mote/detail/end.h>
