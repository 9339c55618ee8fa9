#include "support/generated_effects.hpp"

#include <algorithm>

#include <rapidcheck.h>

#include <mote/effect.hpp>
#include <mote/fields.hpp>
#include <mote/limits.hpp>

namespace mote {

std::ostream& operator<<(std::ostream& stream, const EffectSpec& spec) {
    const Result<std::string> text = write_effect(spec);
    return stream << '\n' << (text ? *text : text.error().message);
}

}  // namespace mote

namespace mote::test {
namespace {

constexpr float large = limits::magnitude;

/// Every choice is made here, and shrinks towards 0.
int below(std::size_t count) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, static_cast<int>(count)));
}

bool one_in(int count) {
    return below(count) == count - 1;
}

float between(float low, float high) {
    return std::min(high, low + (high - low) * static_cast<float>(below(1001)) / 1000);
}

template <class Enum>
Enum any_up_to(Enum last) {
    return static_cast<Enum>(below(static_cast<int>(last) + 1));
}

std::string name_of(std::size_t emitter) {
    return {'e', static_cast<char>('0' + emitter)};
}

class Maker {
public:
    explicit Maker(const Modules& modules) : modules_(modules) {}

    EffectSpec effect() const {
        EffectSpec spec;
        const std::size_t count = 1 + below(4);
        for (std::size_t i = 0; i < count; ++i) spec.emitters.push_back(emitter(i, count));
        if (modules_.chains && one_in(4)) spec.chains.push_back(chain(count));
        for (int i = below(3); i > 0; --i) {
            Parameter parameter{"knob " + name_of(i), any_up_to(Parameter::Target::tint)};
            if (one_in(2)) parameter.emitters = {name_of(below(count))};
            spec.parameters.push_back(parameter);
        }
        if (one_in(4))
            spec.scene = {.camera = vector(9),
                          .target{0, 0.123f, 0},
                          .sky = color(),
                          .ground = one_in(2),
                          .time = between(0, 3)};

        if (one_in(4)) spec.lod.quality_by_distance = {{5, 1}, {static_cast<float>(between(6, 50)), 0.25f}};
        if (one_in(4)) spec.emitters.back().max_distance = static_cast<float>(between(1, 50));
        fields::reset_inactive(fields::describe(spec));
        return spec;
    }

    Force force() const {
        Force force{.type = any_up_to(Force::Type::noise),
                    .strength = signed_value(10),
                    .position = vector(2),
                    .axis = direction(),
                    .pull = signed_value(4),
                    .scale = value(0.3f, 3, limits::smallest_radius),
                    .speed = signed_value(1),
                    .octaves = 1U + below(limits::noise_octaves)};
        if (one_in(2)) force.radius = value(0.5f, 6, limits::smallest_radius);
        fields::reset_inactive(fields::describe(force));
        return force;
    }

    Collider collider() const {
        Collider collider{.type = any_up_to(Collider::Type::capsule),
                          .point = vector(2),
                          .normal = direction(),
                          .position = vector(2),
                          .radius = value(0.2f, 1.5f, limits::smallest_radius),
                          .size = widths(),
                          .rotation = vector(180),
                          .axis = direction(),
                          .length = value(0, 2),
                          .restitution = value(0, 1, 0, 1),
                          .friction = value(0, 1),
                          .kill = one_in(5)};
        fields::reset_inactive(fields::describe(collider));
        return collider;
    }

private:
    /// Between `low` and `high`, or when extreme, sometimes at or near `least` or `most`.
    float value(float low, float high, float least = 0, float most = large) const {
        if (!modules_.extreme || !one_in(4)) return between(low, high);
        const float ends[] = {least, std::max(least, 1e-40f), std::max(least, 1e-20f), std::max(least, 1e-6f),
                              most};
        return one_in(2) ? most : ends[below(std::size(ends))];
    }

    float signed_value(float size) const {
        const float magnitude = value(0, size);
        return one_in(2) ? -magnitude : magnitude;
    }

    glm::vec3 vector(float size) const {
        return {signed_value(size), signed_value(size), signed_value(size)};
    }
    glm::vec3 widths() const { return {value(0.1f, 2), value(0.1f, 2), value(0.1f, 2)}; }
    Color color() const { return {value(0, 2), value(0, 2), value(0, 2), value(0, 1, 0, 1)}; }

    glm::vec3 direction() const {
        glm::vec3 axis = one_in(2) ? vector(1) : glm::vec3{0};
        const float length = value(0.2f, 1, 2 * limits::shortest_axis);
        axis[(1 + below(3)) % 3] = one_in(2) ? -length : length;
        return axis;
    }

