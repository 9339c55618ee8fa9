// What the page and the schema both say of the records.

#include <algorithm>

#include "effect/wording.hpp"
#include "effect/writer.hpp"
#include "reference.hpp"

namespace mote::reference {
namespace {

void collect(const fields::Object& object, std::vector<fields::Object>& objects) {
    if (std::ranges::count(objects, object.record, &fields::Object::record) != 0) return;
    objects.push_back(object);
    for (const fields::Field& field : object.record->fields) {
        if (field.is_optional()) {
            // Looking at an optional fills it, so only a table is left that way.
            if (!std::holds_alternative<fields::Object>(field.of(object))) field.reset(object);
            if (field.is_absent(object)) continue;
        }
        const fields::Value value = field.of(object);
        if (const auto* inner = std::get_if<fields::Object>(&value)) collect(*inner, objects);
        if (const auto* list = std::get_if<fields::List>(&value)) collect(list->append(), objects);
    }
}

}  // namespace

std::vector<fields::Object> all_records(EffectSpec& spec) {
    std::vector<fields::Object> objects;
    collect(fields::describe(spec), objects);
    return objects;
}

std::optional<std::string> default_of(const fields::Field& field, const fields::Object& object) {
    const TomlValue value = to_toml(field.of(object));
    const bool holds_records =
        value.kind == TomlValue::Kind::table || std::holds_alternative<fields::List>(field.of(object));
    return holds_records || field.is_optional() ? std::nullopt : std::optional(value.text());
}

std::string only_for(const fields::Field& field, const fields::Object& object) {
    if (field.condition.types == fields::Condition{}.types) return {};
    return wording::join(" Only for ", object.record->types_of(field), ".");
}

}  // namespace mote::reference
