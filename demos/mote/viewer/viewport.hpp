#pragma once

// What lies over the picture: the camera's and the emitter's handles, the figures and the timeline.

#include <mote/gl.hpp>

#include "stage/camera.hpp"
#include "viewer/controls.hpp"
#include "viewer/playback.hpp"

namespace mote::viewer {

/// Lets the mouse orbit, pan and zoom the camera, and drag the emitter.
void handle_mouse(const Area& view, program::OrbitCamera& camera, Playback& playback, bool show_handle);

class Statistics {
public:
    void add(double frame_seconds, const Playback& playback, const DrawStatistics& drawing);
    void draw(const Area& view, const Playback& playback) const;

private:
    /// Seconds of step, sort, upload, draw and the whole frame, as means over half a second.
    double shown_[5]{};
    double sums_[5]{};
    int frames_ = 0;
};

class Timeline {
public:
    void draw(const Area& view, Playback& playback, bool& show_guides);

    /// The user is dragging the playhead, so playback must wait.
    bool held() const { return held_; }

private:
    void scrub(Playback& playback, float width);

    double span_ = 10;  ///< Seconds from one end to the other.
    bool held_ = false;
};

}  // namespace mote::viewer
