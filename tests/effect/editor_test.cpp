// What a host's own editor does, through the public headers alone.

#include <algorithm>
#include <cmath>
#include <limits>

#include <gmock/gmock.h>
#include <glm/matrix.hpp>

#include <mote/editing.hpp>
#include <mote/fields.hpp>
#include <mote/world.hpp>

#include "effect/loading.hpp"

namespace mote {
namespace {

using testing::HasSubstr;

const fields::Field& field(const fields::Object& object, std::string_view key) {
    const fields::Field* found = object.record->find(key);
    if (!found) throw std::runtime_error("no field " + std::string(key));
    return *found;
}

template <class T>
T get(const fields::Object& object, std::string_view key) {
    return std::get<T>(field(object, key).of(object));
}

fields::Object first_emitter(EffectSpec& spec) {
    return get<fields::List>(fields::describe(spec), "emitter")[0];
}

TEST(Editor, EditsPlaysAndSavesAnEffect) {
    const std::string text = "[[emitter]]\nrate = 1 # Few.\nlifetime = 5\n";
    EffectSpec spec = must(parse_spec(text));
    const fields::Object emitter = first_emitter(spec);
    EXPECT_EQ(field(emitter, "rate").quantity.unit, "/s");
    *get<double*>(emitter, "rate") = 100;
    const fields::Object force = get<fields::List>(emitter, "force").append();
    const auto type = get<fields::Choice>(force, "type");
    type.set(static_cast<int>(std::ranges::find(type.names, "vortex") - type.names.begin()));
    EXPECT_TRUE(field(force, "radius").is_absent(force));
    *get<float*>(force, "radius") = 2;

    World world;
    const Instance instance = world.play(must(check_effect(spec).effect));
    must(world.step(1));
    EXPECT_NEAR(must(world.particles(instance)).size(), 100, 1);
    EXPECT_EQ(
        must(rewrite_effect(text, spec)),
        "[[emitter]]\nrate = 100 # Few.\nlifetime = 5\n\n[[emitter.force]]\ntype = \"vortex\"\nradius = 2\n");
}

TEST(Editor, LearnsWhichFieldsAreInactive) {
    EffectSpec spec{.emitters = {{.wind{1, 0, 0}}}};
    const fields::Object emitter = first_emitter(spec);
    EXPECT_FALSE(field(emitter, "stretch").applies_to(emitter));
    EXPECT_TRUE(field(emitter, "wind").applies_to(emitter));
    EXPECT_FALSE(field(emitter, "wind").is_active(emitter));
    EXPECT_EQ(check_effect(spec).mistakes.at(0).cause, "emitter[0].drag");
    fields::reset_inactive(emitter);
    EXPECT_EQ(message(check_effect(spec).effect), "");
}

TEST(Editor, FindsTheFieldThatHoldsAMistake) {
    const EffectSpec spec{.emitters = {{.rate_per_metre = -1, .gravity{0, 2e6f, 0}}}};
    const CheckedEffect checked = check_effect(spec);
    EXPECT_EQ(message(checked.effect), message(make_effect(spec)));
    ASSERT_EQ(checked.mistakes.size(), 2U);
    for (const char* path : {"", "emitter", "emitter[0]", "emitter[0].rate_per_metre"})
        EXPECT_TRUE(checked.mistakes[0].is_within(path)) << path;
    for (const char* path : {"emitter[1]", "emitter[0].rate", "emitter[0].rate_per_metre[0]"})
        EXPECT_FALSE(checked.mistakes[0].is_within(path)) << path;
    EXPECT_TRUE(checked.mistakes[1].is_within("emitter[0].gravity"));
}

TEST(Editor, OpensAnEffectWhoseTextureIsMissing) {
    const EffectSpec spec = must(parse_spec("[[emitter]]\ntexture = 'art\\t.tga'"));
    EXPECT_EQ(asset_file(spec.emitters[0].texture, "fx/a.toml"), "fx/art/t.tga");
    const Mistake missing = check_effect(spec, "fx/a.toml", serving({})).mistakes.at(0);
    EXPECT_EQ(missing.path, "emitter[0].texture");
    EXPECT_EQ(missing.kind, Error::Kind::io);

    const LoadOptions archive = serving({{"fx/art/t.tga", tga(1, 1, "bgra")}});
    const Effect loaded = must(check_effect(spec, "fx/a.toml", archive).effect);
    EXPECT_EQ(message(check_effect(loaded.spec(), "fx/a.toml", serving({})).effect), "") << "it has its data";
}

TEST(Editor, FindsNoFileForABuiltInOrNamelessAsset) {
    for (const std::string_view name : fields::built_in_meshes)
        EXPECT_EQ(asset_file(Asset<Mesh>{std::string(name)}, "fx/a.toml"), "");
    EXPECT_EQ(asset_file(Asset<Image>{}, "fx/a.toml"), "");
    EXPECT_EQ(asset_file(Asset<Image>{"cube"}, "fx/a.toml"), "fx/cube");
    EXPECT_EQ(asset_file(Asset<Mesh>{"cube.obj"}, "fx/a.toml"), "fx/cube.obj");
}

TEST(Editor, AutosavesADraftWithMistakes) {
    const std::string text = "[[emitter]]\nrate = 1 # Few.\n";
    const EffectSpec draft{.emitters = {{.rate = -1,
                                         .speed = {1, 2, static_cast<Distribution>(-7)},
                                         .drag = std::numeric_limits<float>::infinity(),
                                         .blend = static_cast<Blend>(99)}}};
    EXPECT_FALSE(rewrite_effect(text, draft));
    EXPECT_EQ(must(rewrite_effect_unchecked(text, draft)),
              "[[emitter]]\nrate = -1 # Few.\nspeed = { range = [1, 2], distribution = -7 }\ndrag = "
              "inf\nblend = 99\n");
    EXPECT_EQ(must(rewrite_effect_unchecked(text, {})), "");
    EXPECT_THAT(message(rewrite_effect_unchecked("[[emitter]]\nrat = 1", draft)), HasSubstr("unknown key"));
}

/// Where a burst is after `seconds`, in the axes of a gizmo.
std::vector<glm::vec3> positions_in(const glm::mat4& gizmo, Emitter emitter, double seconds) {
    emitter.bursts = {{.count = 200}};
    emitter.lifetime = 10;
    World world;
    const Instance instance = world.play(must(make_effect({.emitters = {emitter}})));
    must(world.step(seconds));
    std::vector<glm::vec3> positions;
    for (const Particle& particle : must(world.particles(instance)))
        positions.emplace_back(glm::inverse(gizmo) * glm::vec4(particle.position, 1));
    EXPECT_EQ(positions.size(), 200U);
    return positions;
}

TEST(Editor, AShapesGizmoLiesWhereParticlesAreBorn) {
    for (const glm::vec3 axis : {glm::vec3(1, 2, 3), glm::vec3(1, -5, 2)}) {
        const Shape strip{.type = Shape::Type::box, .position{4, 5, 6}, .axis = axis, .size{2, 0, 0}};
        for (const glm::vec3 at : positions_in(gizmo_transform(strip), {.shape = strip, .speed = 0}, 0.1)) {
            EXPECT_LE(std::abs(at.x), 1.001f);
            EXPECT_NEAR(std::hypot(at.y, at.z), 0, 1e-4);
        }
    }
}

TEST(Editor, ACollidersGizmoLiesWhereParticlesLand) {
    // In its own axes, each has its top at a height of 1, and the plane at 0.
    const Collider colliders[] = {
        {.type = Collider::Type::box, .position{1, 2, 3}, .size{9, 2, 9}, .rotation{20, 50, 70}},
        {.type = Collider::Type::capsule, .position{1, 2, 3}, .radius = 0.5f, .axis{3, 1, 2}},
        {.type = Collider::Type::sphere, .position{1, 2, 3}},
        {.type = Collider::Type::plane, .point{1, 2, 3}, .normal{3, 1, 2}}};
    for (Collider collider : colliders) {
        collider.friction = 10;
        const glm::mat4 gizmo = gizmo_transform(collider);
        const Emitter falling{.shape{.position = gizmo * glm::vec4(0, 2, 0, 1)},
                              .speed = 0,
                              .gravity = -10.0f * glm::vec3(gizmo[1]),
                              .colliders = {collider}};
        const glm::vec3 at = positions_in(gizmo, falling, 1).at(0);
        EXPECT_NEAR(at.y, collider.type == Collider::Type::plane ? 0 : 1, 0.01);
        EXPECT_NEAR(std::hypot(at.x, at.z), 0, 0.01);
    }
}

TEST(Editor, AVortexsGizmoPointsAlongItsAxis) {
    const glm::mat4 gizmo =
        gizmo_transform(Force{.type = Force::Type::vortex, .position{1, 2, 3}, .axis{0, 0, 4}});
    EXPECT_NEAR(glm::distance(gizmo * glm::vec4(0, 1, 0, 1), glm::vec4(1, 2, 4, 1)), 0, 1e-5);
}

}  // namespace
}  // namespace mote
