// Any bytes either fail with a message or give an effect that can be saved and played without a NaN.
// What follows the first zero byte serves as every image and mesh that the effect names.

#include <cmath>
#include <cstdio>
#include <cstdlib>

#include <mote/mote.hpp>

namespace {

void require(bool holds, const std::string& otherwise) {
    if (holds) return;
    std::fprintf(stderr, "%s\n", otherwise.c_str());
    std::abort();
}

template <class T>
void require(const mote::Result<T>& result) {
    if (!result) require(false, result.error().message);
}

void require_too_much_work(const mote::Error& error) {
    require(error.message.contains("sub-steps"), error.message);
}

void save(std::string_view text, mote::EffectSpec spec) {
    require(mote::write_effect(spec));
    spec.emitters.back().gravity.x = 2;
    spec.emitters.front().size_over_life = {{0, 1}, {1, 0}};
    spec.emitters.front().forces.resize(1);
    spec.emitters.front().shape = {};
    spec.scene.bloom = 2;
    std::swap(spec.emitters.front(), spec.emitters.back());
    require(mote::rewrite_effect(text, spec));
}

void play(const mote::Effect& effect) {
    mote::Result<mote::World> world = mote::World::create({.budget = 2000});
    const mote::Instance instance = world->play(effect, {.keep = true});
    if (!instance) return require_too_much_work(world->play_error());
    for (const double dt : {0.0, 1.0 / 60, 0.1, 0.5}) {
        if (const mote::Result<> stepped = world->step(dt); !stepped)
            return require_too_much_work(stepped.error());
    }
    const auto particles = world->particles(instance);
    require(particles);
    for (const mote::Particle& p : *particles) {
        const glm::vec4 sum = glm::vec4(p.position + p.velocity, p.size + p.rotation) * 0.0f + p.color * 0.0f;
        require(sum == glm::vec4{0}, "a particle is not finite");
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    const std::string_view input(reinterpret_cast<const char*>(bytes), size);
    const std::string_view text = input.substr(0, input.find('\0'));
    const auto asset = [&](const std::string&) {
        return std::string(input.substr(std::min(text.size() + 1, size)));
    };
    const mote::Result<mote::Effect> effect = mote::parse_effect(text, "a", {asset});
    if (effect) {
        save(text, effect->spec());
        play(*effect);
    } else {
        require(effect.error().message.starts_with("a:"), effect.error().message);
    }
    return 0;
}
