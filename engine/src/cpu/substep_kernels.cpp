// Compiled once for each instruction set; see lanes/native.hpp.
//
// Each stage of kernels/substep.hpp is a pass over a block of particles, as in a wavefront path tracer. A
// pass is a short loop with few branches, in which the processor overlaps one vector with the next. The few
// particles that collide or fire are then picked out into full vectors.

#include "cpu/substep_kernels.hpp"

#include "cpu/simd_context.hpp"
#include "kernels/advance.hpp"
#include "lanes/native.hpp"

/// Each pass gets the registers to itself.
#define MOTE_PASS MOTE_KERNEL [[gnu::noinline]]

namespace mote::cpu {
namespace {

using L = Native;

/// A block's scratch and the columns that it works on fit in a 32 KiB cache.
constexpr std::uint32_t block_size = chunk_size / 3;
using Picks = SlotSet<L, block_size>;

/// A T for each slot of a block.
template <class T>
struct alignas(cache_line) Scratch {
    std::uint32_t words[words_in<T>][block_size];

    template <class Part = T, class Ctx>
    auto get(const Ctx& ctx) const {
        return read_bundle<Part, L>([&](std::uint32_t word) { return ctx.read(words[word]); });
    }

    template <class Ctx, class Bundle>
    void put(Ctx& ctx, Bundle bundle) {
        std::uint32_t word = 0;
        for_each_value([&](auto value) { ctx.write(words[word++], as_uint(value)); }, bundle);
    }
};

/// A sub-step, from one `ago` to another.
struct Interval {
    Int<L> start, end;

    Int<L> ticks() const { return start - end; }
};

/// Its particles have aged already, so the `ago` of each one's death is minus its ticks_left.
struct Block {
    Block(const KernelInputs& given, EventSink& events, Fates<L>& all)
        : inputs(given), sink(events), fates(all) {}

    const KernelInputs& inputs;
    EventSink& sink;
    Fates<L>& fates;  ///< Of the whole chunk, in which the block starts at `offset`.
    std::uint32_t offset = 0;
    Chunk chunk{};
    const std::uint32_t* following = nullptr;  ///< The words of the next block, to prefetch.
    Spans spans{};
    std::int32_t passed = 0;  ///< Ticks that earlier sub-steps have taken.

    bool has_forces = false;  ///< `forces` has been filled in.
    L farthest = 0.0f;        ///< In each lane, the largest coordinate at the sub-step's start.
    Extent<float> clearing =
        Extent<float>::none();  ///< The last that was found in this step; see KernelInputs.
    Scratch<Vec3<float>> forces;
    Scratch<Motion<float>> before;  ///< At the sub-step's start, once the flight has been taken.

    /// The sub-step that is under way, for a particle that outlives it.
    template <class Ctx>
    Interval whole(Ctx& ctx) const {
        const Int<L> start = spans.each == nullptr ? Int<L>(spans.longest - passed)
                                                   : max(as_int(ctx.read(spans.each)) - passed, Int<L>(0));
        return {start, end_of_substep(ctx, start)};
    }

    /// The part of it that each particle takes.
    template <class Ctx>
    Interval taken(Ctx& ctx) const {
        const Interval all = whole(ctx);
        return {all.start, min(max(all.end, -ticks_left(ctx)), all.start)};
    }

    template <class Ctx>
    Mask<L> moves(Ctx& ctx) const {
        const Interval part = taken(ctx);
        return part.start > part.end;
    }

    template <class Ctx>
    Vec3<L> acceleration(Ctx& ctx) const {
        return steady_acceleration(ctx) + (has_forces ? bounded(forces.get(ctx)) : Vec3<L>::all(0.0f));
    }

    template <class Ctx>
    Midpoint<L> midpoint(Ctx& ctx) const {
        const Interval all = whole(ctx);
        return midpoint_of(ctx, get<Motion<float>>(ctx, column::position), all.start, all.ticks());
    }

    /// Taken anew, for the few particles that need more of it than where it ends.
    template <class Ctx>
    Flight<L> flight(Ctx& ctx, Interval part) const {
        return fly(ctx, before.get(ctx), acceleration(ctx), part.ticks(), drag_integrals(ctx, part.ticks()));
    }

