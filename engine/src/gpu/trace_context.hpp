#pragma once

// The context of kernels/context.hpp that writes a kernel down. The functions that it calls by name are those
// of shaders/gpu/kernel.glsl and of the shader that calls the kernel.

#include <cassert>

#include "gpu/layout.hpp"
#include "kernels/context.hpp"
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
        return record_in<T>("plan_value", TracedRecord<Values>::offset_in(plan.values, value));
    }

    /// The count reaches the shader as data, so that editing a curve compiles nothing. All threads go round
    /// equally often: llvmpipe loses a load in the condition of a loop that they leave at different times.
    template <class T, class Body>
    auto in_segment(const CurveSegments<T>& segments, Lanes at, Body body) {
        const auto read = [&](const PerSegment& each, Word index) {
            return as_float(call(Op::look_up, "plan_value", record(each).first + index));
        };
        const Word count = (*this)(segments.count);
        Word segment = 0U;
        Word next = 1U;
        const auto try_next = [&] {
            segment = select(at >= read(segments.from, next), next, segment);
            next = next + 1U;
        };
        loop([&] { return next < count; }, try_next, segment, next);
        return body([&](const PerSegment& each) { return read(each, segment); });
    }

    Word table(Word index) { return call(Op::look_up, "plan_table", index); }
    auto conditions() { return record_in<Conditions>("condition"); }
    auto instance() {
        return record_in<InstanceRecord>("row_word", row_of(owner_) * words_in<InstanceRecord>);
    }
    auto params() {
        return record_in<EmitterParams>("params_word", row_of(owner_) * words_in<EmitterParams>);
    }
    template <class Function, class... Arguments>
    auto out_of_line(Function function, Arguments... arguments) {
        return function(*this, arguments...);
    }

    static bool has_size_or_tint() { return true; }
    static bool has_rotations() { return true; }
    static bool has_closed_form() { return true; }
    static bool has_movement() { return true; }
    static bool has_turning() { return true; }
    static bool has_mirrors() { return true; }
    static bool has_clears() { return true; }
    bool has_host_fields() const { return host_fields_; }

    Word word(std::size_t index) {
        return index == column::owner ? owner_
                                      : call(Op::load, "column", Word(static_cast<std::uint32_t>(index)));
    }

    void set_word(std::size_t index, Word value) {
        if (index == column::owner) owner_ = value;
        perform("set_column", Word(static_cast<std::uint32_t>(index)), value);
    }

    template <class Body, class... Changed>
    void each_host_force(Body body, Changed&... changed) {
        each<ForceData>("force_word", conditions()[&Conditions::host_forces], body, changed...);
    }

    template <class Body, class... Changed>
    void each_host_collider(Body body, Changed&... changed) {
        each<ColliderData>("collider_word", conditions()[&Conditions::host_colliders], body, changed...);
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

    template <class T, class Body, class... Changed>
    void each(std::string_view function, Word count, Body body, Changed&... changed) {
        if (!host_fields_) return;
        Word index = 0U;
        const auto next = [&] {
            const auto record = record_in<T>(function, index * words_in<T>);
            const Word its_kind =
                record.template at<std::uint32_t>(offsetof(T, kind) / sizeof(std::uint32_t));
            using Kind = decltype(T::kind);
            for (Kind kind{}; is_known(kind); kind = static_cast<Kind>(static_cast<int>(kind) + 1)) {
                when(its_kind == static_cast<std::uint32_t>(kind), [&] { body(kind, record); }, changed...);
            }
            index = index + 1U;
        };
        loop([&] { return index < count; }, next, index, changed...);
    }

    bool host_fields_;
    Word owner_;
};

}  // namespace mote::gpu
