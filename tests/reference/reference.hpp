#pragma once

// What is generated from the description of an effect's fields.

#include <string>
#include <vector>

#include "effect/fields.hpp"

namespace mote::reference {

/// One default object of each record, owners first. They live in `spec`.
std::vector<fields::Object> all_records(EffectSpec& spec);

/// The tables of docs/effects.md.
std::string page();

/// docs/effect.schema.json.
std::string schema();

}  // namespace mote::reference
