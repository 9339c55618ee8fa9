#pragma once

#include <mote/world.hpp>

#include "backend/backend.hpp"

namespace mote::world {

struct EffectGroup;

/// Turns a group's StepOutput into the host's events and counts of dropped births.
class EventReader {
public:
    explicit EventReader(EffectGroup& group) : group_(group) {}

    /// Appends to `events`. Instances that finish and are not kept leave their rows.
    void read(std::vector<Event>& events);
    /// Takes in all that has arrived, and keeps the events for the next `read`.
    void hold() { take_output(held_); }
    /// Between the rounds of a long step, which would otherwise pile them up.
    void count_drops();
    std::uint64_t dropped() const { return dropped_; }
    std::uint64_t unreported() const { return unreported_; }

private:
    void take_output(std::vector<Event>& events);
    void take_drops(std::vector<StepOutput::Drop>& drops);
    void take_reports(std::vector<Report>& reports, std::vector<Event>& events);

    EffectGroup& group_;
    std::uint64_t dropped_ = 0;
    std::uint64_t unreported_ = 0;
    std::vector<Event> held_;
};

}  // namespace mote::world
