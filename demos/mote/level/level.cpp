#include "level/level.hpp"

#include <random>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "embedded/level_effects.hpp"

namespace mote::program {
namespace {

namespace files = embedded::level_effects;

constexpr std::string_view effect_texts[] = {files::campfire_toml, files::sparks_toml,   files::portal_toml,
                                             files::wisps_toml,    files::rocket_toml,   files::fountain_toml,
                                             files::confetti_toml, files::fireworks_toml};

glm::vec3 cell_centre(std::size_t index) {
    const glm::uvec2 cell(index % Level::side, index / Level::side);
    constexpr float middle = (Level::side - 1) / 2.0f;
    return (glm::vec3(cell.x, 0, cell.y) - glm::vec3(middle, 0, middle)) * Level::spacing;
}

/// Fisher and Yates's shuffle. The standard fixes minstd_rand's numbers, but not what std::shuffle does with
/// them.
void shuffle(std::vector<Effect>& effects) {
    std::minstd_rand random;
    for (std::size_t count = effects.size(); count > 1; --count)
        std::swap(effects[count - 1], effects[random() % count]);
}

Camera camera(glm::vec3 eye, glm::vec3 target, float far_plane) {
    return {glm::lookAt(eye, target, {0, 1, 0}), glm::perspective(1.0f, 16.0f / 9, 0.1f, far_plane)};
}

}  // namespace

Result<Level> Level::create() {
    std::vector<Effect> effects;
    for (const std::string_view text : effect_texts) {
        const auto effect = parse_effect(text);
        if (!effect) return effect.error();
        effects.insert(effects.end(), side, *effect);
    }
    shuffle(effects);

    Level level;
    for (std::size_t index = 0; index < effects.size(); ++index) {
        const glm::vec3 centre = cell_centre(index);
        level.placements.push_back({effects[index], centre});
        level.capsules.push_back({.type = Collider::Type::capsule,
                                  .position = centre + glm::vec3(spacing / 2, 0.9f, spacing / 2),
                                  .radius = 0.4f});
    }
    level.overview = camera({0, 180, 260}, {0, 0, 0}, 1000);

    // The view is short and faces away from the fireworks, whose bounds are 150 m wide and cover most of the
    // grid.
    const glm::vec3 target = cell_centre(close_up_subject) + glm::vec3(0, 1.7f, 0);
    level.close_up = camera(target - glm::vec3(0, 0, 6), target, 12);
    return level;
}

Result<std::vector<Instance>> Level::play(World& world) const {
    for (const Collider& capsule : capsules) {
        if (const auto added = world.add_collider(capsule); !added) return added.error();
    }
    std::vector<Instance> instances;
    for (const auto& [effect, position] : placements) {
        instances.push_back(world.play(effect, {.transform = position, .keep = true}));
        if (!instances.back()) return world.play_error();
    }
    return instances;
}

}  // namespace mote::program
