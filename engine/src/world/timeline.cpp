#include "world/timeline.hpp"

#include <algorithm>
#include <cmath>

#include "plan/make_plan.hpp"
#include "random/tables.hpp"

namespace mote::world {
namespace {

/// Rounding must not decide whether a birth that falls exactly at the end of a span is inside it.
double with_slack(double count) {
    return count + 1e-9 + count * 1e-13;
}

}  // namespace

Tick to_ticks(double seconds, double tick) {
    const double ticks = std::floor(seconds / tick + 0.5);
    return ticks < static_cast<double>(never) ? static_cast<Tick>(ticks) : never;
}

RateCurve::RateCurve(const Emitter& emitter)
    : start_(emitter.delay - emitter.prewarm),
      length_(emitter.duration.value_or(forever)),
      loops_(emitter.loop && !emitter.rate_over_time.empty()) {
    if (emitter.loop && !loops_) length_ = forever;
    const auto add = [&](double from, double to, double value, double slope) {
        const double start = std::max(from, 0.0);
        const double length = std::min(to, length_) - start;
        if (length <= 0) return;
        const double rate = std::max(slope == 0 ? value : value + slope * (start - from), 0.0) * emitter.rate;
        pieces_.push_back({start, rate, slope * emitter.rate, total_});
        if (rate > 0 || pieces_.back().slope > 0)
            total_ = length < forever ? pieces_.back().integral(length) : forever;
    };
    const Curve curve = emitter.rate_over_time.empty() ? Curve{{0, 1}} : emitter.rate_over_time;
    add(0, curve.front().at, curve.front().value, 0);
    for (std::size_t i = 1; i < curve.size(); ++i) {
        const double from = curve[i - 1].at;
        const double to = curve[i].at;
        if (to > from)
            add(from, to, curve[i - 1].value, (double{curve[i].value} - curve[i - 1].value) / (to - from));
    }
    add(curve.back().at, forever, curve.back().value, 0);

    // Births by distance go on through a pause.
    for (std::size_t i = 0; total_ > 0 && emitter.rate_per_metre == 0 && i < pieces_.size(); ++i) {
        const double end = i + 1 < pieces_.size() ? pieces_[i + 1].start : length_;
        if (pieces_[i].rate == 0 && pieces_[i].slope == 0) pauses_.push_back((pieces_[i].start + end) / 2);
    }
}

std::uint32_t RateCurve::pauses_before(double time) const {
    time = std::max(time - start_, 0.0);
    const double loops = loops_ ? std::floor(time / length_) : 0;
    const auto passed =
        std::ranges::upper_bound(pauses_, loops_ ? time - loops * length_ : time) - pauses_.begin();
    return static_cast<std::uint32_t>(static_cast<std::uint64_t>(loops) * pauses_.size() + passed);
}

double RateCurve::integral(double time) const {
    time = std::max(time - start_, 0.0);
    const double loops = loops_ ? std::floor(time / length_) : 0;
    time = std::clamp(loops_ ? time - loops * length_ : time, 0.0, length_);
    const Piece& piece = *(std::ranges::upper_bound(pieces_, time, {}, &Piece::start) - 1);
    return (loops_ ? loops * total_ : 0) + piece.integral(time - piece.start);
}

RateCurve::Crossing RateCurve::crossing(double births) const {
    if (total_ == 0 || (!loops_ && births > 0 && with_slack(births) >= total_)) return {};
    const double slack = births > 0 ? with_slack(births) - births : 0;
    const double loops = loops_ ? std::floor((births + slack) / total_) : 0;
    if (loops_) births = std::max(births - loops * total_, 0.0);
    // Of the pieces that start at this value, the last is the one that leaves it.
    const auto piece = std::ranges::upper_bound(pieces_, births + slack, {}, &Piece::before) - 1;
    const double rest = births - piece->before;
    const double final_rate = std::sqrt(std::max(piece->rate * piece->rate + 2 * piece->slope * rest, 0.0));
    const double length =
        rest > 0 && piece->rate + final_rate > 0 ? 2 * rest / (piece->rate + final_rate) : 0;
    return {start_ + (loops_ ? loops * length_ : 0) + piece->start + length,
            loops * static_cast<double>(pieces_.size()) + static_cast<double>(piece - pieces_.begin()),
            piece->slope == 0};
}

double RateCurve::end() const {
    if (total_ == 0) return -forever;
    if (loops_) return forever;
    const auto silent = std::ranges::find(pieces_, total_, &Piece::before);
    return start_ + (silent == pieces_.end() ? length_ : silent->start);
}

Tick Repeat::time_of(std::uint64_t firing) const {
    const auto number = static_cast<double>(firing);
    if (loop == 0) return number < per_loop ? to_ticks(first + number * interval, tick) : never;
    const double loops = std::floor(number / per_loop);
    return to_ticks(first + loops * loop + (number - loops * per_loop) * interval, tick);
}

std::uint64_t Repeat::firings_by(Tick time) const {
    const double since = std::max(static_cast<double>(time) * tick - first, 0.0);
    const double loops = loop == 0 ? 0 : std::floor(since / loop);
    const double within = interval == 0 ? 0 : std::max(std::floor((since - loops * loop) / interval), 0.0);
    // The estimate is within a firing or two; time_of has the last word.
    auto count = static_cast<std::uint64_t>((loop == 0 ? 0 : loops * per_loop) + std::min(within, per_loop));
    while (count > 0 && time_of(count - 1) > time) --count;
    while (time_of(count) <= time) ++count;
    return count;
}

Tick Repeat::end() const {
    if (per_loop == 0) return long_ago;
    return loop != 0 || per_loop == forever ? never : time_of(static_cast<std::uint64_t>(per_loop) - 1);
}

EmitterTimes::EmitterTimes(const Emitter& emitter, const kernels::EmitterPlan& plan)
    : tick(plan.tick()), scale{plan.tick_shift}, rate(emitter), per_metre(emitter.rate_per_metre) {
    const double begin = emitter.delay - emitter.prewarm;
    const double duration = emitter.duration.value_or(forever);
    start = to_ticks(begin, tick);
    stop = emitter.loop ? never : to_ticks(begin + duration, tick);
    for (const Burst& burst : emitter.bursts) {
        double per_loop = 1;
        if (burst.interval > 0) {
            const double fitting = std::max(std::ceil((duration - burst.time) / burst.interval - 1e-9), 1.0);
            per_loop = burst.times ? std::min<double>(*burst.times, fitting) : fitting;
        }
        if (per_loop == 0) continue;
        bursts.emplace_back(
            Repeat{begin + burst.time, burst.interval, per_loop, emitter.loop ? duration : 0, tick},
            burst.count);
    }
}

std::uint64_t EmitterTimes::burst_births_by(Tick time) const {
    std::uint64_t births = 0;
    for (const auto& [repeat, count] : bursts) births += repeat.firings_by(time) * count;
    return births;
}

Tick EmitterTimes::first_burst_after(Tick time) const {
    Tick first = never;
    for (const auto& [repeat, count] : bursts)
        first = std::min(first, repeat.time_of(repeat.firings_by(time)));
    return first;
}

ChainTimes::ChainTimes(const EffectSpec& spec, const BurstChain& chain)
    : repeat{chain.time, chain.interval, chain.times ? *chain.times : forever, 0, kernels::clock_tick},
      count(chain.count),
      choices(spec.emitters.size() + 1) {
    std::vector<std::vector<float>> weights(choices.size());
    const auto allow = [&](std::size_t from, std::uint32_t to, float weight) {
        choices[from].states.push_back(to);
        weights[from].push_back(weight);
    };
    for (const Transition& step : chain.transitions) {
        allow(plan::find_emitter(spec, step.from), plan::find_emitter(spec, step.to), step.weight);
    }
    for (std::uint32_t emitter = 0; emitter < spec.emitters.size(); ++emitter) {
        const bool opens = chain.first.empty() ? !choices[emitter].states.empty()
                                               : spec.emitters[emitter].name == chain.first;
        if (opens) allow(spec.emitters.size(), emitter, 1);
    }
    for (std::size_t state = 0; state < choices.size(); ++state) {
        if (!weights[state].empty()) choices[state].table = *random::alias_table(weights[state]);
    }
}

Timeline::Timeline(const EffectSpec& spec, const kernels::EffectPlan& plan) {
    for (std::size_t index = 0; index < spec.emitters.size(); ++index) {
        const EmitterTimes& times = emitters.emplace_back(spec.emitters[index], plan.emitters[index]);
        const auto lasts_until = [&](Tick own) { end = std::max(end, times.scale.clock(own)); };
        if (times.rate.end() > -forever) lasts_until(to_ticks(times.rate.end(), times.tick));
        for (const auto& [repeat, count] : times.bursts) lasts_until(repeat.end());
        if (times.per_metre > 0) lasts_until(times.stop);
        start = std::min(start, times.scale.clock(times.start) + times.scale.half());
        by_distance |= times.per_metre > 0;
    }
    for (const BurstChain& chain : spec.chains)
        end = std::max(end, chains.emplace_back(spec, chain).repeat.end());
    if (end == long_ago) end = never;
}

}  // namespace mote::world
