#pragma once

#include "world/effect_group.hpp"

namespace mote::world {

/// Answers World::find_visible.
class Visibility {
public:
    /// Appends the group's instances that the view may see.
    void find(EffectGroup& group, const ExtractOptions& options, const std::optional<ViewVolume>& view,
              std::vector<Instance>& instances);

    std::size_t bytes() const { return footprint(seen_, rooms_, estimates_); }

private:
    bool would_be_seen(const EffectGroup& group, std::uint32_t row, std::uint64_t emitters,
                       const ViewVolume& view);

    // By row
    std::vector<std::uint8_t> seen_;
    std::vector<Extent> rooms_;
    std::vector<ClumpBounds> estimates_;  ///< By emitter.
};

}  // namespace mote::world
