#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <mote/random/distribution.hpp>
#include <mote/result.hpp>

#include <mote/detail/begin.h>

namespace mote::random {

/// A distribution drawn as points, for Generator::shaped.
class Density {
public:
    /// Up to 4,096 points, joined by lines and level beyond the first and the last. `at` rises from 0, the
    /// low end of a range, to 1, its high end; two points at one place make a step. Values are relative.
    static Result<Density> create(const std::vector<CurvePoint>& points);

private:
    friend class Generator;
    explicit Density(std::vector<std::uint32_t> table) : table_(std::move(table)) {}

    std::vector<std::uint32_t> table_;
};

}  // namespace mote::random

#include <mote/detail/end.h>
