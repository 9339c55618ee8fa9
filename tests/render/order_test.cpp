// The order of drawing, as pixels.

#include <numeric>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/packing.hpp>

#include "render/studio.hpp"

namespace mote {
namespace {

using namespace test;
using Order = Studio;
ON_BOTH_BACK_ENDS(Order);

DrawOptions from(glm::vec3 eye, bool perspective = true) {
    return {.view = glm::lookAt(eye, glm::vec3(0), {0, 1, 0}),
            .projection = perspective ? glm::perspective(0.7f, 1.0f, 0.1f, 1000.0f)
                                      : glm::ortho(-4.0f, 4.0f, -4.0f, 4.0f, 0.1f, 1000.0f)};
}

Emitter card(glm::vec4 color, glm::vec3 position = {}) {
    Emitter emitter = square(2);
    emitter.color = color;
    emitter.shape.position = position;
    return emitter;
}

Emitter puff(glm::vec4 color, std::uint32_t count = 300, glm::vec3 size = glm::vec3(3)) {
    Emitter emitter = card(color);
    emitter.bursts = {{.count = count}};
    emitter.shape = {.type = Shape::Type::box, .size = size};
    emitter.size = 0.4f;
    return emitter;
}

float share_that_differs(const Picture& a, const Picture& b) {
    const auto differs = [](glm::vec4 x, glm::vec4 y) { return glm::length(x - y) > 0.5f ? 1.0f : 0.0f; };
    return std::inner_product(a.pixels.begin(), a.pixels.end(), b.pixels.begin(), 0.0f, std::plus(),
                              differs) /
           (side * side);
}

TEST_P(Order, AFarInstanceOutOfViewDoesNotTakeItsEffectBehindAnother) {
    const Effect reds = effect_of({card(red)});
    play(reds, glm::vec3(0, 0, 4));
    play(card(blue), glm::vec3(0, 0, -4));
    play(reds, glm::vec3(500, 0, -60));
    for (const bool perspective : {true, false}) {
        EXPECT_THAT(shoot(from({0, 0, 10}, perspective)).centre(), is_near(red));
        EXPECT_THAT(shoot(from({0, 0, -10}, perspective)).centre(), is_near(blue));
    }
}

TEST_P(Order, AFarInstancesLaterEmitterStaysBehindANearInstance) {
    const Effect two_parts = effect_of({card(red), card(blue, {0, 2, 0})});
    play(two_parts, glm::vec3(0, 0, 4));
    play(two_parts, glm::vec3(0, -2, -40));
    EXPECT_THAT(shoot(from({0, 0, 10})).centre(), is_near(red));
}

TEST_P(Order, AnEmissionIsOrderedByItsOwnPlace) {
    Emitter served = card(blue);
    served.bursts.clear();
    play(card(red), glm::vec3(0, 0, -5));
    const Instance server = play(served);
    must(world->emit(server, 0, std::array{Emission{.position = {0, 0, -15}}}));
    must(world->step(0.01));
    EXPECT_THAT(shoot(from({0, 0, 10})).centre(), is_near(red));
    must(world->emit(server, 0, std::array{Emission{.position = {0, 0, 2}}}));
    must(world->step(0.01));
    EXPECT_THAT(shoot(from({0, 0, 10})).centre(), is_near(blue));
}

TEST_P(Order, EmittersThatAreApartGoByDepthAndThoseThatMingleByTheFile) {
    Emitter cube = card(blue, {0, 0, -4});
    cube.form = Form::mesh;
    cube.sprite = Emitter{}.sprite;
    cube.mesh.name = "cube";
    for (const auto& [later, expected] : {std::pair(card(blue, {0, 0, -4}), red), std::pair(cube, red),
                                          std::pair(card(blue, {0, 0, 3.5f}), blue)}) {
        reset();
        play(effect_of({card(red, {0, 0, 4}), later}));
        EXPECT_THAT(shoot(from({0, 0, 10})).centre(), is_near(expected));
    }
}

TEST_P(Order, WhatIsOutOfViewOrElsewhereOnTheScreenChangesNoPixel) {
    const Effect layered = effect_of({puff({1, 0, 0, 0.5f}), puff({0, 1, 0, 0.5f})});
    const Effect other = effect_of({puff({0, 0, 1, 0.5f})});
    play(layered, glm::vec3(-5, 0, 0));
    play(other, glm::vec3(-5, 1, 1));
    const auto left_half = [&] {
        must(world->synchronize());
        Picture picture = shoot(from({0, 0, 24}));
        for (std::size_t index = 0; index < picture.pixels.size(); ++index)
            if (index % side >= side / 2) picture.pixels[index] = {};
        return picture;
    };
    const Picture alone = left_half();
    for (const glm::vec3 place :
         {glm::vec3(5, 0, 0.5f), glm::vec3(5, 1, -1), glm::vec3(0, 0, 40), glm::vec3(90, 0, 0)}) {
        play(layered, place);
        play(other, place + 1.0f);
    }
    EXPECT_GT(alone.sum().g, 10);
    EXPECT_EQ(left_half().difference(alone), 0);
}

/// Draws particles from far to near, as one batch of squares that no part of the engine has ordered.
class Reference {
public:
    Reference(const World& world, std::span<const Instance> instances) {
        for (const Instance instance : instances)
            std::ranges::copy(must(world.particles(instance)), std::back_inserter(particles_));
    }

