// A JSON Schema (draft 7). It holds each value's form and range; what lies between values is left to the
// checks.

#include <nlohmann/json.hpp>

#include <mote/limits.hpp>

#include "effect/wording.hpp"
#include "reference.hpp"

namespace mote::reference {
namespace {

using fields::Quantity;
using wording::join;
using Json = nlohmann::ordered_json;

constexpr Quantity factor{.high = limits::magnitude};

/// Draft 7 ignores whatever stands beside a "$ref", hence the "allOf".
Json refer(std::string_view name) {
    const Json reference{{"$ref", join("#/definitions/", name)}};
    return {{"allOf", Json::array({reference})}};
}

Json either(const Json::array_t& forms) {
    return {{"anyOf", forms}};
}

Json one_of(std::span<const std::string_view> words) {
    return {{"enum", words}};
}

Json number(const Quantity& quantity, std::string_view type = "number") {
    // As a file spells it: 0.0001, not the double nearest to that float.
    const auto spelt = [](double limit) { return Json::parse(join(static_cast<float>(limit))); };
    const Json bounded{{"type", type}, {"minimum", spelt(quantity.low)}, {"maximum", spelt(quantity.high)}};
    return quantity.rule == Quantity::Rule::or_zero ? either({{{"const", 0}}, bounded}) : bounded;
}

/// `items` is one schema for every item, or an array with one for each.
Json array(const Json& items, std::uint32_t least, std::uint32_t most) {
    return {{"type", "array"}, {"minItems", least}, {"maxItems", most}, {"items", items}};
}

Json table(const Json& properties) {
    return {{"type", "object"}, {"additionalProperties", false}, {"properties", properties}};
}

Json points(const Quantity& quantity, const Json& value) {
    return array(array(Json::array({number({.high = quantity.end}), value}), 2, 2), 0, limits::curve_points);
}

Json drawn(const Json& value, const Json& more_keys = Json::object()) {
    const Json ends = array(value, 2, 2);
    Json keys{{"range", ends},
              {"distribution", one_of(fields::distribution_names)},
              {"density", points(fields::density, number(factor))}};
    keys.update(more_keys);
    return either({value, ends, table(keys)});
}

Json form(const fields::Value& value, const Quantity& quantity) {
    const Json text{{"type", "string"}};
    const Json color = refer("color");
    return std::visit(
        fields::Overloaded{
            [](bool*) { return Json{{"type", "boolean"}}; },
            [&](std::uint32_t*) { return number(quantity, "integer"); },
            [&](std::floating_point auto*) { return number(quantity); },
            [&](std::string*) { return Json(text); },
            [&](fields::Names*) { return array(text, 0, limits::emitters); },
            [](const fields::Choice& choice) { return one_of(choice.names); },
            [&](glm::vec3*) { return array(number(quantity), 3, 3); },
            [&](Color*) { return refer("color"); },
            [&](Curve*) { return points(quantity, number(factor)); },
            [&](Gradient*) { return points(quantity, color); },
            [&](Range*) { return drawn(number(quantity)); },
            [&](ColorRange*) {
                return drawn(color, {{"palette", array(color, 1, limits::palette_colors)},
                                     {"weights", array(number(factor), 0, limits::palette_colors)}});
            },
            [&](Asset<Mesh>*) { return either({one_of(fields::built_in_meshes), text}); },
            [&](Asset<Image>*) { return Json(text); },
            [](const fields::Object& object) { return refer(object.record->name); },
            [&](const fields::List& list) {
                return array(refer(list.record->name), 0, static_cast<std::uint32_t>(quantity.high));
            },
        },
        value);
}

Json property(const fields::Field& field, const fields::Object& object) {
    std::string help(field.help);
    if (!field.quantity.unit.empty()) help += join(" (", field.quantity.unit, ")");
    Json result{{"description", help + only_for(field, object)}};
    // TOML and JSON spell every such default alike.
    if (const auto initial = default_of(field, object)) result["default"] = Json::parse(*initial);
    result.update(form(field.of(object), field.quantity));
    return result;
}

Json definition(const fields::Object& object) {
    Json properties;
    if (object.key.empty())
        properties["format"] = {{"description", "The version of the file format."},
                                {"const", fields::format_version}};
    for (const fields::Field& field : object.record->fields) properties[field.key] = property(field, object);
    Json result{{"description", object.record->help}};
    result.update(table(properties));
    return result;
}

}  // namespace

std::string schema() {
    Json result{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "Mote effect"}};
    result.update(refer("effect"));
    Json& definitions = result["definitions"];
    EffectSpec spec;
    for (const fields::Object& object : all_records(spec))
        definitions[object.record->name] = definition(object);
    const Json hex{{"type", "string"}, {"pattern", "^#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$"}};
    definitions["color"] = either({hex, array(number(factor), 3, 4)});
    return result.dump(2) + '\n';
}

}  // namespace mote::reference
