#include "frames.hpp"

#include <cmath>

#include <mote/gl.hpp>

#include "level/level.hpp"
#include "scenes.hpp"

namespace mote::bench {
namespace {

using program::Level;
using program::Timing;

Effect edited(const Effect& effect, void (*edit)(Emitter&)) {
    EffectSpec spec = effect.spec();
    edit(spec.emitters.front());
    return must(make_effect(std::move(spec)));
}

/// Boxes on a spiral, about 10 m apart.
void add_far_colliders(World& world, std::uint32_t count) {
    constexpr float clearing = 300, golden_angle = 2.39996f;
    for (std::uint32_t index = 0; index < count; ++index) {
        const auto number = static_cast<float>(index);
        const glm::vec3 outward(std::cos(number * golden_angle), 0, std::sin(number * golden_angle));
        must(world.add_collider({.type = Collider::Type::box,
                                 .position = outward * std::sqrt(clearing * clearing + 32 * number)}));
    }
}

Workload make_workload(const FrameSpec& spec, World world) {
    add_far_colliders(world, spec.far_colliders);
    const auto play = [&](const auto&... what) { return must(Workload::create(std::move(world), what...)); };
    const auto small_ones = static_cast<std::uint32_t>(spec.particles / crowd_particles);
    switch (spec.subject) {
    case Subject::fountain: return play(fountain(spec.particles));
    case Subject::sorted_fountain:
        return play(edited(fountain(spec.particles), [](Emitter& emitter) { emitter.blend = Blend::alpha; }));
    case Subject::trails:
        return play(edited(fountain(spec.particles),
                           [](Emitter& emitter) { emitter.trail.emplace().segments = 12; }));
    case Subject::storm: return play(storm(spec.particles));
    case Subject::bounce: return play(bounce(spec.particles));
    case Subject::crowd: return play(fountain(crowd_particles), small_ones);
    case Subject::many: return play(variations(fountain(crowd_particles), small_ones));
    case Subject::many_bounce: return play(variations(bounce(crowd_particles), small_ones));
    case Subject::burst: return play(burst(static_cast<std::uint32_t>(spec.particles)));
    case Subject::level:
    case Subject::level_close_up: {
        const Level level = must(Level::create());
        must(level.play(world));
        return play(spec.subject == Subject::level ? level.overview : level.close_up);
    }
    }
    throw std::logic_error("no such workload");
}

/// The host's OpenGL, but its draw calls do nothing, so that a software renderer adds no time.
GlLoader without_draws(const FrameHost& host) {
    return [find = host.find_gl_function](const char* name) -> GlLoader::Function {
        for (const char* draw : {"glDrawArrays", "glDrawElements", "glDrawRangeElements", "glMultiDraw"}) {
            if (std::string_view(name).starts_with(draw)) return [] {};
        }
        return find(name);
    };
}

class Frames {
public:
    Frames(const FrameSpec& spec, const FrameHost& host)
        : restarts_(spec.subject == Subject::burst),
          workload_(make_workload(spec, must(World::create({.parallel_for = host.parallel_for})))) {
        if (spec.output == Output::drawn) renderer_ = must(Renderer::create(without_draws(host)));
    }

    Timing run() {
        if (restarts_) workload_.restart();
        Timing timing = workload_.step();
        timing.seconds += renderer_ ? program::seconds_for([&] { draw(); }) : workload_.extract().seconds;
        must(workload_.health());
        return timing;
    }

    FrameCounts count() {
        FrameCounts counts{.particles = run().items};
        if (renderer_) {
            counts.draws = renderer_->statistics().draw_calls;
            counts.uploaded_bytes = static_cast<double>(renderer_->statistics().uploaded_bytes);
            workload_.extract();
            must(workload_.health());
        }
        for (const Batch& batch : workload_.batches()) counts.elements += batch.count;
        return counts;
    }

private:
    void draw() {
        const Camera& camera = workload_.camera();
        must(renderer_->draw(workload_.world(), {.view = camera.view,
                                                 .projection = camera.projection,
                                                 .target = Encoding::linear,
                                                 .viewport = glm::ivec2(1920, 1080)}));
    }

    bool restarts_;  ///< Each frame is the effect's first.
    Workload workload_;
    std::optional<Renderer> renderer_;
};

}  // namespace

void mote_make_frame_benchmark(const FrameSpec& spec, const FrameHost& host, FrameBenchmark& made) {
    const auto frames = std::make_shared<Frames>(spec, host);
    made = {[frames] { return frames->run(); }, [frames] { return frames->count(); }};
}

}  // namespace mote::bench
