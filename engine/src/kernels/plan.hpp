#pragma once

// An effect, made ready for the kernels.
//
// An emitter's plan has two halves. Its structure is read with plain C++ `if`s, so it shapes the traced
// shader. Its Values are read through the context, so they reach a shader as data.

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <mote/effect_spec.hpp>
#include <mote/limits.hpp>

#include "kernels/forms.hpp"
#include "kernels/records.hpp"

namespace mote::kernels {

/// The columns that every emitter has. Times are in ticks; `ticks_left` runs down to 0 at death.
namespace column {
constexpr std::uint32_t position = 0;    ///< Three columns, and then three of velocity.
constexpr std::uint32_t ticks_left = 6;  ///< See ticks_left.
constexpr std::uint32_t lifetime = 7;    ///< See lifetime_of and is_disturbed.
constexpr std::uint32_t size = 8;        ///< Negative for a particle in world space that was born mirrored.
constexpr std::uint32_t id = 9;
constexpr std::uint32_t owner = 11;  ///< See row_of.
constexpr std::uint32_t base_count = 12;
/// Between the CPU's two passes over newborn particles, their RandomWords wait here.
constexpr std::uint32_t birth_scratch = position;
}  // namespace column

/// Where an emitter's other columns start; 0 for those that it does without.
struct Columns {
    std::uint32_t rotation = 0;  ///< Degrees at birth, then degrees a second.
    std::uint32_t frame = 0;
    std::uint32_t color = 0;        ///< Four columns.
    std::uint32_t axis = 0;         ///< The axis stream's random number, then for a mesh its axis.
    std::uint32_t orientation = 0;  ///< A quaternion: the axes that it was born in.
    std::uint32_t strand = 0;
    std::uint32_t impacts = 0;  ///< Collisions so far.
    std::uint32_t firings = 0;  ///< One for each sub-emitter along the path.
    std::uint32_t trail = 0;    ///< Ticks since the last sample, the ring index of that, and then the ring.
    std::uint32_t count = column::base_count;

    std::uint32_t trail_head() const { return trail + 1; }
    template <class Index>
    Index ring(Index index) const {
        return index * 3U + (trail + 2);
    }
    bool operator==(const Columns&) const = default;
};

/// `middle + s * half_width`, with s from a distribution. `table` is for Distribution::curve.
template <class T>
struct RangeValues {
    T middle;
    T half_width;
    std::uint32_t table;
};

/// `value + slope * (at - from)`, in the last segment whose `from` has been reached. There is a segment
/// between each two points, and a level one beyond an end that falls short, so nothing needs clamping.
///
/// It lies in the plan's tables as arrays of `count` floats: `from`, and then each channel's `value` and
/// `slope`.
template <class T>
struct CurveSegments {
    std::uint32_t count;  ///< 0 where it is 1 everywhere. Only that much of it shapes a shader.
    std::uint32_t table;
};

/// The size and colour curves over one variable.
struct CurveValues {
    CurveSegments<float> size;
    CurveSegments<Vec4<float>> color;

    bool any() const { return size.count != 0 || color.count != 0; }
};

struct DragValues {
    float rate;  ///< Per second.
    float per_rate;
    /// Up to so many seconds, DragIntegrals::second is t^2 times a polynomial in t with these coefficients.
    float series_end;
    std::array<float, 5> series;
};

struct ShapeValues {
    Vec3<float> position;
    Basis<float> axes;
    Vec3<float> size;  ///< Box: half widths.
    float radius;
    float tube;  ///< Ring: the radius of its tube.
    float length;
    std::uint32_t faces;      ///< Box or mesh: an alias table by area.
    std::uint32_t triangles;  ///< Mesh: a table of MeshTriangle.
};

struct MeshTriangle {
    Vec3<float> corner, first_edge, second_edge;
    Vec3<float> normal, first_normal_change, second_normal_change;
};

enum class Trigger : std::uint32_t { birth, death, collision, path };

/// The structure of a sub-emitter.
struct SubEmitterPlan {
    Trigger trigger;
    std::uint32_t index;  ///< Among the emitter's sub-emitters with this trigger.
    std::uint32_t child;
    bool align;
    bool inherit_color;
    bool local_child;
    bool own_strand;  ///< Each parent's children make a ribbon of their own.
};

struct SubEmitterValues {
    std::uint32_t count;
    std::uint32_t least_quality;  ///< full_quality where the children are not thinned.
    float probability;
    float inherit_velocity;
    std::uint32_t times;
    FixedLine<float> age;  ///< Of each firing along a path.
    std::int32_t horizon;  ///< Children that are born earlier in a step than this are skipped.
};

struct Values {
    std::uint32_t emitter;
    std::uint32_t category;  ///< Its bit in the masks of the host's fields.
    float tick;              ///< Seconds.
    float ticks_per_second;

    ShapeValues shape;
    Basis<float> aim;
    float cone_height;  ///< 1 - cos(spread)
    std::uint32_t direction_table;
    float inherit_velocity;
    RangeValues<float> lifetime, speed, size, rotation, spin, frame;
    RangeValues<Vec4<float>> color;  ///< With a palette, `table` is its alias table.
    std::uint32_t palette;