    /// In rising order, with an occasional step.
    std::vector<float> places(float end) const {
        std::vector<float> result(1 + below(5));
        for (float& at : result)
            at = one_in(3) ? end * static_cast<float>(below(3)) / 2 : value(0, end, 0, end);
        std::ranges::sort(result);
        return result;
    }

    Curve curve(float end = 1) const {
        Curve result;
        for (const float at : places(end)) result.push_back({at, value(0, 2)});
        return result;
    }

    Gradient gradient(float end = 1) const {
        Gradient result;
        for (const float at : places(end)) result.push_back({at, color()});
        return result;
    }

    template <class Drawn>
    void distribute(Drawn& drawn) const {
        if (one_in(2)) drawn.distribution = any_up_to(Distribution::curve);
        if (drawn.distribution != Distribution::curve) return;
        drawn.density = {{0, value(0, 2)}, {between(0.1f, 0.9f), value(0.1f, 2, 1e-6f)}, {1, value(0, 2)}};
    }

    Range range(float low, float high, float least = 0, float most = large) const {
        Range result = value(low, high, least, most);
        if (one_in(2)) result.high = value(low, high, least, most);
        if (result.high < result.low) std::swap(result.low, result.high);
        distribute(result);
        return result;
    }

    ColorRange color_range() const {
        ColorRange result = color();
        if (one_in(2)) result.high = color();
        distribute(result);
        if (!one_in(4)) return result;
        for (int i = below(5); i >= 0; --i) {
            result.palette.push_back(color());
            result.weights.push_back(i == 0 ? value(0.1f, 3, 1e-20f) : value(0, 3));
        }
        if (one_in(2)) result.weights.clear();
        return result;
    }

    static Asset<Mesh> mesh() {
        return {std::string(fields::built_in_meshes[below(std::size(fields::built_in_meshes))])};
    }

    void add_emission(Emitter& emitter) const {
        if (!one_in(4)) emitter.rate = between(5, 100);
        for (const float at : one_in(4) ? places(2) : std::vector<float>{}) {
            emitter.rate_over_time.push_back({at, between(0, 2)});
        }
        if (one_in(3)) emitter.duration = between(0.5f, 2);
        for (int i = emitter.rate > 0 ? below(2) : 1 + below(2); i > 0; --i) {
            Burst burst{.time = between(0, 0.45f), .count = 1U + below(40)};
            if (one_in(3)) burst.interval = between(0.2f, 1);
            if (one_in(2)) burst.times = 1 + below(4);
            emitter.bursts.push_back(burst);
        }
        if (one_in(5)) emitter.rate_per_metre = between(1, 10);
        if (one_in(4)) emitter.delay = between(0, 0.5f);
        if (one_in(5)) emitter.prewarm = between(0, 2);
        emitter.loop = one_in(2);
    }

    void add_birth(Emitter& emitter) const {
        Shape& shape = emitter.shape;
        shape = {.type = any_up_to(Shape::Type::mesh),
                 .position = one_in(2) ? vector(1) : glm::vec3{0},
                 .axis = direction(),
                 .surface = one_in(2),
                 .radius = value(0.1f, 1),
                 .thickness = value(0, 0.5f),
                 .length = value(0.1f, 2),
                 .size = widths(),
                 .mesh = mesh()};
        if (shape.type == Shape::Type::mesh) {
            for (int i = 0; i < 3; ++i) shape.size[i] = std::max(shape.size[i], 1e-4f);
        }
        emitter.direction = {.axis = direction(), .outward = one_in(4), .spread = value(0, 180, 0, 180)};
        distribute(emitter.direction);
        if (one_in(4)) emitter.inherit_velocity = value(0, 1, -2, 2);
        emitter.lifetime = range(0.2f, 1.5f, limits::shortest_lifetime, limits::lifetime / 8);
        emitter.speed = range(-1, 6, -large);
        emitter.size = range(0.02f, 0.3f);
        if (one_in(2)) emitter.rotation = range(-180, 180, -large);
        if (one_in(2)) emitter.spin = range(-360, 360, -large);
        if (one_in(4)) emitter.frame = range(0, 8);
        if (one_in(2)) emitter.color = color_range();
        if (one_in(3)) emitter.brightness = value(0, 4);
        emitter.host_color = one_in(6);
    }

