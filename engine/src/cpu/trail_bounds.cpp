#include "cpu/trail_bounds.hpp"

namespace mote::cpu {
namespace {

/// Steps from one fresh start to the next. Emitters take turns.
constexpr std::uint64_t period = 32;

}  // namespace

void TrailBounds::begin_step(const StepInput& input) {
    unseen_ticks_ = std::min(unseen_ticks_ + std::min(input.most_ticks, all_unseen), all_unseen);
    if (input.paths_changed) forget();
    for (const std::uint32_t site : input.new_sites) clear(site);
}

void TrailBounds::begin(const StepInput& input, const kernels::EmitterPlan& plan) {
    const std::uint64_t periods = (input.step + 5 * std::uint64_t{plan.values.emitter}) / period;
    if (std::exchange(periods_, periods) != periods) forget();
    const std::int64_t ticks = (std::exchange(unseen_ticks_, 0) >> plan.tick_shift) + 1;
    newest_ = static_cast<std::uint32_t>(
        std::min<std::int64_t>(ticks / plan.values.trail_interval + 1, plan.ring_size()));
    if (newest_ == plan.ring_size()) samples_.clear();
    samples_.resize(input.clumps(), ClumpBounds::none());
}

void TrailBounds::finish(std::span<ClumpBounds> bounds) const {
    for (std::size_t clump = 0; clump < bounds.size(); ++clump) {
        ClumpBounds& own = bounds[clump];
        if (own.empty()) continue;
        const ClumpBounds both = own | samples_[clump];
        own.tail = std::max(own.tail, length(max(both.high - own.high, both.minus_low - own.minus_low)));
    }
}

}  // namespace mote::cpu
