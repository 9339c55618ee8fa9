#pragma once

#include <algorithm>
#include <atomic>
#include <new>

#include <mote/world.hpp>

#include "lanes/float_mode.hpp"

namespace mote::cpu {

/// Shares work out through the host's parallel-for, if it lent one.
class Workers {
public:
    explicit Workers(ParallelFor parallel_for) : parallel_for_(std::move(parallel_for)) {}

    bool has_threads() const { return static_cast<bool>(parallel_for_); }

    /// How many jobs `run` makes of so many items, each job with at least `grain` of them.
    std::size_t jobs(std::size_t items, std::size_t grain) const {
        constexpr std::size_t most = 256;
        return parallel_for_ ? std::clamp<std::size_t>(items / grain, 1, most) : 1;
    }

    /// Calls `work(job, first, last)` for consecutive shares of [0, items).
    template <class Work>
    void run(std::size_t items, std::size_t grain, Work work) const {
        const std::size_t count = jobs(items, grain);
        if (count == 1) return work(std::size_t{0}, std::size_t{0}, items);

        // The host's job system need not be able to carry an exception.
        std::atomic<bool> exhausted = false;
        const auto job = [&](std::size_t index) {
            const lanes::FloatMode mode;
            try {
                work(index, items * index / count, items * (index + 1) / count);
            } catch (const std::bad_alloc&) {
                exhausted = true;
            }
        };
        parallel_for_(count, std::cref(job));  // A reference, so that std::function allocates nothing.
        if (exhausted) throw std::bad_alloc();
    }

private:
    ParallelFor parallel_for_;
};

}  // namespace mote::cpu
