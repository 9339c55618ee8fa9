// Particles that stay in the renderer from frame to frame draw what extracted ones do.

#include <rapidcheck.h>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "gl/driver.hpp"
#include "render/studio.hpp"
#include "support/generated_effects.hpp"

namespace mote {
namespace {

using namespace test;

DrawOptions view_from(glm::vec3 eye) {
    return {.view = glm::lookAt(eye, {0, 1, 0}, {0, 1, 0}),
            .projection = glm::perspective(1.0f, 1.0f, 0.1f, 99.0f)};
}

/// About 2,000 faint particles, of many colours.
Emitter spray(Blend blend = Blend::additive) {
    Emitter emitter = must(parse_effect(R"(
        [[emitter]]
        name = "spray"
        rate = 2000
        lifetime = [0.3, 1.7]
        direction = { axis = [0, 1, 0], spread = 40 }
        speed = [2, 6]
        size = [0.1, 0.5]
        spin = [-90, 90]
        gravity = [0, -5, 0]
        drag = 0.4
        color = ["#ff000060", "#00ffff60"]
        size_over_life = [[0, 1], [0.3, 2], [1, 0.5]]
        sprite = "square"
    )"))
                          .spec()
                          .emitters[0];
    emitter.blend = blend;
    return emitter;
}

/// They come to rest on a floor, and stop turning there.
Emitter streamers() {
    Emitter emitter = spray();
    emitter.name = "streamers";
    emitter.rate = 400;
    emitter.speed = {0.5f, 2};
    emitter.trail = Trail{.duration = 0.4f, .segments = 5};
    emitter.colliders = {{.point = {0, -0.2f, 0}, .restitution = 0.1f, .friction = 1}};
    return emitter;
}

/// The sum of the differences, as a share of the sum of the second picture.
float mismatch(Picture drawn, const Picture& expected) {
    for (std::size_t k = 0; k < drawn.pixels.size(); ++k)
        drawn.pixels[k] = glm::abs(drawn.pixels[k] - expected.pixels[k]);
    return glm::length(drawn.sum()) / std::max(glm::length(expected.sum()), 1e-3f);
}

/// Streams round colours to half floats, by up to 2^-11.
constexpr float rounding = 0.001f;

class Resident : public Studio {
protected:
    void run(int steps) {
        for (int step = 0; step < steps; ++step) must(world->step(1.0 / 60));
    }

    Picture extracted(const DrawOptions& options) {
        std::vector<std::byte> data(world->instance_data_size());
        std::vector<Batch> batches;
        must(world->extract(data, batches, options.extraction()));
        const Screen screen(gl());
        screen.clear();
        must(renderer->draw(data, batches, options));
        return screen.read();
    }

    /// Also fails if the world was drawn from streams alone, or if nothing shows.
    testing::AssertionResult draws_as_extracted(const DrawOptions& options = view_from({2, 3, 9})) {
        const Picture drawn = shoot(options);
        uploaded = renderer->statistics().uploaded_bytes;
        shoot(options);
        const std::size_t again = renderer->statistics().uploaded_bytes;
        const Picture expected = extracted(options);
        if (const float share = mismatch(drawn, expected); !(share < rounding))
            return testing::AssertionFailure() << "the pictures differ by " << share;
        if (again >= renderer->statistics().uploaded_bytes / 2)
            return testing::AssertionFailure() << "a second draw uploads " << again << " bytes";
        if (expected.sum().g < 1) return testing::AssertionFailure() << "nothing shows";
        return testing::AssertionSuccess();
    }

    /// Draws after each step.
    testing::AssertionResult plays_as_extracted(int steps) {
        for (int step = 1; step < steps; ++step) {
            run(1);
            upload();
        }
        run(1);
        return draws_as_extracted();
    }

    /// A draw that a software renderer does not have to shade.
    void upload(const DrawOptions& options = view_from({2, 3, 9})) {
        const Screen screen(gl());
        screen.clear();
        skips_draws = true;
        must(renderer->draw(*world, options));
        skips_draws = false;
    }

    Driver driver() {
        return Driver().replace<PFNGLDRAWARRAYSINSTANCEDPROC>("glDrawArraysInstanced",
                                                              [this](auto real, auto... arguments) {
                                                                  if (!skips_draws) real(arguments...);
                                                              });
    }

    void SetUp() override {
        ASSERT_NO_FATAL_FAILURE(Studio::SetUp());
        renderer = must(Renderer::create(driver()));
    }

    bool skips_draws = false;
    std::size_t uploaded = 0;  ///< By the first draw of draws_as_extracted.
};

INSTANTIATE_TEST_SUITE_P(, Resident, testing::Values(Simulation::cpu), [](const auto&) { return "cpu"; });

TEST_P(Resident, AClosedFormParticleIsUploadedOnce) {
    Emitter emitter = spray();
    emitter.rate = 0;
    emitter.bursts = {{.count = 5000}};
    play(emitter);
    upload();
    // Half a second, in which a seventh of them die. Only the tables change.
    for (int step = 0; step < 30; ++step) {
        run(1);
        upload();
        EXPECT_LT(renderer->statistics().uploaded_bytes, 1000) << step;
    }
    EXPECT_TRUE(draws_as_extracted());
}

TEST_P(Resident, ASteadyEmitterUploadsInProportionToItsBirths) {
    Emitter emitter = spray();
    emitter.rate = 20000;
    play(emitter);
    ASSERT_TRUE(plays_as_extracted(120));
    std::size_t bytes = 0;
    for (int step = 0; step < 60; ++step) {
        run(1);
        upload();
        bytes += renderer->statistics().uploaded_bytes;
    }
    // A second's births, of 18 columns each. Each may move once to fill a gap, and a chunk is packed when it
    // has
    // one survivor for two dead.
    EXPECT_LT(bytes, 2.5 * 20000 * 18 * 4);
}

TEST_P(Resident, ATrailUploadsOnlyItsNewestSamples) {
    Emitter emitter = spray();
    emitter.form = Form::none;
    emitter.trail = Trail{.duration = 1, .segments = 40};
    const Instance instance = play(emitter);
    ASSERT_TRUE(plays_as_extracted(100));
    EXPECT_LT(uploaded, must(world->status(instance)).live * 41 * 12 / 3);
}

TEST_P(Resident, AllThatAHostCanDoReachesThePicture) {
    const Effect effect = effect_of({spray(Blend::alpha), streamers()});
    const Instance instance = play(effect);
    const Instance other = play(effect, glm::vec3(1, 0, -1));
    ASSERT_TRUE(plays_as_extracted(70));

    const auto after = [&](const Result<>& change) {
        must(change);
        const testing::AssertionResult at_once = draws_as_extracted();
        return at_once ? plays_as_extracted(3) : at_once;
    };
    EXPECT_TRUE(after(world->shift_origin({1, 0.5, -2})));
    EXPECT_TRUE(after(world->set_transform(instance, glm::scale(glm::mat4(1), {-1.5f, 1.5f, 1.5f}))));
    EXPECT_TRUE(after(world->set_parameter(other, "tint", Color(1, 0.5f, 0.2f, 0.7f))));
    EXPECT_TRUE(after(world->set_parameter(other, "size", 0.5f)));
    EXPECT_TRUE(after(world->set_time_scale(other, 3)));
    EXPECT_TRUE(after(world->set_order_bias(other, 4)));
    EXPECT_TRUE(after(world->hide(other)));
    EXPECT_TRUE(after(world->hide(other, false)));
    EXPECT_TRUE(after(world->burst(instance, 0, 3000)));
    const ForceHandle force = must(world->add_force({.type = Force::Type::attractor, .strength = 30}));
    EXPECT_TRUE(plays_as_extracted(5));
    EXPECT_TRUE(after(world->remove_force(force)));
    EXPECT_TRUE(after(world->seek(instance, 0.7)));
    EXPECT_TRUE(after(world->step(0.4)));
    EXPECT_TRUE(after(world->kill(other)));
    EXPECT_TRUE(after(world->stop(instance)));
}

TEST_P(Resident, AnEditShowsAtOnceAndOneOfValuesCompilesNothing) {
    Emitter emitter = spray();
    Effect effect = effect_of({emitter});
    must(renderer->prepare(effect));
    const std::uint64_t compiled = renderer->statistics().shaders_compiled;
    play(effect);
    ASSERT_TRUE(plays_as_extracted(50));
    const auto edit = [&] {
        const Effect edited = effect_of({emitter});
        must(world->replace(std::exchange(effect, edited), edited));
        const testing::AssertionResult at_once = draws_as_extracted();
        return at_once ? plays_as_extracted(2) : at_once;
    };

    emitter.gravity = {3, 1, 0};
    emitter.size_over_life = {{0, 0.2f}, {0.1f, 1}, {0.5f, 0.3f}, {1, 2}};
    EXPECT_TRUE(edit());
    EXPECT_EQ(renderer->statistics().shaders_compiled, compiled);

    emitter.trail = streamers().trail;
    EXPECT_TRUE(edit());
}

TEST_P(Resident, ViewsAndRenderersMayEachSkipSteps) {
    const Effect effect = effect_of({spray(Blend::alpha), streamers()});
    play(effect);
    play(effect, glm::vec3(60, 0, 0));
    DrawOptions aside = view_from({2, 3, 9});
    aside.view = glm::translate(aside.view, {-60, 0, 0});
    std::optional<Renderer> other = must(Renderer::create(driver()));
    run(40);
    for (const int steps : {1, 2, 1, 7, 1, 1, 30, 3}) {
        run(steps);
        EXPECT_TRUE(draws_as_extracted(steps % 2 == 0 ? aside : view_from({-1, 1, 2}))) << steps;
        if (steps > 2) std::swap(renderer, other);
    }
}

TEST_P(Resident, ThreadsChangeNoPixel) {
    const auto backwards = [](std::size_t count, const std::function<void(std::size_t)>& job) {
        while (count > 0) job(--count);
    };
    Emitter stepped = spray(Blend::alpha);
    stepped.name = "stepped";
    stepped.speed_limit = 4;
    std::vector<Picture> pictures;
    for (const ParallelFor& threads : {ParallelFor(), ParallelFor(backwards)}) {
        world = must(World::create({.parallel_for = threads}));
        for (int index = 0; index < 5; ++index) {
            const Effect effect = effect_of({spray(Blend::alpha), streamers(), stepped});
            play(effect, glm::vec3(index - 2, 0, index));
            play(effect, glm::vec3(index * 6, 0, 0));
        }
        for (int step = 0; step < 30; ++step) {
            run(1);
            upload();
        }
        pictures.push_back(shoot(view_from({2, 3, 9})));
        pictures.push_back(extracted(view_from({2, 3, 9})));
    }
    EXPECT_LT(mismatch(pictures[0], pictures[1]), rounding);
    // Additions in another order round otherwise.
    EXPECT_LT(mismatch(pictures[2], pictures[0]), 1e-5f);
    EXPECT_LT(mismatch(pictures[3], pictures[1]), 1e-5f);
}

TEST_P(Resident, OneRendererServesWorldsThatComeAndGo) {
    std::optional<World> other(std::in_place);
    for (int round = 0; round < 4; ++round) {
        std::swap(world, other);
        if (round >= 2) reset();
        play(spray(), glm::vec3(round, 0, 0));
        EXPECT_TRUE(plays_as_extracted(40)) << round;
    }
}

TEST_P(Resident, ParticlesAtOneDepthKeepTheOrderOfExtraction) {
    for (const bool sorted : {true, false}) {
        Emitter emitter = spray(Blend::alpha);
        emitter.speed = 0;
        emitter.shape = {.type = Shape::Type::box, .size = {6, 6, 0}};
        emitter.sort = sorted;
        reset();
        const Effect effect = effect_of({emitter});
        play(effect);
        must(world->set_parameter(play(effect), "rate", 0.05f));
        const DrawOptions flat{.projection = glm::ortho(-4.0f, 4.0f, -4.0f, 4.0f, -1.0f, 1.0f)};
        for (int step = 0; step < 80; ++step) {
            run(1);
            upload(flat);
        }
        EXPECT_TRUE(draws_as_extracted(flat)) << sorted;
    }
}

TEST_P(Resident, ATrailShowsWhenItsParticleHasLeftTheView) {
    Emitter emitter = square(2);
    emitter.form = Form::none;
    emitter.bursts = {{.count = 40}};
    emitter.speed = {100, 110};
    emitter.direction = {.axis = {1, 0, 0}, .spread = 5};
    emitter.trail = Trail{.duration = 1.5f, .segments = 20};
    play(emitter, glm::vec3(-90, 0, 0));
    DrawOptions all = pixel_view();
    all.cull = false;
    int shown = 0;
    for (int round = 0; round < 40; ++round) {
        run(round % 2 == 0 ? 1 : 7);
        const Picture expected = shoot(all);
        EXPECT_LT(mismatch(shoot(), expected), rounding) << round;
        shown += expected.sum().a > 0 ? 1 : 0;
    }
    EXPECT_GT(shown, 25);
}

TEST_P(Resident, TheHostsUnpackingDoesNotMatterAndIsResetOnlyWithItsLeave) {
    play(spray());
    run(60);
    DrawOptions options = view_from({2, 3, 9});
    const Picture expected = extracted(options);
    options.target = Encoding::linear;
    options.viewport = {side, side};
    int queries = 0;
    const Driver counting = driver().watch<PFNGLGETINTEGERVPROC>("glGetIntegerv", [&] { ++queries; });
    const gl::Buffer buffer(gl());
    constexpr GLenum settings[] = {GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS};

    for (const auto [restore, reset] : {RendererOptions{true, false}, {false, false}, {false, true}}) {
        renderer = must(Renderer::create(counting, {restore, reset}));
        gl().BindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
        for (const GLenum name : settings) gl().PixelStorei(name, 8);
        queries = 0;
        for (int view = 0; view < 2; ++view) {
            gl().DepthMask(GL_TRUE);
            EXPECT_LT(mismatch(shoot(options), expected), rounding);
        }
        EXPECT_EQ(renderer->statistics().uploaded_bytes < 1000, restore || reset);
        EXPECT_EQ(queries > 0, restore);
        for (const GLenum name : settings) EXPECT_EQ(gl().integer(name), reset ? 0 : 8);
        EXPECT_EQ(gl().integer(GL_PIXEL_UNPACK_BUFFER_BINDING), reset ? 0 : buffer);
    }
}

TEST_P(Resident, WhatTheLargestTextureCannotHoldIsStreamed) {
    const auto small = [](auto real, GLenum name, GLint* value) {
        real(name, value);
        if (name == GL_MAX_TEXTURE_SIZE) *value = 2048;
    };
    renderer = must(Renderer::create(driver().replace<PFNGLGETINTEGERVPROC>("glGetIntegerv", small)));
    // Each takes 18 rows for 1,008 particles: the first fills more than one strip, and the two together more
    // than there are.
    Emitter emitter = spray();
    emitter.rate = 0;
    emitter.bursts = {{.count = 120000}};
    emitter.lifetime = 1;
    emitter.size = 0.02f;
    play(emitter);
    must(world->step(0.5));
    EXPECT_TRUE(draws_as_extracted());
    emitter.bursts = {{.count = 60000}};
    play(emitter);
    must(world->step(0.2));
    const Picture drawn = shoot(view_from({2, 3, 9}));
    upload();
    EXPECT_NEAR(renderer->statistics().uploaded_bytes, 60000 * 32, 10000);
    EXPECT_LT(mismatch(drawn, extracted(view_from({2, 3, 9}))), rounding);
}

TEST_P(Resident, ADriverThatRefusesTheShaderOrTheTextureStillGetsStreams) {
    play(spray());
    run(60);
    const DrawOptions options = view_from({2, 3, 9});
    const Picture expected = extracted(options);

    const auto no_texture = [](auto real, GLenum target, GLint level, GLenum name, GLint* value) {
        real(target, level, name, value);
        if (name == GL_TEXTURE_HEIGHT) *value = 0;
    };
    renderer = must(Renderer::create(
        driver().replace<PFNGLGETTEXLEVELPARAMETERIVPROC>("glGetTexLevelParameteriv", no_texture)));
    EXPECT_EQ(renderer->draw(*world, options).error().kind, Error::Kind::out_of_memory);
    EXPECT_EQ(shoot(options).difference(expected), 0);

    int links = 0;
    const auto not_the_first = [&](auto real, GLuint program, GLenum name, GLint* value) {
        real(program, name, value);
        if (name == GL_LINK_STATUS && links++ == 0) *value = GL_FALSE;
    };
    renderer =
        must(Renderer::create(driver().replace<PFNGLGETPROGRAMIVPROC>("glGetProgramiv", not_the_first)));
    for (int view = 0; view < 2; ++view) EXPECT_EQ(shoot(options).difference(expected), 0);
    EXPECT_EQ(links, 2);
}

TEST_P(Resident, ANewRendererTakesOverFromOneWhoseContextWasLost) {
    play(effect_of({spray(), streamers()}));
    ASSERT_TRUE(plays_as_extracted(60));
    context = must(HeadlessContext::create({.version = {4, 3}, .debug = true}));
    renderer->abandon();
    renderer = must(Renderer::create(driver()));
    EXPECT_TRUE(draws_as_extracted());
    EXPECT_TRUE(plays_as_extracted(2));
}

TEST_P(Resident, GeneratedEffectsDrawAsExtracted) {
    int resident = 0;
    constexpr int cases = 24;
    for (int seed = 1; seed <= cases; ++seed) {
        const bool stepped = seed % 3 == 0;
        const Effect effect = must(make_effect(
            any_effect({.forces = stepped, .colliders = stepped})(rc::Random(seed), rc::kNominalSize)
                .value()));
        reset();
        const glm::mat4 turned = glm::rotate(glm::translate(glm::mat4(1), {1, 0, 1}), 1.0f, {1, 2, 3});
        const Instance large = play(effect);
        must(world->set_parameter(play(effect, glm::scale(turned, {0.7f, -0.7f, 0.7f})), "tint",
                                  Color(1, 0.5f, 1, 0.8f)));
        for (int step = 0; step < 30; ++step) {
            for (std::uint32_t emitter = 0; step % 10 == 5 && emitter < effect.spec().emitters.size();
                 ++emitter)
                must(world->burst(large, emitter, 300));
            must(world->step(0.03));
            upload();
        }
        const DrawOptions options = view_from({3, 4, 12});
        const Picture drawn = shoot(options);
        const std::size_t bytes = renderer->statistics().uploaded_bytes;
        EXPECT_LT(mismatch(drawn, extracted(options)), rounding) << "seed " << seed << "\n" << effect.spec();
        resident += bytes < renderer->statistics().uploaded_bytes * 3 / 4 ? 1 : 0;
    }
    EXPECT_GE(resident, cases / 2);
}

}  // namespace
}  // namespace mote
