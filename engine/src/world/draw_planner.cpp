#include "world/draw_planner.hpp"

#include "backend/bounds_estimate.hpp"
#include "order/file_order.hpp"
#include "order/projection.hpp"

namespace mote::world {
namespace {

using kernels::Mixing;
using kernels::no_target;
using kernels::Route;

/// With more instances than this, a sample of the particles would miss most of them.
constexpr std::uint32_t many_rows = 16;

/// A piece is compact up to this depth in its effect's metres, or this many times its particles' radius.
constexpr float compact_metres = 8;
constexpr float compact_radii = 24;

/// A clump is cut into this many slices across its diagonal, but none thinner than this share of the view's
/// height.
constexpr float slices_across = 16;
constexpr float thinnest_slice = 1.0f / 32;

/// Until targets are numbered, these stand for them in routes.
constexpr std::uint32_t to_solids = no_target - 1;
constexpr std::uint32_t to_others = no_target - 2;

/// Calls `visit(source, layer)` for each source of a group that may have particles, in the file's order.
template <class Visit>
void for_each_source(EffectGroup& group, std::uint32_t layers, Visit visit) {
    const std::vector<kernels::EmitterPlan>& plans = group.input->plan.emitters;
    for (std::uint32_t emitter = 0; group.instances.size() != 0 && emitter < plans.size(); ++emitter) {
        const kernels::EmitterPlan& plan = plans[emitter];
        if ((layers >> plan.layer & 1U) == 0 || !group.pools->may_have_particles(emitter)) continue;
        for (const Batch::Kind kind : kernels::batch_kinds) {
            if (draws_kind(plan, kind))
                visit(BatchSource{group.pools.get(), &group.effect, &plan, emitter, kind,
                                  group.input->mirrors, &group.axes},
                      plan.layer);
        }
    }
}

/// Whether the order of a layer's draws can show.
class LayerMixing {
public:
    void add(const BatchSource& source, const StepInput& input) {
        const Mixing mixing = source.plan->mixing;
        // One sorted source is in order already. A tint can split one of meshes into solid and not.
        const bool orders_itself = mixing != Mixing::covers || input.clumps() == 1 ||
                                   (source.plan->sorted && source.kind != Batch::Kind::ribbons &&
                                    !(source.may_be_solid() && input.size_or_tint));
        shows_ |= !orders_itself || (last_ && !commute(*last_, mixing));
        last_ = mixing;
    }

