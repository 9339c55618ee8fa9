#pragma once

#include "world/effect_group.hpp"

namespace mote::world {

/// Hot reload: gives a group another effect. Its particles stay if their storage can, and otherwise its
/// instances restart and seek to where they were.
Result<> reload(EffectGroup& group, Effect effect, Backend& backend);

}  // namespace mote::world
