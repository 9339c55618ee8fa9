#pragma once

#include "world/pose.hpp"
#include "world/timetable.hpp"

namespace mote::world {

/// One instance: what the host has asked of it, and where its clock stands.
struct Player {
    enum class State : std::uint8_t { vacant, playing, killed };

    // Read in every step
    Pose pose{};  ///< Where it will be at the end of the next step.
    Tick time = 0;
    Tick ahead = 0;       ///< What is left of the step that is under way.
    Tick due = long_ago;  ///< Of its next scheduled birth.
    Tick stop = never;    ///< When the host stopped it.
    State state = State::vacant;
    bool attention = false;  ///< One of the requests or modes below is set.
    bool finished = false;

    // Modes
    bool paused = false;
    bool asleep = false;
    bool keep = false;
    double time_scale = 1;
    double remainder = 0;  ///< Of a tick, under a time scale.
    Tick owed = 0;         ///< Time that it has slept through.

    // Requests for the next step
    bool restyle = false;
    std::optional<double> seek;
    std::optional<Pose> landing;  ///< Where it is as the next step begins, after a play or a teleport.

    Instance handle;
    std::uint64_t key = 0;
    std::uint32_t serial = 0;
    std::uint64_t dropped = 0;
    // Steps, as Orders::step. A late census says nothing of what came after it.
    std::uint64_t first_step = 0;
    std::uint64_t last_births = 0;

    void request_seek(double seconds) {
        seek = seconds;
        attention = true;
        finished = false;
    }
};

}  // namespace mote::world
