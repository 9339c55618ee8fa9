#include "plan/make_plan.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/instance_data.hpp"
#include "plan/pack.hpp"
#include "plan/work.hpp"

namespace mote::plan {

using namespace kernels;

namespace {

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
    columns.orientation = take(traits_of(emitter.form).is_oriented(), 4);
    columns.strand = take(emitter.ribbon.has_value(), 1);
    columns.impacts = take(!emitter.on_collision.empty(), 1);
    columns.firings = take(!emitter.along_path.empty(), emitter.along_path.size());
    if (emitter.trail) columns.trail = take(true, 2 + 3 * (emitter.trail->segments + 1));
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
    for (const Force& force : emitter.forces) plan.forces.push_back(pack(force, tick));
    for (const Collider& collider : emitter.colliders) plan.colliders.push_back(pack(collider));
    if (emitter.trail) {
        plan.trail_segments = emitter.trail->segments;
        values.trail_interval = static_cast<std::int32_t>(trail_interval(*emitter.trail) / tick);
        values.linger = values.trail_interval * static_cast<std::int32_t>(plan.trail_segments);
    }
    plan.speed_limit = emitter.speed_limit.has_value();
    plan.substeps = !plan.forces.empty() || !plan.colliders.empty() || plan.speed_limit || emitter.trail ||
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

/// A flat picture stands upright on a wall, and on a floor its right is +X.
Vec4<float> facing(Vec3<float> normal) {
    const Vec3<float> level{normal.z, 0, -normal.x};
    const Vec3<float> right = dot(level, level) > 1e-8f
                                  ? unit_or(level, level)
                                  : unit_or(cross(cross(normal, {1, 0, 0}), normal), level);
    return quaternion_of({right, cross(normal, right), normal});
}

void plan_appearance(const Emitter& emitter, EmitterPlan& plan) {
    Values& values = plan.values;
    const auto or_level = []<class Point>(const std::vector<Point>& points, Point level) {
        return points.empty() ? std::vector{level} : points;
    };
    Tables tables(plan.tables);
    const Color shared =
        (plan.columns.color != 0 ? Color{1} : emitter.color.low) * Color{glm::vec3{emitter.brightness}, 1};
    values.over_life =
        pack_curves(emitter.size_over_life, 1, or_level(emitter.color_over_life, {}), shared, 1, tables);
    values.by_speed =
        pack_curves(emitter.size_by_speed, 1, emitter.color_by_speed, Color{1}, HUGE_VALF, tables);
    const auto pack_strip = [&](const auto& strip) {
        return pack_curves(or_level(strip.width_along, {0, 1}), strip.width, strip.color_along, Color{1}, 1,
                           tables);
    };
    if (emitter.trail) values.along_trail = pack_strip(*emitter.trail);
    if (emitter.ribbon) values.along_ribbon = pack_strip(*emitter.ribbon);
    plan.tables.resize(plan.tables.size() + words_in_line);  // For gather_among.
    plan.curve_words = static_cast<std::uint32_t>(plan.tables.size());

    const Flipbook& book = emitter.flipbook;
    values.frames_per_second = book.fps;
    values.frames_per_life = book.cycles * static_cast<float>(book.columns * book.rows);
    values.stretch = emitter.stretch;
    values.facing = facing(pack_direction(emitter.normal));
    values.reach = reach(emitter);
    values.most_reach =
        std::max(values.reach * widest(emitter.size_over_life) * widest(emitter.size_by_speed),
                 values.collision_radius);
    plan.shape_radius = shape_radius(emitter.shape);
    plan.layer = emitter.layer;
    plan.mixing = mixing_of(emitter.blend);
    plan.opaque_mesh = traits_of(emitter.form).geometry == Geometry::mesh && is_opaque(emitter);
    plan.form = traits_of(emitter.form);
    plan.shows_velocity = plan.form.axis == AxisSource::velocity || values.by_speed.any();
    plan.animated =
        plan.columns.rotation != 0 || plan.columns.frame != 0 || book.fps != 0 || book.cycles != 0;
    plan.sizeless = emitter.size.high == 0;
    plan.flipbook = book.columns * book.rows > 1;
    plan.ribbon = emitter.ribbon.has_value();
    plan.sorted = emitter.sort.value_or(plan.mixing == Mixing::covers);
}

void plan_ticks(std::span<const Lineage> lineage, const Lineage& own, EmitterPlan& plan) {
    // The margin covers the rounding of each lifetime, from parent to last descendant, to a float and then to
    // a tick.
    const auto ticks = [&](double seconds) {
        return seconds * (1 + 1e-6) / plan.tick() + limits::generations;
    };
    double longest = 0;
    for (const Lineage& line : lineage) {
        if (line.family != own.family) continue;
        longest = std::max(longest, line.horizon);
        while (2 * ticks(line.horizon + (line.leads_to_reports ? limits::reported_step : 0)) >= longest_span)
            ++plan.tick_shift;
    }
    plan.own_clock = plan.tick_shift != 0;
    plan.horizon = static_cast<std::int64_t>(ticks(own.horizon)) << plan.tick_shift;
    plan.family_horizon = static_cast<std::int64_t>(ticks(longest)) << plan.tick_shift;
    plan.leads_to_reports = own.leads_to_reports;
}

/// See SubEmitterValues::horizon.
std::int32_t skipped_before(const EmitterPlan& child) {
    return child.leads_to_reports ? longest_span
                                  : static_cast<std::int32_t>(child.horizon >> child.tick_shift);
}

/// Its columns and its instance data, of which a sort keeps a second copy.
std::uint32_t bytes_each(const EmitterPlan& plan) {
    std::size_t data = 0;
    for (const Batch::Kind kind : batch_kinds) {
        for (const StreamFormat& format : streams) {
            if (draws_kind(plan, kind) && format.is_in(plan, kind))
                data += format.bytes() * (kind == Batch::Kind::trails ? plan.trail_points() : 1);
        }
    }
    return static_cast<std::uint32_t>(plan.columns.count * sizeof(std::uint32_t) +
                                      data * (plan.sorted ? 2 : 1));
}

}  // namespace

EffectPlan make_plan(const EffectSpec& spec, const std::optional<Axes>& axes) {
    EffectPlan effect{.has_lod = !spec.lod.quality_by_distance.empty()};
    const std::vector<Lineage> lineage = trace_lineage(spec, effect.order);
    effect.emitters.resize(spec.emitters.size());
    for (std::size_t index = 0; index < lineage.size(); ++index)
        plan_ticks(lineage, lineage[index], effect.emitters[index]);

    for (std::uint32_t index = 0; index < spec.emitters.size(); ++index) {
        const Emitter& emitter = spec.emitters[index];
        EmitterPlan& plan = effect.emitters[index];
        plan.columns = choose_columns(emitter, lineage[index]);
        plan.local = emitter.space == Space::local;
        plan.capacity = emitter.capacity.value_or(~0U);

        effect.horizon = std::max(effect.horizon, plan.horizon);
        plan.values.emitter = index;
        plan.values.category = 1U << emitter.category;
        effect.categories |= plan.values.category;
        plan.values.tick = static_cast<float>(plan.tick());
        plan.values.ticks_per_second = static_cast<float>(1 / plan.tick());

        plan_motion(emitter, plan.tick(), plan);
        if (axes) plan.values.acceleration = basis_of(*axes).turn(plan.values.acceleration);
        plan_appearance(emitter, plan);
        plan_birth(emitter, plan);
        plan.tables.shrink_to_fit();
        plan.bytes_each = bytes_each(plan);
        effect.own_clocks |= plan.own_clock;
        effect.reports |= plan.leads_to_reports;
        effect.ribbons |= plan.ribbon;
        effect.has_lod |= emitter.max_distance.has_value();
        effect.site_width = std::max(effect.site_width, emitter.size.high);
        effect.layers |= 1U << emitter.layer;

        if (std::ranges::none_of(emitter.colliders, &Collider::kill)) {
            // Less the rounding of a draw from the range.
            plan.shortest_life = static_cast<std::int32_t>(
                (emitter.lifetime.low - emitter.lifetime.high * 1e-6) / plan.tick());
        }

        for_each_sub_emitter(emitter, [&](Trigger trigger, std::uint32_t position, const SubEmitter& sub) {
            const std::uint32_t child = find_emitter(spec, sub.emit);
            // Thinning both parents and children would square the quality factor.
            const bool thin = !lineage[index].thinned && !spec.emitters[child].essential;
            const double interval = std::min(1 / (sub.rate * plan.tick()), double{longest_span});
            plan.sub_values.push_back({.count = sub.count,
                                       .least_quality = thin ? 0 : full_quality,
                                       .probability = sub.probability,
                                       .inherit_velocity = sub.inherit_velocity,
                                       .times = sub.times,
                                       .age = {1U << 31U, pack_interval(interval)},
                                       .horizon = skipped_before(effect.emitters[child])});
            // A lone child is no ribbon, so those of births and deaths join up with other parents'.
            const bool several = sub.count > 1 || trigger == Trigger::path || trigger == Trigger::collision;
            plan.sub_emitters.push_back({trigger, position, child, sub.align, sub.inherit_color,
                                         spec.emitters[child].space == Space::local,
                                         several && spec.emitters[child].ribbon});
        });
    }
    plan_rounds(spec, effect);
    return effect;
}

bool same_storage(const EffectPlan& a, const EffectPlan& b) {
    // A particle counts its firings along the path, which means nothing at another rate.
    const auto storage = [](const EmitterPlan& plan) {
        std::vector<std::uint64_t> intervals;
        for (std::size_t index = 0; index < plan.sub_emitters.size(); ++index) {
            if (plan.sub_emitters[index].trigger == Trigger::path)
                intervals.push_back(join(plan.sub_values[index].age.step));
        }
        return std::tuple(plan.columns, plan.local, plan.tick_shift, intervals);
    };
    return std::ranges::equal(a.emitters, b.emitters, {}, storage, storage);
}

}  // namespace mote::plan
