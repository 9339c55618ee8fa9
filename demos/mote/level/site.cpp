#include "level/site.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <limits>
#include <numbers>

#include <glm/gtc/quaternion.hpp>

#include "level/terrain.hpp"

namespace mote::program {
namespace {

constexpr glm::vec3 up{0, 1, 0};
constexpr double full_turn = 2 * std::numbers::pi;
constexpr double rocket_speed = 9;  ///< Metres a second.

/// An effect has no name, so it is known by its first emitter's.
Site::Kind kind_of(const Effect& effect) {
    // In the order of Site::Kind.
    static constexpr std::string_view names[] = {"stones", "wheel", "aura", "silk",
                                                 "smoke",  "jet",   "left", "peony"};
    const auto* found = std::ranges::find(names, effect.spec().emitters.front().name);
    assert(found != std::end(names));
    return static_cast<Site::Kind>(found - names);
}

/// Radians turned in `time`. They are wrapped as a double, so that a late time loses no precision.
float angle_at(double time, double period) {
    return static_cast<float>(full_turn * std::fmod(time / period, 1.0));
}

/// It dives through the campfire's smoke, and is highest over its own site.
glm::vec3 rocket_position(const Site& site, double time) {
    const float angle = site.phase + angle_at(time, site.lap_seconds);
    const glm::vec3 centre = (site.position + site.waypoint) / 2.0f;
    const glm::vec3 flat = centre + glm::angleAxis(angle, up) * (site.waypoint - centre);
    const float from_fire = glm::distance(flat, site.waypoint);
    return flat + up * (3.2f + 9 * (1 - std::exp(-from_fire * from_fire / 450)));
}

}  // namespace

Transform Site::transform(double time) const {
    switch (kind) {
    case Kind::rocket: {
        const glm::vec3 at = rocket_position(*this, time);
        return {at, glm::quat(up, glm::normalize(rocket_position(*this, time + 0.1) - at))};
    }
    case Kind::portal: return {position, glm::angleAxis(phase + angle_at(time, 70), up)};
    // Their wind is in world axes, so they weave and do not turn.
    case Kind::wisps: return position + glm::vec3(0, 2, 1.5f * std::sin(phase + angle_at(time, 14)));
    // At full size, eight displays would fill the sky.
    case Kind::fireworks: return {position, glm::angleAxis(phase, up), 0.6f};
    default: return {position, glm::angleAxis(phase, up)};
    }
}

PointLight Site::light(double time) const {
    const Transform placed = transform(time);
    const float flicker =
        0.75f + 0.5f * value_noise({static_cast<float>(std::fmod(time, 1000.0)) * 9, phase * 10});
    const auto lamp = [&](glm::vec3 offset, glm::vec3 color) {
        return PointLight{placed.position + placed.rotation * offset, Level::spacing / 2, color};
    };
    switch (kind) {
    case Kind::campfire: return lamp({0, 1.25f, 0}, flicker * glm::vec3(44, 15, 3));
    case Kind::sparks: return lamp({-0.6f, 0.9f, 0}, flicker * glm::vec3(24, 10, 2.5f));
    case Kind::portal: return lamp({0, 2, 0}, {16, 5, 44});
    case Kind::wisps: return lamp({0, 0.4f, 0}, {11, 3, 11});
    case Kind::rocket: return lamp({0, -0.8f, 0}, flicker * glm::vec3(20, 8, 2.2f));
    case Kind::fountain: return lamp({0, 2.4f, 0}, {7, 20, 48});
    case Kind::confetti: {
        // The cannons fire every two seconds.
        const auto flash = static_cast<float>(std::exp(-2.5 * std::fmod(time, 2.0)));
        return lamp({0, 3, 0}, (0.4f + flash) * glm::vec3(12, 7, 6));
    }
    case Kind::fireworks: break;
    }
    return {};
}

std::vector<Site> make_sites(const Level& level) {
    constexpr double golden_angle = full_turn * (2 - std::numbers::phi);
    std::vector<Site> sites;
    sites.reserve(level.placements.size());
    for (const auto& [effect, position] : level.placements) {
        const double phase = std::fmod(golden_angle * static_cast<double>(sites.size()), full_turn);
        sites.push_back({kind_of(effect), position, static_cast<float>(phase)});
    }
    for (Site& site : sites) {
        if (site.kind != Site::Kind::rocket) continue;
        site.waypoint = std::ranges::min(sites, {}, [&](const Site& other) {
                            return other.kind == Site::Kind::campfire
                                       ? glm::distance(site.position, other.position)
                                       : std::numeric_limits<float>::max();
                        }).position;
        site.lap_seconds = std::numbers::pi * glm::distance(site.position, site.waypoint) / rocket_speed;
    }
    return sites;
}

}  // namespace mote::program