    Vec3<float> acceleration;  ///< gravity + drag * wind
    DragValues drag;
    float speed_limit;
    float collision_radius;  ///< As a share of the size.
    std::int32_t longest_substep;
    std::int32_t trail_interval;
    std::int32_t linger;  ///< Ticks that a dead particle stays for its trail.

    float frames_per_second;
    float frames_per_life;
    float stretch;
    Vec4<float> facing;  ///< Flat: the quaternion that turns a picture to lie across `normal`.
    float reach;         ///< How far from a particle anything of it is drawn, for a size of 1.
    float most_reach;    ///< Or touched, for a size of 1 at birth, whatever the curves make of that.

    CurveValues over_life;  ///< Its gradient includes the brightness, and a colour that all particles share.
    CurveValues by_speed, along_trail, along_ribbon;
};

/// Whether the order of drawing shows: two things that add, or two that multiply, can change places.
enum class Mixing : std::uint8_t { covers, adds, multiplies };

constexpr bool commute(Mixing a, Mixing b) {
    return a == b && a != Mixing::covers;
}

struct EmitterPlan {
    Columns columns;
    bool local = false;
    /// Its ticks are 2^tick_shift of the instance's, so that the horizon of its family fits in 2^29. A family
    /// is the emitters that sub-emitters connect.
    std::uint32_t tick_shift = 0;
    /// Its clock is in its EmitterParams: it has longer ticks, or came later than its instance.
    bool own_clock = false;

    Shape::Type shape = Shape::Type::point;
    bool surface = false;
    bool outward = false;
    bool palette = false;
    struct Distributions {
        Distribution direction, lifetime, speed, size, rotation, spin, frame, color;
    } distributions{};

    bool speed_limit = false;
    std::uint32_t trail_segments = 0;
    std::vector<SubEmitterPlan> sub_emitters;
    bool report_deaths = false;
    bool report_collisions = false;

    FormTraits form = traits_of(Form::billboard);
    bool sizeless = false;        ///< It draws nothing, and is there for its children or its events.
    bool shows_velocity = false;  ///< Its look depends on it.
    bool animated = false;        ///< It has a spin stream.
    bool flipbook = false;        ///< Its picture has several frames.
    bool ribbon = false;
    bool sorted = false;
    std::uint32_t layer = 0;
    Mixing mixing = Mixing::covers;
    bool opaque_mesh = false;  ///< Unless an instance's tint fades it.

    Values values{};
    // How many there are, and of what kinds, is structure.
    std::vector<ForceData> forces;
    std::vector<ColliderData> colliders;
    std::vector<SubEmitterValues> sub_values;  ///< Beside `sub_emitters`.
    std::vector<std::uint32_t> tables;
    std::uint32_t curve_words = 0;  ///< The tables start with the curves.

    // For the world and the back ends
    bool substeps = false;      ///< Its paths have no closed form, or something happens along them.
    bool death_events = false;  ///< It matters where a particle dies.
    std::uint32_t capacity = ~0U;
    std::int32_t shortest_life = 0;  ///< Its own ticks; 0 when one of its colliders kills.
    /// The instance's ticks after a birth, by which the particle and all its descendants have gone.
    std::int64_t horizon = 0;
    std::int64_t family_horizon = 0;  ///< The longest in its family.
    bool leads_to_reports = false;    ///< It or a descendant reports events.
    std::uint32_t bytes_each = 0;     ///< What a particle counts for in the memory budget.
    float shape_radius = 0;           ///< Of the ball round the shape's position that holds all births.

    double tick() const { return clock_tick * static_cast<double>(1U << tick_shift); }
    /// All that kernels read as values, in the order in which a shader finds it.
    std::array<std::span<const std::byte>, 4> value_parts() const {
        return {as_bytes(std::span(&values, 1)), as_bytes(std::span(forces)), as_bytes(std::span(colliders)),
                as_bytes(std::span(sub_values))};
    }
    bool has_axes() const { return columns.axis != 0; }
    std::uint32_t ring_size() const { return trail_segments + 1; }
    std::uint32_t trail_points() const { return trail_segments + 2; }
};

struct EffectPlan {
    // In the instance's ticks
    std::int64_t horizon = 0;
    /// That of the emitters for which it matters how a long step is divided.
    std::int64_t stepped_horizon = 0;
    std::optional<std::int64_t> longest_round;  ///< See world::Stepper.

    bool own_clocks = false;
    bool reports = false;
    bool ribbons = false;
    bool has_lod = false;          ///< Its births depend on the distance from a viewpoint.
    std::uint32_t categories = 0;  ///< A bit for each that it has an emitter in.
    std::uint32_t layers = 0;      ///< A bit for each that it draws in.
    float site_width = 1;          ///< Metres: emissions this close would mingle, and so may share a Site.
    std::vector<EmitterPlan> emitters;
    std::vector<std::uint32_t> order;  ///< Parents before their children.
};

}  // namespace mote::kernels
