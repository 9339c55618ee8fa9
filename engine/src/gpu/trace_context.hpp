#pragma once

// The context of kernels/context.hpp that writes a kernel down. The functions that it calls by name are those
// of shaders/gpu/kernel.glsl and of the shader that calls the kernel.

#include <cassert>

#include "gpu/layout.hpp"
#include "kernels/context.hpp"
#include "kernels/host_fields.hpp"
#include "lanes/traced.hpp"

namespace mote::gpu {

using namespace kernels;

/// A record that a shader function reads word by word, from `first` on.
template <class T>
struct TracedRecord {
    Tracer& tracer;
    std::string_view function;
    Tracer::Word first;

    template <class Field, std::same_as<T> Whole>
    auto operator[](Field Whole::* field) const {
        const T sample{};
        return at<Field>(offset_in(sample, sample.*field));
    }

    template <class Field>
    auto at(std::uint32_t offset) const {
        return read_bundle<Field, Traced<float>>([&](std::uint32_t word) {
            return tracer.call(Graph::Op::look_up, function, first + (offset + word));
        });
    }

    template <class Field>
    static std::uint32_t offset_in(const T& whole, const Field& part) {
        const std::ptrdiff_t bytes =
            reinterpret_cast<const char*>(&part) - reinterpret_cast<const char*>(&whole);
        assert(bytes >= 0 && bytes + sizeof part <= sizeof whole);
        return static_cast<std::uint32_t>(bytes) / sizeof(std::uint32_t);
    }
};

class TraceContext : public Tracer {
public:
    using Lanes = Traced<float>;

    TraceContext(const EmitterPlan& emitter, bool host_fields)
        : plan(emitter), host_fields_(host_fields), owner_(call(Op::load, "column", Word(column::owner))) {}

    /// What the calling shader's function of this name returns.
    Word input(std::string_view function) { return call(Op::look_up, function); }

    template <class T>
    TracedRecord<T> record_in(std::string_view function, Word first = 0U) {
        return {*this, function, first};
    }

    template <class T>
    auto operator()(const T& value) {
        return record(value).template at<T>(0);
    }

    template <class T>
    TracedRecord<T> record(const T& value) {
        const auto* address = reinterpret_cast<const std::byte*>(&value);
        std::size_t before = 0;
        for (const std::span<const std::byte> part : plan.value_parts()) {
            if (!std::less()(address, part.data()) && std::less()(address, part.data() + part.size()))
                return record_in<T>("plan_value", static_cast<std::uint32_t>(
                                                      (before + (address - part.data())) / sizeof(float)));
            before += part.size();
        }
        assert(false && "the value is no part of the plan");
        std::unreachable();
    }

    /// The count reaches the shader as data, so that editing a curve compiles nothing. All threads go round
    /// equally often: llvmpipe loses a load in the condition of a loop that they leave at different times.
    template <class T, class Body>
    auto in_segment(const CurveSegments<T>& segments, Lanes at, Body body) {
        const Word count = (*this)(segments.count);
        const Word first = (*this)(segments.table);
        const auto read = [&](std::uint32_t array, Word index) {
            return as_float(table(first + count * array + index));
        };
        Word segment = 0U;
        Word next = 1U;
        const auto try_next = [&] {
            segment = select(at >= read(0, next), next, segment);
            next = next + 1U;
        };
        loop([&] { return next < count; }, try_next, segment, next);
        return body([&](std::uint32_t array) { return read(array, segment); });
    }

    Word table(Word index) { return call(Op::look_up, "plan_table", index); }

    auto instance() {
        return record_in<InstanceRecord>("row_word", row_of(owner_) * words_in<InstanceRecord>);
    }
    auto params() {
        return record_in<EmitterParams>("params_word", row_of(owner_) * words_in<EmitterParams>);
    }

    using Tracer::when;
    /// For a condition that is known while tracing.
    template <class Body, class... Changed>
    void when(bool condition, Body body, Changed&... /*changed*/) {
        if (condition) body();
    }

    static Word elapsed() { return 0U; }
    static Int<Lanes> ring_clock() { return 0; }

