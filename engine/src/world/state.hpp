#pragma once

#include <unordered_map>

#include <mote/world.hpp>

#include "world/draw_planner.hpp"
#include "world/effect_group.hpp"
#include "world/host_fields.hpp"
#include "world/simulating.hpp"
#include "world/visibility.hpp"

namespace mote {

struct World::State {
    /// Where an instance's InstanceState is.
    struct InstanceRef {
        world::EffectGroup* group;
        std::uint32_t row;

        world::InstanceState& state() const { return group->instances[row]; }
    };

    world::EffectGroup& group_for(const Effect& effect);
    bool is_open(const world::EffectGroup& group) const;
    bool retire_groups();
    void read_events(world::EffectGroup& group);
    void renumber_refs(world::EffectGroup& group);
    /// Sees how much work the step is, before anything changes.
    Result<> look_ahead(double dt, Environment& environment);
    plan::Stretch stretch(double seconds, double rate_factor = 1) const {
        return {seconds, rate_factor, fields.any(), static_cast<double>(budget)};
    }
    /// Fails if playing so many seconds at once, as `what`, is too much work. Otherwise the next step expects
    /// it.
    Result<> allow_jump(const world::EffectGroup& group, double seconds, double rate_factor,
                        std::string_view what);

    world::Pose pose_of(const Transform& transform) const {
        return axes ? within_axes(world::pose_of(transform), axes_pose) : world::pose_of(transform);
    }

    // In world/memory.cpp
    std::uint64_t bytes_allowed() const;
    /// Gives back memory that has gone unused. `retired` says that an effect has just gone.
    void tidy_up(double dt, bool retired);
    void release_scratch();

    /// Calls `act` with the InstanceRef of a live instance.
    template <class Act>
    auto with(Instance instance, Act act) -> decltype(act(InstanceRef{})) {
        if (const InstanceRef* ref = refs.find(instance)) return act(*ref);
        return Error{"the instance has finished or was killed", Error::Kind::stale_handle};
    }

    /// Sets one of a live instance's modes.
    template <class Edit>
    Result<> change(Instance instance, Edit edit) {
        return with(instance, [&](InstanceRef ref) -> Result<> {
            edit(ref.state());
            ref.state().needs_attention = true;
            return {};
        });
    }

    /// For what acts on the next view, and not on the next step.
    template <class Edit>
    Result<> change_drawing(Instance instance, Edit edit) {
        return with(instance, [&](InstanceRef ref) -> Result<> {
            edit(ref.state());
            ref.group->drawn_alike = false;
            return {};
        });
    }

    std::shared_ptr<Backend> backend;  ///< First, so that it outlives the pools.
    std::vector<std::unique_ptr<world::EffectGroup>> groups;
    /// Where each effect's new instances go. Replacing one effect with another that the world already has
    /// leaves a second group, which plays on until it is empty.
    std::unordered_map<const EffectSpec*, world::EffectGroup*> open_groups;
    world::Slots<Instance, InstanceRef> refs;
    world::HostFields fields;

    Seed seed;
    std::uint64_t plays = 0;
    std::uint32_t budget = 0;
    std::uint32_t quality = kernels::full_quality;
    glm::dvec3 origin{0};
    std::vector<kernels::Vec3<float>> viewpoints;
    std::optional<std::uint64_t> memory_budget;
    std::optional<Axes> axes;
    world::Pose axes_pose{};
    bool may_jump = false;  ///< Some instance may have a long step ahead, however short the world's is.
    std::uint64_t dropped_by_retired = 0;
    std::uint64_t unreported_by_retired = 0;

    /// What scratch memory has been needed for. A load is particles and instances together.
    struct Demand {
        double seconds = 0;             ///< Of the present period.
        std::uint64_t recent_load = 0;  ///< The most in it.
        std::uint64_t most_load = 0;    ///< Since scratch was last released.
        bool jumped = false;            ///< Since then, a step has had far more births than usual.
    } demand;
    Error play_error;
    std::vector<Event> events;

    // Scratch
    std::vector<Pools*> stepping;
    world::DrawPlanner planner;
    world::Visibility visibility;
};

}  // namespace mote
