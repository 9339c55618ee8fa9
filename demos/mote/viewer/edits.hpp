#pragma once

// Edits that reach beyond one field, so that one click leaves a working effect.

#include <string>

#include <mote/effect_spec.hpp>

namespace mote::viewer {

void add_emitter(EffectSpec& spec);
/// The copy comes right after it, under a new name.
void duplicate_emitter(EffectSpec& spec, std::size_t index);
/// With the sub-emitters, transitions and parameters that depend on it.
void remove_emitter(EffectSpec& spec, std::size_t index);
/// What referred to it still does. An empty name is refused while anything does, and so is another's.
void rename_emitter(EffectSpec& spec, std::size_t index, const std::string& name);

/// Fills in what a new entry or a new type cannot do without, such as a burst's count or a form's mesh.
void fill_blanks(EffectSpec& spec);

}  // namespace mote::viewer