    static bool has_size_or_tint() { return true; }
    static bool has_rotations() { return true; }
    static bool has_disturbed() { return true; }
    static bool has_movement() { return true; }
    static bool has_turning() { return true; }
    static bool has_mirrors() { return true; }
    static bool has_clears() { return true; }
    bool has_host_forces() const { return host_fields_; }
    bool has_host_colliders() const { return host_fields_; }

    Word word(std::size_t index) {
        return index == column::owner ? owner_
                                      : call(Op::load, "column", Word(static_cast<std::uint32_t>(index)));
    }

    void set_word(std::size_t index, Word value) {
        if (index == column::owner) owner_ = value;
        perform("set_column", Word(static_cast<std::uint32_t>(index)), value);
    }

    Vec3<Lanes> ring_sample(Word index) {
        return read_bundle<Vec3<float>, Lanes>(
            [&](std::uint32_t axis) { return call(Op::load, "column", plan.columns.ring(index) + axis); });
    }

    void set_ring_sample(Word index, Vec3<Lanes> position) {
        write("set_column", plan.columns.ring(index), position);
    }

    template <class Body, class... Changed>
    void each_host_force(const lanes::Extent<Lanes>& box, Body body, Changed&... changed) {
        search<ForceData>(offsetof(Directory, forces), box, body, changed...);
    }

    template <class Body, class... Changed>
    void each_host_collider(const lanes::Extent<Lanes>& box, Body body, Changed&... changed) {
        const auto visit = [&](ColliderKind kind, const auto& collider) {
            when(may_reach(kind, collider, box), [&] { body(kind, collider); }, changed...);
        };
        search<ColliderData>(offsetof(Directory, colliders), box, visit, changed...);
    }

    void spawn(std::uint32_t child, Spawn<Lanes> spawn) {
        write_event(call(Op::load, "claim_spawn", Word(child), row_of(spawn.owner), spawn.count), spawn);
    }

    void report(const Report<Lanes>& report) { write_event(call(Op::load, "claim_report"), report); }

    /// Calls `function(first + w, word)` with each word of a bundle.
    template <class Bundle>
    void write(std::string_view function, Word first, Bundle bundle) {
        std::uint32_t offset = 0;
        for_each_value([&](auto value) { perform(function, first + offset++, as_uint(value)); }, bundle);
    }

    const EmitterPlan& plan;

private:
    template <class Event>
    void write_event(Word first, const Event& event) {
        when(first != ~0U, [&] { write("set_queue_word", first, event); });
    }

    /// `offset` is that of a FieldPlaces in the Directory.
    template <class T, class Body, class... Changed>
    void search(std::size_t offset, const lanes::Extent<Lanes>& box, Body body, Changed&... changed) {
        const auto places =
            record_in<FieldPlaces>("input_word", static_cast<std::uint32_t>(offset / sizeof(float)));
        const Word count = places[&FieldPlaces::node_count];
        Word index = 0U;
        const auto visit_node = [&] {
            const auto node =
                record_in<FieldNode>("input_word", places[&FieldPlaces::nodes] + index * words_in<FieldNode>);
            const Mask<Lanes> enters = (node[&FieldNode::mask] & (*this)(plan.values.category)) != 0U &&
                                       overlap(node[&FieldNode::box], box);
            const auto visit_leaf = [&] {
                const auto record = record_in<T>(
                    "input_word", places[&FieldPlaces::fields] + node[&FieldNode::field] * words_in<T>);
                const Word its_kind =
                    record.template at<std::uint32_t>(offsetof(T, kind) / sizeof(std::uint32_t));
                using Kind = decltype(T::kind);
                for (Kind kind{}; is_known(kind); kind = static_cast<Kind>(static_cast<int>(kind) + 1))
                    when(
                        its_kind == static_cast<std::uint32_t>(kind), [&] { body(kind, record); },
                        changed...);
            };
            when(enters && node[&FieldNode::field] != FieldNode::branch, visit_leaf, changed...);
            index = select(enters, index + 1U, node[&FieldNode::next]);
        };
        loop([&] { return index < count; }, visit_node, index, changed...);
    }

    bool host_fields_;
    Word owner_;
};

}  // namespace mote::gpu
