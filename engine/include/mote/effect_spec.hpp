#pragma once

// The description of an effect: plain structs that mirror an effect file key for key.
// Units are seconds, metres and degrees; +Y is up. docs/effects.md gives each field's range.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <mote/detail/glm.hpp>
#include <mote/random/distribution.hpp>

#include <mote/detail/begin.h>

namespace mote {

/// Linear light with straight alpha. Red, green and blue may exceed 1.
using Color = glm::vec4;

/// Piecewise linear, level beyond its ends, with points in rising order. An empty curve is 1 everywhere.
using Curve = std::vector<CurvePoint>;

struct GradientStop {
    float at = 0;
    Color color{1};

    bool operator==(const GradientStop&) const = default;
};

/// A curve of colours. An empty gradient is white everywhere.
using Gradient = std::vector<GradientStop>;

/// A number that each particle draws at birth.
struct Range {
    Range(float value = 0) : low(value), high(value) {}
    Range(float from, float to, Distribution shape = Distribution::uniform)
        : low(from), high(to), distribution(shape) {}

    float low;
    float high;
    Distribution distribution = Distribution::uniform;
    Curve density;  ///< For Distribution::curve: relative density from 0 (low) to 1 (high).

    bool operator==(const Range&) const = default;
};

/// A colour that each particle draws at birth: between `low` and `high`, or from a palette.
struct ColorRange {
    ColorRange(Color color = Color{1}) : low(color), high(color) {}
    ColorRange(Color from, Color to, Distribution shape = Distribution::uniform)
        : low(from), high(to), distribution(shape) {}

    Color low;
    Color high;
    Distribution distribution = Distribution::uniform;
    Curve density;
    std::vector<Color> palette;  ///< When not empty, it is used in place of the range.
    std::vector<float> weights;  ///< One for each colour of the palette; none means even odds.

    bool operator==(const ColorRange&) const = default;
};

/// Triangles, three vertices each, anticlockwise from outside.
struct Mesh {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;  ///< One for each position, or none for flat faces.
    std::vector<glm::vec2> uvs;      ///< One for each position, or none. (0, 0) is an image's bottom left.
};

/// 8-bit sRGB with straight alpha, in rows from the top.
struct Image {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::vector<std::uint8_t> rgba;
};

/// A mesh or an image: a name to load, or the host's own data. In a checked effect, a named asset has data.
template <class T>
struct Asset {
    std::string name;  ///< A path relative to the effect file, or a built-in mesh.
    std::shared_ptr<const T> data;

    bool operator==(const Asset&) const = default;
};

/// Where particles are born. Every shape is covered evenly.
struct Shape {
    enum class Type { point, line, box, sphere, hemisphere, disc, ring, cone, mesh };

    Type type = Type::point;
    glm::vec3 position{0};    ///< The centre; a cone's apex.
    glm::vec3 axis{0, 1, 0};  ///< The shape's own +Y: along a line or cone, up a hemisphere, across a disc.
    bool surface = false;     ///< Only the skin: a box's faces, a dome, a cone's side, a disc's rim.
    float radius = 1;         ///< Sphere, hemisphere, disc, ring; a cone's base.
    float thickness = 0;      ///< Ring: the full width of its tube. With 0 it is a circle.
    float length = 1;         ///< Line, cone.
    glm::vec3 size{1};        ///< Box: full widths. Mesh: scale along each axis.
    Asset<Mesh> mesh;

    bool operator==(const Shape&) const = default;
};

/// The cone in which particles set off.
struct Direction {
    glm::vec3 axis{0, 1, 0};
    bool outward = false;  ///< Aim away from the shape (along a mesh's normal) in place of `axis`.
    float spread = 0;      ///< The half-angle; 180 is the whole sphere.
    /// |s| is the share of the cone's solid angle that lies nearer the axis.
    Distribution distribution = Distribution::uniform;
    Curve density;  ///< For Distribution::curve: relative density from 0 (the axis) to 1 (the rim).

    bool operator==(const Direction&) const = default;
};

struct Burst {
    double time = 0;  ///< Seconds from the start of the loop.
    std::uint32_t count = 0;
    double interval = 0;                 ///< Seconds between repeats; 0 fires once.
    std::optional<std::uint32_t> times;  ///< With an interval: firings a loop. Endless when left out.

    bool operator==(const Burst&) const = default;
};

struct Force {
    enum class Type { attractor, vortex, noise };

    Type type = Type::attractor;
    float strength = 1;  ///< m/s²: towards an attractor, anticlockwise round a vortex, typical of noise.
    glm::vec3 position{0};
    /// The force fades smoothly to nothing at this distance from the position (from a vortex's axis).
    std::optional<float> radius;
    glm::vec3 axis{0, 1, 0};    ///< Vortex.
    float pull = 0;             ///< Vortex: m/s² towards the axis.
    float scale = 1;            ///< Noise: the width of its largest swirls.
    float speed = 0.25f;        ///< Noise: how often a second the pattern turns over.
    std::uint32_t octaves = 1;  ///< Noise: each adds swirls of half the width and strength.

