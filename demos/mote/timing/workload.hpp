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

/// Instances of an effect that have played for four seconds, ready to be timed at 60 Hz. Instances that
/// finish start again. When there are several, they stand in a grid and all of them move.
class Workload {
public:
    static Result<Workload> create(World world, const Effect& effect, std::uint32_t instances = 1,
                                   std::optional<Seed> seed = {});

    // The items of each run are the live particles.
    /// Moving the instances; births, update and deaths.
    Timing step();
    /// All that is left until the instance data is ready to draw. Without `sorted`, for no camera.
    Timing extract(bool sorted = true);
    Timing frame();

    World& world() { return world_; }
    /// The first thing that has gone wrong in a run.
    const Result<>& health() const { return health_; }

private:
    struct alignas(64) CacheLine {
        std::byte bytes[64];
    };

    explicit Workload(World world) : world_(std::move(world)) {}
    void note(Result<> result);
    Timing per_particle(double seconds) const { return {seconds, static_cast<double>(world_.status().live)}; }

    World world_;
    std::vector<std::pair<Instance, Transform>> instances_;
    std::uint64_t steps_ = 0;
    Camera camera_;
    std::vector<CacheLine> memory_;
    std::vector<Batch> batches_;
    std::vector<GpuBatch> gpu_batches_;
    Result<> health_;
};

}  // namespace mote::program
