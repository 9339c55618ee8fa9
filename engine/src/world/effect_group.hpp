#pragma once

#include "world/event_reader.hpp"
#include "world/instances.hpp"
#include "world/parameters.hpp"
#include "world/scheduler.hpp"
#include "world/sites.hpp"
#include "world/stepper.hpp"

namespace mote::world {

/// All instances of one effect in one world, and what the host has asked of them. Its Stepper runs their
/// clocks, its EventReader tells the host what happened, and world/reload.hpp gives it another effect.
struct EffectGroup {
    EffectGroup(Effect played, const std::optional<Axes>& world_axes, Backend& backend);
    EffectGroup(const EffectGroup&) = delete;
    EffectGroup& operator=(const EffectGroup&) = delete;

    /// Returns the new instance's row.
    std::uint32_t add(const InstanceState& instance);
    /// Where the instance is to be at the end of the next step.
    void move(std::uint32_t row, const Pose& pose) {
        stepper.note_move(instances[row].pose, pose);
        instances[row].pose = pose;
    }
    void stop(std::uint32_t row);
    void kill(std::uint32_t row);
    Result<> set_parameter(std::uint32_t row, std::string_view name, kernels::Vec4<float> value,
                           bool is_color);
    void seek(std::uint32_t row, double seconds);
    /// Has the next step make births for the host. `order` has its row, count and place.
    void request_births(std::uint32_t emitter, const Spawn& order);
    bool can_shift(kernels::Vec3<float> by) const;
    Result<> shift(kernels::Vec3<float> by);

    bool is_emitting(const InstanceState& instance) const {
        return instance.time < std::min(instance.stop, scheduler->timeline().end);
    }
    Status status(std::uint32_t row) const;
    /// Seconds of emission before time 0.
    double prewarm() const { return -to_seconds(scheduler->timeline().start); }
    plan::Work work_of(const plan::Stretch& stretch) const {
        return plan::estimate_work(effect.spec(), input->plan, stretch);
    }
    /// The bytes that it holds besides those of its slots.
    std::size_t overhead() const;
    /// Gives back the memory of its busiest step.
    void trim();

    /// Births that the host has asked for.
    struct Request {
        std::uint32_t emitter;
        std::uint32_t restarts;  ///< See InstanceState.
        Spawn order;
    };

    Effect effect;
    std::optional<Axes> axes;
    std::unique_ptr<StepInput> input;
    std::unique_ptr<Scheduler> scheduler;
    std::unique_ptr<Pools> pools;
    Parameters parameters;
    InstanceTable instances;
    SiteTable sites;
    std::vector<Request> requests;
    bool drawn_alike = true;  ///< No instance has been hidden, kept to some views or biased.
    Stepper stepper{*this};
    EventReader event_reader{*this};
};

/// With no rows.
std::unique_ptr<StepInput> make_input(kernels::EffectPlan plan);
std::unique_ptr<Pools> make_pools(StepInput& input, Backend& backend);

}  // namespace mote::world
