#include "world/migration.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/birth.hpp"

namespace mote::world {
namespace {

using namespace kernels;

/// As much of a kernel context as it takes to rewrite one particle.
struct ParticleContext {
    using Lanes = float;

    const EmitterPlan& plan;
    const InstanceRecord& row;
    const EmitterParams& own;
    std::uint32_t* words;

    template <class T>
    T operator()(const T& value) const {
        return value;
    }
    std::uint32_t table(std::uint32_t index) const { return plan.tables[index]; }
    PlainRecord<InstanceRecord> instance() const { return {row}; }
    PlainRecord<EmitterParams> params() const { return {own}; }
    static std::uint32_t elapsed() { return 0; }
    static bool has_rotations() { return true; }
    static bool has_mirrors() { return true; }
    std::uint32_t word(std::size_t column) const { return words[column]; }
    void set_word(std::size_t column, std::uint32_t value) const { words[column] = value; }

    template <class Body, class... Changed>
    static void when(bool condition, Body body, Changed&... /*changed*/) {
        if (condition) body();
    }
};

/// Fills the further columns as a birth would, at the instance's present pose.
void init_columns(ParticleContext& ctx) {
    const Columns& columns = ctx.plan.columns;
    const mote::Spawn unplaced{};
    init_attributes(ctx, PlainRecord<mote::Spawn>{unplaced}, false);
    if (columns.axis != 0) choose_axis(ctx);
    if (columns.orientation != 0)
        put(ctx, columns.orientation, ctx.plan.local ? Vec4<float>::identity() : ctx.row.rotation);
    if (columns.trail != 0) start_trail(ctx, get<Vec3<float>>(ctx, column::position), 0);
}

void keep_columns(ParticleContext& ctx, const EmitterPlan& before, const std::uint32_t* old) {
    const Columns& from = before.columns;
    const Columns& to = ctx.plan.columns;
    const auto keep = [&](std::uint32_t Columns::* first, std::uint32_t count) {
        if (from.*first != 0 && to.*first != 0) std::copy_n(old + from.*first, count, ctx.words + to.*first);
    };
    keep(&Columns::rotation, 2);
    keep(&Columns::frame, 1);
    keep(&Columns::color, 4);
    keep(&Columns::strand, 1);
    keep(&Columns::impacts, 1);
    keep(&Columns::trail, 1);
    if (before.local == ctx.plan.local) keep(&Columns::orientation, 4);
    for (std::uint32_t sample = 0; from.trail != 0 && to.trail != 0 && sample <= ctx.plan.trail_segments;
         ++sample)
        std::copy_n(old + from.ring(ring_index(before, old[from.trail_head()],
                                               std::min(sample, before.trail_segments))),
                    3, ctx.words + to.ring(ring_index(ctx.plan, ctx.word(to.trail_head()), sample)));
}

/// Into the plan's space from the other.
void change_space(ParticleContext& ctx) {
    const auto convert = [&](auto space) {
        for_each_stored_point(
            ctx.plan, [&](std::size_t first) { put(ctx, first, space.point(get<Vec3<float>>(ctx, first))); });
        put(ctx, column::position + 3, space.vector(get<Vec3<float>>(ctx, column::position + 3)));
        const float size = space.scaled(size_at_birth(ctx));
        put(ctx, column::size, !ctx.plan.local && instance_mirrors(ctx) ? -size : size);
    };
    ctx.plan.local ? convert(instance_to_world(ctx).inverse()) : convert(instance_to_world(ctx));
}

/// A life that is too long for the new ticks is sped up.
void change_ticks(ParticleContext& ctx, const EmitterPlan& before) {
    const std::int32_t lifetime = lifetime_of(ctx);
    put(ctx, column::lifetime, lifetime);
    const double factor = std::min(before.tick() / ctx.plan.tick(), (longest_span / 2.0 - 1) / lifetime);
    const auto convert = [&](std::size_t column) {
        const std::int32_t ticks = get<std::int32_t>(ctx, column);
        const double converted = std::clamp<double>(std::round(ticks * factor),
                                                    ticks > 0 ? 1 : -longest_span / 2, longest_span / 2.0);
        put(ctx, column, static_cast<std::int32_t>(converted));
    };
    convert(column::lifetime);
    convert(column::ticks_left);
    if (ctx.plan.columns.trail != 0) convert(ctx.plan.columns.trail);
}

/// As if it had fired along its path at the new rates until now.
void count_firings(ParticleContext& ctx) {
    const std::int32_t age = age_in_ticks(ctx);
    for (std::size_t index = 0; index < ctx.plan.sub_emitters.size(); ++index) {
        const SubEmitterPlan& sub = ctx.plan.sub_emitters[index];
        if (sub.trigger != Trigger::path) continue;
        const double interval = static_cast<double>(join(ctx.plan.sub_values[index].age.step)) * 0x1p-32;
        put(ctx, ctx.plan.columns.firings + sub.index,
            age == 0 ? 0U : static_cast<std::uint32_t>(std::ceil((age + 0.5) / interval)));
    }
}

}  // namespace

std::vector<std::uint32_t> migrate(std::span<const std::uint32_t> words, const EmitterPlan& before,
                                   std::span<const std::uint32_t> new_rows, const StepInput& input,
                                   std::uint32_t emitter) {
    const EmitterPlan& plan = input.plan.emitters[emitter];
    std::vector<std::uint32_t> result;
    result.reserve(words.size() / before.columns.count * plan.columns.count);
    for (std::size_t first = 0; first < words.size(); first += before.columns.count) {
        const std::uint32_t* old = &words[first];
        const std::uint32_t row = new_rows[row_of(old[column::owner])];
        const bool lingers = as_int(old[column::ticks_left]) <= 0;
        if (row == Site::unused || (lingers && plan.columns.trail == 0)) continue;
        result.resize(result.size() + plan.columns.count);
        ParticleContext ctx{plan, input.rows[row], input.params[emitter][row],
                            &result[result.size() - plan.columns.count]};
        std::copy_n(old, column::base_count, ctx.words);
        ctx.words[column::owner] += row - row_of(old[column::owner]);
        init_columns(ctx);
        keep_columns(ctx, before, old);
        if (before.local != plan.local) change_space(ctx);
        if (before.tick_shift != plan.tick_shift) change_ticks(ctx, before);
        count_firings(ctx);
    }
    return result;
}

}  // namespace mote::world