    bool operator==(const Force&) const = default;
};

/// A solid that particles cannot enter. A plane is solid behind its normal.
struct Collider {
    enum class Type { plane, sphere, box, capsule };

    Type type = Type::plane;
    glm::vec3 point{0};         ///< Plane.
    glm::vec3 normal{0, 1, 0};  ///< Plane.
    glm::vec3 position{0};      ///< The centre of a sphere, box or capsule.
    float radius = 1;           ///< Sphere, capsule.
    glm::vec3 size{1};          ///< Box: full widths.
    glm::vec3 rotation{0};      ///< Box: turned about X, then Y, then Z.
    glm::vec3 axis{0, 1, 0};    ///< Capsule.
    float length = 1;           ///< Capsule: between the centres of its ends.
    float restitution = 0;      ///< The share of the speed into the surface that comes back.
    float friction = 0;         ///< Coulomb's coefficient: sliding speed lost for each m/s of impact.
    bool kill = false;          ///< A particle that touches it dies there.

    bool operator==(const Collider&) const = default;
};

/// Children that a particle gives to another emitter.
struct SubEmitter {
    std::string emit;  ///< The name of the children's emitter.
    std::uint32_t count = 1;
    float probability = 1;
    float inherit_velocity = 0;  ///< The share of the parent's velocity.
    bool inherit_color = false;  ///< Multiply by the colour that the parent was born with.
    /// Turn the child's +Y to the surface's normal (on a collision) or to the parent's heading.
    bool align = false;
    double rate = 10;         ///< Along a path: firings a second.
    std::uint32_t times = 4;  ///< On a collision: only a particle's first so many impacts fire.

    bool operator==(const SubEmitter&) const = default;
};

/// A strip behind each particle. Along it, 0 is the particle and 1 the oldest point.
struct Trail {
    float duration = 0.5f;        ///< Seconds of path. The trail outlives its particle by as much.
    std::uint32_t segments = 12;  ///< Straight pieces in a whole trail.
    float width = 1;              ///< Multiplies the particle's size.
    Curve width_along;
    Gradient color_along;  ///< Multiplies the particle's colour.

    bool operator==(const Trail&) const = default;
};

/// A strip through the particles of an instance, in order of birth. Along it is age / lifetime.
struct Ribbon {
    float width = 1;  ///< Multiplies the particles' sizes.
    Curve width_along;
    Gradient color_along;  ///< Multiplies the particles' colours.

    bool operator==(const Ribbon&) const = default;
};

/// A texture cut into frames, counted across and then down.
struct Flipbook {
    std::uint32_t columns = 1;
    std::uint32_t rows = 1;
    float fps = 0;      ///< Frames a second.
    float cycles = 0;   ///< Passes through all frames in a lifetime; adds to `fps`.
    bool blend = true;  ///< Cross-fade between frames.

    bool operator==(const Flipbook&) const = default;
};

enum class Space { world, local };
enum class Blend { alpha, additive, premultiplied, multiply };
enum class Sprite { glow, spark, smoke, flame, ring, flake, disc, square };

/// What is drawn for each particle.
enum class Form {
    billboard,  ///< A quad that faces the camera.
    stretched,  ///< A quad drawn out along the velocity.
    flat,       ///< A quad that lies across `normal`.
    mesh,       ///< A mesh that turns about an axis of its own.
    none,       ///< Nothing but its trail or ribbon.
};

struct Emitter {
    std::string name;

    // Emission
    double rate = 0;       ///< Births a second.
    Curve rate_over_time;  ///< Multiplies `rate`; in seconds from the start of the loop.
    std::vector<Burst> bursts;
    double rate_per_metre = 0;              ///< Births for each metre that the instance travels.
    double delay = 0;                       ///< Seconds before emission starts.
    std::optional<double> duration;         ///< Seconds of emission; endless when left out.
    bool loop = false;                      ///< Repeat every `duration`.
    double prewarm = 0;                     ///< Start as if this many seconds had passed.
    std::optional<std::uint32_t> capacity;  ///< Live particles an instance; the newest births are dropped.
    bool essential = false;                 ///< The world's quality factor leaves it alone.
    Space space = Space::world;             ///< Local particles move with their instance.

    // Birth
    Shape shape;
    Direction direction;
    float inherit_velocity = 0;  ///< The share of the instance's velocity.
    Range lifetime = 1;
    Range speed = 1;
    Range size = 0.1f;   ///< The full width; of a picture, its longer side.
    Range rotation = 0;  ///< Anticlockwise.
    Range spin = 0;      ///< Degrees a second.
    Range frame = 0;     ///< The first frame of a flipbook (rounded down), or the variant of a sprite.
    ColorRange color;
    float brightness = 1;  ///< Multiplies red, green and blue.
    /// Keep a colour for each particle, so that World::emit can set it. An emitter with no emission of its
    /// own does so anyway.
    bool host_color = false;

