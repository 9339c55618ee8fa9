#pragma once

// The context of kernels/context.hpp that runs a kernel on one vector of a chunk.

#include "cpu/lane_records.hpp"

namespace mote::cpu {

/// Asks for the share of some columns of the next chunk that falls to the vector at `first`.
template <std::uint32_t First, std::uint32_t Count>
[[gnu::always_inline]] inline void prefetch_columns(const Chunk& chunk, std::uint32_t first) {
    if (first % words_in_line == 0 && chunk.stride == chunk_size)
        prefetch<Count * words_in_line>(
            reinterpret_cast<std::uintptr_t>(chunk.next + (First * chunk_size + first * Count)));
}

/// Asks for the first `count` columns of a vector that comes soon after the one at `first`: for kernels that
/// are slow enough to wait for it, and read more columns than the hardware can follow.
[[gnu::always_inline]] inline void prefetch_ahead(const Chunk& chunk, std::uint32_t first,
                                                  std::size_t count) {
    if (first % words_in_line != 0) return;
    const std::uint32_t soon = first + 2 * words_in_line;
    const std::uint32_t* words =
        soon < chunk.stride ? chunk.words + soon : chunk.next + (soon - chunk.stride);
    for (std::size_t column = 0; column < count; ++column) __builtin_prefetch(words + column * chunk.stride);
}

/// How the lanes of a context lie in its chunk.
enum class Access {
    consecutive,
    alike,   ///< Consecutive, and their instances' records are all the same.
    picked,  ///< From any slots, which fills vectors with particles that are few and far between.
};

/// Returns `visit.operator()<access>()`, with the quicker of the first two if the chunk allows.
template <class Visit>
decltype(auto) with_access(const KernelInputs& inputs, const Chunk& chunk, Visit visit) {
    if (chunk.row != mixed_rows || (inputs.rows.varying | inputs.params.varying) == 0)
        return visit.template operator()<Access::alike>();
    return visit.template operator()<Access::consecutive>();
}

template <class L, Access Mode = Access::consecutive>
class SimdContext {
    static constexpr bool picks = Mode == Access::picked;
    static constexpr bool alike = Mode == Access::alike;

public:
    using Lanes = L;

    SimdContext(const KernelInputs& inputs, InstanceCache<L>& cache, EventSink* sink = nullptr)
        : plan(*inputs.plan), inputs_(inputs), cache_(cache), sink_(sink) {}

    /// Calls `visit(first)` with the context on each vector of the chunk in turn. The lanes of the dead are
    /// idle. A context serves one chunk.
    template <class Visit>
    void for_each_vector(const Chunk& chunk, Visit visit) {
        const bool has_dead = chunk.dead != 0;
        for_each_slot_vector(chunk, [&](std::uint32_t first) {
            if (is_rare(has_dead)) running_ = running_ && !is_gone(*this);
            visit(first);
        });
    }

    /// Likewise, but the lanes of the dead run too.
    template <class Visit>
        requires(!picks)
    void for_each_slot_vector(const Chunk& chunk, Visit visit) {
        enter(chunk);
        const std::uint32_t count = chunk.count;
        for (first_ = 0; first_ < count; first_ += width<L>) {
            start_vector(count);
            visit(static_cast<std::uint32_t>(first_));
        }
    }

    /// Calls `visit()` with the context on each vector of the slots of a SlotSet.
    template <class Set, class Visit>
        requires(picks)
    void for_each_pick(const Chunk& chunk, const Set& set, Visit visit) {
        std::uint32_t slots[Set::size + width<L>];
        std::uint32_t count = 0;
        set.for_each(chunk.count, [&](std::uint32_t slot) { slots[count++] = slot; });
        if (count == 0) return;
        store(slots + count, Uint<L>(slots[count - 1]));
        enter(chunk);
        for (first_ = 0; first_ < count; first_ += width<L>) {
            picks_ = slots + first_;
            start_vector(count);
            if ((varying_row_ | varying_params_) != 0) store(cache_.picked_owners, word(column::owner));
            visit();
        }
    }

    /// Calls `visit(slot)` for each running lane of the mask.
    template <class Visit>
        requires(picks)
    void for_each_slot(Mask<L> mask, Visit visit) const {
        for (unsigned left = lane_bits(running_ && mask); left != 0; left &= left - 1)
            visit(picks_[std::countr_zero(left)]);
    }

    /// The lanes that hold particles, and that the enclosing `when` or `loop` has not left out.
    Mask<L> running() const { return running_; }
    bool any(Mask<L> mask) const { return lane_bits(running_ && mask) != 0; }

