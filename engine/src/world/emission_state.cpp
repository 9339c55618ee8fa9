#include "world/emission_state.hpp"

#include <algorithm>
#include <cmath>

#include "plan/pack.hpp"
#include "random/philox.hpp"
#include "random/shaping.hpp"

namespace mote::world {
namespace {

constexpr std::uint64_t first_host_id = std::uint64_t{1} << 61U;
constexpr std::uint64_t first_distance_id = std::uint64_t{1} << 62U;

// A run spaces its births evenly between the exact times of its first and last. That is exact at a constant
// rate, and off by far less than the run's own length where the rate slopes.
constexpr double longest_level_run = 16;
constexpr double longest_sloping_run = 0.001;
constexpr std::uint64_t most_in_run = 1U << 20U;

FineTime fine_time(double ticks) {
    const double whole = std::floor(ticks);
    return {static_cast<Tick>(whole), static_cast<std::uint32_t>((ticks - whole) * 0x1p32)};
}

/// The firings of an emitter's bursts, in order of time.
class BurstHeap {
public:
    BurstHeap(const EmitterTimes& times, Tick from)
        : times_(times), heap_(entries_.data(), times.bursts.size()) {
        for (std::size_t burst = 0; burst < heap_.size(); ++burst) {
            const Repeat& repeat = times.bursts[burst].first;
            const std::uint64_t firing = repeat.firings_by(from - 1);
            heap_[burst] = {repeat.time_of(firing), firing, burst};
        }
        std::ranges::make_heap(heap_, std::greater(), &Entry::time);
    }

    Tick next() const { return heap_.front().time; }

    /// Returns the births of all firings at the next time.
    std::uint64_t take() {
        std::uint64_t births = 0;
        for (const Tick time = next(); next() == time;) {
            std::ranges::pop_heap(heap_, std::greater(), &Entry::time);
            Entry& entry = heap_.back();
            births += times_.bursts[entry.burst].second;
            entry.time = times_.bursts[entry.burst].first.time_of(++entry.firing);
            std::ranges::push_heap(heap_, std::greater(), &Entry::time);
        }
        return births;
    }

private:
    struct Entry {
        Tick time;
        std::uint64_t firing;
        std::size_t burst;
    };

