#include "command.hpp"

#include <charconv>

#include <fmt/format.h>

namespace mote::program {
namespace {

template <class T>
Result<T> parse_between(const std::string& text, T low, T high, const char* kind) {
    T value{};
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (error == std::errc{} && stop == end && value >= low && value <= high) return value;
    return Error{fmt::format("expected {} from {} to {}, not \"{}\"", kind, low, high, text)};
}

}  // namespace

Result<double> parse_number(const std::string& text, double low, double high) {
    return parse_between(text, low, high, "a number");
}

Result<std::uint64_t> parse_count(const std::string& text, std::uint64_t low, std::uint64_t high) {
    return parse_between(text, low, high, "a whole number");
}

Result<glm::ivec2> parse_picture_size(const std::string& text) {
    constexpr int longest_side = 8192;
    constexpr int most_pixels = 7680 * 4320;
    const std::size_t cross = text.find_first_of("xX");
    const auto width = parse_count(text.substr(0, cross), 1, longest_side);
    const auto height =
        parse_count(cross == std::string::npos ? "" : text.substr(cross + 1), 1, longest_side);
    if (width && height && *width * *height <= most_pixels) return glm::ivec2(*width, *height);
    return Error{
        fmt::format("expected a size such as 1280x720, with sides from 1 to {} and no more pixels than "
                    "7680x4320, not \"{}\"",
                    longest_side, text)};
}

Option seed_option(std::optional<Seed>& target) {
    return {"--seed", "SEED", "A number, any text, or a seed address such as run-7:torch:3",
            parsed(target, Seed::parse)};
}

Option isa_option(std::optional<Isa>& target) {
    std::vector<std::pair<std::string, Isa>> isas;
    for (const Isa isa : {Isa::scalar, Isa::sse2, Isa::avx2, Isa::avx512, Isa::neon}) {
        isas.emplace_back(name(isa), isa);
    }
    return {"--isa", "NAME", "scalar, sse2, avx2, avx512 or neon (default: the fastest here)",
            choice<Isa>(target, isas)};
}

}  // namespace mote::program
