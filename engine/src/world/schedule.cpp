#include "world/schedule.hpp"

#include <algorithm>

#include "random/keys.hpp"

namespace mote::world {
namespace {

std::vector<std::uint8_t> essentials(const EffectSpec& spec) {
    std::vector<std::uint8_t> flags(spec.emitters.size());
    std::ranges::transform(spec.emitters, flags.begin(), &Emitter::essential);
    return flags;
}

}  // namespace

Schedule::Schedule(const EffectSpec& spec, Orders& orders)
    : orders_(orders), timetable_(spec, orders.plan.tick), essential_(essentials(spec)) {}

void Schedule::begin_step(const Environment& environment) {
    quality_ = environment.conditions.quality;
    budget_ = environment.budget;
    for (auto& spawns : orders_.spawns) spawns.clear();
}

void Schedule::rewind(std::uint32_t row, std::uint64_t key, std::span<const double> factors) {
    const std::size_t chains = timetable_.chains.size();
    sources_.resize(orders_.rows.size() * essential_.size());
    walkers_.resize(orders_.rows.size() * chains);
    for (std::size_t emitter = 0; emitter < factors.size(); ++emitter) {
        source(row, emitter).rewind(timetable_.emitters[emitter], timetable_.tick, factors[emitter]);
    }
    // Counted down from the top, so that no chain shares a key with an unnamed emitter.
    for (std::size_t chain = 0; chain < chains; ++chain) {
        walkers_[row * chains + chain] = {{}, random::derive_key(key, ~std::uint64_t{chain})};
    }
}

void Schedule::set_factors(std::uint32_t row, std::span<const double> factors, Tick now) {
    for (std::size_t emitter = 0; emitter < factors.size(); ++emitter) {
        source(row, emitter)
            .set_factor(timetable_.emitters[emitter].rate, timetable_.tick, factors[emitter], now);
    }
}

void Schedule::replace(const EffectSpec& spec, std::span<const Tick> now) {
    const Timetable before = std::exchange(timetable_, Timetable(spec, timetable_.tick));
    essential_ = essentials(spec);
    for (std::size_t index = 0; index < sources_.size(); ++index) {
        const std::size_t emitter = index % essential_.size();
        sources_[index].retime(before.emitters[emitter], timetable_.emitters[emitter], timetable_.tick,
                               now[index / essential_.size()]);
    }
}

template <class Use>
void Schedule::with_queue(std::uint32_t row, std::uint32_t emitter, const Window& window, Use use) {
    std::uint64_t dropped = 0;
    BirthQueue queue{orders_.spawns[emitter],
                     row,
                     window.now,
                     cutoff(emitter, window),
                     essential_[emitter] != 0 ? kernels::full_quality : quality_,
                     budget_,
                     dropped};
    use(source(row, emitter), timetable_.emitters[emitter], queue);
    queued_ |= queue.room != budget_;
    if (dropped != 0) drops.push_back({orders_.step, row, dropped});
}

/// Fills `firings_` in order of emitter and time. Returns the time of the next firing.
Tick Schedule::walk_chains(std::uint32_t row, const Window& window) {
    firings_.clear();
    Tick due = never;
    for (std::size_t index = 0; index < timetable_.chains.size(); ++index) {
        const ChainTimes& chain = timetable_.chains[index];
        auto& [walk, key] = walkers_[row * timetable_.chains.size() + index];
        Tick time = 0;
        while ((time = chain.pulse.time_of(walk.firings)) <= window.until) {
            walk.step(chain, key);
            if (time < cutoff(walk.emitter, window)) {
                source(row, walk.emitter).skip_firing(chain.count);
            } else {
                firings_.push_back({walk.emitter, time, chain.count});
            }
        }
        due = std::min(due, time);
    }
    std::ranges::sort(firings_, {}, [](const Firing& firing) {
        return std::tuple(firing.emitter, firing.time, firing.count);
    });
    return due;
}

Tick Schedule::play(std::uint32_t row, const Window& window) {
    Tick due = timetable_.chains.empty() ? never : walk_chains(row, window);
    std::span<const Firing> firings = firings_;
    for (std::uint32_t emitter = 0; emitter < essential_.size(); ++emitter) {
        std::size_t own = 0;
        while (own < firings.size() && firings[own].emitter == emitter) ++own;
        if (own != 0 || source(row, emitter).due() <= window.until) {
            with_queue(row, emitter, window,
                       [&](Source& source, const EmitterTimes& times, BirthQueue& queue) {
                           source.play(times, timetable_.tick, window.until, firings.first(own), queue);
                       });
        }
        firings = firings.subspan(own);
        due = std::min(due, source(row, emitter).due());
    }
    return due;
}

void Schedule::travel(std::uint32_t row, double metres, Tick span, const Window& window) {
    for (std::uint32_t emitter = 0; emitter < essential_.size(); ++emitter) {
        with_queue(row, emitter, window, [&](Source& source, const EmitterTimes& times, BirthQueue& queue) {
            source.travel(times, metres, span, window.until, queue);
        });
    }
}

void Schedule::place(std::uint32_t emitter, const Spawn& order, Tick span, Tick now) {
    with_queue(order.row, emitter, {now, now, 0},
               [&](Source& source, const EmitterTimes&, BirthQueue& queue) {
                   source.place(order, now - span, queue);
               });
}

}  // namespace mote::world