    template <class T>
    auto operator()(const T& value) const {
        return broadcast<L>(value);
    }

    template <class T>
    SharedRecord<T, L> record(const T& value) const {
        return {&value};
    }

    template <class T, class Body>
    auto in_segment(const CurveSegments<T>& segments, Float<L> at, Body body) const {
        const std::size_t count = segments.count;
        const auto* arrays = reinterpret_cast<const float*>(inputs_.tables + segments.table);
        if (count == 1) return body([&](std::size_t array) { return Float<L>(load<float>(arrays + array)); });
        Uint<L> segment = 0U;
        for (std::size_t next = 1; next < count; ++next)
            segment = select(at >= load<float>(arrays + next), segment + 1U, segment);
        return body(
            [&](std::size_t array) { return gather_among(arrays + array * count, segments.count, segment); });
    }

    Uint<L> table(Uint<L> index) const { return gather(inputs_.tables, index); }

    auto instance() {
        if constexpr (alike) {
            return record(cache_.one_row);
        } else {
            return InstanceRecords<InstanceRecord, L>{cache_.row_table, owners(), cache_.row, stale_row_};
        }
    }

    auto params() {
        if constexpr (alike) {
            return record(cache_.one_params);
        } else {
            return InstanceRecords<EmitterParams, L>{cache_.params_table, owners(), cache_.params,
                                                     stale_params_};
        }
    }

    bool has_size_or_tint() const { return inputs_.size_or_tint; }
    bool has_rotations() const {
        return alike ? (cache_.one_row.flags & InstanceRecord::rotated) != 0 : inputs_.rotated;
    }
    bool has_disturbed() const { return is_rare(moving_); }
    bool has_movement() const { return inputs_.moving; }
    bool has_turning() const { return is_rare(inputs_.turning); }
    bool has_mirrors() const { return is_rare(inputs_.mirrors); }
    bool has_clears() const { return is_rare(inputs_.clears); }
    bool has_host_forces() const {
        return inputs_.host != nullptr && inputs_.host->forces.acts_on(plan.values.category);
    }
    bool has_host_colliders() const {
        return inputs_.host != nullptr && inputs_.host->colliders.acts_on(plan.values.category);
    }
    Uint<L> elapsed() const { return elapsed_; }
    Int<L> ring_clock() const { return inputs_.ring_clock; }

    /// These read and write any array that has a word for each slot.
    Uint<L> read(const std::uint32_t* words) const {
        if constexpr (picks) {
            return gather_at<L>(words, picks_);
        } else {
            return load<Uint<L>>(words + first_);
        }
    }

    void write(std::uint32_t* words, Uint<L> value) {
        if (depth_ > 0) value = select(running_, value, read(words));
        if constexpr (picks) {
            std::uint32_t each[width<L>];
            store(each, value);
            // From the last, since the idle lanes repeat a slot.
#pragma GCC unroll 16
            for (unsigned lane = width<L>; lane-- > 0;) words[picks_[lane]] = each[lane];
        } else {
            store_words(words + first_, value);
        }
    }

    Uint<L> word(std::size_t column) const { return read(words_ + column * stride_); }
    void set_word(std::size_t column, Uint<L> value) { write(words_ + column * stride_, value); }

    Vec3<L> ring_sample(Uint<L> index) {
        Vec3<L> sample = Vec3<L>::all(0.0f);
        for_each_distinct(index, [&](std::uint32_t each, Mask<L> lanes) {
            sample = select(lanes, get<Vec3<float>>(*this, plan.columns.ring(each)), sample);
        });
        return sample;
    }

    void set_ring_sample(Uint<L> index, Vec3<L> sample) {
        for_each_distinct(index, [&](std::uint32_t each, Mask<L> lanes) {
            when(lanes, [&] { put(*this, plan.columns.ring(each), sample); });
            sampled_ |= std::uint64_t{1} << each % 64;
        });
    }

    /// As Chunk::sampled.
    std::uint64_t sampled() const { return sampled_; }

    /// For a condition that is the same in all lanes.
    template <class Body, class... Changed>
        requires(width<L> > 1)
    void when(bool condition, Body body, Changed&... /*changed*/) {
        if (condition) body();
    }

    /// Returns whether any lane ran.
    template <class Body, class... Changed>
    bool when(Mask<L> mask, Body body, Changed&... changed) {
        const Mask<L> outer = running_;
        const Mask<L> inner = outer && mask;
        if (lane_bits(inner) == 0) return false;
        running_ = inner;
        ++depth_;
        [&](Changed... before) {
            body();
            ((changed = select(inner, changed, before)), ...);
        }(changed...);
        --depth_;
        running_ = outer;
        return true;
    }

