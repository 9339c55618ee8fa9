#include "random/tables.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>

#include "random/shaping.hpp"

namespace mote::random {
namespace {

/// Splits `total` in proportion to the weights, and pads the result to a power of two, at least 2.
/// Rounding the running sum keeps the total exact and leaves nothing for a zero weight.
std::vector<std::uint64_t> apportion(std::span<const double> weights, std::uint64_t total) {
    const double largest = std::ranges::max(weights);  // Dividing by it keeps the sum finite.
    double sum = 0;
    for (const double weight : weights) sum += weight / largest;

    std::vector<std::uint64_t> shares(std::bit_ceil(std::max<std::size_t>(weights.size(), 2)));
    double running = 0;
    std::uint64_t given = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        running += weights[i] / largest;
        shares[i] =
            static_cast<std::uint64_t>(std::llround(running / sum * static_cast<double>(total))) - given;
        given += shares[i];
    }
    return shares;
}

struct Column {
    std::uint32_t own = 0;  ///< How much of the column its own index keeps.
    std::uint32_t alias = 0;
};

/// Vose's method (1991), in integers so that nothing is left over: each column is `height` tall.
std::vector<Column> alias_columns(std::vector<std::uint64_t> shares, std::uint32_t height) {
    std::vector<Column> columns(shares.size());
    std::vector<std::uint32_t> underfull;
    std::vector<std::uint32_t> overfull;
    for (std::uint32_t i = 0; i < shares.size(); ++i) {
        columns[i] = {.alias = i};  // A full column is its own alias.
        (shares[i] < height ? underfull : overfull).push_back(i);
    }
    while (!underfull.empty()) {
        const std::uint32_t filled = underfull.back();
        const std::uint32_t donor = overfull.back();
        underfull.pop_back();
        columns[filled] = {static_cast<std::uint32_t>(shares[filled]), donor};
        shares[donor] -= height - shares[filled];
        if (shares[donor] < height) {
            overfull.pop_back();
            underfull.push_back(donor);
        }
    }
    return columns;
}

Result<> check_density(std::span<const CurvePoint> points) {
    if (points.empty()) return Error{"a density needs at least one point"};
    if (points.size() > most_density_points) return past_limit("points", points.size(), most_density_points);
    for (std::size_t i = 0; i < points.size(); ++i) {
        const auto mistake = [i](const char* rule) {
            return Error{"the density's point at index " + std::to_string(i) + " must " + rule};
        };
        if (!(points[i].at >= 0 && points[i].at <= 1)) return mistake("lie between 0 and 1");
        if (i > 0 && points[i].at < points[i - 1].at) return mistake("not lie before the previous one");
        if (!is_weight(points[i].value)) return mistake("have a finite value that is not negative");
    }
    return {};
}

/// A density on s that is zero at `foot` and greatest at `foot + run`.
struct Triangle {
    double foot = 0;
    double run = 0;
};

std::vector<std::uint32_t> build_density_table(std::span<const Triangle> triangles,
                                               std::span<const double> areas) {
    constexpr std::uint32_t words = 1U << 24U;
    const std::vector<std::uint64_t> shares = apportion(areas, words);
    const auto count = static_cast<std::uint32_t>(shares.size());
    const std::uint32_t height = words / count;

    // A triangle that fills parts of several columns has another stretch of its length in each.
    std::vector<std::uint32_t> used(count);
    const auto write_side = [&](std::uint32_t* side, std::uint32_t index, std::uint32_t size, bool below) {
        if (size == 0) return;
        const auto [foot, run] = triangles[index];
        const auto share = static_cast<double>(shares[index]);
        const double behind = (used[index] + (below ? size : 0) + 0.5) / share;  // At the threshold.
        used[index] += size;
        side[0] = as_uint(static_cast<float>(foot));
        side[1] = as_uint(static_cast<float>(run * run * (run > 0 ? behind : 1 - behind)));
        side[2] = as_uint(static_cast<float>(run * std::abs(run) * height / share));
    };

    std::vector<std::uint32_t> table(std::size_t{count} * density_word::stride);
    const std::vector<Column> columns = alias_columns(shares, height);
    for (std::uint32_t i = 0; i < count; ++i) {
        std::uint32_t* column = &table[std::size_t{i} * density_word::stride];
        const auto [own, alias] = columns[i];
        column[density_word::columns] = count;
        column[density_word::threshold] = as_uint(static_cast<float>(own) / static_cast<float>(height));
        write_side(column + density_word::below, i, own, true);
        write_side(column + density_word::above, alias, height - own, false);
    }
    return table;
}

}  // namespace

bool is_weight(double value) {
    return std::isfinite(value) && value >= 0;
}

Error past_limit(const std::string& what, std::size_t count, std::size_t limit) {
    return {std::to_string(count) + " " + what + " are past the limit of " + std::to_string(limit)};
}

Result<std::vector<std::uint32_t>> alias_table(std::span<const double> weights) {
    if (weights.empty()) return Error{"there is nothing to choose from"};
    if (weights.size() > most_weights) return past_limit("weights", weights.size(), most_weights);
    if (const auto bad = std::ranges::find_if_not(weights, is_weight); bad != weights.end()) {
        return Error{"the weight at index " + std::to_string(bad - weights.begin()) +
                     (*bad < 0 ? " is negative" : " is not finite")};
    }
    if (std::ranges::max(weights) == 0) return Error{"every weight is zero; at least one must be above it"};

    constexpr std::uint64_t words = std::uint64_t{1} << 32U;
    std::vector<std::uint64_t> shares = apportion(weights, words);
    const auto count = static_cast<std::uint32_t>(shares.size());
    std::vector<std::uint32_t> table{count};
    for (const auto [own, alias] :
         alias_columns(std::move(shares), static_cast<std::uint32_t>(words / count))) {
        table.push_back(own * count + alias);
    }
    return table;
}

Result<std::vector<std::uint32_t>> alias_table(std::span<const float> weights) {
    return alias_table(std::vector<double>(weights.begin(), weights.end()));
}

Result<std::vector<std::uint32_t>> density_table(std::span<const CurvePoint> points) {
    if (const auto checked = check_density(points); !checked) return checked.error();

    std::vector<Triangle> triangles;
    std::vector<double> areas;
    const auto add_triangle = [&](double foot, CurvePoint peak) {
        const double area = std::abs(peak.at - foot) * peak.value;
        if (area == 0) return;
        triangles.push_back({2 * foot - 1, 2 * (peak.at - foot)});
        areas.push_back(area);
    };
    CurvePoint left{0, points.front().value};
    for (std::size_t i = 0; i <= points.size(); ++i) {
        const CurvePoint right = i < points.size() ? points[i] : CurvePoint{1, left.value};
        add_triangle(right.at, left);
        add_triangle(left.at, right);
        left = right;
    }
    if (areas.empty()) return Error{"the density has no area; raise it above zero somewhere"};
    return build_density_table(triangles, areas);
}

}  // namespace mote::random