    bool shows() const { return shows_; }

private:
    std::optional<Mixing> last_;
    bool shows_ = false;
};

/// Without a sort, only its segments' own targets keep a source's clumps in order.
bool needs_target_per_segment(const BatchSource& source) {
    return source.plan->mixing == Mixing::covers &&
           (!source.plan->sorted || source.kind == Batch::Kind::ribbons);
}

}  // namespace

std::size_t most_bytes(Groups groups, std::uint32_t layers) {
    struct Layer {
        LayerMixing mixing;
        std::size_t particles = 0;
        std::size_t most_padding = 0;
    };
    std::array<Layer, 32> each{};
    std::size_t bytes = 0;
    for (const auto& group : groups) {
        for_each_source(*group, layers, [&](const BatchSource& source, std::uint32_t index) {
            Layer& layer = each[index];
            layer.mixing.add(source, *group->input);
            const std::uint32_t particles = source.pools->population(source.emitter);
            if (particles == 0) return;
            const std::size_t padding = source.most_padding();
            bytes += source.bytes_for(particles) +
                     (source.may_be_solid() && group->input->size_or_tint ? padding : 0);
            layer.particles += particles - 1;
            layer.most_padding = std::max(layer.most_padding, padding);
        });
    }
    for (const Layer& layer : each) {
        if (layer.mixing.shows())
            bytes += std::min<std::size_t>(layer.particles, DrawPlan::most_extra_draws) * layer.most_padding;
    }
    return bytes;
}

std::size_t DrawPlanner::bytes() const {
    return footprint(plan_.sources, plan_.draws, plan_.draws_by_source, plan_.routes, plan_.cuts, notes_,
                     to_measure_, clumps_, pieces_, segments_, next_targets_, segment_targets_) +
           cutter_.bytes() + merger_.bytes();
}

const DrawPlan& DrawPlanner::plan(Groups groups, const ExtractOptions& options,
                                  const std::optional<ViewVolume>& view, Backend& backend) {
    plan_.view = view;
    plan_.sources.clear();
    plan_.draws.clear();
    plan_.draws_by_source.clear();
    plan_.routes.clear();
    plan_.cuts.clear();
    notes_.clear();
    views_ = options.views;
    backend_ = &backend;
    cull_particles_ = backend.culls_each_particle();

    std::uint32_t layers = 0;
    for (const auto& group : groups) layers |= group->input->plan.layers;
    for (layers &= options.layers; layers != 0; layers &= layers - 1)
        plan_layer(groups, static_cast<std::uint32_t>(std::countr_zero(layers)));
    plan_.cuts.push_back({});
    return plan_;
}

void DrawPlanner::plan_layer(Groups groups, std::uint32_t layer) {
    first_source_ = static_cast<std::uint32_t>(plan_.sources.size());
    LayerMixing mixing;
    for (const auto& group : groups) {
        for_each_source(*group, 1U << layer, [&](const BatchSource& source, std::uint32_t) {
            mixing.add(source, *group->input);
            plan_.sources.push_back({source});
            notes_.push_back({group.get()});
        });
    }
    const auto last_source = static_cast<std::uint32_t>(plan_.sources.size());
    const bool ordered = mixing.shows() && plan_.view;
    clumps_.clear();
    pieces_.clear();
    if (ordered) measure_ahead();
    for (std::uint32_t source = first_source_; source < last_source;) {
        std::uint32_t end = source + 1;
        while (ordered && end < last_source && notes_[end].group == notes_[source].group) ++end;
        ordered ? find_pieces(source, end) : route_unordered(source);
        source = end;
    }

    const auto first_draw = static_cast<std::uint32_t>(plan_.draws.size());
    for (std::uint32_t source = first_source_; source < last_source; ++source) {
        if (notes_[source].has_solids) plan_.draws.push_back({.source = source, .solid = true});
    }
    if (!pieces_.empty()) {
        cutter_.cut(clumps_, pieces_, *plan_.view, segments_);
        merger_.merge(pieces_, segments_, last_source - first_source_, DrawPlan::most_extra_draws);
        for (const std::uint32_t source : merger_.draws()) notes_[first_source_ + source].has_others = false;
    }
    for (std::uint32_t source = first_source_; source < last_source; ++source) {
        if (notes_[source].has_others) plan_.draws.push_back({.source = source});
    }
    const auto first_merged = static_cast<std::uint32_t>(plan_.draws.size());
    if (!pieces_.empty()) add_merged_draws();
    number_targets(first_draw);
    if (!pieces_.empty()) route_segments(first_merged);
    for (std::uint32_t source = first_source_; source < last_source; ++source) finish_routes(source);
}

void DrawPlanner::add_routes(std::uint32_t source) {
    DrawPlan::Source& batches = plan_.sources[source];
    batches.first_route = static_cast<std::uint32_t>(plan_.routes.size());
    batches.clumps = notes_[source].group->input->clumps();
    plan_.routes.resize(plan_.routes.size() + batches.clumps);
}

std::span<Route> DrawPlanner::routes_of(std::uint32_t source) {
    return std::span(plan_.routes).subspan(plan_.sources[source].first_route, plan_.sources[source].clumps);
}

/// Sends a whole clump to its source's draw of solids if it is solid, and otherwise to the source's first
/// other.
void DrawPlanner::route_whole(std::uint32_t source, std::uint32_t row, Route& route) {
    Notes& notes = notes_[source];
    const bool solid = is_solid(source, row);
    route.target = solid ? to_solids : to_others;
    (solid ? notes.has_solids : notes.has_others) = true;
}

bool DrawPlanner::is_solid(std::uint32_t source, std::uint32_t row) const {
    const BatchSource& batches = plan_.sources[source];
    return batches.may_be_solid() && notes_[source].group->input->params[batches.emitter][row].tint.w >= 1;
}

/// Whether all of a source goes into one draw, as far as that is quick to tell. Then it needs no routes.
bool DrawPlanner::is_plainly_whole(std::uint32_t source) const {
    const EffectGroup& group = *notes_[source].group;
    const StepInput& input = *group.input;
    if (!group.drawn_alike || views_ == 0 || (plan_.sources[source].may_be_solid() && input.size_or_tint))
        return false;
    if (!plan_.view || !plan_.view->culls) return true;
    if (cull_particles_ || !input.sites.empty()) return false;
    Extent origins = Extent::none();
    for (const kernels::InstanceRecord& row : std::span(input.rows).first(input.rows_in_use))
        origins = origins | Extent{row.position, row.position};
    return plan_.view->contains(origins);
}

void DrawPlanner::route_unordered(std::uint32_t source) {
    if (is_plainly_whole(source)) {
        (plan_.sources[source].may_be_solid() ? notes_[source].has_solids : notes_[source].has_others) = true;
        return;
    }
    add_routes(source);
    const DrawPlan::Source& batches = plan_.sources[source];
    const EffectGroup& group = *notes_[source].group;
    const StepInput& input = *group.input;
    const bool culls = plan_.view && plan_.view->culls;
    const bool crowd = input.rows_in_use > many_rows;
    // Bounds are asked for only when cheaper signs have failed.
    std::array<std::span<const ClumpBounds>, 2> bounds;
    const auto is_in_view = [&](std::uint32_t clump, std::uint32_t row, Fit fit) {
        std::span<const ClumpBounds>& known = bounds[static_cast<std::size_t>(fit)];
        if (known.empty()) known = group.pools->clump_bounds(batches.emitter, fit);
        return !known[clump].empty() &&
               plan_.view->meets(box_of(to_world(known[clump], input, batches.emitter, row)));
    };
    // A ribbon runs through all of its instance's clumps.
    const bool whole = batches.kind == Batch::Kind::ribbons && (!input.sites.empty() || cull_particles_);

    const std::span<Route> routes = routes_of(source);
    for (std::uint32_t clump = 0; clump < routes.size(); ++clump) {
        const std::uint32_t row = input.row_of_clump(clump);
        if (row == Site::unused) continue;
        const InstanceState& instance = group.instances[row];
        if (!instance.is_in(views_)) continue;
        if (culls && !cull_particles_ && !whole) {
            const bool plainly_in_view =
                (clump >= input.sites.size() && plan_.view->contains(input.rows[row].position)) ||
                (!crowd && is_in_view(clump, row, Fit::sample));
            if (!plainly_in_view && !is_in_view(clump, row, Fit::loose)) continue;
        }
        routes[clump].culls = culls && cull_particles_ && !whole && routes.size() > 1 ? 1 : 0;
        routes[clump].bias = instance.order_bias;
        route_whole(source, row, routes[clump]);
    }
}

bool DrawPlanner::sees_an_origin(const StepInput& input) const {
    return std::ranges::any_of(
        std::span(input.rows).first(input.rows_in_use),
        [&](const kernels::InstanceRecord& row) { return plan_.view->contains(row.position); });
}

/// Names the layer's emitters that bounds_for_order is sure to measure.
void DrawPlanner::measure_ahead() {
    to_measure_.clear();
    for (std::size_t index = first_source_; index < plan_.sources.size(); ++index) {
        const BatchSource& source = plan_.sources[index];
        if (!to_measure_.empty() && to_measure_.back()->plan == source.plan) continue;
        if (source.plan->substeps || !plan_.view->culls || sees_an_origin(*notes_[index].group->input))
            to_measure_.push_back(&source);
    }
    backend_->measure_ahead(to_measure_);
}

/// Empty if none of the source can be in view.
std::span<const ClumpBounds> DrawPlanner::bounds_for_order(std::uint32_t source) {
    const std::uint32_t emitter = plan_.sources[source].emitter;
    Pools& pools = *notes_[source].group->pools;
    const StepInput& input = *notes_[source].group->input;
    const ViewVolume& view = *plan_.view;
    bool may_be_seen = !view.culls || cull_particles_ || sees_an_origin(input);
    if (!may_be_seen) {
        const std::span<const ClumpBounds> loose = pools.clump_bounds(emitter, Fit::loose);
        for (std::uint32_t clump = 0; !may_be_seen && clump < loose.size(); ++clump) {
            const std::uint32_t row = input.row_of_clump(clump);
            may_be_seen = row != Site::unused && !loose[clump].empty() &&
                          (view.meets(box_of(to_world(loose[clump], input, emitter, row))) ||
                           plan_.sources[source].kind == Batch::Kind::ribbons);
        }
    }
    return may_be_seen ? pools.clump_bounds(emitter, Fit::tight) : std::span<const ClumpBounds>();
}

/// Of one group's sources.
void DrawPlanner::find_pieces(std::uint32_t first_source, std::uint32_t last_source) {
    const EffectGroup& group = *notes_[first_source].group;
    const StepInput& input = *group.input;
    for (std::uint32_t source = first_source; source < last_source; ++source) {
        add_routes(source);
        notes_[source].bounds = bounds_for_order(source);
    }

    for (std::uint32_t clump = 0; clump < input.clumps(); ++clump) {
        const std::uint32_t row = input.row_of_clump(clump);
        if (row == Site::unused || !group.instances[row].is_in(views_)) continue;
        order::Clump found{.first_piece = static_cast<std::uint32_t>(pieces_.size()),
                           .serial = input.rows[row].serial,
                           .bias = group.instances[row].order_bias};
        clump_centres_ = ClumpBounds::none();
        for (std::uint32_t source = first_source; source < last_source; ++source) {
            if (notes_[source].bounds.empty()) continue;
            routes_of(source)[clump].bias = found.bias;
            add_piece(source, clump, row,
                      static_cast<float>(source - first_source + 1) /
                          static_cast<float>(last_source - first_source));
        }
        found.pieces = static_cast<std::uint32_t>(pieces_.size()) - found.first_piece;
        if (found.pieces == 0) continue;
        order::keep_file_order(found, std::span(pieces_).subspan(found.first_piece));
        found.slice = std::max(length(clump_centres_.high + clump_centres_.minus_low) / slices_across,
                               plan_.view->height_at(found.keys.front + found.bias) * thinnest_slice);
        found.deep = found.keys.thickness() > 2 * compact_metres * input.rows[row].scale;
        if (found.deep) {
            // Less what the grid may add.
            found.slice -= std::min(found.slice / 2, plan_.view->height_at(found.keys.back + found.bias) *
                                                         order::Cutter::grid_spacing);
        }
        clumps_.push_back(found);
    }
}

/// Adds one if the clump has something in view that is not solid, and otherwise gives it its route.
void DrawPlanner::add_piece(std::uint32_t source, std::uint32_t clump, std::uint32_t row,
                            float share_of_file) {
    const DrawPlan::Source& batches = plan_.sources[source];
    const Notes& notes = notes_[source];
    const StepInput& input = *notes.group->input;
    const ViewVolume& view = *plan_.view;
    Route& route = routes_of(source)[clump];
    const bool ribbons = batches.kind == Batch::Kind::ribbons;
    ClumpBounds bounds = notes.bounds[clump];
    if (ribbons) {
        // A ribbon runs through all of its instance's clumps, which finish_routes sends with the instance's
        // own.
        if (clump < input.sites.size()) return;
        for (std::uint32_t site = 0; site < input.sites.size(); ++site)
            bounds = input.sites[site].row == row ? bounds | notes.bounds[site] : bounds;
    }

    const bool estimated = notes.group->pools->estimates_bounds();
    const bool empty = bounds.empty();
    if (!empty) bounds = to_world(bounds, input, batches.emitter, row);
    const Extent box = box_of(bounds);
    if (empty || (view.culls && !view.meets(box))) {
        if (!estimated) return;
        route.culls = view.culls && !ribbons ? 1 : 0;
        return route_whole(source, row, route);
    }

    const kernels::Vec3<float> centre = (box.low + box.high) * 0.5f;
    const order::Footprint on_screen = order::footprint_of(centre, (box.high - box.low) * 0.5f, view);
    route.culls = view.culls && !ribbons && on_screen.mostly_outside ? 1 : 0;
    if (is_solid(source, row)) return route_whole(source, row, route);

    // A ribbon cannot be cut, so it lies at its centre, and other things are cut there.
    const kernels::Vec3<float> half_size = (bounds.high + bounds.minus_low) * (ribbons ? 0.0f : 0.5f);
    const order::DepthRange depths = order::depths_of(centre, half_size, view);
    pieces_.push_back(
        {.source = source - first_source_,
         .route = batches.first_route + clump,
         .box = box,
         .depths = depths,
         .keys = depths,
         .tiles = on_screen.tiles,
         .mixing = batches.plan->mixing,
         .compact_depth = std::max(compact_metres * input.rows[row].scale, compact_radii * bounds.radius),
         .share_of_file = share_of_file});
    clump_centres_ = clump_centres_ | bounds;
}

void DrawPlanner::add_merged_draws() {
    const std::size_t first = plan_.draws.size();
    for (const std::uint32_t source : merger_.draws()) {
        const bool counted = needs_target_per_segment(plan_.sources[first_source_ + source]);
        plan_.draws.push_back({.source = first_source_ + source, .targets = counted ? 0U : 1U});
    }
    for (const order::Segment& segment : segments_) {
        DrawPlan::Draw& draw = plan_.draws[first + segment.draw];
        if (needs_target_per_segment(plan_.sources[draw.source])) ++draw.targets;
    }
}

/// Also lists the layer's draws by source.
void DrawPlanner::number_targets(std::uint32_t first_draw) {
    for (DrawPlan::Draw& draw : std::span(plan_.draws).subspan(first_draw)) {
        DrawPlan::Source& source = plan_.sources[draw.source];
        draw.first_target = std::exchange(source.targets, source.targets + draw.targets);
        ++source.draws;
    }
    std::uint32_t next = first_draw;
    for (DrawPlan::Source& source : std::span(plan_.sources).subspan(first_source_)) {
        source.first_draw = next;
        next += std::exchange(source.draws, 0);
    }
    plan_.draws_by_source.resize(next);
    for (std::uint32_t draw = first_draw; draw < next; ++draw) {
        DrawPlan::Source& source = plan_.sources[plan_.draws[draw].source];
        plan_.draws_by_source[source.first_draw + source.draws++] = draw;
    }
}

void DrawPlanner::route_segments(std::uint32_t first_draw) {
    next_targets_.clear();
    for (const DrawPlan::Draw& draw : std::span(plan_.draws).subspan(first_draw))
        next_targets_.push_back(draw.first_target);
    segment_targets_.resize(segments_.size());
    for (const std::uint32_t index : merger_.sequence()) {
        const std::uint32_t draw = segments_[index].draw;
        segment_targets_[index] = next_targets_[draw];
        if (plan_.draws[first_draw + draw].targets > 1) ++next_targets_[draw];
    }

    for (std::size_t index = 0; index < segments_.size(); ++index) {
        const order::Segment& segment = segments_[index];
        Route& route = plan_.routes[pieces_[segment.piece].route];
        if (index == 0 || segments_[index - 1].piece != segment.piece) {
            route.target = segment_targets_[index];
            route.first_cut = static_cast<std::uint32_t>(plan_.cuts.size());
        } else if (segment_targets_[index] != segment_targets_[index - 1]) {
            plan_.cuts.push_back({segment.back_depth, segment_targets_[index]});
            ++route.cuts;
        }
    }
}

/// Numbers the targets that stood for a draw, and sees whether the source needs its routes at all.
void DrawPlanner::finish_routes(std::uint32_t source) {
    DrawPlan::Source& batches = plan_.sources[source];
    if (batches.draws == 0 || batches.clumps == 0) return;
    const StepInput& input = *notes_[source].group->input;
    const std::span<Route> routes = routes_of(source);
    const std::uint32_t others = notes_[source].has_solids ? 1 : 0;
    const StepOutput& output = notes_[source].group->pools->output();
    batches.routed = batches.targets > 1;
    for (auto clump = static_cast<std::uint32_t>(routes.size()); clump-- > 0;) {
        Route& route = routes[clump];
        if (route.target == to_solids || route.target == to_others)
            route.target = route.target == to_solids ? 0 : others;
        batches.biased |= route.bias != 0;
        const bool of_site = clump < input.sites.size();
        if (route.target != no_target && !of_site) {
            batches.routed |= route.culls != 0;
            continue;
        }
        const std::uint32_t row = input.row_of_clump(clump);
        if (row == Site::unused) continue;
        if (of_site && batches.kind == Batch::Kind::ribbons) route = routes[input.clump_of_row(row)];
        // A clump that is left out matters only if it has particles.
        const bool known_empty = output.step == input.step && output.live[batches.emitter][row] == 0;
        batches.routed |= route.target == no_target ? !known_empty : route.culls != 0;
    }
}

}  // namespace mote::world
