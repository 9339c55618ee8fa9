#pragma once

// Each stream of instance data, described once. The layout of batches, both back ends' writers, the
// renderer's vertex attributes and their declarations in GLSL all follow from this table.

#include <array>
#include <string_view>

#include <mote/instance_data.hpp>

#include "kernels/plan.hpp"

namespace mote::kernels {

/// An index into `streams`.
enum StreamId : std::uint32_t {
    position_stream,
    color_stream,
    spin_stream,
    axis_stream,
    orientation_stream,
    stream_count
};

struct StreamFormat {
    std::string_view attribute;  ///< Its name in vertex shaders.
    std::uint32_t components;    ///< 2 or 4.
    bool halves;                 ///< Half floats, and not floats.
    /// Whether a batch of particles has it. A batch of strips has it if `in_strips`.
    bool (*in_particles)(const EmitterPlan&);
    bool in_strips;
    // Where a Batch has its offset: one of the two.
    std::size_t Batch::* offset = nullptr;
    std::optional<std::size_t> Batch::* optional_offset = nullptr;

    constexpr std::size_t bytes() const { return std::size_t{components} * (halves ? 2 : 4); }

    bool is_in(const EmitterPlan& plan, Batch::Kind kind) const {
        return kind == Batch::Kind::particles ? in_particles(plan) : in_strips;
    }

    std::optional<std::size_t> start(const Batch& batch) const {
        return offset != nullptr ? batch.*offset : batch.*optional_offset;
    }

    void set_start(Batch& batch, std::size_t start) const {
        if (offset != nullptr) batch.*offset = start;
        if (optional_offset != nullptr) batch.*optional_offset = start;
    }
};

// clang-format off
inline constexpr std::array<StreamFormat, stream_count> streams{{
    {"a_position", 4, false, [](const EmitterPlan&) { return true; }, true, &Batch::positions},
    {"a_color", 4, true, [](const EmitterPlan&) { return true; }, true, &Batch::colors},
    {"a_spin", 2, false, [](const EmitterPlan& plan) { return plan.animated; }, true, nullptr, &Batch::spins},
    {"a_axis", 4, false, [](const EmitterPlan& plan) { return plan.has_axes(); }, false, nullptr, &Batch::axes},
    {"a_orientation", 4, false, [](const EmitterPlan& plan) { return plan.columns.orientation != 0; }, false, nullptr,
     &Batch::orientations},
}};
// clang-format on

static_assert(streams[position_stream].bytes() == sizeof(stream::Position));
static_assert(streams[color_stream].bytes() == sizeof(stream::Color));
static_assert(streams[spin_stream].bytes() == sizeof(stream::Spin));
static_assert(streams[spin_stream].bytes() == sizeof(stream::Strand));
static_assert(streams[axis_stream].bytes() == sizeof(stream::Axis));
static_assert(streams[orientation_stream].bytes() == sizeof(stream::Orientation));

/// Calls `visit.template operator()<Id>()` for each stream, so that its format is a constant there.
template <class Visit>
void for_each_stream(Visit visit) {
    [&]<std::size_t... Index>(std::index_sequence<Index...>) {
        (visit.template operator()<StreamId{Index}>(), ...);
    }(std::make_index_sequence<stream_count>());
}

/// Bytes of one element in all the streams together.
inline constexpr std::size_t widest_element = [] {
    std::size_t sum = 0;
    for (const StreamFormat& format : streams) sum += format.bytes();
    return sum;
}();

}  // namespace mote::kernels
