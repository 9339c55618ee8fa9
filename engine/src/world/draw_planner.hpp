#pragma once

#include "order/cutter.hpp"
#include "order/merger.hpp"
#include "world/effect_group.hpp"

namespace mote::world {

using Groups = std::span<const std::unique_ptr<EffectGroup>>;

/// The most bytes that any view of these layers can take. It waits for the GPU.
std::size_t most_bytes(Groups groups, std::uint32_t layers);

/// Works out what one view draws, and in what order. It keeps its memory from one view to the next.
class DrawPlanner {
public:
    const DrawPlan& plan(Groups groups, const ExtractOptions& options, const std::optional<ViewVolume>& view,
                         Backend& backend);
    std::size_t bytes() const;

private:
    /// What the planning of a layer knows of a source, beside the plan's own record.
    struct Notes {
        EffectGroup* group;
        bool has_solids = false;
        /// Some clump that is not solid needs a draw, and has no place in the order.
        bool has_others = false;
        std::span<const ClumpBounds> bounds;
    };

    void plan_layer(Groups groups, std::uint32_t layer);
    void add_routes(std::uint32_t source);
    std::span<kernels::Route> routes_of(std::uint32_t source);
    void route_whole(std::uint32_t source, std::uint32_t row, kernels::Route& route);
    bool is_solid(std::uint32_t source, std::uint32_t row) const;

    // Where the order cannot show
    bool is_plainly_whole(std::uint32_t source) const;
    void route_unordered(std::uint32_t source);

    // Where it can
    bool sees_an_origin(const StepInput& input) const;
    void measure_ahead();
    void find_pieces(std::uint32_t first_source, std::uint32_t last_source);
    std::span<const ClumpBounds> bounds_for_order(std::uint32_t source);
    void add_piece(std::uint32_t source, std::uint32_t clump, std::uint32_t row, float share_of_file);
    void add_merged_draws();
    void route_segments(std::uint32_t first_draw);

    void number_targets(std::uint32_t first_draw);
    void finish_routes(std::uint32_t source);

    DrawPlan plan_;
    std::uint32_t views_ = 0;
    Backend* backend_ = nullptr;
    /// The back end holds particles against the view where the order needs no bounds.
    bool cull_particles_ = false;
    std::uint32_t first_source_ = 0;  ///< Of the layer.
    std::vector<Notes> notes_;        ///< By source.

    std::vector<const BatchSource*> to_measure_;
    std::vector<order::Clump> clumps_;
    std::vector<order::Piece> pieces_;
    std::vector<order::Segment> segments_;
    ClumpBounds clump_centres_{};  ///< Of the pieces of the clump that is being found.
    order::Cutter cutter_;
    order::Merger merger_;
    std::vector<std::uint32_t> next_targets_;     ///< By draw.
    std::vector<std::uint32_t> segment_targets_;  ///< By segment.
};

}  // namespace mote::world
