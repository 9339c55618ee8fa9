#pragma once

// The context of kernels/context.hpp that runs a kernel on one vector of a chunk.

#include "cpu/chunk_kernels.hpp"

namespace mote::cpu {

using namespace kernels;

/// The same value in every lane.
template <class L, class T>
auto broadcast(const T& value) {
    typename Widen<T, L>::Type wide;
    // fields() is not const, but nothing is written through it.
    for_each_value([](auto& lanes, const auto& one) { lanes = one; }, wide, const_cast<T&>(value));
    return wide;
}

/// Asks for the share of some columns of the next chunk that falls to the vector at `first`.
template <std::uint32_t First, std::uint32_t Count>
[[gnu::always_inline]] inline void prefetch_columns(const Chunk& chunk, std::uint32_t first) {
    if (first % words_in_line == 0)
        prefetch<Count * words_in_line>(
            reinterpret_cast<std::uintptr_t>(chunk.next + (First * chunk_size + first * Count)));
}

/// Asks for the first `count` columns of a vector that comes soon after the one at `first`: for kernels that
/// are slow enough to wait for it, and read more columns than the hardware can follow.
[[gnu::always_inline]] inline void prefetch_ahead(const Chunk& chunk, std::uint32_t first,
                                                  std::size_t count) {
    if (first % words_in_line != 0) return;
    const std::uint32_t soon = first + 2 * words_in_line;
    const std::uint32_t* words = soon < chunk_size ? chunk.words + soon : chunk.next + (soon - chunk_size);
    for (std::size_t column = 0; column < count; ++column) __builtin_prefetch(words + column * chunk_size);
}

/// A bundle of lanes in memory: `words[w][lane]`.
template <class L, class Plain>
struct Transposed {
    static constexpr std::uint32_t size = words_in<Plain>;

    explicit Transposed(typename Widen<Plain, L>::Type bundle) {
        std::uint32_t next = 0;
        for_each_value([&](auto value) { store(words[next++], value); }, bundle);
    }

    Plain lane(unsigned index) const {
        return read_bundle<Plain, float>([&](std::uint32_t word) { return words[word][index]; });
    }

    std::uint32_t words[size][width<L>];
};

/// One record for all lanes.
template <class T, class L>
struct SharedRecord {
    const T* record;

    template <class Field>
    auto operator[](Field T::* field) const {
        return broadcast<L>(record->*field);
    }
};

/// A record for each lane, from one table.
template <class T, class L>
struct LaneRecords {
    const T* table;
    const T* shared;  ///< Null when the lanes differ.
    Uint<L> indices;

    template <class Field>
    auto operator[](Field T::* field) const {
        if (shared != nullptr) return broadcast<L>(shared->*field);
        const Uint<L> offsets = indices * words_in<T>;
        const auto* first = reinterpret_cast<const std::uint32_t*>(&(table->*field));
        return read_bundle<Field, L>([&](std::uint32_t word) { return gather(first + word, offsets); });
    }
};

/// The records of a vector's instances. A word is fetched into `cache` when it is first read, and stays there
/// for the whole chunk unless it varies from one instance to another.
template <class T, class L>
struct InstanceRecords {
    static constexpr std::uint32_t size = words_in<T>;
    static_assert(size <= 32);
    using Cache = Uint<L>[size];

    const Table<T>& table;
    const std::uint32_t* owners;
    Cache& cache;
    std::uint32_t& stale;  ///< A bit for each word.

    template <class Field>
    auto operator[](Field T::* field) const {
        const T* typical = table.typical;
        const auto first =
            static_cast<std::uint32_t>(reinterpret_cast<const std::uint32_t*>(&(typical->*field)) -
                                       reinterpret_cast<const std::uint32_t*>(typical));
        const std::uint32_t words = ((1U << words_in<Field>)-1) << first;
        if ((stale & words) != 0) [[unlikely]]
            fetch(stale & words);
        return read_bundle<Field, L>([&](std::uint32_t word) { return cache[first + word]; });
    }

    void fetch(std::uint32_t words) const {
        for (stale &= ~words; words != 0; words &= words - 1) {
            const auto word = static_cast<std::uint32_t>(std::countr_zero(words));
            cache[word] = (table.varying >> word & 1U) == 0
                              ? Uint<L>(gather(table.typical, word))
                              : gather(table.records,
                                       min(row_of(load<Uint<L>>(owners)), Uint<L>(table.last)) * size + word);
        }
    }
};

/// Apart from the context, so that the compiler can keep that in registers.
template <class L>
struct InstanceCache {
    // GCC cannot tell that each word is fetched before it is read. For one lane, zeros cost next to nothing.
    InstanceCache() {
        if constexpr (width<L> == 1) {
            std::memset(row, 0, sizeof row);
            std::memset(params, 0, sizeof params);
        }
    }