    void add_motion(Emitter& emitter) const {
        if (one_in(2)) emitter.gravity = vector(10);
        if (one_in(2)) emitter.drag = value(0, 3);
        if (one_in(2)) emitter.wind = vector(4);
        if (modules_.forces && one_in(2)) {
            if (one_in(3)) emitter.speed_limit = value(1, 8, 1e-4f);
            for (int i = below(3); i >= 0; --i) emitter.forces.push_back(force());
        }
        if (modules_.colliders && one_in(2)) {
            if (one_in(3)) emitter.collision_radius = value(0, 1);
            for (int i = below(3); i >= 0; --i) emitter.colliders.push_back(collider());
        }
    }

    void add_look(Emitter& emitter) const {
        if (one_in(2)) emitter.size_over_life = curve();
        if (one_in(2)) emitter.color_over_life = gradient();
        if (one_in(4)) emitter.size_by_speed = curve(8);
        if (one_in(4)) emitter.color_by_speed = gradient(8);
        if (modules_.strips && one_in(4)) {
            emitter.trail = Trail{.duration = value(0.05f, 0.6f, 0.002f, limits::lifetime / 8),
                                  .segments = 1U + below(modules_.extreme ? limits::trail_segments : 12),
                                  .width = value(0.2f, 2)};
            if (one_in(2)) emitter.trail->width_along = curve();
            if (one_in(2)) emitter.trail->color_along = gradient();
        }
        if (modules_.strips && one_in(6))
            emitter.ribbon = one_in(2) ? Ribbon{value(0.2f, 2), curve(), gradient()} : Ribbon{};
        if (one_in(2)) emitter.form = any_up_to(Form::none);
        emitter.stretch = value(0, 0.1f);
        emitter.normal = direction();
        emitter.mesh = mesh();
        emitter.sprite = any_up_to(Sprite::square);
        emitter.blend = any_up_to(Blend::multiply);
        if (one_in(4)) emitter.lighting = between(0, 1);
        if (one_in(4)) emitter.softness = value(0, 1);
        if (one_in(4)) emitter.sort = one_in(2);
        if (one_in(4)) emitter.layer = below(32);
    }

    /// Children always come from a later emitter, so there is no cycle.
    void add_children(Emitter& emitter, std::size_t index, std::size_t count) const {
        const bool short_lived = emitter.lifetime.high < 2;
        for (auto* list :
             {&emitter.on_birth, &emitter.on_death, &emitter.on_collision, &emitter.along_path}) {
            if (!one_in(4) || (list == &emitter.along_path && !short_lived)) continue;
            list->push_back({.emit = name_of(index + 1 + below(count - index - 1)),
                             .count = 1U + below(index == 0 ? 3 : 1),
                             .probability = one_in(3) ? value(0, 1, 0, 1) : 1,
                             .inherit_velocity = one_in(2) ? value(0, 1, -2, 2) : 0,
                             .inherit_color = one_in(2) && !modules_.extreme,
                             .align = one_in(3),
                             .rate = between(1, 5),
                             .times = 1U + below(3)});
        }
    }

    Emitter emitter(std::size_t index, std::size_t count) const {
        Emitter emitter{.name = name_of(index)};
        if (index == 0 || !modules_.sub_emitters || one_in(2)) add_emission(emitter);
        if (modules_.capacity && one_in(8)) emitter.capacity = 1 + below(100);
        emitter.essential = one_in(8);
        if (one_in(4)) emitter.space = Space::local;
        add_birth(emitter);
        add_motion(emitter);
        add_look(emitter);
        if (modules_.sub_emitters && index + 1 < count) add_children(emitter, index, count);
        emitter.report_deaths = one_in(6);
        emitter.report_collisions = one_in(6);
        return emitter;
    }

    static BurstChain chain(std::size_t emitters) {
        BurstChain chain{.time = between(0, 0.5f), .interval = between(0.1f, 0.6f), .count = 1U + below(10)};
        if (one_in(2)) chain.times = 1 + below(8);
        if (one_in(2)) chain.first = name_of(below(emitters));
        for (std::size_t from = 0; from < emitters; ++from) {
            for (std::size_t to = 0; to < emitters; ++to) {
                const bool next = to == (from + 1) % emitters;
                if (next || one_in(2))
                    chain.transitions.push_back({name_of(from), name_of(to), between(next ? 0.5f : 0, 3)});
            }
        }
        return chain;
    }

    Modules modules_;
};

}  // namespace

rc::Gen<EffectSpec> any_effect(const Modules& modules) {
    return rc::gen::exec([=] { return Maker(modules).effect(); });
}

rc::Gen<Force> any_force(bool extreme) {
    return rc::gen::exec([=] { return Maker({.extreme = extreme}).force(); });
}

rc::Gen<Collider> any_collider(bool extreme) {
    return rc::gen::exec([=] { return Maker({.extreme = extreme}).collider(); });
}

}  // namespace mote::test
