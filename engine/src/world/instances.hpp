#pragma once

#include <algorithm>
#include <functional>

#include "backend/backend.hpp"
#include "world/pose.hpp"
#include "world/timeline.hpp"

namespace mote::world {

/// One instance: what the host has asked of it, and where its clock stands.
struct InstanceState {
    enum class Phase : std::uint8_t { vacant, playing, killed };

    // Read in every step
    Pose pose{};  ///< Where it will be at the end of the next step.
    Tick time = 0;
    Tick ahead = 0;       ///< What is left of the step that is under way.
    Tick due = long_ago;  ///< Of its next scheduled birth.
    Tick stop = never;    ///< When the host stopped it.
    Phase phase = Phase::vacant;
    bool needs_attention = false;  ///< One of the requests or modes below is set.
    bool finished = false;
    bool has_velocity = false;  ///< From the host.

    // Modes
    bool paused = false;
    bool asleep = false;
    bool keep = false;
    double time_scale = 1;
    double remainder = 0;  ///< Of a tick, under a time scale.
    Tick slept = 0;        ///< Time that it has slept through.

    std::uint32_t quality = kernels::full_quality;
    kernels::Vec3<float> velocity{};
    std::uint32_t jumps = 0;  ///< Teleports since it started.

    /// The host hears of no event up to this time.
    Tick reported_from = 0;
    bool catching_up = false;  ///< Its next step may have such events.

    // Drawing
    bool hidden = false;
    std::uint32_t views = ~0U;
    float order_bias = 0;

    // Requests for the next step
    bool parameters_changed = false;
    std::uint32_t restarts = 0;  ///< Births that were asked for before the last do not happen.
    std::optional<double> seek;
    std::optional<Pose> start_pose;  ///< Where it is as the next step begins, after a play or a teleport.

    Instance handle;
    std::uint64_t key = 0;
    std::uint32_t serial = 0;
    std::uint64_t dropped = 0;
    // Step numbers, as StepInput::step, to tell whether a late StepOutput covers them.
    std::uint64_t first_step = 0;
    std::uint64_t last_births = 0;

    /// From its position: the box that its particles took up when World::find_visible last saw any.
    Extent last_room{};

    bool is_in(std::uint32_t wanted_views) const { return !hidden && (views & wanted_views) != 0; }

    void request_seek(double seconds) {
        seek = seconds;
        needs_attention = true;
        finished = false;
    }
};

/// The instances of one effect. Each has a row: its index here and in the back end's tables.
class InstanceTable {
public:
    InstanceState& operator[](std::size_t row) { return states_[row]; }
    const InstanceState& operator[](std::size_t row) const { return states_[row]; }
    /// By row, the vacant ones too.
    std::span<InstanceState> all() { return states_; }
    std::span<const InstanceState> all() const { return states_; }
    /// Instances that play, or whose particles are yet to be cleared.
    std::size_t size() const { return states_.size() - vacant_.size(); }

    std::size_t bytes() const { return footprint(states_, vacant_); }

    /// The row that `add` will fill.
    std::uint32_t next_row() {
        if (vacant_.empty()) {
            vacant_.push_back(static_cast<std::uint32_t>(states_.size()));
            states_.emplace_back();
        }
        return vacant_.front();
    }

    InstanceState& add(const InstanceState& instance) {
        const std::uint32_t row = next_row();
        std::ranges::pop_heap(vacant_, std::greater());
        vacant_.pop_back();
        rows_in_use_ = std::max(rows_in_use_, row + 1);
        states_[row] = instance;
        states_[row].phase = InstanceState::Phase::playing;
        return states_[row];
    }

    void remove(std::uint32_t row) {
        states_[row].phase = InstanceState::Phase::vacant;
        vacant_.push_back(row);
        std::ranges::push_heap(vacant_, std::greater());
    }

    /// Closes the gaps between the rows.
    void compact() {
        std::erase_if(states_,
                      [](const InstanceState& state) { return state.phase == InstanceState::Phase::vacant; });
        states_.shrink_to_fit();
        release(vacant_);
        rows_in_use_ = static_cast<std::uint32_t>(states_.size());
    }

    /// All rows from this one on are vacant.
    std::uint32_t rows_in_use() {
        while (rows_in_use_ > 0 && states_[rows_in_use_ - 1].phase == InstanceState::Phase::vacant)
            --rows_in_use_;
        return rows_in_use_;
    }

private:
    std::vector<InstanceState> states_;
    std::vector<std::uint32_t> vacant_;  ///< A heap: the lowest is used first, so that the highest fall idle.
    std::uint32_t rows_in_use_ = 0;
};

}  // namespace mote::world