    template <class Condition, class Body, class... Changed>
    void loop(Condition condition, Body body, Changed&... changed) {
        while (when(condition(), body, changed...)) {
        }
    }

    template <class Body, class... Changed>
    void each_host_force(const Extent<L>& box, Body body, Changed&... changed) {
        search(inputs_.host->forces, box, body, changed...);
    }

    template <class Body, class... Changed>
    void each_host_collider(const Extent<L>& box, Body body, Changed&... changed) {
        if (inputs_.clearing != nullptr && !any(!contains((*this)(*inputs_.clearing), box))) return;
        search(inputs_.host->colliders, box, body, changed...);
    }

    void spawn(std::uint32_t child, const Spawn<L>& spawn) {
        const Transposed<L, Spawn<float>> each(spawn);
        sink_->add_spawns(child, each.words[0], width<L>, lane_bits(running_));
    }

    void report(const Report<L>& report) {
        const Transposed<L, Report<float>> each(report);
        sink_->add_reports(each.words[0], width<L>, lane_bits(running_));
    }

    const EmitterPlan& plan;

private:
    /// The compiler gives registers to the paths that it takes for likely.
    static bool is_rare(bool condition) { return __builtin_expect(static_cast<long>(condition), 0) != 0; }

    void enter(const Chunk& chunk) {
        words_ = chunk.words;
        stride_ = chunk.stride;
        elapsed_ = chunk.elapsed;
        moving_ = chunk.moving;
        // The chunk of one instance needs no gather.
        const auto narrowed = [&]<class T>(const Table<T>& table) {
            return chunk.row == mixed_rows ? table : Table<T>{table.records, table.records + chunk.row, 0, 0};
        };
        if constexpr (alike) {
            cache_.one_row = *narrowed(inputs_.rows).typical;
            cache_.one_params = *narrowed(inputs_.params).typical;
        } else {
            cache_.row_table = narrowed(inputs_.rows);
            cache_.params_table = narrowed(inputs_.params);
            varying_row_ = cache_.row_table.varying;
            varying_params_ = cache_.params_table.varying;
        }
    }

    void start_vector(std::uint32_t count) {
        running_ = as_int(lane_numbers<L>()) < static_cast<std::int32_t>(count - first_);
        stale_row_ |= varying_row_;
        stale_params_ |= varying_params_;
    }

    const std::uint32_t* owners() const {
        return picks ? cache_.picked_owners : words_ + column::owner * stride_ + first_;
    }

    /// Calls `visit(value, lanes)` with each value that a running lane has.
    template <class Visit>
    void for_each_distinct(Uint<L> values, Visit visit) {
        std::uint32_t each[width<L>];
        store(each, values);
        for (unsigned left = lane_bits(running_); left != 0;) {
            const std::uint32_t value = each[std::countr_zero(left)];
            visit(value, values == value);
            left &= ~lane_bits(values == value);
        }
    }

    /// All lanes go down the hierarchy together.
    template <class T, class Body, class... Changed>
    void search(const FieldSet<T>& set, const Extent<L>& box, Body body, Changed&... changed) {
        for (std::uint32_t index = set.first; index < set.nodes.size();) {
            const FieldNode& node = set.nodes[index];
            Mask<L> enters = overlap((*this)(node.box), box);
            if ((node.mask & plan.values.category) == 0 || !any(enters)) {
                index = node.next;
                continue;
            }
            ++index;
            if (node.field == FieldNode::branch) continue;
            const T& field = set.fields[node.field];
            if constexpr (std::same_as<T, ColliderData>)
                enters = enters && may_reach(field.kind, record(field), box);
            when(enters, [&] { body(field.kind, record(field)); }, changed...);
        }
    }

    const KernelInputs& inputs_;
    InstanceCache<L>& cache_;

    std::uint32_t varying_row_ = 0;
    std::uint32_t varying_params_ = 0;
    std::uint32_t stale_row_ = ~0U;
    std::uint32_t stale_params_ = ~0U;
    EventSink* sink_;

    std::uint32_t* words_ = nullptr;
    std::size_t stride_ = 0;
    std::uint32_t elapsed_ = 0;
    bool moving_ = false;
    std::uint64_t sampled_ = 0;

    std::size_t first_ = 0;
    const std::uint32_t* picks_ = nullptr;
    Mask<L> running_ = true;
    int depth_ = 0;
};

}  // namespace mote::cpu
