#include "world/scheduler.hpp"

#include <algorithm>

#include "random/keys.hpp"

namespace mote::world {

Scheduler::Scheduler(const EffectSpec& spec, StepInput& input)
    : input_(input), timeline_(spec, input.plan.tick), emitters_(spec.emitters.size()) {}

void Scheduler::begin_step(const Environment& environment) {
    budget_ = environment.budget;
    for (auto& spawns : input_.spawns) spawns.clear();
}

void Scheduler::rewind(std::uint32_t row, std::uint64_t key, std::span<const double> factors) {
    const std::size_t chains = timeline_.chains.size();
    states_.resize(input_.rows.size() * emitters_);
    qualities_.resize(states_.size());
    chain_states_.resize(input_.rows.size() * chains);
    for (std::size_t emitter = 0; emitter < factors.size(); ++emitter) {
        state(row, emitter).rewind(timeline_.emitters[emitter], timeline_.tick, factors[emitter]);
    }
    // Counted down from the top, so that no chain shares a key with an unnamed emitter.
    for (std::size_t chain = 0; chain < chains; ++chain) {
        chain_states_[row * chains + chain] = {{}, random::derive_key(key, ~std::uint64_t{chain})};
    }
}

void Scheduler::set_factors(std::uint32_t row, std::span<const double> factors, Tick now) {
    for (std::size_t emitter = 0; emitter < factors.size(); ++emitter) {
        state(row, emitter)
            .set_factor(timeline_.emitters[emitter].rate, timeline_.tick, factors[emitter], now);
    }
}

void Scheduler::replace(const EffectSpec& spec, std::span<const Tick> now) {
    const Timeline before = std::exchange(timeline_, Timeline(spec, timeline_.tick));

    for (std::size_t index = 0; index < states_.size(); ++index) {
        const std::size_t emitter = index % emitters_;
        states_[index].retime(before.emitters[emitter], timeline_.emitters[emitter], timeline_.tick,
                              now[index / emitters_]);
    }
}

template <class Use>
void Scheduler::with_queue(std::uint32_t row, std::uint32_t emitter, const Window& window, Use use) {
    std::uint64_t dropped = 0;
    BirthQueue queue{input_.spawns[emitter],
                     row,
                     window.now,
                     cutoff(emitter, window),
                     qualities_[row * emitters_ + emitter],
                     budget_,
                     dropped};
    use(state(row, emitter), timeline_.emitters[emitter], queue);
    queued_ |= queue.room != budget_;
    if (dropped != 0) drops.push_back({input_.step, row, dropped});
}

/// Fills `firings_` in order of emitter and time. Returns the time of the next firing.
Tick Scheduler::walk_chains(std::uint32_t row, const Window& window) {
    firings_.clear();
    Tick due = never;
    for (std::size_t index = 0; index < timeline_.chains.size(); ++index) {
        const ChainTimes& chain = timeline_.chains[index];
        auto& [walk, key] = chain_states_[row * timeline_.chains.size() + index];
        Tick time = 0;
        while ((time = chain.repeat.time_of(walk.firings)) <= window.until) {
            walk.step(chain, key);
            if (time < cutoff(walk.emitter, window)) {
                state(row, walk.emitter).skip_firing(chain.count);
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

Tick Scheduler::play(std::uint32_t row, const Window& window) {
    Tick due = timeline_.chains.empty() ? never : walk_chains(row, window);
    std::span<const Firing> firings = firings_;
    for (std::uint32_t emitter = 0; emitter < emitters_; ++emitter) {
        std::size_t own = 0;
        while (own < firings.size() && firings[own].emitter == emitter) ++own;
        if (own != 0 || state(row, emitter).due() <= window.until) {
            with_queue(row, emitter, window,
                       [&](EmissionState& emission, const EmitterTimes& times, BirthQueue& queue) {
                           emission.play(times, timeline_.tick, window.until, firings.first(own), queue);
                       });
        }
        firings = firings.subspan(own);
        due = std::min(due, state(row, emitter).due());
    }
    return due;
}

void Scheduler::travel(std::uint32_t row, double metres, Tick span, const Window& window) {
    for (std::uint32_t emitter = 0; emitter < emitters_; ++emitter) {
        with_queue(row, emitter, window,
                   [&](EmissionState& emission, const EmitterTimes& times, BirthQueue& queue) {
                       emission.travel(times, metres, span, window.until, queue);
                   });
    }
}

void Scheduler::place(std::uint32_t emitter, const Spawn& order, std::uint32_t quality, Tick span, Tick now) {
    with_queue(kernels::row_of(order.owner), emitter, {now, now, 0},
               [&](EmissionState& emission, const EmitterTimes&, BirthQueue& queue) {
                   queue.owner = order.owner;
                   queue.quality = quality;
                   emission.place(order, now - span, queue);
               });
}

}  // namespace mote::world
