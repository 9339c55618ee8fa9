#include "commands/sampler.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace mote::program {
namespace {

/// The area under the points from 0 to `end`. They must run from 0 to 1.
double area_until(std::span<const CurvePoint> points, double end) {
    double area = 0;
    for (std::size_t i = 1; i < points.size() && points[i - 1].at < end; ++i) {
        const auto [from, height] = points[i - 1];
        const double run = double{points[i].at} - from;
        if (run == 0) continue;
        const double covered = std::min(run, end - from);
        area += covered * (height + (double{points[i].value} - height) * covered / run / 2);
    }
    return area;
}

/// The probability that |s| is at most t, for a symmetric distribution.
double share_within(Distribution distribution, double t) {
    switch (distribution) {
    case Distribution::pinch: return std::sqrt(t);
    case Distribution::bowl: return 1 - std::sqrt(1 - t);
    case Distribution::cubic: return std::cbrt(t);
    case Distribution::gaussian:
        return std::erf(3 * t / std::numbers::sqrt2) / std::erf(3 / std::numbers::sqrt2);
    default: return t;
    }
}

}  // namespace

Result<Sampler> Sampler::create(std::optional<Distribution> distribution, std::vector<CurvePoint> points,
                                float low, float high) {
    Sampler sampler;
    sampler.distribution_ = distribution;
    sampler.low_ = low;
    sampler.high_ = high;
    if (distribution == Distribution::curve) {
        auto density = random::Density::create(points);
        if (!density) return density.error();
        sampler.density_ = *std::move(density);
        points.insert(points.begin(), {0, points.front().value});
        points.push_back({1, points.back().value});
        sampler.points_ = std::move(points);
    }
    return sampler;
}

void Sampler::fill(random::Generator& generator, std::span<float> values) const {
    if (density_) return generator.fill_shaped(values, *density_, low_, high_);
    if (distribution_) return generator.fill_shaped(values, *distribution_, low_, high_);
    generator.fill_normal(values);
}

double Sampler::cdf(double value) const {
    if (!distribution_) return std::erfc(-value / std::numbers::sqrt2) / 2;
    const double share = std::clamp((value - low_) / (double{high_} - low_), 0.0, 1.0);
    if (density_) return area_until(points_, share) / area_until(points_, 1);
    const double s = 2 * share - 1;
    return (1 + std::copysign(share_within(*distribution_, std::abs(s)), s)) / 2;
}

}  // namespace mote::program
