// The values that a generator makes of its words.

#include <mote/random/generator.hpp>

#include <cmath>
#include <limits>

#include "guarded.hpp"
#include "random/fills.hpp"
#include "random/ranges.hpp"
#include "random/tables.hpp"

namespace mote::random {
namespace {

/// lerp_half_open, for any ends.
template <class Real>
Real any_part_way(Real share, Real from, Real to) {
    if (std::isfinite(to - from)) [[likely]]
        return lerp_half_open(share, from, to);
    if (!std::isfinite(from) || !std::isfinite(to)) return std::numeric_limits<Real>::quiet_NaN();
    return 2 * lerp_half_open(share, from / 2, to / 2);
}

Distribution without_table(Distribution distribution) {
    const bool is_formula = distribution >= Distribution::uniform && distribution < Distribution::curve;
    return is_formula ? distribution : Distribution::uniform;
}

}  // namespace

Result<Density> Density::create(const std::vector<CurvePoint>& points) {
    return guarded([&]() -> Result<Density> {
        auto table = density_table(points);
        if (!table) return table.error();
        return Density(*std::move(table));
    });
}

template <class Value, class Convert>
void Generator::convert_words(std::span<Value> values, Convert convert) {
    const auto take = [this, convert](std::span<Value> part) {
        const std::uint32_t* words = buffer_ + position_ % buffer_words;
        position_ += part.size();
        convert(words, part.size(), part.data());
    };
    // A separate function, so that a short fill is a test and a jump, with no registers to save.
    const auto take_and_refill = [](Generator& self, std::span<Value> rest,
                                    auto take_part) __attribute__((noinline)) {
        while (!rest.empty()) {
            if (self.position_ == self.buffered_until_) self.refill();
            const std::size_t count =
                std::min<std::uint64_t>(rest.size(), self.buffered_until_ - self.position_);
            take_part(rest.first(count));
            rest = rest.subspan(count);
        }
    };
    const bool is_buffered = !values.empty() && values.size() <= buffered_until_ - position_;
    is_buffered ? take(values) : take_and_refill(*this, values, take);
}

template <class Convert>
float Generator::take_ahead(Lookahead& lookahead, Convert convert) {
    if (position_ == buffered_until_) refill();
    const std::size_t place = position_++ % buffer_words;
    if (const std::size_t first = place - place % Lookahead::size; first != lookahead.first) {
        convert(buffer_ + first, Lookahead::size, lookahead.values);
        lookahead.first = first;
    }
    return lookahead.values[place % Lookahead::size];
}

void Generator::fill(std::span<std::uint32_t> words) {
    convert_words(words, [](auto... part) { std::copy_n(part...); });
}

float Generator::uniform(float from, float to) {
    return any_part_way(unit<float>((*this)()), from, to);
}

void Generator::fill_uniform(std::span<float> values, float from, float to) {
    if (!std::isfinite(to - from)) [[unlikely]] {
        for (float& value : values) value = uniform(from, to);
        return;
    }
    convert_words(values, [=, this](auto... part) { fills_->uniform(part..., from, to); });
}

std::uint64_t Generator::wide_word() {
    const std::uint64_t high = (*this)();
    return high << 32U | (*this)();
}

double Generator::uniform_double(double from, double to) {
    return any_part_way(static_cast<double>(wide_word() >> 11U) * 0x1p-53, from, to);
}

double Generator::fraction() {
    return (*this)() * 0x1p-32;
}

std::uint64_t Generator::wide_up_to(std::uint64_t most) {
    if (most == UINT64_MAX) return wide_word();
    __extension__ using Product = unsigned __int128;
    const std::uint64_t count = most + 1;
    for (;;) {
        const Product product = Product{wide_word()} * count;
        const auto low = static_cast<std::uint64_t>(product);
        if (low >= count || low >= (0 - count) % count) return static_cast<std::uint64_t>(product >> 64U);
    }
}

bool Generator::coin(double probability) {
    // Compares a uniform real with the probability, 32 bits at a time. Only a tie needs another word.
    for (;;) {
        probability = probability * 0x1p32 - (*this)();
        const bool above = probability > 0;
        if (above == (probability >= 1)) [[likely]]
            return above;
    }
}

float Generator::shaped(Distribution distribution, float low, float high) {
    if (distribution == Distribution::gaussian) {
        const auto make = fills_->shaped[static_cast<std::size_t>(distribution)];
        return Spread<float>(
            low, high)(take_ahead(gaussians_, [=](auto... group) { make(group..., -1, 1, nullptr); }));
    }
    const float s = shape<float>(without_table(distribution), (*this)(), TableAt<float>{});
    return Spread<float>(low, high)(s);
}

float Generator::shaped(const Density& density, float low, float high) {
    return Spread<float>(low, high)(follow_density<float>((*this)(), TableAt<float>{density.table_.data()}));
}

void Generator::fill_shaped(std::span<float> values, Distribution distribution, float low, float high) {
    const auto make = fills_->shaped[static_cast<std::size_t>(without_table(distribution))];
    convert_words(values, [=](auto... part) { make(part..., low, high, nullptr); });
}

void Generator::fill_shaped(std::span<float> values, const Density& density, float low, float high) {
    const auto make = fills_->shaped[static_cast<std::size_t>(Distribution::curve)];
    convert_words(values, [=, &density](auto... part) { make(part..., low, high, density.table_.data()); });
}

float Generator::normal(float mean, float sigma) {
    return mean + sigma * take_ahead(normals_, [this](auto... group) { fills_->normal(group..., 0, 1); });
}

void Generator::fill_normal(std::span<float> values, float mean, float sigma) {
    convert_words(values, [=, this](auto... part) { fills_->normal(part..., mean, sigma); });
}

void Generator::fill_picks(std::span<std::uint32_t> indices, const std::uint32_t* alias_table) {
    convert_words(indices, [=, this](auto... part) { fills_->picks(part..., alias_table); });
}

}  // namespace mote::random
