#pragma once

#include <optional>
#include <utility>

#include <mote/gl_loader.hpp>
#include <mote/world.hpp>

#include "world_arguments.hpp"

namespace mote::viewer {

/// One instance of an effect, under the controls of a video player. It knows nothing of windows.
class Playback {
public:
    static Result<Playback> create(const Effect& effect, const program::WorldArguments& arguments,
                                   GlLoader loader);

    /// Moves on by `dt` seconds of the wall clock, unless paused. An effect that has ended starts again.
    Result<> update(double dt);
    /// Pauses, and moves by one frame at 60 Hz, forwards or back.
    void step(int frames);
    void seek(double time);

    /// Swaps in an edit, and keeps the time.
    Result<> replace(const Effect& effect);
    /// An edit only reaches later births. This replays, if that is quick, so that live particles show it.
    void show_edits(bool still_editing);

    /// Goes on from the same time with another seed or back end. After a failure, nothing has changed.
    Result<> configure(const program::WorldArguments& arguments);
    const program::WorldArguments& arguments() const { return arguments_; }

    /// Where the user has put the instance; none while the scene's orbit flies it.
    std::optional<glm::vec3> position() const;
    void move_to(glm::vec3 position);
    Transform transform(double time) const;

    /// Whether the particles or the effect have changed since the last call.
    bool take_change() { return std::exchange(changed_, false); }

    const World& world() const { return world_; }
    Instance instance() const { return instance_; }
    const Effect& effect() const { return effect_; }
    double time() const { return seek_.value_or(time_); }
    double step_seconds() const { return step_seconds_; }

    bool paused = false;
    float speed = 1;

private:
    Playback(Effect effect, GlLoader loader) : effect_(std::move(effect)), loader_(std::move(loader)) {}

    Result<> replay(double time);
    Result<> advance(double dt);

    Effect effect_;
    GlLoader loader_;
    program::WorldArguments arguments_;
    World world_;
    Instance instance_;
    glm::vec3 offset_{0};
    double time_ = 0;
    std::optional<double> seek_;  ///< Asked for, and done in the next update.
    double pending_steps_ = 0;    ///< Seconds of single steps, done in the next update.
    double since_end_ = 0;        ///< Seconds since the effect ended.
    bool unshown_edits_ = false;
    bool changed_ = true;
    double step_seconds_ = 0;
    double replay_seconds_ = 0;
};

}  // namespace mote::viewer
