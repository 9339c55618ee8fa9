#pragma once

#include "world/parameters.hpp"
#include "world/player.hpp"
#include "world/schedule.hpp"

namespace mote::world {

/// All instances of one effect in one world. Each has a row, here and in the back end's tables.
class Troupe {
public:
    Troupe(Effect effect, Backend& backend);

    const Effect& effect() const { return effect_; }
    const Orders& orders() const { return *orders_; }
    Pools& pools() const { return *pools_; }
    Player& player(std::uint32_t row) { return players_[row]; }
    /// Rows that are taken, by instances that play or whose particles are yet to be cleared.
    std::size_t size() const { return players_.size() - vacant_.size(); }
    std::uint64_t dropped() const { return dropped_; }

    /// Returns the new instance's row.
    std::uint32_t add(const Player& player);
    /// Where the instance is to be at the end of the next step.
    void move(std::uint32_t row, const Pose& pose) {
        Pose& target = players_[row].pose;
        reposed_ |= bends_paths(target.scale, target.rotation, pose);
        target = pose;
    }
    void stop(std::uint32_t row);
    void kill(std::uint32_t row);
    Result<> set_parameter(std::uint32_t row, std::string_view name, kernels::Vec4<float> value,
                           bool is_color);
    void seek(std::uint32_t row, double seconds);
    /// Has the next step make births for the host. `order` has its row, count and place.
    void request_births(std::uint32_t emitter, const Spawn& order);
    Result<> replace(Effect effect, Backend& backend);
    bool can_shift(kernels::Vec3<float> by) const;
    Result<> shift(kernels::Vec3<float> by);

    Result<> begin_step(double dt, const Environment& environment);
    /// Moves the clocks on and writes orders for the back end. After each round of those, `is_stepping` says
    /// whether the step needs another.
    void give_orders(const Environment& environment);
    bool is_stepping() const { return !step_.done; }
    /// Reads the back end's census. Instances that finish and are not kept leave their rows.
    void review(std::vector<Event>& events);

    Status status(std::uint32_t row) const;
    /// The mean of the instances' positions.
    kernels::Vec3<float> centre() const;

private:
    struct Step {
        Tick ticks = 0;
        Tick longest_whole = never;  ///< A player with more ahead of it goes in pieces.
        Tick piece = never;
        Tick rounds = 0;
        bool grown = false;  ///< The tables have.
        bool done = false;
    };

    /// How a player enters a step.
    struct Outset {
        bool empty = false;    ///< None of its particles lives on into it.
        bool cleared = false;  ///< The back end is to see to that.
    };

    /// Whether gravity acts differently in a new pose, on particles that have already set out.
    bool bends_paths(float scale, kernels::Vec4<float> rotation, const Pose& pose) const {
        return scale != pose.scale ||
               (has_local_paths_ && dot(rotation - pose.rotation, rotation - pose.rotation) != 0);
    }
    Result<> rebase(bool all);
    void build(kernels::EffectPlan plan, Backend& backend);
    Outset attend(std::uint32_t row);
    Tick take_piece(const Player& player, kernels::Row& row, bool empty) const;
    void schedule(std::uint32_t index, Tick span);
    void schedule_requests();
    void restyle(std::uint32_t row, bool rewind);
    void vacate(std::uint32_t row);
    bool is_emitting(const Player& player) const;
    void take_drops(std::vector<Census::Drop>& drops);
    void take_reports(std::vector<Report>& reports, std::vector<Event>& events);

    Effect effect_;
    std::unique_ptr<Orders> orders_;
    std::unique_ptr<Schedule> schedule_;
    std::unique_ptr<Pools> pools_;
    Parameters parameters_;

    std::vector<Player> players_;
    std::vector<std::uint32_t> vacant_;  ///< A heap: the lowest is used first, so that the highest fall idle.
    std::uint32_t rows_taken_ = 0;       ///< All later rows are vacant.
    std::vector<std::uint32_t> ending_;  ///< Rows with no more births to come, as of the last step.
    std::vector<std::pair<std::uint32_t, Spawn>> requests_;
    Step step_{.done = true};
    double remainder_ = 0;  ///< Of a tick: what rounding took from the steps so far.
    std::uint64_t dropped_ = 0;
    bool has_local_paths_ = false;  ///< Closed-form ones.
    bool reposed_ = false;          ///< Some pose may bend paths.
    bool lagging_ = false;          ///< The last step left closed-form paths to be worked out.
};

}  // namespace mote::world
