#pragma once

// What follows for each emitter from its place among parents and children.

#include <algorithm>

#include "kernels/plan.hpp"

namespace mote::plan {

/// The index of the emitter with this name, or their number if none has it.
std::uint32_t find_emitter(const EffectSpec& spec, const std::string& name);

/// An emitter's sub-emitters, with their triggers.
template <class Visit>
void for_each_sub_emitter(const Emitter& emitter, Visit visit) {
    const std::array lists{&emitter.on_birth, &emitter.on_death, &emitter.on_collision, &emitter.along_path};
    for (std::uint32_t trigger = 0; trigger < lists.size(); ++trigger) {
        for (std::uint32_t index = 0; index < lists[trigger]->size(); ++index) {
            visit(static_cast<kernels::Trigger>(trigger), index, (*lists[trigger])[index]);
        }
    }
}

/// Seconds between a trail's samples.
inline double trail_interval(const Trail& trail) {
    return std::max(double{trail.duration} / trail.segments, 0.001);
}

struct Lineage {
    double horizon = -1;       ///< Seconds; see EmitterPlan::horizon.
    std::uint32_t family = 0;  ///< The same for all emitters that sub-emitters connect.
    bool inherits_color = false;
    bool thinned = false;  ///< The quality factor reaches it, directly or through an ancestor.
    bool leads_to_reports = false;
};

/// By emitter. It fills `order` with the emitters, parents before their children.
std::vector<Lineage> trace_lineage(const EffectSpec& spec, std::vector<std::uint32_t>& order);

}  // namespace mote::plan