    Picture draw(const gl::Context& gl, Renderer& renderer, const DrawOptions& view) {
        std::ranges::sort(particles_, {},
                          [&](const Particle& p) { return (view.view * glm::vec4(p.position, 1)).z; });
        std::vector<glm::vec4> positions;
        std::vector<std::uint64_t> colors;
        for (const Particle& p : particles_) {
            positions.emplace_back(p.position, p.size);
            colors.push_back(glm::packHalf4x16(p.color));
        }
        std::vector<std::byte> data;
        for (const auto bytes : {std::as_bytes(std::span(positions)), std::as_bytes(std::span(colors))})
            data.insert(data.end(), bytes.begin(), bytes.end());
        const Batch batch{.effect = squares_,
                          .count = static_cast<std::uint32_t>(particles_.size()),
                          .colors = positions.size() * sizeof(glm::vec4)};
        const Screen screen(gl);
        screen.clear();
        must(renderer.draw(data, {&batch, 1}, view));
        return screen.read();
    }

private:
    Effect squares_ = effect_of({square(1)});
    std::vector<Particle> particles_;
};

TEST_P(Order, OverlappingEffectsStayCloseToAFullSortAndNeverPopAsTheCameraOrbits) {
    const std::array instances{play(puff(red), glm::vec3(-0.7f, 0, 0)),
                               play(puff(blue), glm::vec3(0.7f, 0, 0.3f)),
                               play(puff(green, 400, {14, 3, 14}))};
    Reference reference(*world, instances);
    for (const bool perspective : {true, false}) {
        Picture last, last_expected;
        for (int degrees = 0; degrees <= 360; degrees += 2) {
            const float angle = glm::radians(static_cast<float>(degrees));
            const DrawOptions view = from({11 * std::sin(angle), 3, 11 * std::cos(angle)}, perspective);
            const Picture picture = shoot(view);
            const Picture expected = reference.draw(gl(), *renderer, view);
            ASSERT_LT(share_that_differs(picture, expected), 0.02f) << degrees;
            if (degrees > 0) {
                ASSERT_LT(share_that_differs(picture, last),
                          share_that_differs(expected, last_expected) + 0.01f)
                    << degrees;
            }
            last = picture;
            last_expected = expected;
        }
    }
}

// Each step turns the camera by so little that only a change of order could show.
TEST_P(Order, TwoLayeredInstancesDoNotPopAsTheyChangePlaces) {
    const Effect layered = effect_of({puff(red), puff(green), puff(blue, 100)});
    const Effect other = effect_of({puff(white), puff(black, 100)});
    play(layered, glm::vec3(-0.6f, 0, 0));
    play(other, glm::vec3(0.6f, 0, 0));
    must(world->synchronize());
    const auto at = [&](int step) {
        const float angle = glm::radians(0.25f * static_cast<float>(step));
        return shoot(from({11 * std::sin(angle), 0, 11 * std::cos(angle)}));
    };
    Picture last = at(-120);
    for (int step = -119; step <= 120; ++step) {
        const Picture picture = at(step);
        ASSERT_LT(share_that_differs(picture, last), 0.01f) << step;
        last = picture;
    }
}

TEST_P(Order, AnOrderedFrameNeverWaitsForTheGpu) {
    const Effect layered = effect_of({puff(red), puff(green)});
    for (const float z : {0.0f, 1.0f, 50.0f}) play(layered, glm::vec3(0, 0, z));
    const std::uint64_t waits = gpu_counters(*world).waits;
    std::vector<Instance> visible;
    world->set_profiling(true);
    for (int frame = 0; frame < 5; ++frame) {
        must(world->step(0.01));
        must(world->find_visible(from({0, 0, 10}).extraction(), visible));
        EXPECT_GT(shoot(from({0, 0, 10})).sum().g, 100);
        EXPECT_EQ(visible.size(), 2U);
    }
    EXPECT_EQ(gpu_counters(*world).waits, waits);
}

}  // namespace
}  // namespace mote
