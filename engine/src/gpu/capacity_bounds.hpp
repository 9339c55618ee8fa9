#pragma once

#include "backend/backend.hpp"

namespace mote::gpu {

/// Upper bounds on what a step can need, from a readback that is some steps old. Buffers are sized by them,
/// so nothing has to wait for a true count and nothing is dropped for lack of one.
class CapacityBounds {
public:
    /// Running totals. The difference of two says what happened between two steps.
    struct Totals {
        std::uint64_t step = 0;
        std::uint64_t ticks = 0;
        std::uint64_t collider_steps = 0;   ///< Steps in which the host had colliders, which may kill.
        std::vector<std::uint64_t> births;  ///< By emitter: those that the world ordered.
    };

    struct Bound {
        double slots = 0;   ///< Particles alive before the step, and those born in it.
        double events = 0;  ///< Spawns that parents raise for it in the step.
    };

    explicit CapacityBounds(std::size_t emitters);

    /// Works out the bounds for a step.
    void update_bounds(const StepInput& input, const Environment& environment);
    /// What has happened so far did so under other values, so its bounds must stand as they are.
    void replan();
    /// Goes on from a step that other pools took.
    void resume(std::uint64_t step) { now_.step = known_.step = step; }
    /// At the step of `totals`, the emitters had so many particles.
    void learn(const Totals& totals, std::span<const std::uint32_t> live);

    const Totals& totals() const { return now_; }
    const Bound& operator[](std::size_t emitter) const { return bounds_[emitter]; }
    double reports() const { return reports_; }

private:
    Totals now_, known_;
    std::vector<double> live_;  ///< At most, at `known_`.
    std::vector<Bound> bounds_;
    double reports_ = 0;
};

}  // namespace mote::gpu
