#pragma once

// What a world asks a back end to extract for one view: the draws in order, and how particles find theirs.
//
// Each particle of a source is sent to a *target* by its clump's Route. A draw takes one or more consecutive
// targets. Within a target, particles are sorted if their emitter sorts.

#include <optional>
#include <span>
#include <vector>

#include "backend/view_volume.hpp"
#include "kernels/instance_data.hpp"

namespace mote {

class Pools;

/// An emitter's particles, its trails or its ribbons: what batches are made from.
struct BatchSource {
    /// Of each stream: the strictest that OpenGL may ask of a buffer range. It also leaves room for a whole
    /// vector of lanes at the stream's end.
    static constexpr std::size_t alignment = 256;

    Pools* pools;
    const Effect* effect;
    const kernels::EmitterPlan* plan;
    std::uint32_t emitter;
    Batch::Kind kind;
    bool mirrors;
    const std::optional<Axes>* world_axes;

    bool is_strip() const { return kind != Batch::Kind::particles; }
    bool may_be_solid() const { return kind == Batch::Kind::particles && plan->opaque_mesh; }

    bool is_sorted(const std::optional<ViewVolume>& view) const {
        return kind == Batch::Kind::ribbons || (view && plan->sorted);
    }

    std::uint32_t elements_per_particle() const {
        return kind == Batch::Kind::trails ? plan->trail_points() : 1;
    }

    /// The bytes that `lay_out` takes.
    std::size_t bytes_for(std::uint32_t particles) const;
    /// The most that one more batch adds to those.
    std::size_t most_padding() const;
    /// A batch whose offsets are yet to be set.
    Batch without_streams(std::uint32_t count) const;
    /// Places the streams of so many particles from `cursor` on, and moves it past them.
    Batch lay_out(std::uint32_t particles, std::size_t& cursor) const;
};

/// Makes the points just before and after a batch of strips belong to no strand.
void close_strips(const Batch& batch, std::byte* memory);

struct DrawPlan {
    /// Draws in one layer beyond one for each source, and one more for its solid meshes.
    static constexpr std::uint32_t most_extra_draws = 1024;

    struct Source : BatchSource {
        /// Without this, it has one target, and all its particles go there.
        bool routed = false;
        bool biased = false;  ///< Some route has a bias.

        std::uint32_t targets = 0;
        std::uint32_t first_route = 0;  ///< It has one for each clump of its effect, or none.
        std::uint32_t clumps = 0;
        std::uint32_t first_draw = 0;  ///< In `draws_by_source`.
        std::uint32_t draws = 0;
    };

    struct Draw {
        std::uint32_t source;
        bool solid = false;
        std::uint32_t first_target = 0;
        std::uint32_t targets = 1;
    };

    /// Indices into `draws`, in the order of their targets.
    std::span<const std::uint32_t> draws_of(const Source& source) const {
        return std::span(draws_by_source).subspan(source.first_draw, source.draws);
    }

    std::optional<ViewVolume> view;
    std::vector<Source> sources;
    std::vector<Draw> draws;  ///< In drawing order.
    std::vector<std::uint32_t> draws_by_source;
    std::vector<kernels::Route> routes;
    std::vector<kernels::Cut> cuts;  ///< With a spare one at the end.
};

}  // namespace mote
