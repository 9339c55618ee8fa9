#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <memory>

#include <fmt/format.h>

#include <mote/random.hpp>

#include "commands/commands.hpp"
#include "commands/sampler.hpp"
#include "output.hpp"
#include "plot/histogram.hpp"

namespace mote::program {
namespace {

using random::Algorithm;
using random::Generator;

constexpr std::uint64_t usual_lines = 10;
constexpr std::uint64_t usual_histogram_values = 60'000;
constexpr std::uint64_t usual_columns = 320;
constexpr std::uint64_t most_histogram_values = 10'000'000'000;

enum class Format { real, u32, fraction, raw };

struct NamedDistribution {
    std::string name = "uniform";
    std::optional<Distribution> shape = Distribution::uniform;  ///< None for the true normal.
};

struct Arguments {
    random::GeneratorOptions generator;
    bool fresh_seed = false;
    std::uint64_t skip = 0;
    std::optional<NamedDistribution> distribution;
    std::optional<std::array<float, 2>> range;
    std::vector<CurvePoint> density;
    std::optional<std::uint64_t> count;
    Format format = Format::real;
    std::optional<std::filesystem::path> histogram;
    std::optional<std::uint64_t> columns;
};

/// Numbers with commas, spaces or brackets between them, so that a list can be pasted from an effect file.
Result<std::vector<float>> parse_list(const std::string& text) {
    constexpr const char* separators = ", \t\r\n[]";
    std::vector<float> numbers;
    for (std::size_t start = text.find_first_not_of(separators); start != std::string::npos;) {
        const std::size_t end = text.find_first_of(separators, start);
        const auto number = parse_number(text.substr(start, end - start), -1e38, 1e38);
        if (!number) return number.error();
        numbers.push_back(static_cast<float>(*number));
        start = text.find_first_not_of(separators, end);
    }
    return numbers;
}

Result<std::array<float, 2>> parse_range(const std::string& text) {
    const auto ends = parse_list(text);
    if (!ends) return ends.error();
    if (ends->size() == 2 && ends->front() < ends->back()) return std::array{ends->front(), ends->back()};
    return Error{fmt::format("expected a low end and a higher one, such as 0,10, not \"{}\"", text)};
}

Result<std::vector<CurvePoint>> parse_points(const std::string& text) {
    const auto numbers = parse_list(text);
    if (!numbers) return numbers.error();
    if (numbers->empty() || numbers->size() % 2 != 0) {
        return Error{"expected pairs of a place and a height, such as \"[[0, 0], [0.2, 1], [1, 0]]\""};
    }
    std::vector<CurvePoint> points;
    for (std::size_t i = 0; i < numbers->size(); i += 2) points.push_back({(*numbers)[i], (*numbers)[i + 1]});
    return points;
}

NamedDistribution distribution_of(const Arguments& arguments) {
    const NamedDistribution curve{"curve", Distribution::curve};
    return arguments.distribution.value_or(arguments.density.empty() ? NamedDistribution{} : curve);
}

Result<> validate(const Arguments& arguments) {
    const auto shape = distribution_of(arguments).shape;
    const bool shapes_values = shape != Distribution::uniform || arguments.range || arguments.histogram;
    const std::uint64_t count = arguments.count.value_or(1);
    if (arguments.fresh_seed && arguments.generator.seed)
        return Error{"give --seed or --fresh-seed, not both"};
    if (arguments.format != Format::real && shapes_values) {
        return Error{"--distribution, --density, --range and --histogram need --format float"};
    }
    if ((shape == Distribution::curve) == arguments.density.empty()) {
        return Error{"--distribution curve goes with --density, such as \"[[0, 0], [0.2, 1], [1, 0]]\""};
    }
    if (!shape && arguments.range) return Error{"normal has no ends; for a --range, use gaussian"};
    if (arguments.columns && !arguments.histogram) return Error{"--columns needs --histogram"};
    if (arguments.histogram && (count == 0 || count > most_histogram_values)) {
        return Error{fmt::format("a histogram takes a --count from 1 to {}", most_histogram_values)};
    }
    return {};
}

Result<Generator> make_generator(const Arguments& arguments) {
    random::GeneratorOptions options = arguments.generator;
    const bool is_small = options.algorithm != Algorithm::philox;
    if (arguments.fresh_seed) {
        const auto fresh = Seed::fresh();
        if (!fresh) return fresh.error();
        const std::uint32_t odd = options.algorithm == Algorithm::lcg87103 ? 1 : 0;
        options.seed = is_small ? fresh->state() | odd : fresh->key();
        fmt::print(stderr, "seed {}\n", options.seed->key());
    }
    const Seed seed = options.seed.value_or(Seed());
    if (const bool is_number = seed == Seed(seed.key()); is_small && is_number && seed.key() > UINT32_MAX) {
        return Error{fmt::format("the seed of {} is its 32-bit state, so it must be at most {}",
                                 name(options.algorithm), UINT32_MAX)};
    }
    auto generator = Generator::create(options);
    if (generator) generator->jump(arguments.skip);
    return generator;
}

/// Passes `visit` room for `count` values in all, a piece at a time.
template <class Value>
void in_pieces(std::uint64_t count, auto visit) {
    std::vector<Value> piece(16384);
    for (; count > 0; count -= piece.size()) {
        piece.resize(std::min<std::uint64_t>(count, piece.size()));
        visit(std::span(piece));
    }
}

/// One a line, each with the fewest digits that read back as the same value.
template <class Value>
void print_lines(std::uint64_t count, auto fill) {
    std::string text;
    in_pieces<Value>(count, [&](std::span<Value> values) {
        fill(values);
        text.resize(values.size() * 32);
        char* end = text.data();
        for (const Value value : values) {
            end = std::to_chars(end, end + 31, value).ptr;
            *end++ = '\n';
        }
        print({text.data(), end});
    });
}

Result<> print_raw(Generator& generator, std::optional<std::uint64_t> count) {
    if (isatty(STDOUT_FILENO) != 0)
        return Error{"raw bytes would garble a terminal; send them to a pipe or a file"};
    in_pieces<std::uint32_t>(count.value_or(UINT64_MAX), [&](std::span<std::uint32_t> words) {
        generator.fill(words);
        print({reinterpret_cast<const char*>(words.data()), words.size_bytes()});
    });
    return {};
}

Result<> draw_histogram(const Arguments& arguments, Generator& generator, const Sampler& sampler) {
    if (auto writable = check_writable(*arguments.histogram); !writable) return writable;
    const std::uint64_t count = arguments.count.value_or(usual_histogram_values);
    const std::size_t columns = arguments.columns.value_or(usual_columns);
    Histogram histogram{
        .title = distribution_of(arguments).name,
        .caption = fmt::format("{} values in {} columns; {}, seed {}", with_commas(count), columns,
                               name(generator.state().algorithm), generator.state().seed),
        .low = sampler.low(),
        .high = sampler.high(),
        .counts = std::vector<std::uint64_t>(columns)};

    const double span = histogram.high - histogram.low;
    const auto across = static_cast<double>(columns);
    in_pieces<float>(count, [&](std::span<float> values) {
        sampler.fill(generator, values);
        for (const float value : values) {
            if (value < histogram.low || value > histogram.high) continue;
            const auto column = static_cast<std::size_t>((value - histogram.low) * across / span);
            ++histogram.counts[std::min(column, columns - 1)];
        }
    });
    const auto below = [&](std::size_t edge) {
        return static_cast<double>(count) *
               sampler.cdf(histogram.low + span * static_cast<double>(edge) / across);
    };
    for (std::size_t i = 0; i < columns; ++i) histogram.expected.push_back(below(i + 1) - below(i));

    const std::uint64_t tallest = std::ranges::max(histogram.counts);
    const double percent = 100 / static_cast<double>(count);
    histogram.finding =
        fmt::format("tallest column: {} ({:.2f}%; exact {:.2f}%)", tallest,
                    static_cast<double>(tallest) * percent, std::ranges::max(histogram.expected) * percent);
    if (auto written = write_png(*arguments.histogram, plot(histogram)); !written) return written;
    print(histogram.finding + '\n');
    return {};
}

Result<> run(const Arguments& arguments) {
    auto generator = make_generator(arguments);
    if (!generator) return generator.error();
    const auto shape = distribution_of(arguments).shape;
    const float reach = shape ? 1 : 4;
    const auto [low, high] = arguments.range.value_or(std::array{-reach, reach});
    const auto sampler = Sampler::create(shape, arguments.density, low, high);
    if (!sampler) return sampler.error();
    if (arguments.histogram) return draw_histogram(arguments, *generator, *sampler);

    const std::uint64_t lines = arguments.count.value_or(usual_lines);
    switch (arguments.format) {
    case Format::real:
        print_lines<float>(lines, [&](auto values) { sampler->fill(*generator, values); });
        break;
    case Format::u32: print_lines<std::uint32_t>(lines, [&](auto words) { generator->fill(words); }); break;
    case Format::fraction:
        print_lines<double>(lines, [&](auto values) {
            for (double& value : values) value = generator->fraction();
        });
        break;
    case Format::raw: return print_raw(*generator, arguments.count);
    }
    return {};
}

std::vector<Option> options_for(Arguments& arguments) {
    std::vector<std::pair<std::string, Algorithm>> algorithms;
    for (const Algorithm algorithm : {Algorithm::philox, Algorithm::mulberry32, Algorithm::lcg87103}) {
        algorithms.emplace_back(name(algorithm), algorithm);
    }
    std::vector<std::pair<std::string, NamedDistribution>> distributions;
    for (const NamedDistribution& named : {NamedDistribution{},
                                           {"pinch", Distribution::pinch},
                                           {"bowl", Distribution::bowl},
                                           {"cubic", Distribution::cubic},
                                           {"gaussian", Distribution::gaussian},
                                           {"curve", Distribution::curve},
                                           {"normal", std::nullopt}}) {
        distributions.emplace_back(named.name, named);
    }
    return {
        {"--generator", "NAME", "philox, mulberry32 or lcg87103 (default: philox)",
         choice<Algorithm>(arguments.generator.algorithm, algorithms)},
        seed_option(arguments.generator.seed),
        {"--fresh-seed", "", "Take a seed from the system, and say on stderr which",
         flag(arguments.fresh_seed)},
        {"--skip", "N", "Jump over the first N values", count(arguments.skip, 0, UINT64_MAX)},
        {"--distribution", "D",
         "uniform (default), pinch, bowl, cubic, gaussian, curve, or the endless normal",
         choice<NamedDistribution>(arguments.distribution, distributions)},
        {"--range", "LOW,HIGH", "The ends of the distribution (default: -1,1)",
         parsed(arguments.range, parse_range)},
        {"--density", "POINTS", "A curve's [place from 0 to 1, height] pairs, as in an effect file",
         parsed(arguments.density, parse_points)},
        {"--count", "N", "How many values (default: 10; 60000 in a histogram; endless when raw)",
         count(arguments.count, 0, UINT64_MAX)},
        {"--format", "FORMAT", "float (default), u32, fraction (u32 / 2^32), or raw little-endian words",
         choice<Format>(arguments.format, {{"float", Format::real},
                                           {"u32", Format::u32},
                                           {"fraction", Format::fraction},
                                           {"raw", Format::raw}})},
        {"--histogram", "FILE.png", "Plot the values under their exact density",
         parsed(arguments.histogram, parse_png_path)},
        {"--columns", "N", "Columns in the histogram (default: 320)",
         count(arguments.columns, 2, most_histogram_columns)},
        isa_option(arguments.generator.isa),
    };
}

}  // namespace

Command random_command() {
    const auto arguments = std::make_shared<Arguments>();
    return {
        .name = "random",
        .summary = "Print random values, or plot their histogram",
        .examples = {"mote random --distribution pinch --histogram pinch.png",
                     "mote random --distribution gaussian --range 150,200 --count 5 --fresh-seed",
                     "mote random --density \"[[0, 0], [0.2, 1], [1, 0]]\" --histogram curve.png",
                     "mote random --generator mulberry32 --seed run-7:floor:3:stream:layout --format u32",
                     "mote random --format raw | dieharder -g 200 -a"},
        .options = options_for(*arguments),
        .run = [arguments] { return run(*arguments); },
        .validate = [arguments] { return validate(*arguments); },
    };
}

}  // namespace mote::program
