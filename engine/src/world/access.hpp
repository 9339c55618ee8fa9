#pragma once

#include <mote/world.hpp>

#include "backend/backend.hpp"

namespace mote {

/// What a back end's own API, but not the host, may do with a World.
struct WorldAccess {
    static Backend& backend(const World& world);
    /// Valid until the world's next call.
    static Result<const DrawPlan*> plan_draws(const World& world, const ExtractOptions& options);
};

}  // namespace mote
