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
    void retire_groups();
    void read_events(world::EffectGroup& group);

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
    std::uint64_t dropped_by_retired = 0;
    Error play_error;
    std::vector<Event> events;

    // Scratch
    std::vector<Pools*> stepping;
    world::DrawPlanner planner;
    world::Visibility visibility;
};

}  // namespace mote
