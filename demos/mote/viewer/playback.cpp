#include "viewer/playback.hpp"

#include <algorithm>
#include <utility>

#include <mote/limits.hpp>

#include "stage/shot.hpp"
#include "timing/benchmark.hpp"

namespace mote::viewer {
namespace {

constexpr double frame = 1.0 / 60;
constexpr double longest_step = 0.25;  ///< A slow frame must not make the next one slower still.
constexpr double rest_between_plays = 0.5;

}  // namespace

Result<Playback> Playback::create(const Effect& effect, const program::WorldArguments& arguments,
                                  GlLoader loader) {
    Playback playback(effect, std::move(loader));
    if (const Result<> started = playback.configure(arguments); !started) return started.error();
    return playback;
}

Result<> Playback::configure(const program::WorldArguments& arguments) {
    Result<World> world = program::make_world(arguments, loader_);
    if (!world) return world.error();
    if (Result<> prepared = world->prepare(effect_); !prepared) return prepared;
    const Instance instance =
        world->play(effect_, {.transform = transform(0), .seed = arguments.seed, .keep = true});
    if (!instance) return world->play_error();
    world_ = *std::move(world);
    instance_ = instance;
    arguments_ = arguments;
    seek(time());
    return {};
}

Transform Playback::transform(double time) const {
    Transform placed = program::scene_transform(effect_.spec().scene, time);
    if (position()) placed.position += offset_;
    return placed;
}

std::optional<glm::vec3> Playback::position() const {
    const glm::vec3 orbit = effect_.spec().scene.orbit;
    return orbit.x == 0 && orbit.z == 0 ? std::optional(orbit + offset_) : std::nullopt;
}

void Playback::move_to(glm::vec3 position) {
    offset_ = glm::clamp(position, -limits::magnitude, limits::magnitude) - effect_.spec().scene.orbit;
    if (paused) seek(time());
}

void Playback::seek(double time) {
    seek_ = std::clamp(time, 0.0, limits::step);
    pending_steps_ = 0;
}

void Playback::step(int frames) {
    paused = true;
    if (frames < 0) return seek(time() + pending_steps_ + frames * frame);
    pending_steps_ += frames * frame;
}

Result<> Playback::replace(const Effect& effect) {
    if (Result<> replaced = world_.replace(effect_, effect); !replaced) return replaced;
    effect_ = effect;
    unshown_edits_ = changed_ = true;
    return {};
}

void Playback::show_edits(bool still_editing) {
    const double affordable = still_editing ? (paused ? 0.1 : 0.02) : 1;
    if (!unshown_edits_ || (replay_seconds_ > affordable && (still_editing || !paused))) return;
    unshown_edits_ = false;
    seek(time());
}

Result<> Playback::replay(double time) {
    // A seek holds the transform fixed, so an instance on an orbit has to be stepped from the start.
    time_ = position() ? time : 0;
    since_end_ = 0;
    changed_ = true;
    Result<> result = world_.teleport(instance_, transform(time_));
    if (result) result = world_.seek(instance_, time_);
    if (result) result = world_.step(0);
    if (result && time_ < time) result = advance(time - time_);
    return result ? world_.synchronize() : result;
}

Result<> Playback::advance(double dt) {
    const double from = std::exchange(time_, time_ + dt);
    changed_ = true;
    if (position()) {
        if (Result<> moved = world_.set_transform(instance_, transform(time_)); !moved) return moved;
    }
    return program::advance(world_, instance_, effect_.spec().scene, from, time_);
}

Result<> Playback::update(double dt) {
    if (!paused && world_.finished(instance_)) since_end_ += dt;
    if (since_end_ > rest_between_plays && !seek_) seek(0);
    Result<> result;
    if (const std::optional<double> time = std::exchange(seek_, std::nullopt)) {
        replay_seconds_ = program::seconds_for([&] { result = replay(*time); });
        if (!result) return result;
    }
    const double length =
        std::exchange(pending_steps_, 0) + (paused ? 0 : std::min(dt, longest_step) * speed);
    if (length == 0) return {};
    step_seconds_ = program::seconds_for([&] { result = advance(length); });
    // The GPU's live count lags by some steps, and none follows this one.
    return result && paused ? world_.synchronize() : result;
}

}  // namespace mote::viewer
