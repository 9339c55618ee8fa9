#include "world/visibility.hpp"

#include "backend/bounds_estimate.hpp"

namespace mote::world {
namespace {

/// A bit for each emitter that draws in these layers.
std::uint64_t emitters_in(const EffectSpec& spec, std::uint32_t layers) {
    std::uint64_t emitters = 0;
    for (std::size_t emitter = 0; emitter < spec.emitters.size(); ++emitter)
        emitters |= std::uint64_t{layers >> spec.emitters[emitter].layer & 1U} << emitter;
    return emitters;
}

}  // namespace

/// By the room that an instance has taken, and that its effect's values suggest.
bool Visibility::would_be_seen(const EffectGroup& group, std::uint32_t row, std::uint64_t emitters,
                               const ViewVolume& view) {
    const InstanceState& instance = group.instances[row];
    const StepInput& input = *group.input;
    const kernels::Vec3<float> position = instance.pose.position;
    if (view.contains(position) ||
        view.meets({instance.last_room.low + position, instance.last_room.high + position}))
        return true;
    const kernels::InstanceRecord pose{
        .position = position, .scale = instance.pose.scale, .axes = instance.pose.axes()};
    estimates_.assign(input.plan.emitters.size(), ClumpBounds::none());
    estimate_bounds(input.plan, pose, position, HUGE_VALF, estimates_);
    for (std::uint32_t emitter = 0; emitter < estimates_.size(); ++emitter) {
        if ((emitters >> emitter & 1U) != 0 &&
            view.meets(box_of(to_world(estimates_[emitter], input.plan.emitters[emitter], pose))))
            return true;
    }
    return false;
}

void Visibility::find(EffectGroup& group, const ExtractOptions& options,
                      const std::optional<ViewVolume>& view, std::vector<Instance>& instances) {
    const std::uint64_t emitters = emitters_in(group.effect.spec(), options.layers);
    if (group.instances.size() == 0 || emitters == 0) return;
    const StepInput& input = *group.input;
    const bool culls = view && view->culls;
    seen_.assign(group.instances.all().size(), 0);
    rooms_.assign(seen_.size(), Extent::none());
    for (std::uint32_t emitter = 0; culls && emitter < input.plan.emitters.size(); ++emitter) {
        if ((emitters >> emitter & 1U) == 0 || !group.pools->may_have_particles(emitter)) continue;
        const std::span<const ClumpBounds> bounds = group.pools->clump_bounds(emitter, Fit::tight);
        for (std::uint32_t clump = 0; clump < bounds.size(); ++clump) {
            const std::uint32_t row = input.row_of_clump(clump);
            // A row that has been given to a new instance holds the old one's particles until the next step.
            if (row == Site::unused || bounds[clump].empty() || group.instances[row].first_step > input.step)
                continue;
            const Extent box = box_of(to_world(bounds[clump], input, emitter, row));
            seen_[row] |= view->meets(box) ? 1 : 0;
            if (clump >= input.sites.size()) rooms_[row] = rooms_[row] | box;
        }
    }

    for (std::uint32_t row = 0; row < seen_.size(); ++row) {
        InstanceState& instance = group.instances[row];
        if (instance.phase != InstanceState::Phase::playing) continue;
        const bool has_room = rooms_[row].low.x <= rooms_[row].high.x;
        if (has_room && !instance.asleep) {
            const kernels::Vec3<float> position = input.rows[row].position;
            instance.last_room = {rooms_[row].low - position, rooms_[row].high - position};
        }
        if (!instance.is_in(options.views)) continue;
        // The same test for the sleeping and the waking, so that an instance is not woken only to be put
        // back.
        if (!culls || seen_[row] != 0 || would_be_seen(group, row, emitters, *view))
            instances.push_back(instance.handle);
    }
}

}  // namespace mote::world