    /// Calls `visit(ctx, first)` on each vector.
    template <Access Mode, class Visit>
    void for_each_vector(const KernelInputs& with, Visit visit) const {
        InstanceCache<L> cache;
        SimdContext<L, Mode> ctx(with, cache);
        ctx.for_each_slot_vector(chunk, [&](std::uint32_t first) { visit(ctx, first); });
    }

    /// Likewise, where some particle takes this sub-step.
    template <Access Mode, class Visit>
    void for_each_moving(const KernelInputs& with, Visit visit) const {
        for_each_vector<Mode>(with, [&](auto& ctx, std::uint32_t first) {
            if (lane_bits(moves(ctx)) != 0) visit(ctx, first);
        });
    }

    template <class Visit>
    void for_each_pick(const Picks& picks, Visit visit) const {
        KernelInputs with = inputs;
        with.clearing = &clearing;
        InstanceCache<L> cache;
        SimdContext<L, Access::picked> ctx(with, cache, &sink);
        ctx.for_each_pick(chunk, picks, [&] { visit(ctx); });
    }
};

/// The `ago` of each particle's birth.
template <class Ctx>
Int<L> birth_of(Ctx& ctx) {
    return lifetime_of(ctx) - ticks_left(ctx);
}

/// `add(ctx, sum, midpoint)` returns the new sum.
template <Access Mode, bool Slow, class Add>
MOTE_PASS void add_forces(Block& block, const KernelInputs& inputs, Add add) {
    const bool has_forces = std::exchange(block.has_forces, true);
    block.for_each_vector<Mode>(inputs, [&](auto& ctx, std::uint32_t) {
        if (Slow && lane_bits(block.moves(ctx)) == 0) return;
        const Vec3<L> sum = has_forces ? block.forces.get(ctx) : Vec3<L>::all(0.0f);
        block.forces.put(ctx, add(ctx, sum, block.midpoint(ctx)));
    });
}

/// Each kind has a pass of its own.
template <Access Mode, int Index = 0>
void add_force(Block& block, const ForceData& force) {
    constexpr auto kind = static_cast<ForceKind>(Index);
    if constexpr (is_known(kind)) {
        if (force.kind != kind) return add_force<Mode, Index + 1>(block, force);
        add_forces<Mode, kind == ForceKind::noise>(
            block, block.inputs, [force](auto& ctx, Vec3<L> sum, const Midpoint<L>& at) {
                return add_own_force(ctx, sum, kind, ctx.record(force), at);
            });
    }
}

/// The box round `box_of(ctx)`, for all particles that take this sub-step.
template <Access Mode, class BoxOf>
MOTE_PASS Extent<float> enclose(const Block& block, BoxOf box_of) {
    Extent<L> all = Extent<L>::none();
    block.for_each_vector<Mode>(block.inputs, [&](auto& ctx, std::uint32_t) {
        all = select(block.moves(ctx), all | box_of(ctx), all);
    });
    const auto largest = [](Vec3<L> v) {
        return Vec3<float>{largest_lane(v.x), largest_lane(v.y), largest_lane(v.z)};
    };
    return {-largest(-all.low), largest(all.high)};
}

template <Access Mode>
void add_forces_of_host(Block& block) {
    const Extent<float> box = enclose<Mode>(block, [&](auto& ctx) {
        const Vec3<L> position = storage_to_world(ctx).point(block.midpoint(ctx).position);
        return Extent<L>{position, position};
    });
    const HostFieldSets near{.forces =
                                 block.inputs.host->forces.near(box, block.inputs.plan->values.category)};
    if (near.forces.mask == 0) return;
    KernelInputs inputs = block.inputs;
    inputs.host = &near;
    add_forces<Access::consecutive, true>(block, inputs, [](auto& ctx, Vec3<L> sum, const Midpoint<L>& at) {
        return add_host_forces(ctx, sum, at);
    });
}

/// Moves the particles that outlive the sub-step, as if nothing were in their way, and marks those that die
/// in it. With `Together`, all have the same sub-step. Returns whether any goes on to another.
template <Access Mode, bool Together>
MOTE_PASS bool take_flight(Block& block, Picks& dying) {
    Interval whole{0, 0};
    DragIntegrals<L> integrals{0.0f, 0.0f};
    L farthest = 0.0f;
    Mask<L> goes_on = false;
    block.for_each_vector<Mode>(block.inputs, [&](auto& ctx, std::uint32_t first) {
        if (Together && first % words_in_line == 0 && block.following != nullptr) {
#pragma GCC unroll 9
            for (std::size_t c = 0; c <= column::size; ++c)
                __builtin_prefetch(block.following + c * chunk_size + first, 1, 2);
        }
        if (!Together || first == 0) {
            whole = block.whole(ctx);
            integrals = drag_integrals(ctx, whole.ticks());
        }
        const Int<L> death = -ticks_left(ctx);
        const Mask<L> stays = Together ? death > whole.end : death > whole.end || whole.start == 0;
        dying.mark(first, stays && death < whole.start && whole.start > 0);
        goes_on = goes_on || (death < whole.end && whole.end > 0);

        const Motion<L> before = get<Motion<float>>(ctx, column::position);
        block.before.put(ctx, before);
        farthest = max(farthest, select(death < whole.start, largest_coordinate(before.position), L(0.0f)));
        const Flight<L> flight = fly(ctx, before, block.acceleration(ctx), whole.ticks(), integrals);
        put(ctx, column::position,
            select(stays, before, Motion<L>{before.position + flight.sweep.translation, flight.velocity}));
    });
    block.farthest = farthest;
    return lane_bits(goes_on) != 0;
}

/// Puts right the flights that have started far out.
MOTE_PASS void displace_far_out(const Block& block) {
    block.for_each_moving<Access::consecutive>(block.inputs, [&](auto& ctx, std::uint32_t) {
        const Interval part = block.taken(ctx);
        const Sweep<L> sweep = block.flight(ctx, part).sweep;
        ctx.when(part.start > part.end, [&] {
            put(ctx, column::position,
                displaced(ctx, sweep.from, sweep.translation, birth_of(ctx) - part.end, part.ticks()));
        });
    });
}

template <Access Mode>
MOTE_PASS Picks near_plane(const Block& block, const ColliderData& plane) {
    Picks hits;
    PlaneGuard<L> guard{Vec3<L>::all(0.0f), 0.0f};
    block.for_each_vector<Mode>(block.inputs, [&](auto& ctx, std::uint32_t first) {
        if (Mode != Access::alike || first == 0) guard = guard_of(ctx, ctx.record(plane), block.farthest);
        hits.mark(first, block.moves(ctx) &&
                             guard.is_touched(get<Vec3<float>>(ctx, column::position), own_radius(ctx)));
    });
    return hits;
}

template <Access Mode, Whose Owner>
MOTE_PASS Picks near_colliders(const Block& block, const KernelInputs& inputs) {
    Picks hits;
    block.for_each_moving<Mode>(inputs, [&](auto& ctx, std::uint32_t first) {
        const Vec3<L> from = block.before.get<Vec3<float>>(ctx);
        const Interval part = block.taken(ctx);
        const Sweep<L> sweep{from, get<Vec3<float>>(ctx, column::position) - from,
                             seconds(ctx, part.ticks())};
        Mask<L> near = false;
        ctx.when(block.moves(ctx), [&] { near = may_hit<Owner>(ctx, sweep, part.end); }, near);
        hits.mark(first, near);
    });
    return hits;
}

template <Access Mode>
void find_own_hits(const Block& block, Picks& hits) {
    const std::vector<ColliderData>& colliders = block.inputs.plan->colliders;
    const auto is_plane = [](const ColliderData& collider) { return collider.kind == ColliderKind::plane; };
    if ((block.inputs.turning && !block.inputs.plan->local) || !std::ranges::all_of(colliders, is_plane)) {
        hits |= near_colliders<Mode, Whose::effects>(block, block.inputs);
        return;
    }
    for (const ColliderData& plane : colliders) hits |= near_plane<Mode>(block, plane);
}

template <Access Mode>
void find_host_hits(Block& block, Picks& hits) {
    const Extent<float> box = enclose<Mode>(block, [&](auto& ctx) {
        const Vec3<L> from = block.before.get<Vec3<float>>(ctx);
        const Vec3<L> to = get<Vec3<float>>(ctx, column::position);
        return touched_by(ctx, Extent<L>{min(from, to), max(from, to)});
    });
    const std::uint32_t category = block.inputs.plan->values.category;
    const Extent<float> roomy = box.grown(rough_length(box.half_size()) * 0.125f);
    const FieldSet<ColliderData> around = block.inputs.host->colliders.near(roomy, category);
    if (around.mask == 0) {
        block.clearing = roomy;
        return;
    }
    const HostFieldSets near{.colliders = around.near(box, category)};
    if (near.colliders.mask == 0) return;
    KernelInputs inputs = block.inputs;
    inputs.host = &near;
    hits |= near_colliders<Access::consecutive, Whose::hosts>(block, inputs);
}

/// Takes the sub-step again with all its care, for particles that may hit something or that die in it.
MOTE_PASS void collide_picks(Block& block, const Picks& picks) {
    block.for_each_pick(picks, [&](auto& ctx) {
        const Interval part = block.taken(ctx);
        const Int<L> death = -ticks_left(ctx);
        const Int<L> birth = birth_of(ctx);
        const Motion<L> before = block.before.get(ctx);
        const SubstepState<L> state =
            collide(ctx, block.flight(ctx, part), before.velocity, block.acceleration(ctx), birth - part.end,
                    part.ticks(), {before, part.end, death});
        put(ctx, column::position, state.motion);

        const Mask<L> killed = state.death != death;
        if (!ctx.any(killed)) return;
        set_ticks_left(ctx, -state.death);
        ctx.when(killed, [&] {
            put(ctx, column::lifetime,
                as_uint(birth - state.death) | (ctx.word(column::lifetime) & disturbed_bit));
        });
        ctx.for_each_slot(killed, [&](std::uint32_t slot) { block.fates.died.add(block.offset + slot); });
        ctx.for_each_slot(killed && state.death >= ctx(ctx.plan.values.linger),
                          [&](std::uint32_t slot) { block.fates.gone.add(block.offset + slot); });
    });
}

MOTE_PASS void fire_along_paths(Block& block) {
    Picks due;
    block.for_each_moving<Access::alike>(block.inputs, [&](auto& ctx, std::uint32_t first) {
        const Int<L> until = fired_until(block.taken(ctx).end, -ticks_left(ctx));
        Mask<L> fires = false;
        for (std::size_t index = 0; index < ctx.plan.sub_emitters.size(); ++index) {
            const SubEmitterPlan& sub = ctx.plan.sub_emitters[index];
            if (sub.trigger == Trigger::path)
                fires = fires || firing_time(ctx, index, birth_of(ctx),
                                             ctx.word(ctx.plan.columns.firings + sub.index)) >= until;
        }
        due.mark(first, fires && block.moves(ctx));
    });
    block.for_each_pick(due, [&](auto& ctx) {
        const Interval part = block.taken(ctx);
        const Int<L> death = -ticks_left(ctx);
        fire_along_path(ctx, birth_of(ctx), SubstepState<L>{block.before.get(ctx), part.start, death},
                        SubstepState<L>{get<Motion<float>>(ctx, column::position), part.end, death});
    });
}

// These two read nothing of the instances, and return the ring indices that they wrote, as Chunk::sampled.

MOTE_PASS std::uint64_t extend_trails(const Block& block) {
    std::uint64_t sampled = 0;
    block.for_each_vector<Access::alike>(block.inputs, [&](auto& ctx, std::uint32_t) {
        ctx.when(block.moves(ctx), [&] {
            extend_trail(ctx, block.before.get<Vec3<float>>(ctx), get<Vec3<float>>(ctx, column::position),
                         block.taken(ctx).ticks());
        });
        sampled = ctx.sampled();
    });
    return sampled;
}

MOTE_PASS std::uint64_t shrink_trails(const Block& block) {
    std::uint64_t sampled = 0;
    block.for_each_vector<Access::alike>(block.inputs, [&](auto& ctx, std::uint32_t) {
        const Int<L> death = -ticks_left(ctx);
        ctx.when(death >= 0 && !is_gone(ctx),
                 [&] { linger(ctx, lifetime_of(ctx), min(death, block.whole(ctx).start)); });
        sampled = ctx.sampled();
    });
    return sampled;
}

/// Returns whether any particle goes on to another sub-step.
template <Access Mode>
bool take_substep(Block& block, Chunk& chunk) {
    const EmitterPlan& plan = *block.inputs.plan;
    const HostFieldSets* host = block.inputs.host;
    block.has_forces = false;
    for (const ForceData& force : plan.forces) add_force<Mode>(block, force);
    if (host != nullptr && host->forces.acts_on(plan.values.category)) add_forces_of_host<Mode>(block);

    Picks dying;
    const bool goes_on = block.spans.each == nullptr ? take_flight<Mode, true>(block, dying)
                                                     : take_flight<Mode, false>(block, dying);
    if (lane_bits(block.farthest >= far_out) != 0) displace_far_out(block);

    // Mostly it does not matter where a particle dies.
    const bool deaths_matter = !plan.sub_emitters.empty() || plan.leads_to_reports || plan.columns.trail != 0;
    Picks picks = deaths_matter ? dying : Picks();
    if (!plan.colliders.empty()) find_own_hits<Mode>(block, picks);
    if (host != nullptr && host->colliders.acts_on(plan.values.category)) find_host_hits<Mode>(block, picks);
    if (picks.count(block.chunk.count) != 0) collide_picks(block, picks);

    if (plan.columns.firings != 0) fire_along_paths(block);
    if (plan.columns.trail != 0) chunk.sampled |= extend_trails(block);
    return goes_on;
}

template <Access Mode>
MOTE_KERNEL void step_blocks(Block& block, Chunk& chunk, Spans spans) {
    const EmitterPlan& plan = *block.inputs.plan;
    for (block.offset = 0; block.offset < chunk.count; block.offset += block_size) {
        const std::uint32_t rest = chunk.count - block.offset;
        block.chunk = chunk.part(block.offset, min(rest, block_size));
        block.spans = {spans.longest, spans.each != nullptr ? spans.each + block.offset : nullptr};
        block.following = rest > block_size           ? block.chunk.words + block_size
                          : chunk.count == chunk_size ? chunk.next
                                                      : nullptr;
        for (block.passed = 0; take_substep<Mode>(block, chunk);) block.passed += plan.values.longest_substep;
        block.passed = 0;
        if (plan.columns.trail != 0) chunk.sampled |= shrink_trails(block);
    }
}

MOTE_KERNEL bool disturb_near_rows(const KernelInputs& inputs, const Chunk& chunk, const Passage& passage) {
    InstanceCache<L> cache;
    SimdContext<L> ctx(inputs, cache);
    bool any = false;
    ctx.for_each_vector(chunk, [&](std::uint32_t) {
        const auto is_near = [&] {
            const Uint<L> row = select(ctx.running(), row_of(ctx.word(column::owner)), Uint<L>(0U));
            return ctx.any(gather(passage.near_rows, row) != 0U);
        };
        if (passage.near_host && (passage.near_rows == nullptr || is_near()))
            disturb(ctx, enter_step(ctx, passage.newborn));
        any |= ctx.any(is_disturbed(ctx));
    });
    return any;
}

}  // namespace

template <Isa>
bool disturb_chunk(const KernelInputs& inputs, const Chunk& chunk, const Passage& passage) {
    return disturb_near_rows(inputs, chunk, passage);
}

template <Isa, class Lanes>
MOTE_KERNEL void substep_chunk(const KernelInputs& inputs, Chunk& chunk, Spans spans, EventSink& sink,
                               Fates<Lanes>& fates) {
    // The rest of the last vector is taken for dead, so that no pass has to leave it out.
    if (const std::uint32_t last = chunk.count / width<L> * width<L>; last != chunk.count) {
        std::uint32_t* left = chunk.column(column::ticks_left) + last;
        store(left, select(as_int(lane_numbers<L>()) < as_int(chunk.count - last), load<Uint<L>>(left),
                           Uint<L>(as_uint(long_gone) + chunk.elapsed)));
    }
    Block block(inputs, sink, fates);
    with_access(inputs, chunk, [&]<Access Mode>() { step_blocks<Mode>(block, chunk, spans); });
}

template bool disturb_chunk<native_isa>(const KernelInputs&, const Chunk&, const Passage&);
template void substep_chunk<native_isa>(const KernelInputs&, Chunk&, Spans, EventSink&, Fates<L>&);

}  // namespace mote::cpu
