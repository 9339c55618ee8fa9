#include "world/event_reader.hpp"

#include "world/effect_group.hpp"

namespace mote::world {

void EventReader::take_drops(std::vector<StepOutput::Drop>& drops) {
    for (const StepOutput::Drop& drop : drops) {
        dropped_ += drop.count;
        if (drop.step >= group_.instances[drop.row].first_step)
            group_.instances[drop.row].dropped += drop.count;
    }
    drops.clear();
}

void EventReader::count_drops() {
    take_drops(group_.scheduler->drops);
    take_drops(group_.pools->output().drops);
}

void EventReader::take_reports(std::vector<Report>& reports, std::vector<Event>& events) {
    const auto time = [&](const Report& report) {
        return (static_cast<Tick>(join(report.step_end)) - report.ago) *
               (Tick{1} << group_.input->plan.emitters[report.emitter].tick_shift);
    };
    // Lanes and GPU threads raise them in an order of their own.
    std::ranges::sort(reports, {}, [&](const Report& report) {
        return std::tuple(report.serial, time(report), report.emitter, join(report.id), 1 - report.collision,
                          report.normal.x, report.normal.y, report.normal.z);
    });
    for (const Report& report : reports) {
        const InstanceState& instance = group_.instances[report.row];
        if (instance.phase != InstanceState::Phase::playing || instance.serial != report.serial) continue;
        events.push_back({.kind = report.collision != 0 ? Event::Kind::collision : Event::Kind::death,
                          .instance = instance.handle,
                          .time = to_seconds(time(report)),
                          .emitter = report.emitter,
                          .id = join(report.id),
                          .position = plan::unpack(report.position),
                          .velocity = plan::unpack(report.velocity),
                          .normal = plan::unpack(report.normal)});
    }
    reports.clear();
}

void EventReader::take_output(std::vector<Event>& events) {
    StepOutput& output = group_.pools->output();
    count_drops();

    unreported_ += std::exchange(group_.scheduler->unreported, 0) + std::exchange(output.lost_reports, 0);
    if (!output.reports.empty()) take_reports(output.reports, events);
}

void EventReader::read(std::vector<Event>& events) {
    if (group_.instances.size() == 0) group_.pools->poll();
    if (!held_.empty()) {
        events.insert(events.end(), held_.begin(), held_.end());
        release(held_);
    }
    take_output(events);
    const StepOutput& output = group_.pools->output();
    for (const std::uint32_t row : group_.stepper.ending()) {
        InstanceState& instance = group_.instances[row];
        if (instance.phase != InstanceState::Phase::playing || instance.finished || instance.seek) continue;
        if (output.step < instance.last_births || output.live_in(row) != 0) continue;
        instance.finished = true;
        events.push_back({.instance = instance.handle, .time = group_.status(row).time});
        if (!instance.keep) group_.instances.remove(row);
    }
}

}  // namespace mote::world
