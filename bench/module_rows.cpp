// Each module, added to a fountain of 20,000: nanoseconds a particle for a frame, against scalar lanes. A
// module that fell back to scalar code would show here.

#include "groups.hpp"
#include "scenes.hpp"

namespace mote::bench {
namespace {

struct Module {
    const char* name;
    void (*add)(EffectSpec& spec, Emitter& emitter);
};

template <Shape::Type Type>
void shape(EffectSpec& /*spec*/, Emitter& emitter) {
    emitter.shape.type = Type;
    if (Type == Shape::Type::mesh) emitter.shape.mesh.name = "sphere";
    emitter.direction = {.outward = true, .spread = 25};
}

template <Distribution Kind>
void distribution(EffectSpec& /*spec*/, Emitter& emitter) {
    emitter.speed.distribution = emitter.size.distribution = Kind;
    if (Kind == Distribution::curve)
        emitter.speed.density = emitter.size.density = {{0, 1}, {0.5f, 0}, {1, 2}};
}

template <Force::Type Type>
void force(EffectSpec& /*spec*/, Emitter& emitter) {
    emitter.forces.push_back({.type = Type, .strength = 3});
}

template <Collider::Type Type>
void collider(EffectSpec& /*spec*/, Emitter& emitter) {
    emitter.colliders.push_back({.type = Type, .restitution = 0.5f, .friction = 0.2f});
    if (Type != Collider::Type::plane) emitter.colliders.back().position = {0, -1.5f, 0};
}

template <std::vector<SubEmitter> Emitter::* Trigger>
void children(EffectSpec& spec, Emitter& emitter) {
    if (Trigger == &Emitter::on_collision) collider<Collider::Type::plane>(spec, emitter);
    (emitter.*Trigger).push_back({.emit = "child", .count = 2});
    spec.emitters.push_back({.name = "child", .lifetime = 0.2f, .blend = Blend::additive});
}

const Module modules[] = {
    {"none", [](EffectSpec&, Emitter&) {}},
    {"line", shape<Shape::Type::line>},
    {"box", shape<Shape::Type::box>},
    {"sphere", shape<Shape::Type::sphere>},
    {"hemisphere", shape<Shape::Type::hemisphere>},
    {"disc", shape<Shape::Type::disc>},
    {"ring", shape<Shape::Type::ring>},
    {"cone", shape<Shape::Type::cone>},
    {"mesh surface", shape<Shape::Type::mesh>},
    {"gaussian", distribution<Distribution::gaussian>},
    {"drawn density", distribution<Distribution::curve>},
    {"rate curve",
     [](EffectSpec&, Emitter& e) {
         e.rate_over_time = {{0, 0.9f}, {1, 1.1f}}, e.duration = 1, e.loop = true;
     }},
    {"repeating bursts",
     [](EffectSpec&, Emitter& e) { e.rate = 0, e.bursts = {{.count = 500, .interval = 0.05}}; }},
    {"capacity", [](EffectSpec&, Emitter& e) { e.capacity = 19'000; }},
    {"local space", [](EffectSpec&, Emitter& e) { e.space = Space::local; }},
    {"rotation and spin", [](EffectSpec&, Emitter& e) { e.rotation = e.spin = {0, 360}; }},
    {"colour range", [](EffectSpec&, Emitter& e) { e.color = {Color{1, 0, 0, 1}, Color{1}}; }},
    {"palette", [](EffectSpec&, Emitter& e) { e.color.palette = {Color{1, 0, 0, 1}, Color{1}}; }},
    {"curves by speed",
     [](EffectSpec&, Emitter& e) {
         e.size_by_speed = {{0, 0}, {8, 1}}, e.color_by_speed = {{0, Color{0}}, {8, Color{1}}};
     }},
    {"wind", [](EffectSpec&, Emitter& e) { e.wind = {3, 0, 0}; }},
    {"speed limit", [](EffectSpec&, Emitter& e) { e.speed_limit = 5; }},
    {"attractor", force<Force::Type::attractor>},
    {"vortex", force<Force::Type::vortex>},
    {"curl noise", force<Force::Type::noise>},
    {"plane collider", collider<Collider::Type::plane>},
    {"sphere collider", collider<Collider::Type::sphere>},
    {"box collider", collider<Collider::Type::box>},
    {"capsule collider", collider<Collider::Type::capsule>},
    {"children on birth", children<&Emitter::on_birth>},
    {"children on death", children<&Emitter::on_death>},
    {"children on collision", children<&Emitter::on_collision>},
    {"children along the path", children<&Emitter::along_path>},
    {"death reports", [](EffectSpec&, Emitter& e) { e.report_deaths = true; }},
    {"trail of 12 segments", [](EffectSpec&, Emitter& e) { e.trail.emplace(); }},
    {"ribbon", [](EffectSpec&, Emitter& e) { e.ribbon.emplace(); }},
    {"stretched", [](EffectSpec&, Emitter& e) { e.form = Form::stretched; }},
    {"mesh particles", [](EffectSpec&, Emitter& e) { e.form = Form::mesh, e.mesh.name = "cube"; }},
    {"depth sort", [](EffectSpec&, Emitter& e) { e.blend = Blend::alpha; }},
};

}  // namespace

void module_rows(Report& report) {
    for (const Module& module : modules) {
        EffectSpec spec = fountain(20'000).spec();
        module.add(spec, spec.emitters.front());
        const Effect effect = must(make_effect(std::move(spec)));
        Workload vector = workload(effect);
        Workload scalar = workload(effect, 1, {.isa = Isa::scalar});
        const auto times = time_in_turns({frames(vector), frames(scalar)}, 0.15);
        report.add({module.name, times[0], "scalar lanes", times[1], Target::speed_up()});
    }
}

}  // namespace mote::bench
