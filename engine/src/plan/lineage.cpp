#include "plan/lineage.hpp"

namespace mote::plan {

using kernels::Trigger;

std::uint32_t find_emitter(const EffectSpec& spec, const std::string& name) {
    return static_cast<std::uint32_t>(std::ranges::find(spec.emitters, name, &Emitter::name) -
                                      spec.emitters.begin());
}

std::vector<Lineage> trace_lineage(const EffectSpec& spec, std::vector<std::uint32_t>& order) {
    std::vector<Lineage> lineage(spec.emitters.size());
    for (std::uint32_t index = 0; index < lineage.size(); ++index) lineage[index].family = index;
    const auto join_families = [&](std::uint32_t kept, std::uint32_t other) {
        for (Lineage& line : lineage) line.family = line.family == other ? kept : line.family;
    };
    const auto visit = [&](auto& again, std::uint32_t index) -> double {
        Lineage& line = lineage[index];
        if (line.horizon >= 0) return line.horizon;
        const Emitter& emitter = spec.emitters[index];
        double afterlife = emitter.trail ? trail_interval(*emitter.trail) * emitter.trail->segments : 0;
        line.leads_to_reports = emitter.report_deaths || emitter.report_collisions;
        for_each_sub_emitter(emitter, [&](Trigger, std::uint32_t, const SubEmitter& sub) {
            const std::uint32_t child = find_emitter(spec, sub.emit);
            afterlife = std::max(afterlife, again(again, child));
            lineage[child].inherits_color |= sub.inherit_color;
            line.leads_to_reports |= lineage[child].leads_to_reports;
            join_families(line.family, lineage[child].family);
        });
        order.insert(order.begin(), index);
        return line.horizon = emitter.lifetime.high + afterlife;
    };
    for (auto index = static_cast<std::uint32_t>(lineage.size()); index-- > 0;) visit(visit, index);

    for (const std::uint32_t index : order) {
        lineage[index].thinned |= !spec.emitters[index].essential;
        for_each_sub_emitter(spec.emitters[index], [&](Trigger, std::uint32_t, const SubEmitter& sub) {
            lineage[find_emitter(spec, sub.emit)].thinned |= lineage[index].thinned;
        });
    }
    return lineage;
}

}  // namespace mote::plan
