#pragma once

#include <mote/world.hpp>

#include "backend/backend.hpp"

namespace mote {

/// What a back end's own API, but not the host, may do with a World.
struct WorldAccess {
    static Backend& backend(const World& world);
    /// All that could be drawn in these layers, in drawing order; valid until the world's next call.
    static std::span<const BatchSource> draws(const World& world, std::uint32_t layers,
                                              const std::optional<Viewpoint>& view);
};

}  // namespace mote
