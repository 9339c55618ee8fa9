#pragma once

#include <string>

#include <mote/gl.hpp>

#include "level/game.hpp"
#include "level/walker.hpp"

namespace mote::program {

/// Seconds on the CPU.
struct FrameTimes {
    double frame = 0;
    double step = 0;
    double draw = 0;  ///< Of the particles alone.
};

/// The figures and the keys, over the level's picture.
class Overlay {
public:
    void add(const FrameTimes& times);
    void draw(const Game& game, const Walker& walker, const DrawStatistics& drawing) const;

    bool show_profile = false;
    std::string notice;  ///< Why the last key could not be obeyed.

private:
    FrameTimes sums_;
    int frames_ = 0;
    FrameTimes shown_;  ///< Means over half a second.
};

}  // namespace mote::program
