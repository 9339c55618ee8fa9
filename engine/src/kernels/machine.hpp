#pragma once

// A kernel works on the particles in the lanes of a machine, `m`. There are two: cpu/lane_machine.hpp runs
// the kernel, and gpu/trace_machine.hpp writes it down as a shader. Each offers:
//
//   m.plan                       the emitter's plan; its structure is for plain C++ branches
//   m(m.plan.values.tick)        a value of the plan, on lanes
//   m.record(values.forces[i])   likewise a whole record; `record[&ForceData::strength]` reads a field
//   m.in_piece(pieces, at, body) body(read), where read(each) gives the value in the piece that holds
//   `at` m.table(index)               a word of the plan's tables m.conditions()               the step's
//   Conditions, as a record m.instance(), m.style()      each particle's Row and Style, as records
//   m.word(column)               a column's words; m.set_word(column, words) writes them
//   m.when(mask, body, x...)     runs body in the lanes of the mask; x... are all that it changes
//   m.loop(condition, body, x...)   likewise, over and over while the condition holds in a lane
//   m.has_host_fields()          whether the host has forces or colliders, as plain C++
//   m.each_host_force(body, x...)   calls body(kind, record) for each; likewise m.each_host_collider
//   m.has_styles()               false only if every instance has a size and a tint of 1, as plain C++
//   m.has_rotations()            likewise, if no instance is rotated
//   m.has_movement()             likewise, if no instance and no collider moves in this step
//   m.spawn(child, spawn), m.report(report)    append an event for each running lane
//
// On SIMD lanes a body runs in all lanes and the results of the idle ones are thrown away, so it must be safe
// on any particle.

#include "kernels/plan.hpp"

namespace mote::kernels {

template <class M>
using LanesOf = typename M::Lanes;

/// Reads the columns from `first` on. T is a word or a bundle of them, as it is for one lane.
template <class T, class M>
auto get(M& m, std::size_t first) {
    return read_bundle<T, LanesOf<M>>([&](std::uint32_t offset) { return m.word(first + offset); });
}

template <class M, class Bundle>
void put(M& m, std::size_t first, Bundle bundle) {
    for_each_value([&](auto value) { m.set_word(first++, as_uint(value)); }, bundle);
}

/// Reads a T from the plan's tables.
template <class T, class M>
auto look_up(M& m, Uint<LanesOf<M>> first) {
    return read_bundle<T, LanesOf<M>>([&](std::uint32_t offset) { return m.table(first + offset); });
}

/// The table that starts at `start`, a value of the plan, in the form that random/shaping.hpp takes.
template <class M>
auto table_at(M& m, const std::uint32_t& start) {
    return [&m, &start](Uint<LanesOf<M>> index) { return m.table(m(start) + index); };
}

template <class U>
auto has(U flags, std::uint32_t flag) {
    return (flags & flag) != 0U;
}

template <class M, class L = LanesOf<M>>
Float<L> seconds(M& m, std::type_identity_t<Int<L>> ticks) {
    return to_float(ticks) * m(m.plan.values.tick);
}

}  // namespace mote::kernels
