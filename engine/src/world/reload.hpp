#pragma once

// Gives a group other tables, and carries its instances and their particles over.

#include "world/effect_group.hpp"

namespace mote::world {

/// Gives the group's instances another effect. Their rows may change. `stretch` says what the world is like.
Result<> reload(EffectGroup& group, Effect effect, const plan::Stretch& stretch, Backend& backend);

/// Whether so few of its rows are in use that they cost more than its particles do.
bool is_sparse(const EffectGroup& group);
/// Moves its instances into the first rows.
Result<> compact(EffectGroup& group, Backend& backend);

}  // namespace mote::world
