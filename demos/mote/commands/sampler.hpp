#pragma once

#include <optional>
#include <span>
#include <vector>

#include <mote/random.hpp>

namespace mote::program {

/// A distribution as `mote random` names it: how to draw from it, and what theory says of it.
class Sampler {
public:
    /// With no `distribution` it is the standard normal, which has no ends: the range is only what a
    /// histogram shows. `points` is for Distribution::curve.
    static Result<Sampler> create(std::optional<Distribution> distribution, std::vector<CurvePoint> points,
                                  float low, float high);

    void fill(random::Generator& generator, std::span<float> values) const;

    /// The exact probability of a value below this one.
    double cdf(double value) const;

    float low() const { return low_; }
    float high() const { return high_; }

private:
    Sampler() = default;

    std::optional<Distribution> distribution_;
    std::vector<CurvePoint> points_;
    std::optional<random::Density> density_;
    float low_ = -1;
    float high_ = 1;
};

}  // namespace mote::program
