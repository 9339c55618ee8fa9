#pragma once

// Valid effects for property tests. Link mote_generated_effects.

#include <ostream>

#include <rapidcheck/Gen.h>

#include <mote/effect_spec.hpp>

namespace mote {

/// Shows a failing effect as a file. RapidCheck and GoogleTest find it by its name.
std::ostream& operator<<(std::ostream& stream, const EffectSpec& spec);

}  // namespace mote

namespace mote::test {

/// Which modules may appear. Each one that is allowed appears in some effects and not in others.
struct Modules {
    bool forces = true;  ///< With the speed limit. Without these and colliders, paths have a closed form.
    bool colliders = true;
    bool sub_emitters = true;
    bool strips = true;  ///< Trails and ribbons.
    bool chains = true;
    bool capacity = true;  ///< The only module that drops births.
    /// A quarter of all lengths, speeds, forces, times and colours lie at a limit, at 0 or barely off it.
    bool extreme = false;
};

/// One to four emitters, named "e0" and on, which in a few seconds make some thousands of particles at most.
/// Meshes are built-in ones and there are no textures, so make_effect needs no file.
rc::Gen<EffectSpec> any_effect(const Modules& modules = {});

/// Likewise, for the host's own.
rc::Gen<Force> any_force(bool extreme = false);
rc::Gen<Collider> any_collider(bool extreme = false);

}  // namespace mote::test
