#include "cpu/clump_tracker.hpp"

namespace mote::cpu {
namespace {

/// Paths are tracked until nobody has asked for them in so many steps.
constexpr std::uint64_t idle_steps = 16;

/// So many particles fill their paths' bounds well, and would be dear to measure in each step.
constexpr std::uint32_t fills_its_paths = 1U << 15U;

bool is_closed_form(const ClumpTracker::Subject& subject) {
    return !subject.inputs.plan->substeps;
}

std::int64_t time_of(const StepInput& input, std::uint32_t row) {
    return static_cast<std::int64_t>(join(input.rows[row].time));
}

}  // namespace

void ClumpTracker::begin_step(const StepInput& input) {
    current_ = {};
    trails_.begin_step(input);
    has_paths_ &= !input.paths_changed && input.step - last_asked_ < idle_steps;
    if (!has_paths_) return;
    // A new clump's period is taken to start when it is first asked for.
    const std::size_t clumps = std::max<std::size_t>(input.clumps(), opened_.size());
    for (auto& period : births_) period.resize(clumps, ClumpBounds::none());
    opened_.resize(clumps, std::numeric_limits<std::int64_t>::max());
    for (const std::uint32_t site : input.new_sites) clear(site);
}

void ClumpTracker::add_births(const Subject& subject, std::span<const Chunk> chunks) {
    if (!has_paths_) return;
    for (const Chunk chunk : chunks) {
        if (chunk.count != 0) subject.kernels.bound_until_death(subject.inputs, chunk, births_[0].data());
    }
}

void ClumpTracker::follow_paths(const Subject& subject) {
    const StepInput& input = subject.input;
    last_asked_ = input.step;
    if (!has_paths_) {
        for (auto& period : births_) period.assign(input.clumps(), ClumpBounds::none());
        opened_.assign(input.clumps(), std::numeric_limits<std::int64_t>::max());
        has_paths_ = true;
        for (const Pool::List& list : subject.pool.lists()) add_births(subject, list.chunks);
    }
    for (std::uint32_t clump = 0; clump < input.clumps(); ++clump) {
        const std::uint32_t row = input.row_of_clump(clump);
        if (row == Site::unused || subject.live[row] == 0) continue;
        const std::int64_t now = time_of(input, row);
        opened_[clump] = std::min(opened_[clump], now);
        if (now - opened_[clump] >= subject.inputs.plan->horizon) {
            births_[1][clump] = std::exchange(births_[0][clump], ClumpBounds::none());
            opened_[clump] = now;
        }
    }
}

void ClumpTracker::join_paths(const Subject& subject, std::vector<ClumpBounds>& bounds) {
    follow_paths(subject);
    for (std::uint32_t clump = 0; clump < bounds.size(); ++clump) {
        const std::uint32_t row = subject.input.row_of_clump(clump);
        if (row != Site::unused && subject.live[row] != 0) bounds[clump] = paths(clump);
    }
    for (const Pool::List& list : subject.pool.lists()) {
        for (const Chunk& chunk : list.chunks) {
            if (chunk.moving) subject.kernels.bound_now(subject.inputs, chunk, bounds.data());
        }
    }
}

void ClumpTracker::measure_now(const Subject& subject, std::vector<ClumpBounds>& bounds) {
    const bool has_trails = subject.inputs.plan->columns.trail != 0;
    if (has_trails) trails_.begin(subject.input, *subject.inputs.plan);
    for (const Pool::List& list : subject.pool.lists()) {
        if (list.row != mixed_rows && list.population() >= fills_its_paths && is_closed_form(subject) &&
            subject.input.sites.empty()) {
            bounds[list.row] = bounds[list.row] | this->bounds(subject, Fit::loose)[list.row];
            continue;
        }
        for (const Chunk& chunk : list.chunks) {
            subject.kernels.bound_now(subject.inputs, chunk, bounds.data());
            if (has_trails) trails_.add(subject.kernels, subject.inputs, chunk);
        }
    }
    if (has_trails) trails_.finish(bounds);
}

std::span<const ClumpBounds> ClumpTracker::bounds(const Subject& subject, Fit fit) {
    if (fit == Fit::loose && !is_closed_form(subject)) fit = Fit::tight;
    std::vector<ClumpBounds>& answer = answers_[static_cast<std::size_t>(fit)];
    if (current_[static_cast<std::size_t>(fit)]) return answer;
    answer.assign(subject.input.clumps(), ClumpBounds::none());
    switch (fit) {
    case Fit::sample:
        for (const Pool::List& list : subject.pool.lists()) {
            if (list.chunks.empty()) continue;
            Chunk first = list.chunks.front();
            first.count = std::min(first.count, 8U);
            subject.kernels.bound_now(subject.inputs, first, answer.data());
        }
        break;
    case Fit::loose: join_paths(subject, answer); break;
    case Fit::tight: measure_now(subject, answer); break;
    }
    current_[static_cast<std::size_t>(fit)] = true;
    return answer;
}

}  // namespace mote::cpu
