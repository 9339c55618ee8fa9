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

struct Block {
    Block(const KernelInputs& given, bool all_newborn, EventSink& events)
        : inputs(given), sink(events), newborn(all_newborn) {}

    const KernelInputs& inputs;
    EventSink& sink;
    bool newborn;
    Chunk chunk{};
    bool has_forces = false;                   ///< `forces` has been filled in.
    bool far_out = false;                      ///< Some particle may be; see kernels::displaced.
    const std::uint32_t* following = nullptr;  ///< The words of the next block, to prefetch.

    // The `ago`s of the sub-step that is under way, and of each particle's death. One that takes none has two
    // alike.
    Scratch<std::int32_t> start, end, death;
    Scratch<Vec3<float>> forces;
    Scratch<Motion<float>> before;  ///< At the sub-step's start. Until the flight, it holds the Midpoint.

    template <class Ctx>
    Mask<L> moves(const Ctx& ctx) const {
        return start.get(ctx) > end.get(ctx);
    }

    /// The dead, and the slots past the last, have no part in the step.
    template <class Ctx>
    StepEntry<L> entry(Ctx& ctx) const {
        StepEntry<L> entry = enter_step(ctx, newborn);
        entry.span =
            select(chunk.dead != 0 ? ctx.running() && !is_gone(ctx) : ctx.running(), entry.span, Int<L>(0));
        return entry;
    }

    template <class Ctx>
    Vec3<L> acceleration(Ctx& ctx) const {
        return steady_acceleration(ctx) + (has_forces ? bounded(forces.get(ctx)) : Vec3<L>::all(0.0f));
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
        InstanceCache<L> cache;
        SimdContext<L, Access::picked> ctx(inputs, cache, &sink);
        ctx.for_each_pick(chunk, picks, [&] { visit(ctx); });
    }
};

/// Returns whether any particle has another sub-step after this one.
template <Access Mode, bool First>
MOTE_PASS bool begin_substep(Block& block) {
    const bool needs_midpoints = !block.inputs.plan->forces.empty() || block.inputs.host != nullptr;
    Mask<L> more = false;
    Mask<L> far = false;
    block.for_each_vector<Mode>(block.inputs, [&](auto& ctx, std::uint32_t) {
        Int<L> start, death;
        if constexpr (First) {
            const StepEntry<L> entry = block.entry(ctx);
            start = start_of_substeps(ctx, entry);
            death = entry.natural_death();
            block.death.put(ctx, death);
        } else {
            start = block.end.get(ctx);
            death = block.death.get(ctx);
        }
        const Int<L> end = end_of_substep(ctx, start, death);
        block.start.put(ctx, start);
        block.end.put(ctx, end);
        more = more || end > max(death, Int<L>(0));
        const Motion<L> motion = get<Motion<float>>(ctx, column::position);
        far = far || (is_far_out(motion.position) && start > end);
        if (needs_midpoints) block.before.put(ctx, midpoint_of(ctx, motion, start, start - end));
    });
    block.far_out = lane_bits(far) != 0;
    return lane_bits(more) != 0;
}

