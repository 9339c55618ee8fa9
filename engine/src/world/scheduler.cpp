#include "world/scheduler.hpp"

#include <algorithm>

#include "random/keys.hpp"

namespace mote::world {

Scheduler::Scheduler(const EffectSpec& spec, StepInput& input)
    : input_(input), timeline_(spec, input.plan), emitters_(spec.emitters.size()) {}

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
        state(row, emitter).rewind(timeline_.emitters[emitter], factors[emitter]);
    }
    // Counted down from the top, so that no chain shares a key with an unnamed emitter.
    for (std::size_t chain = 0; chain < chains; ++chain) {
        chain_states_[row * chains + chain] = {{}, random::derive_key(key, ~std::uint64_t{chain})};
    }
}

void Scheduler::set_factors(std::uint32_t row, std::span<const double> factors, Tick now) {
    for (std::size_t emitter = 0; emitter < factors.size(); ++emitter) {
        const EmitterTimes& times = timeline_.emitters[emitter];
        state(row, emitter).set_factor(times.rate, times.tick, factors[emitter], times.scale.own(now));
    }
}

void Scheduler::break_ribbons(std::uint32_t row) {
    for (std::size_t emitter = 0; emitter < emitters_; ++emitter) {
        if (!input_.plan.emitters[emitter].local) state(row, emitter).break_ribbon();
    }
}

void Scheduler::inherit(std::uint32_t row, const Scheduler& other, std::uint32_t other_row,
                        std::span<const std::optional<std::uint32_t>> sources, bool same_chains,
                        std::uint64_t key, Tick now) {
    std::array<double, limits::emitters> factors;
    factors.fill(1);
    rewind(row, key, std::span(factors).first(emitters_));
    for (std::size_t emitter = 0; emitter < emitters_; ++emitter) {
        if (!sources[emitter]) continue;
        const std::size_t theirs = other_row * other.emitters_ + *sources[emitter];
        const EmitterTimes& times = timeline_.emitters[emitter];
        qualities_[row * emitters_ + emitter] = other.qualities_[theirs];
        state(row, emitter) = other.states_[theirs];
        state(row, emitter).retime(other.timeline_.emitters[*sources[emitter]], times, times.scale.own(now));
    }
    const std::size_t chains = timeline_.chains.size();
    for (std::size_t chain = 0; chain < chains; ++chain) {
        ChainState& own = chain_states_[row * chains + chain];
        if (same_chains) own = other.chain_states_[other_row * chains + chain];
        while (!same_chains && timeline_.chains[chain].repeat.time_of(own.walk.firings) <= now)
            own.walk.step(timeline_.chains[chain], own.key);
    }
}

void Scheduler::count_skipped(std::uint32_t emitter, const Window& window, std::uint64_t births) {
    // With a shorter window, they had no events that the host is to hear of.
    if (input_.plan.emitters[emitter].leads_to_reports && window.reported == plan::usual_round)
        unreported += births;
}

template <class Use>
void Scheduler::with_queue(std::uint32_t row, std::uint32_t emitter, const Window& window, Use use) {
    const kernels::EmitterPlan& plan = input_.plan.emitters[emitter];
    const EmitterTimes& times = timeline_.emitters[emitter];
    std::vector<Spawn>& spawns = input_.spawns[emitter];
    const std::size_t first = spawns.size();
    std::uint64_t dropped = 0;
    BirthQueue queue{spawns,
                     row,
                     times.scale.own(window.now),
                     times.scale.own(cutoff(emitter, window)),
                     qualities_[row * emitters_ + emitter],
                     std::min(budget_, plan.capacity),
                     dropped};
    use(state(row, emitter), times, queue);
    queued_ |= spawns.size() != first;
    if (dropped != 0) drops.push_back({input_.step, row, dropped});
    if (queue.skipped != 0)
        count_skipped(emitter, window, queue.skipped * queue.quality / kernels::full_quality);
    if (!plan.ribbon) return;
    for (Spawn& spawn : std::span(spawns).subspan(first))
        spawn.strand = state(row, emitter).strand(times, queue.now - spawn.ago);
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
                count_skipped(walk.emitter, window, chain.count);
            } else {
                firings_.push_back(
                    {walk.emitter, timeline_.emitters[walk.emitter].scale.own(time), chain.count});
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
        const TickScale scale = timeline_.emitters[emitter].scale;
        const Tick until = scale.own(window.until);
        if (own != 0 || state(row, emitter).due() <= until) {
            with_queue(row, emitter, window,
                       [&](EmissionState& emission, const EmitterTimes& times, BirthQueue& queue) {
                           emission.play(times, until, firings.first(own), queue);
                       });
        }
        firings = firings.subspan(own);
        due = std::min(due, scale.clock(state(row, emitter).due()));
    }
    return due;
}

void Scheduler::travel(std::uint32_t row, double metres, Tick span, const Window& window) {
    for (std::uint32_t emitter = 0; emitter < emitters_; ++emitter) {
        with_queue(row, emitter, window,
                   [&](EmissionState& emission, const EmitterTimes& times, BirthQueue& queue) {
                       const Tick own_span = queue.now - times.scale.own(window.now - span);
                       if (own_span > 0)
                           emission.travel(times, metres, own_span, times.scale.own(window.until), queue);
                   });
    }
}

void Scheduler::place(std::uint32_t emitter, const Spawn& order, std::uint32_t quality, Tick span, Tick now) {
    with_queue(kernels::row_of(order.owner), emitter, {now, now, 0, std::min(span, plan::usual_round)},
               [&](EmissionState& emission, const EmitterTimes& times, BirthQueue& queue) {
                   queue.owner = order.owner;
                   queue.quality = quality;
                   emission.place(order, times.scale.own(now - span), queue);
               });
}

}  // namespace mote::world
