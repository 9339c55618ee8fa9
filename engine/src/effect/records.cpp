// The tables of fields. Defaults come from the structs themselves.

#include <mote/limits.hpp>

#include "effect/member.hpp"

namespace mote::fields {
namespace {

using Rule = Quantity::Rule;
constexpr double large = limits::magnitude;

constexpr Quantity plain{};
constexpr Quantity share{.high = 1, .step = 0.005};
constexpr Quantity velocity_share{.low = -2, .high = 2, .step = 0.005};
constexpr Quantity factor{.high = large};
constexpr Quantity length{"m", 0, large, 0.005};
constexpr Quantity radius{"m", limits::smallest_radius, large};
constexpr Quantity offset{"m", -large, large};
constexpr Quantity position{"m", -large, large, 0.01, Rule::position};
constexpr Quantity axis{"", -large, large, 0.01, Rule::direction};
constexpr Quantity velocity{"m/s", -large, large};
constexpr Quantity acceleration{"m/s²", -large, large, 0.05};
constexpr Quantity angle{"°", -large, large, 1};
constexpr Quantity seconds{"s", 0, large};
constexpr Quantity period{"s", limits::shortest_interval, large};
constexpr Quantity frequency{"/s", 0, large};
constexpr Quantity particles{"", 1, limits::burst_count, 0.25};
constexpr Quantity firings{"", 1, 1e9, 0.1};
constexpr Quantity frames{"", 1, limits::flipbook_side, 0.1};
constexpr Quantity emitter_name{.rule = Rule::emitter};
constexpr Quantity over_life{.high = large, .along = "age / lifetime"};
constexpr Quantity by_speed{.high = large, .along = "speed in m/s", .end = large};

constexpr Quantity up_to(std::uint32_t entries, Rule rule = Rule::none) {
    return {.high = static_cast<double>(entries), .rule = rule};
}

constexpr std::string_view shape_names[] = {"point", "line", "box",  "sphere", "hemisphere",
                                            "disc",  "ring", "cone", "mesh"};
constexpr std::string_view force_names[] = {"attractor", "vortex", "noise"};
constexpr std::string_view collider_names[] = {"plane", "sphere", "box", "capsule"};
constexpr std::string_view trigger_names[] = {"on_birth", "on_death", "on_collision", "along_path"};
constexpr std::string_view space_names[] = {"world", "local"};
constexpr std::string_view blend_names[] = {"alpha", "additive", "premultiplied", "multiply"};
constexpr std::string_view sprite_names[] = {"glow", "spark", "smoke", "flame",
                                             "ring", "flake", "disc",  "square"};
constexpr std::string_view form_names[] = {"billboard", "stretched", "flat", "mesh", "none"};
enum class Trigger { on_birth, on_death, on_collision, along_path };

}  // namespace

using Words = std::span<const std::string_view>;
template <>
constexpr Words description<Distribution> = distribution_names;
template <>
constexpr Words description<Shape::Type> = shape_names;
template <>
constexpr Words description<Force::Type> = force_names;
template <>
constexpr Words description<Collider::Type> = collider_names;
template <>
constexpr Words description<Parameter::Target> = built_in_parameters;
template <>
constexpr Words description<Space> = space_names;
template <>
constexpr Words description<Blend> = blend_names;
template <>
constexpr Words description<Sprite> = sprite_names;
template <>
constexpr Words description<Form> = form_names;

// clang-format off

using S = Shape::Type;
constexpr Field shape_fields[] = {
    {"type", at<&Shape::type>, plain, "The kind of shape."},
    {"position", at<&Shape::position>, offset, "The centre; a cone's apex."},
    {"axis", at<&Shape::axis>, axis, "The shape's own +Y: along a line or cone, up a hemisphere, across a disc.",
     only(S::line, S::box, S::hemisphere, S::disc, S::ring, S::cone, S::mesh)},
    {"surface", at<&Shape::surface>, plain, "Use only the skin: a box's faces, a dome, a cone's side, a disc's rim.",
     only(S::box, S::sphere, S::hemisphere, S::disc, S::ring, S::cone)},
    {"radius", at<&Shape::radius>, length, "From the centre to the edge; for a cone, that of its base.",
     only(S::sphere, S::hemisphere, S::disc, S::ring, S::cone)},
    {"thickness", at<&Shape::thickness>, length, "The full width of the tube. With 0 it is a circle.", only(S::ring)},
    {"length", at<&Shape::length>, length, "Along the axis.", only(S::line, S::cone)},
    {"size", at<&Shape::size>, length, "A box's full widths, or a mesh's scale along each axis.", only(S::box, S::mesh)},
    {"mesh", at<&Shape::mesh>, plain, "An OBJ file or a built-in mesh, whose surface is covered.", only(S::mesh)},
};
template <> constexpr Record description<Shape>{
    "shape", "Where particles are born. Every shape is covered evenly.", shape_fields, "type", shape_names};

constexpr Field direction_fields[] = {
    {"axis", at<&Direction::axis>, axis, "The middle of the cone.",
     needs<Direction>("outward", "with outward = true", [](auto& d) { return !d.outward; })},
    {"outward", at<&Direction::outward>, plain, "Aim away from the shape, or along a mesh's normal."},
    {"spread", at<&Direction::spread>, {"°", 0, 180, 0.25}, "The cone's half-angle; 180 is the whole sphere."},
    {"distribution", at<&Direction::distribution>, plain,
     "Uniform fills the cone evenly, pinch, cubic and gaussian hug the axis, and bowl makes it hollow.",
     needs<Direction>("spread", "without a spread", [](auto& d) { return d.spread != 0; })},
    {"density", at<&Direction::density>, density, "Relative density from 0 (the axis) to 1 (the rim).",
     needs<Direction>("distribution", "without distribution = \"curve\"",
                      [](auto& d) { return d.distribution == Distribution::curve; })},
};
template <> constexpr Record description<Direction>{
    "direction", "The cone in which particles set off.", direction_fields};

constexpr Field burst_fields[] = {
    {"time", at<&Burst::time>, seconds, "From the start of the loop."},
    {"count", at<&Burst::count>, particles, "Particles in each firing."},
    {"interval", at<&Burst::interval>, {"s", limits::shortest_interval, large, 0.01, Rule::or_zero},
     "Between repeats; 0 fires once."},
    {"times", at<&Burst::times>, firings, "Firings in a loop; endless when left out.",
     needs<Burst>("interval", "without an interval", [](auto& b) { return b.interval != 0; })},
};
template <> constexpr Record description<Burst>{"burst", "Many particles at one instant.", burst_fields};

using F = Force::Type;
constexpr Field force_fields[] = {
    {"type", at<&Force::type>, plain, "An attractor pulls to a point, a vortex spins round an axis, and noise swirls."},
    {"strength", at<&Force::strength>, acceleration,
     "Towards an attractor, anticlockwise round a vortex, or typical of noise. A negative one reverses it."},
    {"position", at<&Force::position>, position, "The centre."},
    {"radius", at<&Force::radius>, radius,
     "The force fades to nothing at this distance from the position, or from a vortex's axis. It reaches "
     "everywhere when left out."},
    {"axis", at<&Force::axis>, axis, "What it turns about.", only(F::vortex)},
    {"pull", at<&Force::pull>, acceleration, "Towards the axis.", only(F::vortex)},
    {"scale", at<&Force::scale>, radius, "The width of the largest swirls.", only(F::noise)},
    {"speed", at<&Force::speed>, {"/s", -large, large, 0.005}, "How often the pattern turns over.", only(F::noise)},
    {"octaves", at<&Force::octaves>, {"", 1, limits::noise_octaves, 0.05},
     "Each adds swirls of half the width and strength.", only(F::noise)},
};
template <> constexpr Record description<Force>{
    "force", "An acceleration that depends on where a particle is.", force_fields, "type", force_names};

using C = Collider::Type;
constexpr Condition survives = needs<Collider>("kill", "with kill = true", [](auto& c) { return !c.kill; });
constexpr Field collider_fields[] = {
    {"type", at<&Collider::type>, plain, "The kind of solid. A plane is solid behind its normal."},
    {"point", at<&Collider::point>, position, "Any point on it.", only(C::plane)},
    {"normal", at<&Collider::normal>, axis, "The side that it faces.", only(C::plane)},
    {"position", at<&Collider::position>, position, "The centre.", only(C::sphere, C::box, C::capsule)},
    {"radius", at<&Collider::radius>, radius, "Half its width.", only(C::sphere, C::capsule)},
    {"size", at<&Collider::size>, length, "Full widths.", only(C::box)},
    {"rotation", at<&Collider::rotation>, angle, "Turned about X, then Y, then Z.", only(C::box)},
    {"axis", at<&Collider::axis>, axis, "From one end to the other.", only(C::capsule)},
    {"length", at<&Collider::length>, length, "Between the centres of its ends.", only(C::capsule)},
    {"restitution", at<&Collider::restitution>, share, "The share of the speed into the surface that comes back.",
     survives},
    {"friction", at<&Collider::friction>, factor, "Sliding speed lost for each m/s of impact.", survives},
    {"kill", at<&Collider::kill>, plain, "A particle that touches it dies there."},
};
template <> constexpr Record description<Collider>{
    "collider", "A solid that particles cannot enter.", collider_fields, "type", collider_names};

constexpr Field sub_emitter_fields[] = {
    {"emit", at<&SubEmitter::emit>, emitter_name, "The children's emitter."},
    {"count", at<&SubEmitter::count>, particles, "Children in each firing."},
    {"probability", at<&SubEmitter::probability>, share, "The chance that a firing happens."},
    {"inherit_velocity", at<&SubEmitter::inherit_velocity>, velocity_share, "The share of the parent's velocity."},
    {"inherit_color", at<&SubEmitter::inherit_color>, plain, "Multiply by the colour that the parent was born with."},
    {"align", at<&SubEmitter::align>, plain,
     "Turn the children's +Y to the parent's heading or, on a collision, to the surface's normal."},
    {"rate", at<&SubEmitter::rate>, {"/s", 0.001, limits::path_rate, 0.1}, "Firings a second.",
     only(Trigger::along_path)},
    {"times", at<&SubEmitter::times>, {"", 1, limits::collision_times, 0.1},
     "Only a particle's first so many impacts fire.", only(Trigger::on_collision)},
};
template <> constexpr Record description<SubEmitter>{
    "sub-emitter", "Children that a particle gives to another emitter, born where the particle is.",
    sub_emitter_fields, "", trigger_names};

constexpr Quantity along_trail{.high = large, .along = "the trail, from the particle back"};
constexpr Field trail_fields[] = {
    {"duration", at<&Trail::duration>, {"s", limits::shortest_interval, limits::lifetime, 0.005},
     "How much of the path it shows. It outlives its particle by as much."},
    {"segments", at<&Trail::segments>, {"", 1, limits::trail_segments, 0.1}, "Straight pieces in a whole trail."},
    {"width", at<&Trail::width>, factor, "Multiplies the particle's size."},
    {"width_along", at<&Trail::width_along>, along_trail, "Multiplies the width."},
    {"color_along", at<&Trail::color_along>, along_trail, "Multiplies the particle's colour."},
};
template <> constexpr Record description<Trail>{"trail", "A strip behind each particle.", trail_fields};

constexpr Field ribbon_fields[] = {
    {"width", at<&Ribbon::width>, factor, "Multiplies the particles' sizes."},
    {"width_along", at<&Ribbon::width_along>, over_life, "Multiplies the width."},
    {"color_along", at<&Ribbon::color_along>, over_life, "Multiplies the particles' colours."},
};
template <> constexpr Record description<Ribbon>{
    "ribbon", "One strip through the particles of an instance, in order of birth.", ribbon_fields};

constexpr Field flipbook_fields[] = {
    {"columns", at<&Flipbook::columns>, frames, "Frames across."},
    {"rows", at<&Flipbook::rows>, frames, "Frames down."},
    {"fps", at<&Flipbook::fps>, {"/s", 0, large, 0.1}, "Frames a second."},
    {"cycles", at<&Flipbook::cycles>, factor, "Passes through all frames in a lifetime; adds to fps."},
    {"blend", at<&Flipbook::blend>, plain, "Cross-fade between frames."},
};
template <> constexpr Record description<Flipbook>{
    "flipbook", "A texture cut into frames, counted across and then down.", flipbook_fields};

constexpr Condition emits = needs<Emitter>("rate", "without a rate, bursts or a rate_per_metre", [](auto& e) {
    return e.rate != 0 || !e.bursts.empty() || e.rate_per_metre != 0;
});
constexpr Quantity children = up_to(limits::sub_emitters);
constexpr Field emitter_fields[] = {
    {"name", at<&Emitter::name>, plain, "What others call it. Its random numbers depend on its name."},

    {"rate", at<&Emitter::rate>, {"/s", 0, limits::rate, 0.1}, "Births a second."},
    {"rate_over_time", at<&Emitter::rate_over_time>, {.high = large, .along = "seconds into the loop", .end = large},
     "Multiplies the rate.", needs<Emitter>("rate", "without a rate", [](auto& e) { return e.rate != 0; })},
    {"bursts", at<&Emitter::bursts>, up_to(limits::bursts), "Many births at set times."},
    {"rate_per_metre", at<&Emitter::rate_per_metre>, {"/m", 0, limits::rate, 0.1},
     "Births for each metre that the instance travels."},
    {"delay", at<&Emitter::delay>, seconds, "The wait before emission starts.", emits},
    {"duration", at<&Emitter::duration>, period, "How long emission lasts; endless when left out.", emits},
    {"loop", at<&Emitter::loop>, plain, "Start again after each duration.",
     needs<Emitter>("duration", "without a duration", [](auto& e) { return e.duration.has_value(); })},
    {"prewarm", at<&Emitter::prewarm>, seconds, "Start as if this much time had passed.", emits},
    {"capacity", at<&Emitter::capacity>, particles,
     "The most live particles in an instance; the newest births are dropped. There is no cap when left out."},
    {"essential", at<&Emitter::essential>, plain, "Neither a quality factor nor distance thins it."},
    {"max_distance", at<&Emitter::max_distance>, {"m", 0, large, 0.1},
     "It has no births further than this from the host's viewpoint. It never stops when left out."},
    {"space", at<&Emitter::space>, plain, "Local particles move with their instance; world ones stay behind."},

    {"shape", at<&Emitter::shape>, plain, "Where particles are born."},
    {"direction", at<&Emitter::direction>, plain, "Which way they set off."},
    {"inherit_velocity", at<&Emitter::inherit_velocity>, velocity_share, "The share of the instance's velocity."},
    {"lifetime", at<&Emitter::lifetime>, {"s", limits::shortest_lifetime, limits::lifetime}, "How long a particle lives."},
    {"speed", at<&Emitter::speed>, velocity, "Along the direction."},
    {"size", at<&Emitter::size>, {"m", 0, large, 0.001}, "The full width; of a picture, its longer side."},
    {"rotation", at<&Emitter::rotation>, angle, "Anticlockwise."},
    {"spin", at<&Emitter::spin>, {"°/s", -large, large, 1}, "How fast the rotation changes."},
    {"frame", at<&Emitter::frame>, {"", 0, large, 0.1},
     "The first frame of a flipbook (rounded down), or the variant of a sprite."},
    {"color", at<&Emitter::color>, plain, "One colour, a range or a palette."},
    {"brightness", at<&Emitter::brightness>, factor, "Multiplies red, green and blue. Above 1 it blooms."},
    {"host_color", at<&Emitter::host_color>, plain,
     "Let the host colour the particles that it emits. An emitter with no emission of its own does so anyway."},

    {"gravity", at<&Emitter::gravity>, acceleration, "In world axes. The Earth's is [0, -9.81, 0]."},
    {"drag", at<&Emitter::drag>, frequency, "How fast particles take on the speed of the air."},
    {"wind", at<&Emitter::wind>, velocity, "The speed of the air, in world axes.",
     needs<Emitter>("drag", "without drag", [](auto& e) { return e.drag != 0; })},
    {"speed_limit", at<&Emitter::speed_limit>, {"m/s", 1e-4, large}, "No particle goes faster."},
    {"force", at<&Emitter::forces>, up_to(limits::forces, Rule::blocks), "Attractors, vortices and noise."},
    {"collider", at<&Emitter::colliders>, up_to(limits::colliders, Rule::blocks), "Solids to bounce off."},
    {"collision_radius", at<&Emitter::collision_radius>, factor,
     "As a share of half the birth size; with 0 a particle collides as a point."},
    {"category", at<&Emitter::category>, {"", 0, 31, 0.1},
     "The host's forces and colliders act on it if their masks have this bit."},

    {"on_birth", at<&Emitter::on_birth>, children, "Children when a particle is born."},
    {"on_death", at<&Emitter::on_death>, children, "Children when it dies."},
    {"on_collision", at<&Emitter::on_collision>, children, "Children when it hits a collider, the host's too."},
    {"along_path", at<&Emitter::along_path>, children, "Children all through its life."},
    {"report_deaths", at<&Emitter::report_deaths>, plain, "Tell the host of each death."},
    {"report_collisions", at<&Emitter::report_collisions>, plain, "Tell the host of each impact."},

    {"size_over_life", at<&Emitter::size_over_life>, over_life, "Multiplies the size."},
    {"color_over_life", at<&Emitter::color_over_life>, over_life, "Multiplies the colour."},
    {"size_by_speed", at<&Emitter::size_by_speed>, by_speed, "Multiplies the size."},
    {"color_by_speed", at<&Emitter::color_by_speed>, by_speed, "Multiplies the colour."},
    {"trail", at<&Emitter::trail>, plain, "A strip behind each particle."},
    {"ribbon", at<&Emitter::ribbon>, plain, "One strip through all the particles."},

    {"form", at<&Emitter::form>, plain,
     "A quad that faces the camera, stretches along the velocity or lies flat; a mesh; or only the trail or ribbon."},
    {"stretch", at<&Emitter::stretch>, {"s", 0, large, 0.001}, "The length grows by the distance covered in this time.",
     only(Form::stretched)},
    {"normal", at<&Emitter::normal>, axis, "The side that the quad faces. It turns with the instance; in world space, as at its birth.", only(Form::flat)},
    {"mesh", at<&Emitter::mesh>, plain, "An OBJ file or a built-in mesh, scaled by the size.", only(Form::mesh)},
    {"sprite", at<&Emitter::sprite>, plain, "A built-in picture, for quads and strips.",
     needs<Emitter>("texture", "with a texture", [](auto& e) { return e.texture == Asset<Image>{}; })},
    {"texture", at<&Emitter::texture>, plain, "A PNG, JPEG, TGA or BMP file, in place of the sprite."},
    {"host_texture", at<&Emitter::host_texture>, plain, "The name of a texture that the host supplies, in place of both."},
    {"flipbook", at<&Emitter::flipbook>, plain, "Plays the texture, or the smoke or flame sprite, as an animation."},
    {"blend", at<&Emitter::blend>, plain,
     "Alpha covers, additive glows and multiply darkens. Premultiplied adds its colour in full, and its alpha only "
     "hides what is behind."},
    {"lighting", at<&Emitter::lighting>, share, "From 0, which shines by itself, to 1, which is lit by the scene's light."},
    {"softness", at<&Emitter::softness>, length, "Fade out within this distance of solid things."},
    {"sort", at<&Emitter::sort>, plain, "Draw from back to front. When left out, it is on wherever order shows."},
    {"layer", at<&Emitter::layer>, {"", 0, 31, 0.1}, "Lower layers are drawn first."},
};
constexpr Section emitter_sections[] = {{"Emission", "rate"}, {"Birth", "shape"}, {"Motion", "gravity"},
                                        {"Events", "on_birth"}, {"Appearance", "size_over_life"}, {"Drawing", "form"}};
template <> constexpr Record description<Emitter>{
    "emitter", "One kind of particle: when it is born, how it moves and how it looks.",
    emitter_fields, "form", form_names, emitter_sections};

constexpr Field transition_fields[] = {
    {"from", at<&Transition::from>, emitter_name, "The emitter of one burst."},
    {"to", at<&Transition::to>, emitter_name, "An emitter that may have the next."},
    {"weight", at<&Transition::weight>, factor, "Its odds against the others from the same emitter."},
};
template <> constexpr Record description<Transition>{
    "transition", "One allowed step of a chain. A step that is not listed never happens.", transition_fields};

constexpr Field chain_fields[] = {
    {"time", at<&BurstChain::time>, seconds, "When the first burst fires."},
    {"interval", at<&BurstChain::interval>, {"s", limits::shortest_chain_interval, large}, "Between bursts."},
    {"times", at<&BurstChain::times>, firings, "Bursts in all; endless when left out."},
    {"count", at<&BurstChain::count>, particles, "Particles in each burst."},
    {"first", at<&BurstChain::first>, emitter_name, "The first burst's emitter; any of the chain's when left out."},
    {"transitions", at<&BurstChain::transitions>, up_to(limits::transitions), "Which emitter may follow which."},
};
template <> constexpr Record description<BurstChain>{
    "chain", "A repeating burst that goes to another emitter each time, chosen by the one before.", chain_fields};

constexpr Field parameter_fields[] = {
    {"name", at<&Parameter::name>, plain, "What the host calls it."},
    {"target", at<&Parameter::target>, plain, "What it multiplies: the rate, the size, the forces or the colour."},
    {"emitters", at<&Parameter::emitters>, emitter_name, "Those that it acts on; all when left out."},
};
template <> constexpr Record description<Parameter>{
    "parameter", "A multiplier that the host sets by name for each instance. Every effect also has rate, size, "
    "strength and tint, which act on all its emitters.", parameter_fields};

constexpr Condition has_ground = needs<Scene>("ground", "with ground = false", [](auto& s) { return s.ground; });
constexpr Field scene_fields[] = {
    {"camera", at<&Scene::camera>, offset, "The eye. When left out, the program frames the particles."},
    {"target", at<&Scene::target>, offset, "What the camera looks at."},
    {"field_of_view", at<&Scene::field_of_view>, {"°", 1, 170, 0.1}, "From the bottom of the picture to the top."},
    {"sky", at<&Scene::sky>, plain, "The backdrop overhead."},
    {"horizon", at<&Scene::horizon>, plain, "The backdrop at eye level."},
    {"ground", at<&Scene::ground>, plain,
     "Draw a floor at height 0. It stops no particle, and without a camera it sinks below an effect that it would hide."},
    {"ground_color", at<&Scene::ground_color>, plain, "The floor's colour.", has_ground},
    {"ground_gloss", at<&Scene::ground_gloss>, share,
     "How much the floor mirrors the effect. It draws the particles once more.", has_ground},
    {"ground_glow", at<&Scene::ground_glow>, factor,
     "How much the effect lights the floor round it. It draws the particles once more.", has_ground},
    {"light_direction", at<&Scene::light_direction>, axis, "Towards the light."},
    {"light", at<&Scene::light>, plain, "The light's colour."},
    {"ambient", at<&Scene::ambient>, plain, "The light that comes from all round."},
    {"exposure", at<&Scene::exposure>, factor, "Multiplies the picture before tone mapping."},
    {"bloom", at<&Scene::bloom>, factor, "How much bright things glow."},
    {"time", at<&Scene::time>, seconds, "The moment that a still shows."},
    {"orbit", at<&Scene::orbit>, offset,
     "The instance flies this ellipse with +Y ahead: x and z are its radii, and y is its height."},
    {"orbit_period", at<&Scene::orbit_period>, period, "The time for one lap.",
     needs<Scene>("orbit", "without an orbit", [](auto& s) { return s.orbit != glm::vec3{0}; })},
};
template <> constexpr Record description<Scene>{
    "scene", "How the mote program shows the effect. A game ignores it.", scene_fields};

constexpr Field lod_fields[] = {
    {"quality_by_distance", at<&LevelOfDetail::quality_by_distance>, {.high = 1, .along = "distance in m", .end = large},
     "The share of births that is kept, bursts too."},
};
template <> constexpr Record description<LevelOfDetail>{
    "lod", "Level of detail: how the effect thins with its distance from the host's viewpoint.", lod_fields};

constexpr Field effect_fields[] = {
    {"scene", at<&EffectSpec::scene>, {.rule = Rule::blocks}, "The camera and backdrop."},
    {"lod", at<&EffectSpec::lod>, {.rule = Rule::blocks}, "Fewer particles far away."},
    {"emitter", at<&EffectSpec::emitters>, up_to(limits::emitters, Rule::blocks), "The kinds of particle; at least one."},
    {"chain", at<&EffectSpec::chains>, up_to(limits::chains, Rule::blocks), "Bursts that move from emitter to emitter."},
    {"parameter", at<&EffectSpec::parameters>, up_to(limits::parameters, Rule::blocks), "Knobs for the host."},
};
template <> constexpr Record description<EffectSpec>{"effect", "A particle effect for Mote.", effect_fields};

// clang-format on

Object describe(const EffectSpec& spec) {
    return {&description<EffectSpec>, const_cast<EffectSpec*>(&spec)};
}

Object describe(const Force& force) {
    return {&description<Force>, const_cast<Force*>(&force)};
}

Object describe(const Collider& collider) {
    return {&description<Collider>, const_cast<Collider*>(&collider)};
}

}  // namespace mote::fields
