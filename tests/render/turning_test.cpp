// Pictures under transforms and cameras that turn and mirror.

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include "render/studio.hpp"
#include "support/generated_effects.hpp"

#include <rapidcheck.h>

namespace mote {
namespace {

using namespace test;
using Turning = Studio;
ON_BOTH_BACK_ENDS(Turning);

TEST_P(Turning, AMirroredInstanceMirrorsItsPictures) {
    Emitter emitter = quartered(32);
    emitter.normal = {0, 0, 1};
    emitter.form = Form::flat;
    for (const Emitter& form : {quartered(32), emitter}) {
        reset();
        play(form, glm::scale(glm::mat4(1), {-1, 1, 1}));
        EXPECT_THAT(quarters(shoot()), are_quarters(green, red, white, blue));
    }
}

TEST_P(Turning, RotationTurnsAStretchedQuadsPicture) {
    Emitter emitter = quartered(32);
    emitter.form = Form::stretched;
    emitter.speed = 1e-3f;
    emitter.rotation = 90;
    EXPECT_THAT(quarters(portrait(emitter)), are_quarters(green, white, red, blue));
}

TEST_P(Turning, A2dHostSeesAllParticlesUprightOnAFlippedTargetToo) {
    WorldOptions options{.axes = Axes::y_down(16)};
    if (GetParam() == Simulation::gpu) options.backend = must(make_gpu_backend(HeadlessContext::loader()));
    world = must(World::create(options));
    Emitter emitter = quartered(2);
    emitter.shape.position = {0, 0, 3};
    play(emitter, glm::vec3(32, 32, 0));
    EXPECT_THAT(quarters(shoot({.projection = glm::ortho(0.0f, 64.0f, 64.0f, 0.0f)})),
                are_quarters(red, green, blue, white));
    // A canvas has its top in the first row.
    EXPECT_THAT(quarters(shoot({.projection = glm::ortho(0.0f, 64.0f, 0.0f, 64.0f)})),
                are_quarters(blue, white, red, green));
}

/// Without what is fixed in the world, and with no order to show.
Effect weightless(EffectSpec spec) {
    for (Emitter& emitter : spec.emitters) {
        emitter.gravity = emitter.wind = {};
        emitter.blend = Blend::additive;
        emitter.lighting = 0;
    }
    return must(make_effect(std::move(spec)));
}

TEST_P(Turning, TurningOrMirroringBothTheInstanceAndTheCameraLeavesThePicture) {
    const rc::Gen<EffectSpec> effects = any_effect({.forces = false, .colliders = false, .capacity = false});
    const glm::mat4 view = glm::lookAt(glm::vec3(3, 4, 12), {0, 1, 0}, {0, 1, 0});
    const glm::mat4 turn = glm::mat4_cast(glm::normalize(glm::quat(3, 1, -4, 2)));
    int drawn = 0;
    const int cases = GetParam() == Simulation::cpu ? 16 : 3;
    for (int seed = 1; seed <= cases; ++seed) {
        const Effect effect = weightless(effects(rc::Random(seed), rc::kNominalSize).value());
        const auto picture_under = [&](const glm::mat4& model) {
            const Instance instance = world->play(effect, {.transform = model, .seed = 1, .keep = true});
            must(world->step(1.3));
            Picture picture = shoot({.view = view * glm::inverse(model),
                                     .projection = glm::perspective(1.0f, 1.0f, 0.1f, 99.0f)});
            must(world->kill(instance));
            return picture;
        };
        const Picture plain = picture_under(glm::mat4(1));
        const glm::vec4 light = plain.sum();
        drawn += light.r + light.g + light.b > 0 ? 1 : 0;
        for (const glm::mat4& model : {turn, glm::scale(turn, {1, -1, 1})}) {
            Picture gap = picture_under(model);
            for (std::size_t k = 0; k < gap.pixels.size(); ++k)
                gap.pixels[k] = glm::abs(gap.pixels[k] - plain.pixels[k]);
            EXPECT_LE(glm::length(gap.sum()), 0.01f * glm::length(light))
                << "seed " << seed << ", determinant " << glm::determinant(model) << "\n"
                << effect.spec();
        }
    }
    EXPECT_GT(drawn, cases / 2);
}

}  // namespace
}  // namespace mote