    Table<InstanceRecord> row_table;
    Table<EmitterParams> params_table;
    typename InstanceRecords<InstanceRecord, L>::Cache row;
    typename InstanceRecords<EmitterParams, L>::Cache params;
};

template <class L>
class SimdContext {
public:
    using Lanes = L;

    SimdContext(const KernelInputs& inputs, InstanceCache<L>& cache, EventSink* sink = nullptr)
        : plan(*inputs.plan), inputs_(inputs), cache_(cache), sink_(sink) {}

    /// Calls `visit(first)` with the context on each vector of the chunk in turn. A context serves one chunk.
    template <class Visit>
    void for_each_vector(Chunk chunk, Visit visit) {
        // The chunk of one instance needs no gather.
        const auto narrowed = [&]<class T>(const Table<T>& table) {
            return chunk.row == mixed_rows ? table : Table<T>{table.records, table.records + chunk.row, 0, 0};
        };
        cache_.row_table = narrowed(inputs_.rows);
        cache_.params_table = narrowed(inputs_.params);
        const std::uint32_t varying_row = cache_.row_table.varying;
        const std::uint32_t varying_params = cache_.params_table.varying;
        for (std::uint32_t first = 0; first < chunk.count; first += width<L>) {
            words_ = chunk.words + first;
            running_ = as_int(lane_numbers<L>()) < static_cast<std::int32_t>(chunk.count - first);
            stale_row_ |= varying_row;
            stale_params_ |= varying_params;
            visit(first);
        }
    }

    /// The lanes that hold particles, and that the enclosing `when` or `loop` has not left out.
    Mask<L> running() const { return running_; }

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
        const std::uint32_t count = segments.count;
        if (count == 1) return body([](const PerSegment& each) { return Float<L>(each[0]); });
        Uint<L> segment = 0U;
        for (std::uint32_t next = 1; next < count; ++next)
            segment = select(at >= segments.from[next], segment + 1U, segment);
        return body([&](const PerSegment& each) { return gather_among(each.data(), count, segment); });
    }

    Uint<L> table(Uint<L> index) const { return gather(inputs_.tables, index); }

    InstanceRecords<InstanceRecord, L> instance() {
        return {cache_.row_table, owners(), cache_.row, stale_row_};
    }
    InstanceRecords<EmitterParams, L> params() {
        return {cache_.params_table, owners(), cache_.params, stale_params_};
    }
    bool has_size_or_tint() const { return inputs_.size_or_tint; }
    bool has_rotations() const { return inputs_.rotated; }
    bool has_closed_form() const { return inputs_.closed_form; }
    bool has_movement() const { return inputs_.moving; }
    bool has_turning() const { return is_rare(inputs_.turning); }
    bool has_mirrors() const { return is_rare(inputs_.mirrors); }
    bool has_clears() const { return is_rare(inputs_.clears); }
    bool has_host_fields() const { return inputs_.has_host_fields(); }

    Uint<L> word(std::size_t column) const { return load<Uint<L>>(words_ + column * chunk_size); }

    void set_word(std::size_t column, Uint<L> value) {
        store(words_ + column * chunk_size, depth_ > 0 ? select(running_, value, word(column)) : value);
    }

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

    template <class Function, class... Arguments>
    auto out_of_line(Function function, Arguments... arguments) {
        // With a copy, this one can stay in registers.
        SimdContext copy = *this;
        const auto result = run_apart(copy, function, arguments...);
        stale_row_ = copy.stale_row_;
        stale_params_ = copy.stale_params_;
        return result;
    }

    template <class Body, class... Changed>
    void each_host_force(Body body, Changed&... /*changed*/) {
        each(inputs_.host_forces, inputs_.conditions.host_forces, body);
    }

    template <class Body, class... Changed>
    void each_host_collider(Body body, Changed&... /*changed*/) {
        each(inputs_.host_colliders, inputs_.conditions.host_colliders, body);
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

    template <class Function, class... Arguments>
    [[gnu::flatten, gnu::noinline]] static auto run_apart(SimdContext& ctx, Function function,
                                                          const Arguments&... arguments) {
        SimdContext own = ctx;
        const auto result = function(own, arguments...);
        ctx.stale_row_ = own.stale_row_;
        ctx.stale_params_ = own.stale_params_;
        return result;
    }

    const std::uint32_t* owners() const { return words_ + std::size_t{column::owner} * chunk_size; }

    template <class T, class Body>
    void each(const T* records, std::uint32_t count, Body body) const {
        for (std::uint32_t index = 0; index < count; ++index)
            body(records[index].kind, record(records[index]));
    }

    const KernelInputs& inputs_;
    InstanceCache<L>& cache_;
    std::uint32_t stale_row_ = ~0U;
    std::uint32_t stale_params_ = ~0U;
    EventSink* sink_;
    std::uint32_t* words_ = nullptr;
    Mask<L> running_ = true;
    int depth_ = 0;
};

}  // namespace mote::cpu
