#pragma once

#include <mote/gpu.hpp>
#include <mote/world.hpp>

#include "timing/benchmark.hpp"

namespace mote::program {

/// Seconds in each step of a workload.
constexpr double dt = 1.0 / 60;

/// The effect with all its rates, burst counts and capacities multiplied.
Result<Effect> scaled(const Effect& effect, double factor);

/// The mean number of live particles in one instance, over four seconds of a Workload.
double typical_population(const Effect& effect);

/// A world that has played for four seconds, ready to be timed at 60 Hz. Instances that finish start again.
class Workload {
public:
    /// Instances of one effect. When there are several, they stand in a grid and all of them move.
    static Result<Workload> create(World world, const Effect& effect, std::uint32_t instances = 1,
                                   std::optional<Seed> seed = {});
    /// One instance of each effect, standing still in a grid.
    static Result<Workload> create(World world, std::span<const Effect> effects);
    /// Whatever the world is playing.
    static Result<Workload> create(World world, const Camera& camera);

    // The items of each run are the live particles.
    /// Moving the instances; births, update and deaths.
    Timing step();
    /// All that is left until the instance data is ready to draw. Without `sorted`, for no camera.
    Timing extract(bool sorted = true);
    Timing frame();

    /// Starts the instances of one effect again, in the pools that they have.
    void restart();

    World& world() { return world_; }
    const Camera& camera() const { return camera_; }
    /// What the last extract wrote, on the CPU back end.
    std::span<const Batch> batches() const { return batches_; }
    /// The first thing that has gone wrong in a run.
    const Result<>& health() const { return health_; }

private:
    struct alignas(64) CacheLine {
        std::byte bytes[64];
    };

    Workload(World world, const Camera& camera) : world_(std::move(world)), camera_(camera) {}
    static Result<Workload> settled(Workload workload);
    void note(Result<> result);
    Timing per_particle(double seconds) const { return {seconds, static_cast<double>(world_.status().live)}; }

    World world_;
    std::vector<std::pair<Instance, Transform>> instances_;  ///< Only those of one effect.
    std::uint64_t steps_ = 0;
    Camera camera_;
    std::vector<CacheLine> memory_;
    std::vector<Batch> batches_;
    std::vector<GpuBatch> gpu_batches_;
    Result<> health_;
};

}  // namespace mote::program
