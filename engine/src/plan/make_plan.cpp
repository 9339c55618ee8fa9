#include "plan/make_plan.hpp"

#include <algorithm>
#include <cmath>

#include "plan/pack.hpp"

namespace mote::plan {

using namespace kernels;

namespace {

/// A step at 60 Hz, with its jitter, is one sub-step.
constexpr double longest_substep = 1.0 / 50;

/// However briefly particles live, a step up to this long tells the host of each of them.
constexpr double longest_reported_step = 0.25;

constexpr double shortest_trail_interval = 0.001;

/// An emitter's sub-emitters, with their triggers.
template <class Visit>
void for_each_sub_emitter(const Emitter& emitter, Visit visit) {
    const std::array lists{&emitter.on_birth, &emitter.on_death, &emitter.on_collision, &emitter.along_path};
    for (std::uint32_t trigger = 0; trigger < lists.size(); ++trigger) {
        for (std::uint32_t index = 0; index < lists[trigger]->size(); ++index) {
            visit(static_cast<Trigger>(trigger), index, (*lists[trigger])[index]);
        }
    }
}

double trail_interval(const Trail& trail) {
    return std::max(double{trail.duration} / trail.segments, shortest_trail_interval);
}

/// What an emitter's place among its parents and children decides.
struct Lineage {
    double horizon = -1;  ///< Seconds; see EmitterPlan::horizon.
    bool inherits_color = false;
    bool thinned = false;  ///< The quality factor reaches it, directly or through an ancestor.
};

std::vector<Lineage> trace_lineage(const EffectSpec& spec, std::vector<std::uint32_t>& order) {
    std::vector<Lineage> lineage(spec.emitters.size());
    const auto visit = [&](auto& again, std::uint32_t index) -> double {
        if (lineage[index].horizon >= 0) return lineage[index].horizon;
        const Emitter& emitter = spec.emitters[index];
        double afterlife = emitter.trail ? trail_interval(*emitter.trail) * emitter.trail->segments : 0;
        for_each_sub_emitter(emitter, [&](Trigger, std::uint32_t, const SubEmitter& sub) {
            const std::uint32_t child = find_emitter(spec, sub.emit);
            afterlife = std::max(afterlife, again(again, child));
            lineage[child].inherits_color |= sub.inherit_color;
        });
        order.insert(order.begin(), index);
        const bool reports = emitter.report_deaths || emitter.report_collisions;
        return lineage[index].horizon =
                   std::max(emitter.lifetime.high + afterlife, reports ? longest_reported_step : 0);
    };
    for (auto index = static_cast<std::uint32_t>(lineage.size()); index-- > 0;) visit(visit, index);

    for (const std::uint32_t index : order) {
        lineage[index].thinned |= !spec.emitters[index].essential;
        for_each_sub_emitter(spec.emitters[index], [&](Trigger, std::uint32_t, const SubEmitter& sub) {
            lineage[find_emitter(spec, sub.emit)].thinned |= lineage[index].thinned;
        });
    }
    return lineage;
}

Columns choose_columns(const Emitter& emitter, const Lineage& lineage) {
    const auto used = [](const Range& range) { return range.low != 0 || range.high != 0; };
    const bool emits = emitter.rate > 0 || emitter.rate_per_metre > 0 || !emitter.bursts.empty();
    const bool colored = emitter.color.low != emitter.color.high || !emitter.color.palette.empty() ||
                         lineage.inherits_color || emitter.host_color || !emits;
    Columns columns;
    const auto take = [&](bool wanted, std::size_t count) {
        return wanted ? std::exchange(columns.count, columns.count + count) : 0;
    };
    columns.rotation = take(used(emitter.rotation) || used(emitter.spin), 2);
    columns.frame = take(used(emitter.frame), 1);
    columns.color = take(colored, 4);
    const AxisSource axis = traits_of(emitter.form).axis;
    columns.axis = take(axis != AxisSource::none, axis == AxisSource::random ? 4 : 1);
    columns.impacts = take(!emitter.on_collision.empty(), 1);
    columns.firings = take(!emitter.along_path.empty(), emitter.along_path.size());
    if (emitter.trail) columns.trail = take(true, 1 + 3 * (emitter.trail->segments + 1));
    return columns;
}

void plan_birth(const Emitter& emitter, EmitterPlan& plan) {
    plan.shape = emitter.shape.type;
    plan.surface = emitter.shape.surface;
    plan.outward = emitter.direction.outward;
    plan.distributions = {emitter.direction.distribution, emitter.lifetime.distribution,
                          emitter.speed.distribution,     emitter.size.distribution,
                          emitter.rotation.distribution,  emitter.spin.distribution,
                          emitter.frame.distribution,     emitter.color.distribution};

    Tables tables(plan.tables);
    Values& values = plan.values;
    values.shape = pack(emitter.shape, tables);
    values.aim = basis_around(pack_direction(emitter.direction.axis));
    const float half_sine = sine_cosine<float>(pack_turns(emitter.direction.spread / 720.0)).sine;
    values.cone_height = std::min(2 * half_sine * half_sine, 2.0f);
    values.direction_table = tables.add_density(emitter.direction.distribution, emitter.direction.density);
    values.inherit_velocity = emitter.inherit_velocity;
    values.lifetime = pack(emitter.lifetime, tables);
    values.speed = pack(emitter.speed, tables);
    values.size = pack(emitter.size, tables);
    values.rotation = pack(emitter.rotation, tables);
    values.spin = pack(emitter.spin, tables);
    values.frame = pack(emitter.frame, tables);

    const ColorRange& color = emitter.color;
    values.color = {(pack(color.low) + pack(color.high)) * 0.5f, (pack(color.high) - pack(color.low)) * 0.5f,
                    tables.add_density(color.distribution, color.density)};
    plan.palette = !color.palette.empty();
    if (plan.palette) {
        values.palette = tables.add<Color>(color.palette);
        values.color.table = tables.add_choice(color.weights.empty() ? std::vector(color.palette.size(), 1.0f)
                                                                     : color.weights);
    }
}

void plan_motion(const Emitter& emitter, double tick, EmitterPlan& plan) {
    Values& values = plan.values;
    values.acceleration = pack(emitter.gravity) + pack(emitter.wind) * emitter.drag;
    values.drag = pack_drag(emitter.drag);
    values.speed_limit = emitter.speed_limit.value_or(0);
    values.collision_radius = emitter.collision_radius / 2;
    values.longest_substep = static_cast<std::int32_t>(longest_substep / tick);
    for (const Force& force : emitter.forces) values.forces[plan.forces++] = pack(force, tick);
    for (const Collider& collider : emitter.colliders) values.colliders[plan.colliders++] = pack(collider);
    if (emitter.trail) {
        plan.trail_segments = emitter.trail->segments;
        values.trail_interval = static_cast<std::int32_t>(trail_interval(*emitter.trail) / tick);
        values.linger = values.trail_interval * static_cast<std::int32_t>(plan.trail_segments);
    }
    plan.speed_limit = emitter.speed_limit.has_value();
    plan.substeps = plan.forces != 0 || plan.colliders != 0 || plan.speed_limit || emitter.trail ||
                    !emitter.along_path.empty();
    plan.report_deaths = emitter.report_deaths;
    plan.report_collisions = emitter.report_collisions;
    plan.death_events = emitter.report_deaths || !emitter.on_death.empty();
}

float widest(const Curve& curve) {
    return curve.empty() ? 1 : std::ranges::max(curve, {}, &CurvePoint::value).value;
}

float radius_of(const Mesh& mesh, Vec3<float> scale) {
    float radius = 0;
    for (const glm::vec3 corner : mesh.positions) radius = std::max(radius, length(pack(corner) * scale));
    return radius;
}

float reach(const Emitter& emitter) {
    const Geometry geometry = traits_of(emitter.form).geometry;
    float reach = geometry == Geometry::none ? 0 : 0.70711f;  // To the corner of a square.
    if (geometry == Geometry::mesh) reach = std::max(reach, radius_of(*emitter.mesh.data, {1, 1, 1}));
    // A strip reaches half its width, and twice that at a sharp mitre.
    if (emitter.trail) reach = std::max(reach, emitter.trail->width * widest(emitter.trail->width_along));
    if (emitter.ribbon) reach = std::max(reach, emitter.ribbon->width * widest(emitter.ribbon->width_along));
    return reach;
}

Mixing mixing_of(Blend blend) {
    switch (blend) {
    case Blend::alpha:
    case Blend::premultiplied: return Mixing::covers;
    case Blend::additive: return Mixing::adds;
    case Blend::multiply: return Mixing::multiplies;
    }
    std::unreachable();
}

/// True when nothing in the emitter lets the background through.
bool is_opaque(const Emitter& emitter) {
    const auto solid = [](const Color& color) { return color.a >= 1; };
    const auto solid_gradient = [&](const Gradient& gradient) {
        return std::ranges::all_of(gradient, solid, &GradientStop::color);
    };
    const auto solid_image = [](const Image& image) {
        for (std::size_t alpha = 3; alpha < image.rgba.size(); alpha += 4) {
            if (image.rgba[alpha] != 255) return false;
        }
        return true;
    };
    return emitter.blend == Blend::alpha && emitter.softness == 0 && solid(emitter.color.low) &&
           solid(emitter.color.high) && std::ranges::all_of(emitter.color.palette, solid) &&
           solid_gradient(emitter.color_over_life) && solid_gradient(emitter.color_by_speed) &&
           emitter.host_texture.empty() && (!emitter.texture.data || solid_image(*emitter.texture.data));
}

float shape_radius(const Shape& shape) {
    switch (shape.type) {
    case Shape::Type::point: return 0;
    case Shape::Type::line: return shape.length / 2;
    case Shape::Type::box: return length(pack(shape.size)) / 2;
    case Shape::Type::sphere:
    case Shape::Type::hemisphere:
    case Shape::Type::disc: return shape.radius;
    case Shape::Type::ring: return shape.radius + shape.thickness / 2;
    case Shape::Type::cone: return length(Vec3<float>{shape.radius, shape.length, 0});
    case Shape::Type::mesh: return radius_of(*shape.mesh.data, pack(shape.size));
    }
    std::unreachable();
}

void plan_appearance(const Emitter& emitter, EmitterPlan& plan) {
    Values& values = plan.values;
    const auto or_level = []<class Point>(const std::vector<Point>& points, Point level) {
        return points.empty() ? std::vector{level} : points;
    };
    const Color shared =
        (plan.columns.color != 0 ? Color{1} : emitter.color.low) * Color{glm::vec3{emitter.brightness}, 1};
    values.over_life =
        pack_curves(emitter.size_over_life, 1, or_level(emitter.color_over_life, {}), shared, 1);
    values.by_speed = pack_curves(emitter.size_by_speed, 1, emitter.color_by_speed, Color{1}, HUGE_VALF);
    const auto pack_strip = [&](const auto& strip) {
        return pack_curves(or_level(strip.width_along, {0, 1}), strip.width, strip.color_along, Color{1}, 1);
    };
    if (emitter.trail) values.along_trail = pack_strip(*emitter.trail);
    if (emitter.ribbon) values.along_ribbon = pack_strip(*emitter.ribbon);

    const Flipbook& book = emitter.flipbook;
    values.frames_per_second = book.fps;
    values.frames_per_life = book.cycles * static_cast<float>(book.columns * book.rows);
    values.stretch = emitter.stretch;
    values.normal = pack_direction(emitter.normal);
    values.reach = reach(emitter);
    values.most_reach = values.reach * widest(emitter.size_over_life) * widest(emitter.size_by_speed);
    plan.shape_radius = shape_radius(emitter.shape);
    plan.layer = emitter.layer;
    plan.mixing = mixing_of(emitter.blend);
    plan.opaque_mesh = traits_of(emitter.form).geometry == Geometry::mesh && is_opaque(emitter);
    plan.form = traits_of(emitter.form);
    plan.shows_velocity = plan.form.axis == AxisSource::velocity || values.by_speed.any();
    plan.animated =
        plan.columns.rotation != 0 || plan.columns.frame != 0 || book.fps != 0 || book.cycles != 0;
    plan.sizeless = emitter.size.high == 0;
    plan.ribbon = emitter.ribbon.has_value();
    plan.sorted = emitter.sort.value_or(plan.mixing == Mixing::covers);
}

}  // namespace

std::uint32_t find_emitter(const EffectSpec& spec, const std::string& name) {
    return static_cast<std::uint32_t>(std::ranges::find(spec.emitters, name, &Emitter::name) -
                                      spec.emitters.begin());
}

EffectPlan make_plan(const EffectSpec& spec) {
    EffectPlan effect{.tick = 0x1p-22, .has_lod = !spec.lod.quality_by_distance.empty()};
    const std::vector<Lineage> lineage = trace_lineage(spec, effect.order);
    // The margin covers the rounding of each lifetime, from parent to last descendant, to a float and then to
    // a tick.
    const auto ticks = [&](double seconds) {
        return seconds * (1 + 1e-6) / effect.tick + limits::generations;
    };
    const auto horizon = [&](std::uint32_t index) {
        return static_cast<std::int32_t>(ticks(lineage[index].horizon));
    };
    for (const Lineage& line : lineage) {
        while (2 * ticks(line.horizon) >= longest_span) effect.tick *= 2;
    }

    effect.emitters.resize(spec.emitters.size());
    for (std::uint32_t index = 0; index < spec.emitters.size(); ++index) {
        const Emitter& emitter = spec.emitters[index];
        EmitterPlan& plan = effect.emitters[index];
        plan.columns = choose_columns(emitter, lineage[index]);
        plan.local = emitter.space == Space::local;
        plan.capacity = emitter.capacity.value_or(~0U);
        plan.horizon = horizon(index);
        effect.horizon = std::max(effect.horizon, plan.horizon);
        plan.values.emitter = index;
        plan.values.tick = static_cast<float>(effect.tick);
        plan.values.ticks_per_second = static_cast<float>(1 / effect.tick);
        plan_birth(emitter, plan);
        plan_motion(emitter, effect.tick, plan);
        plan_appearance(emitter, plan);
        effect.substeps |= plan.substeps;
        effect.has_lod |= emitter.max_distance.has_value();
        effect.site_width = std::max(effect.site_width, emitter.size.high);
        effect.layers |= 1U << emitter.layer;
        effect.capacities |= emitter.capacity.has_value();
        if (std::ranges::none_of(emitter.colliders, &Collider::kill)) {
            // Less the rounding of a draw from the range.
            plan.shortest_life = static_cast<std::int32_t>(
                (emitter.lifetime.low - emitter.lifetime.high * 1e-6) / effect.tick);
        }

        for_each_sub_emitter(emitter, [&](Trigger trigger, std::uint32_t position, const SubEmitter& sub) {
            const std::uint32_t child = find_emitter(spec, sub.emit);
            // Thinning both parents and children would square the quality factor.
            const bool thin = !lineage[index].thinned && !spec.emitters[child].essential;
            const double interval = std::min(1 / (sub.rate * effect.tick), double{longest_span});
            plan.values.sub_emitters[plan.sub_emitters.size()] = {.count = sub.count,
                                                                  .least_quality = thin ? 0 : full_quality,
                                                                  .probability = sub.probability,
                                                                  .inherit_velocity = sub.inherit_velocity,
                                                                  .times = sub.times,
                                                                  .age = {1U << 31U, pack_interval(interval)},
                                                                  .horizon = horizon(child)};
            plan.sub_emitters.push_back({trigger, position, child, sub.align, sub.inherit_color});
        });
    }
    return effect;
}

bool same_storage(const EffectPlan& a, const EffectPlan& b) {
    // A particle counts its firings along the path, which means nothing at another rate.
    const auto storage = [](const EmitterPlan& plan) {
        std::vector<std::uint64_t> intervals;
        for (std::size_t index = 0; index < plan.sub_emitters.size(); ++index) {
            if (plan.sub_emitters[index].trigger == Trigger::path)
                intervals.push_back(join(plan.values.sub_emitters[index].age.step));
        }
        return std::tuple(plan.columns, plan.local, intervals);
    };
    return a.tick == b.tick && std::ranges::equal(a.emitters, b.emitters, {}, storage, storage);
}

}  // namespace mote::plan
