#pragma once

#include <array>

#include "world/instances.hpp"

namespace mote::world {

/// Keeps StepInput::sites. Emissions of one instance in one cell of a grid share a site, which lasts until
/// all that they set off must have gone.
class SiteTable {
public:
    /// Returns the owner word for an emission of a row. With all sites in use, that is the row itself.
    std::uint32_t owner_for(StepInput& input, std::uint32_t row, const Pose& pose,
                            kernels::Vec3<float> position);
    /// The owner's particles and their descendants will have gone by this time on their instance's clock.
    void keep_until(std::uint32_t owner, Tick time);
    /// After an edit that may let the living leave later descendants.
    void extend_all(Tick ticks);
    /// Frees the sites whose rows have gone from a new StepInput.
    void forget_unused(const StepInput& input);
    /// After a step.
    void free_expired(StepInput& input, const InstanceTable& instances);
    std::size_t bytes() const { return footprint(uses_, free_, recent_); }

private:
    using Cell = std::array<std::int64_t, 3>;

    struct Use {
        Cell cell{};
        std::uint64_t last_step = 0;
        Tick expiry = long_ago;
    };

    std::vector<Use> uses_;  ///< By site.
    std::vector<std::uint32_t> free_;
    /// The last site whose row and cell had each hash. A collision only gives a cell a second site.
    std::vector<std::uint16_t> recent_;
};

}  // namespace mote::world
