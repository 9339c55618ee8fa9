#pragma once

#include "backend/backend.hpp"
#include "cpu/pool.hpp"
#include "cpu/trail_bounds.hpp"

namespace mote::cpu {

/// The bounds of one emitter's clumps, worked out when they are asked for.
///
/// Particles that take sub-steps are measured where they are, once a step. A closed-form particle is measured
/// once, at birth, over the whole of its path, so loose bounds need no visit to the living.
class ClumpTracker {
public:
    /// What the bounds are of.
    struct Subject {
        const StepInput& input;
        const KernelInputs& inputs;
        const ReadKernels& kernels;
        Pool& pool;
        std::span<const std::uint32_t> live;  ///< By row.
    };

    std::span<const ClumpBounds> bounds(const Subject& subject, Fit fit);

    /// Starts to track closed-form paths, or goes on to for some more steps.
    void follow_paths(const Subject& subject);
    bool has_paths() const { return has_paths_; }
    /// Holds the rest of the paths of a clump's particles, but for the disturbed. It needs `has_paths`.
    ClumpBounds paths(std::uint32_t clump) const { return births_[0][clump] | births_[1][clump]; }

    /// Particles have moved, or their paths have changed, outside a step.
    void forget() {
        has_paths_ = false;
        current_ = {};
        trails_.forget();
    }
    void begin_step(const StepInput& input);
    /// The clump has no particles from before this step's births.
    void clear(std::uint32_t clump) {
        trails_.clear(clump);
        if (has_paths_) births_[0][clump] = births_[1][clump] = ClumpBounds::none();
    }
    void add_births(const Subject& subject, std::span<const Chunk> chunks);
    std::size_t bytes() const {
        return footprint(answers_[0], answers_[1], answers_[2], births_[0], births_[1], opened_) +
               trails_.bytes();
    }

private:
    void measure_now(const Subject& subject, std::vector<ClumpBounds>& bounds);
    void join_paths(const Subject& subject, std::vector<ClumpBounds>& bounds);

    std::array<std::vector<ClumpBounds>, 3> answers_;  ///< By Fit.
    std::array<bool, 3> current_{};
    TrailBounds trails_;

    // By clump: the paths of the particles born since `opened_`, and of those born in the period before. A
    // period lasts as long as a particle can, so all earlier ones have gone.
    std::array<std::vector<ClumpBounds>, 2> births_;
    std::vector<std::int64_t> opened_;  ///< On the instance's clock.
    bool has_paths_ = false;
    std::uint64_t last_asked_ = 0;  ///< A step.
};

}  // namespace mote::cpu
