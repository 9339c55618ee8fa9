#pragma once

// What is generated from the description of an effect's fields.

#include <optional>
#include <string>
#include <vector>

#include <mote/fields.hpp>

namespace mote::reference {

/// One default object of each record, owners first. They live in `spec`.
std::vector<fields::Object> all_records(EffectSpec& spec);

/// In TOML. An optional field, a record and a list of records have none.
std::optional<std::string> default_of(const fields::Field& field, const fields::Object& object);

/// ` Only for "disc" or "ring".`, or nothing for a field that every type has.
std::string only_for(const fields::Field& field, const fields::Object& object);

/// The tables of docs/effects.md.
std::string page();

/// docs/effect.schema.json.
std::string schema();

}  // namespace mote::reference