    const EmitterTimes& times_;
    std::array<Entry, limits::bursts> entries_;
    std::span<Entry> heap_;
};

}  // namespace

void EmissionState::rewind(const EmitterTimes& times, double factor) {
    *this = {};
    factor_ = factor;
    next_burst_ = times.first_burst_after(long_ago);
    find_run(times.rate, times.tick);
}

void EmissionState::anchor(const RateCurve& before, const RateCurve& rate, double seconds) {
    anchor_births_ += factor_ * (before.integral(seconds) - anchor_integral_);
    anchor_integral_ = rate.integral(seconds);
}

void EmissionState::set_factor(const RateCurve& rate, double tick, double factor, Tick now) {
    if (factor == factor_) return;
    if (factor == 0) break_ribbon();
    anchor(rate, rate, static_cast<double>(now) * tick);
    factor_ = factor;
    find_run(rate, tick);
}

void EmissionState::retime(const EmitterTimes& before, const EmitterTimes& times, Tick now) {
    if (before.rate != times.rate) anchor(before.rate, times.rate, static_cast<double>(now) * times.tick);
    if (before.rate != times.rate || before.tick != times.tick) find_run(times.rate, times.tick);
    const std::uint64_t bursts = times.burst_births_by(now);
    other_births_ += burst_births_ - bursts;
    burst_births_ = bursts;
    next_burst_ = times.first_burst_after(now);
}

// The run is the longest aligned power of two of births that holds the next one. So it depends on that
// birth's number alone, and not on which steps led to it.
void EmissionState::find_run(const RateCurve& rate, double tick) {
    const auto crossing = [&](std::uint64_t birth) {
        const double since = std::max(static_cast<double>(birth) - anchor_births_, 0.0);
        return factor_ > 0 ? rate.crossing(anchor_integral_ + since / factor_) : RateCurve::Crossing{};
    };
    std::uint64_t first = rate_births_;
    std::uint64_t count = 1;
    RateCurve::Crossing from = crossing(first);
    RateCurve::Crossing to = from;
    if (to_ticks(from.time, tick) == never) {
        next_ = {};
        return;
    }
    for (; count < most_in_run; count *= 2) {
        const std::uint64_t start = first & ~count;
        const auto earlier = start == first ? from : crossing(start);
        const auto later = start == first ? crossing(start + 2 * count - 1) : to;
        const double longest = from.level ? longest_level_run : longest_sloping_run;
        if (static_cast<double>(start) < anchor_births_ || earlier.piece != later.piece ||
            later.time - earlier.time > longest) {
            break;
        }
        first = start;
        from = earlier;
        to = later;
    }
    const double spacing =
        count > 1 ? std::max(to.time - from.time, 0.0) / static_cast<double>(count - 1) : 0;
    interval_ = join(plan::pack_interval(spacing / tick));
    next_ = fine_time(from.time / tick + 0.5) + (rate_births_ - first) * interval_;
    left_in_run_ = static_cast<std::uint32_t>(first + count - rate_births_);
}

void EmissionState::take_rate(const RateCurve& rate, double tick, Tick until, BirthQueue* queue) {
    while (next_.whole <= until) {
        if (queue != nullptr && queue->room == 0) {
            const std::uint64_t before = rate_births_;
            skip_rate(rate, tick, until);
            queue->dropped += (rate_births_ - before) * queue->quality / kernels::full_quality;
            return;
        }
        const std::uint64_t slack =
            std::uint64_t(std::min<Tick>(until - next_.whole, 1 << 30)) << 32U | ~next_.fraction;
        const std::uint64_t count = slack < interval_ ? 1
                                    : interval_ == 0
                                        ? left_in_run_
                                        : std::min<std::uint64_t>(slack / interval_ + 1, left_in_run_);
        if (queue != nullptr) queue->add({next_id(), count, next_, interval_});
        rate_births_ += count;
        left_in_run_ -= count;
        next_ = next_ + count * interval_;
        if (left_in_run_ == 0) find_run(rate, tick);
    }
}

void EmissionState::skip_rate(const RateCurve& rate, double tick, Tick until) {
    // Jump to safely before `until`, and count the rest run by run.
    const double integral = rate.integral(static_cast<double>(until - 1) * tick - longest_sloping_run);
    const double births = std::min(anchor_births_ + factor_ * (integral - anchor_integral_) - 1, 0x1p63);
    if (births > static_cast<double>(rate_births_)) {
        rate_births_ = static_cast<std::uint64_t>(births);
        find_run(rate, tick);
    }
    take_rate(rate, tick, until, nullptr);
}

void EmissionState::play(const EmitterTimes& times, Tick until, std::span<const Firing> firings,
                         BirthQueue& queue) {
    const double tick = times.tick;
    if (const Tick gone = std::min(queue.cutoff - 1, until); due() <= gone) {
        const std::uint64_t before = next_id();
        skip_rate(times.rate, tick, gone);
        burst_births_ = times.burst_births_by(gone);
        next_burst_ = times.first_burst_after(gone);
        queue.skipped += next_id() - before;
    }
    if (next_burst_ > until && firings.empty()) return take_rate(times.rate, tick, until, &queue);

    BurstHeap bursts(times, std::min(next_burst_, until + 1));
    while (true) {
        const Tick time = firings.empty() ? next_burst_ : std::min(next_burst_, firings.front().time);
        take_rate(times.rate, tick, std::min(time - 1, until), &queue);
        if (time > until) return;
        Run run{next_id(), 0, {time}};
        if (time == next_burst_) {
            run.count = bursts.take();
            burst_births_ += run.count;
            next_burst_ = bursts.next();
        } else {
            run.count = firings.front().count;
            other_births_ += run.count;
            firings = firings.subspan(1);
        }
        if (run.count > 0) queue.add(run);
    }
}

// Birth k falls where the distance reaches k + 1/2, so rounding cannot add or lose one on a whole number.
void EmissionState::travel(const EmitterTimes& times, double metres, Tick span, Tick until,
                           BirthQueue& queue) {
    const Tick from = std::max(queue.now - span, times.start);
    const Tick to = std::min(until, times.stop);
    const double per_tick = metres * times.per_metre * factor_ / static_cast<double>(span);
    if (to <= from || per_tick < 1e-30) return;
    const auto births_by = [&](Tick time) {
        return std::floor(std::min(travelled_ + per_tick * static_cast<double>(time - from), 0x1p60) + 0.5);
    };
    const double first = births_by(std::clamp(queue.cutoff, from, to));
    const double count = births_by(to) - first;
    queue.skipped += static_cast<std::uint64_t>(first - births_by(from));
    if (count > 0) {
        const double wait =
            std::clamp((first + 0.5 - travelled_) / per_tick, 0.0, static_cast<double>(to - from));
        FineTime time = fine_time(wait);
        time.whole = std::max(time.whole + from, queue.cutoff);
        queue.add({first_distance_id + static_cast<std::uint64_t>(first), static_cast<std::uint64_t>(count),
                   time, join(plan::pack_interval(1 / per_tick))});
    }
    travelled_ += per_tick * static_cast<double>(to - from);
}

void EmissionState::place(const Spawn& order, Tick time, BirthQueue& queue) {
    if (time >= queue.cutoff) {
        queue.add({first_host_id + host_births_, order.count, {time}}, order);
    } else {
        queue.skipped += order.count;
    }
    host_births_ += order.count;
}

void ChainWalk::step(const ChainTimes& chain, std::uint64_t key) {
    const ChainTimes::Choice& choice = firings == 0 ? chain.choices.back() : chain.choices[emitter];
    const auto number = kernels::split(firings++);
    const auto words = kernels::split(key);
    const std::uint32_t word =
        random::philox_block<std::uint32_t>({number.low, number.high, 0, 0}, {words.low, words.high})[0];
    emitter =
        choice.states[random::pick<float>(word, [&](std::uint32_t index) { return choice.table[index]; })];
}

}  // namespace mote::world
