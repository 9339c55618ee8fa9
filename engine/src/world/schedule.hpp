#pragma once

#include "world/source.hpp"

namespace mote::world {

/// Decides the births of all instances of one effect, and writes them into its orders.
class Schedule {
public:
    Schedule(const EffectSpec& spec, Orders& orders);

    /// The limits of the step that is about to be scheduled.
    void begin_step(const Environment& environment);

    /// Starts a row from the beginning. `factors` multiply each emitter's rate.
    void rewind(std::uint32_t row, std::uint64_t key, std::span<const double> factors);
    void set_factors(std::uint32_t row, std::span<const double> factors, Tick now);
    /// Follows a new description from now on; `now` holds each row's time.
    void replace(const EffectSpec& spec, std::span<const Tick> now);

    // Each queues births for a step that ends at `now`. None falls after `until`.
    /// Returns when the row next has something to do.
    Tick play(std::uint32_t row, Tick now, Tick until);
    void travel(std::uint32_t row, double metres, Tick span, Tick now, Tick until);
    void place(std::uint32_t emitter, const Spawn& order, Tick span, Tick now);

    const Timetable& timetable() const { return timetable_; }
    /// Births that did not even reach the back end.
    std::vector<Census::Drop> drops;

private:
    struct Walker {
        ChainWalk walk;
        std::uint64_t key;
    };

    template <class Use>
    void with_queue(std::uint32_t row, std::uint32_t emitter, Tick now, Use use);
    Tick walk_chains(std::uint32_t row, Tick now, Tick until);
    Source& source(std::uint32_t row, std::size_t emitter) {
        return sources_[row * essential_.size() + emitter];
    }

    Orders& orders_;
    Timetable timetable_;
    std::vector<std::uint8_t> essential_;
    std::vector<Source> sources_;  ///< By row, then by emitter.
    std::vector<Walker> walkers_;  ///< By row, then by chain.
    std::vector<Firing> firings_;  ///< Scratch.
    std::uint32_t quality_ = 0;
    std::uint32_t budget_ = 0;
};

}  // namespace mote::world