/// `add(ctx, sum, midpoint)` returns the new sum.
template <Access Mode, bool Slow, class Add>
MOTE_PASS void add_forces(Block& block, const KernelInputs& inputs, Add add) {
    const bool has_forces = std::exchange(block.has_forces, true);
    block.for_each_vector<Mode>(inputs, [&](auto& ctx, std::uint32_t) {
        if (Slow && lane_bits(block.moves(ctx)) == 0) return;
        const Vec3<L> sum = has_forces ? block.forces.get(ctx) : Vec3<L>::all(0.0f);
        block.forces.put(ctx, add(ctx, sum, block.before.get<Midpoint<float>>(ctx)));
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
    const Transposed<L, Extent<float>> each(all);
    Extent<float> box = each.lane(0);
    for (std::uint32_t lane = 1; lane < width<L>; ++lane) box = box | each.lane(lane);
    return box;
}

template <Access Mode>
void add_forces_of_host(Block& block) {
    const Extent<float> box = enclose<Mode>(block, [&](auto& ctx) {
        const Vec3<L> position = storage_to_world(ctx).point(block.before.get<Vec3<float>>(ctx));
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

/// Moves the particles as if nothing were in their way.
template <Access Mode, bool FarOut>
MOTE_PASS void take_flight(Block& block) {
    // Nearly all particles take sub-steps of one length.
    Int<L> known_ticks = -1;
    DragIntegrals<L> integrals{0.0f, 0.0f};
    block.for_each_vector<Mode>(block.inputs, [&](auto& ctx, std::uint32_t first) {
        if (first % words_in_line == 0) {
#pragma GCC unroll 9
            for (std::size_t c = 0; c <= column::size; ++c)
                __builtin_prefetch(block.following + c * chunk_size + first, 1, 2);
        }
        const Mask<L> moves = block.moves(ctx);
        const Int<L> end = block.end.get(ctx);
        const Int<L> ticks = block.start.get(ctx) - end;
        if (lane_bits(moves && ticks != known_ticks) != 0) [[unlikely]] {
            known_ticks = select(moves, ticks, known_ticks);
            integrals = drag_integrals(ctx, known_ticks);
        }
        const Motion<L> before = get<Motion<float>>(ctx, column::position);
        block.before.put(ctx, before);
        const Flight<L> flight = fly(ctx, before, block.acceleration(ctx), ticks, integrals);
        Motion<L> after{before.position + flight.sweep.translation, flight.velocity};
        if constexpr (FarOut)
            after.position = displaced(ctx, before.position, flight.sweep.translation,
                                       block.death.get(ctx) + lifetime_of(ctx) - end, ticks);
        put(ctx, column::position, select(moves, after, before));
    });
}

template <Access Mode>
MOTE_PASS void mark_plane_hits(const Block& block, const ColliderData plane, Picks& hits) {
    block.for_each_vector<Mode>(block.inputs, [&](auto& ctx, std::uint32_t first) {
        hits.mark(first, block.moves(ctx) &&
                             may_end_behind(ctx, ctx.record(plane), get<Vec3<float>>(ctx, column::position)));
    });
}

template <Access Mode, Whose Owner>
MOTE_PASS void mark_hits(const Block& block, const KernelInputs& inputs, Picks& hits) {
    block.for_each_moving<Mode>(inputs, [&](auto& ctx, std::uint32_t first) {
        const Vec3<L> from = block.before.get<Vec3<float>>(ctx);
        const Int<L> end = block.end.get(ctx);
        const Sweep<L> sweep{from, get<Vec3<float>>(ctx, column::position) - from,
                             seconds(ctx, block.start.get(ctx) - end)};
        Mask<L> near = false;
        ctx.when(block.moves(ctx), [&] { near = may_hit<Owner>(ctx, sweep, end); }, near);
        hits.mark(first, near);
    });
}

template <Access Mode>
void find_own_hits(const Block& block, Picks& hits) {
    const std::vector<ColliderData>& colliders = block.inputs.plan->colliders;
    const auto is_plane = [](const ColliderData& collider) { return collider.kind == ColliderKind::plane; };
    if ((block.inputs.turning && !block.inputs.plan->local) || !std::ranges::all_of(colliders, is_plane))
        return mark_hits<Mode, Whose::effects>(block, block.inputs, hits);
    for (const ColliderData& plane : colliders) {
        Picks found;
        mark_plane_hits<Mode>(block, plane, found);
        hits |= found;
    }
}

template <Access Mode>
void find_host_hits(const Block& block, Picks& hits) {
    const Extent<float> box = enclose<Mode>(block, [&](auto& ctx) {
        const Vec3<L> from = block.before.get<Vec3<float>>(ctx);
        const Vec3<L> to = get<Vec3<float>>(ctx, column::position);
        return touched_by(ctx, Extent<L>{min(from, to), max(from, to)});
    });
    const HostFieldSets near{.colliders =
                                 block.inputs.host->colliders.near(box, block.inputs.plan->values.category)};
    if (near.colliders.mask == 0) return;
    KernelInputs inputs = block.inputs;
    inputs.host = &near;
    Picks found;
    mark_hits<Access::consecutive, Whose::hosts>(block, inputs, found);
    hits |= found;
}

MOTE_PASS void collide_picks(Block& block, const Picks& hits) {
    block.for_each_pick(hits, [&](auto& ctx) {
        const Motion<L> before = block.before.get(ctx);
        const Vec3<L> acceleration = block.acceleration(ctx);
        SubstepState<L> state{before, block.end.get(ctx), block.death.get(ctx)};
        const Int<L> ticks = block.start.get(ctx) - state.ago;
        const Flight<L> flight = fly(ctx, before, acceleration, ticks, drag_integrals(ctx, ticks));
        const Int<L> death = state.death;
        state = collide(ctx, flight, before.velocity, acceleration, death + lifetime_of(ctx) - state.ago,
                        ticks, state);
        put(ctx, column::position, state.motion);
        if (!ctx.any(state.death != death)) return;
        block.end.put(ctx, state.ago);
        block.death.put(ctx, state.death);
    });
}

MOTE_PASS void fire_along_paths(Block& block) {
    const auto birth = [&](auto& ctx) {
        return enter_step(ctx, block.newborn).natural_death() + lifetime_of(ctx);
    };
    Picks due;
    block.for_each_moving<Access::consecutive>(block.inputs, [&](auto& ctx, std::uint32_t first) {
        const Int<L> until = fired_until(block.end.get(ctx), block.death.get(ctx));
        Mask<L> fires = false;
        for (std::size_t index = 0; index < ctx.plan.sub_emitters.size(); ++index) {
            const SubEmitterPlan& sub = ctx.plan.sub_emitters[index];
            if (sub.trigger == Trigger::path)
                fires = fires || firing_time(ctx, index, birth(ctx),
                                             ctx.word(ctx.plan.columns.firings + sub.index)) >= until;
        }
        due.mark(first, fires && block.moves(ctx));
    });
    block.for_each_pick(due, [&](auto& ctx) {
        const Int<L> death = block.death.get(ctx);
        fire_along_path(
            ctx, birth(ctx), SubstepState<L>{block.before.get(ctx), block.start.get(ctx), death},
            SubstepState<L>{get<Motion<float>>(ctx, column::position), block.end.get(ctx), death});
    });
}

/// Returns the ring indices that it wrote, as Chunk::sampled.
MOTE_PASS std::uint64_t extend_trails(const Block& block) {
    std::uint64_t sampled = 0;
    block.for_each_moving<Access::alike>(block.inputs, [&](auto& ctx, std::uint32_t) {
        extend_trail(ctx, block.before.get<Vec3<float>>(ctx), get<Vec3<float>>(ctx, column::position),
                     block.start.get(ctx) - block.end.get(ctx));
        sampled = ctx.sampled();
    });
    return sampled;
}

/// Likewise. The block starts at slot `offset` of its chunk.
template <Access Mode>
MOTE_PASS std::uint64_t finish_step(const Block& block, std::uint32_t offset, Fates<L>& fates) {
    std::uint64_t sampled = 0;
    block.for_each_vector<Mode>(block.inputs, [&](auto& ctx, std::uint32_t first) {
        const Mask<L> present = block.chunk.dead != 0 ? ctx.running() && !is_gone(ctx) : ctx.running();
        const StepEntry<L> entry = block.entry(ctx);
        const Int<L> death = block.death.get(ctx);
        fates.gone.mark(offset + first, leave_step(ctx, entry, block.end.get(ctx), death) && present);
        if (ctx.plan.death_events) fates.died.mark(offset + first, has_just_died(entry, death) && present);
        sampled = ctx.sampled();
    });
    return sampled;
}

template <Access Mode>
MOTE_KERNEL void step_blocks(Block& block, Chunk& chunk, Fates<L>& fates) {
    const EmitterPlan& plan = *block.inputs.plan;
    const HostFieldSets* host = block.inputs.host;
    for (std::uint32_t offset = 0; offset < chunk.count; offset += block_size) {
        block.chunk = chunk.part(offset, min(chunk.count - offset, block_size));
        block.following = offset + block_size < chunk.count ? block.chunk.words + block_size : chunk.next;
        for (bool more = begin_substep<Mode, true>(block);; more = begin_substep<Mode, false>(block)) {
            block.has_forces = false;
            for (const ForceData& force : plan.forces) add_force<Mode>(block, force);
            if (host != nullptr && host->forces.acts_on(plan.values.category))
                add_forces_of_host<Mode>(block);
            block.far_out ? take_flight<Mode, true>(block) : take_flight<Mode, false>(block);
            Picks hits;
            if (!plan.colliders.empty()) find_own_hits<Mode>(block, hits);
            if (host != nullptr && host->colliders.acts_on(plan.values.category))
                find_host_hits<Mode>(block, hits);
            if (hits.count(block.chunk.count) != 0) collide_picks(block, hits);
            if (plan.columns.firings != 0) fire_along_paths(block);
            if (plan.columns.trail != 0) chunk.sampled |= extend_trails(block);
            if (!more) break;
        }
        chunk.sampled |= finish_step<Mode>(block, offset, fates);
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
MOTE_KERNEL void substep_chunk(const KernelInputs& inputs, Chunk& chunk, bool newborn, EventSink& sink,
                               Fates<Lanes>& fates) {
    Block block(inputs, newborn, sink);
    with_access(inputs, chunk, [&]<Access Mode>() { step_blocks<Mode>(block, chunk, fates); });
}

template bool disturb_chunk<native_isa>(const KernelInputs&, const Chunk&, const Passage&);
template void substep_chunk<native_isa>(const KernelInputs&, Chunk&, bool, EventSink&, Fates<L>&);

}  // namespace mote::cpu