    // Motion: dv/dt = gravity - drag * (v - wind) + forces
    glm::vec3 gravity{0};
    float drag = 0;
    glm::vec3 wind{0};
    std::optional<float> speed_limit;
    std::vector<Force> forces;
    std::vector<Collider> colliders;
    float collision_radius = 0;  ///< As a share of half the birth size; 0 collides as a point.

    // Events
    std::vector<SubEmitter> on_birth;
    std::vector<SubEmitter> on_death;
    std::vector<SubEmitter> on_collision;
    std::vector<SubEmitter> along_path;
    bool report_deaths = false;      ///< Tell the host, through World::events.
    bool report_collisions = false;  ///< Likewise; a particle at rest or sliding raises none.

    // Appearance: each curve multiplies
    Curve size_over_life;
    Gradient color_over_life;
    Curve size_by_speed;  ///< In m/s.
    Gradient color_by_speed;
    std::optional<Trail> trail;
    std::optional<Ribbon> ribbon;

    // Drawing
    Form form = Form::billboard;
    float stretch = 0.05f;      ///< Stretched: the length grows by the distance covered in these seconds.
    glm::vec3 normal{0, 1, 0};  ///< Flat; in the axes that the particle was born in.
    Asset<Mesh> mesh;           ///< Mesh: scaled by the size.
    Sprite sprite = Sprite::glow;
    Asset<Image> texture;      ///< Replaces the sprite.
    std::string host_texture;  ///< Replaces both: a name given to Renderer::set_texture.
    Flipbook flipbook;
    Blend blend = Blend::alpha;
    float lighting = 0;        ///< From 0, which glows by itself, to 1, which is lit by the view's light.
    float softness = 0;        ///< Fade out within this distance of the host's depth.
    std::optional<bool> sort;  ///< Back to front. When left out, on for alpha and premultiplied blending.
    std::uint32_t layer = 0;   ///< 0 to 31; lower layers are drawn first.

    /// Level of detail: no births further than this from the world's nearest viewpoint.
    std::optional<float> max_distance;
    /// 0 to 31. A force or collider of the host's acts on it if its mask has this bit.
    std::uint32_t category = 0;

    bool operator==(const Emitter&) const = default;
};

/// One allowed step of a chain, between emitters.
struct Transition {
    std::string from;
    std::string to;
    float weight = 1;

    bool operator==(const Transition&) const = default;
};

/// A repeating burst that goes to another emitter each time, chosen by the one before.
struct BurstChain {
    double time = 0;  ///< Seconds until the first burst.
    double interval = 1;
    std::optional<std::uint32_t> times;  ///< Endless when left out.
    std::uint32_t count = 1;
    std::string first;  ///< The first burst's emitter; any of the chain's when empty.
    std::vector<Transition> transitions;

    bool operator==(const BurstChain&) const = default;
};

/// A multiplier that the host sets by name for each instance. Every effect also has "rate", "size",
/// "strength" and "tint", which act on all its emitters.
struct Parameter {
    enum class Target { rate, size, strength, tint };

    std::string name;
    Target target = Target::rate;
    std::vector<std::string> emitters;  ///< All of them when empty.

    bool operator==(const Parameter&) const = default;
};

/// How the mote program shows the effect. The library carries it and does nothing with it.
struct Scene {
    std::optional<glm::vec3> camera;  ///< The eye; when left out, the program frames the particles.
    glm::vec3 target{0, 1, 0};        ///< What the camera looks at.
    float field_of_view = 40;         ///< Vertical.
    Color sky{0.002f, 0.003f, 0.008f, 1};
    Color horizon{0.012f, 0.016f, 0.032f, 1};
    bool ground = true;
    Color ground_color{0.02f, 0.022f, 0.028f, 1};
    float ground_gloss = 0;                        ///< From 0 to 1: how much the floor mirrors the effect.
    float ground_glow = 0;                         ///< How much the effect lights the floor round it.
    glm::vec3 light_direction{0.4f, 0.8f, 0.45f};  ///< Towards the light.
    Color light{1};
    Color ambient{0.2f, 0.22f, 0.28f, 1};
    float exposure = 1;
    float bloom = 1;
    double time = 2;  ///< The moment that a still shows.
    /// The instance flies this ellipse round the origin, with +Y ahead: x and z are radii, y is the height.
    glm::vec3 orbit{0};
    double orbit_period = 4;

    bool operator==(const Scene&) const = default;
};

/// How the effect thins with its distance from the world's nearest viewpoint.
struct LevelOfDetail {
    Curve quality_by_distance;  ///< The share of births that is kept, from 0 to 1, over metres.

    bool operator==(const LevelOfDetail&) const = default;
};

struct EffectSpec {
    std::vector<Emitter> emitters;
    std::vector<BurstChain> chains;
    std::vector<Parameter> parameters;
    Scene scene;
    LevelOfDetail lod;

    bool operator==(const EffectSpec&) const = default;
};

}  // namespace mote

#include <mote/detail/end.h>
