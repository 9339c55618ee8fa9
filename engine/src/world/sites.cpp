#include "world/sites.hpp"

#include <cmath>

#include "random/keys.hpp"

namespace mote::world {
namespace {

constexpr std::size_t hash_slots = 1U << 14U;

std::uint32_t owner_of(std::uint32_t row, std::uint32_t site) {
    return row | (site + 1) << kernels::row_bits;
}

}  // namespace

std::uint32_t SiteTable::owner_for(StepInput& input, std::uint32_t row, const Pose& pose,
                                   kernels::Vec3<float> position) {
    const double per_cell = 1 / (double{input.plan.site_width} * pose.scale);
    const auto index = [&](float x) { return static_cast<std::int64_t>(std::floor(x * per_cell + 0.5)); };
    const Cell cell{index(position.x), index(position.y), index(position.z)};
    std::uint64_t hash = row;
    for (const std::int64_t part : cell) hash = random::split_mix(hash) + static_cast<std::uint64_t>(part);
    recent_.resize(hash_slots);
    std::uint16_t& site = recent_[random::split_mix(hash) % hash_slots];

    if (site >= uses_.size() || input.sites[site].row != row || uses_[site].cell != cell) {
        if (free_.empty()) {
            const auto count = static_cast<std::uint32_t>(uses_.size());
            if (count == kernels::most_sites) return row;
            const std::uint32_t grown = 4 * count + 15;  // 15, 75, 315, 1275.
            const std::uint32_t size = std::min(grown, kernels::most_sites);
            free_.reserve(size);
            input.new_sites.reserve(size);
            input.sites.reserve(size);
            uses_.resize(size);
            input.sites.resize(size);
            for (std::uint32_t added = size; added-- > count;) free_.push_back(added);
            input.paths_changed = true;  // The clumps of rows have new numbers.
        }
        site = static_cast<std::uint16_t>(free_.back());
        free_.pop_back();
        input.sites[site] = {row, position, input.step};
        input.new_sites.push_back(site);
        uses_[site] = {cell};
    }
    // What was there before a restart has been cleared, and its expiry was on another clock.
    if (uses_[site].last_step < input.start_steps[row]) uses_[site].expiry = long_ago;
    uses_[site].last_step = input.step;
    return owner_of(row, site);
}

void SiteTable::keep_until(std::uint32_t owner, Tick time) {
    if (const std::uint32_t site = owner >> kernels::row_bits; site != 0)
        uses_[site - 1].expiry = std::max(uses_[site - 1].expiry, time);
}

void SiteTable::extend_all(Tick ticks) {
    for (Use& use : uses_) use.expiry += ticks;
}

void SiteTable::forget_unused(const StepInput& input) {
    free_.clear();
    for (auto site = static_cast<std::uint32_t>(uses_.size()); site-- > 0;) {
        if (input.sites[site].row == Site::unused) free_.push_back(site);
    }
}

void SiteTable::free_expired(StepInput& input, const InstanceTable& instances) {
    for (std::uint32_t site = 0; site < uses_.size(); ++site) {
        const std::uint32_t row = input.sites[site].row;
        if (row == Site::unused) continue;
        const InstanceState& instance = instances[row];
        if (instance.phase == InstanceState::Phase::playing && instance.time <= uses_[site].expiry &&
            uses_[site].last_step >= input.start_steps[row])
            continue;
        input.sites[site].row = Site::unused;
        free_.push_back(site);
    }
}

}  // namespace mote::world
