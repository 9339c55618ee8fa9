// A JSON Schema (draft 7). It holds each value's form and range; what lies between values is left to the
// checks.

#include <mote/limits.hpp>

#include "effect/assets.hpp"
#include "effect/writer.hpp"
#include "reference.hpp"

namespace mote::reference {
namespace {

using fields::Quantity;
using wording::join;
using wording::quote;

constexpr Quantity factor{.high = limits::magnitude};

// Each function gives the members of a schema, without its braces.

std::string refer(std::string_view name) {
    return join(R"("allOf": [{"$ref": "#/definitions/)", name, R"("}])");
}

std::string quoted_list(std::span<const std::string_view> names) {
    std::string list;
    for (const std::string_view name : names) list += join(list.empty() ? "" : ", ", quote(name));
    return join("[", list, "]");
}

std::string either(std::initializer_list<std::string> forms) {
    std::string list;
    for (const std::string& form : forms) list += join(list.empty() ? "{" : ", {", form, "}");
    return join(R"("anyOf": [)", list, "]");
}

std::string number(const Quantity& quantity, std::string_view type = "number") {
    const std::string bounded =
        join(R"("type": ")", type, R"(", "minimum": )", static_cast<float>(quantity.low), R"(, "maximum": )",
             static_cast<float>(quantity.high));
    return quantity.rule == Quantity::Rule::or_zero ? either({R"("const": 0)", bounded}) : bounded;
}

std::string array(const std::string& item, double least, double most) {
    return join(R"("type": "array", "minItems": )", least, R"(, "maxItems": )", most, R"(, "items": {)", item,
                "}");
}

std::string points(const Quantity& quantity, const std::string& value) {
    const std::string pair = join(R"("type": "array", "minItems": 2, "maxItems": 2, "items": [{)",
                                  number({.high = quantity.end}), "}, {", value, "}]");
    return array(pair, 0, limits::curve_points);
}

std::string drawn(const std::string& value, const std::string& more_keys = {}) {
    const std::string ends = array(value, 2, 2);
    return either({value, ends,
                   join(R"("type": "object", "additionalProperties": false, "properties": {"range": {)", ends,
                        R"(}, "distribution": {"enum": )", quoted_list(fields::distribution_names),
                        R"(}, "density": {)", points(fields::density, number(factor)), "}", more_keys, "}")});
}

std::string form(const fields::Value& value, const Quantity& quantity) {
    const auto text = [] { return join(R"("type": "string")"); };
    const std::string color = refer("color");
    return std::visit(
        fields::Cases{
            [](bool*) { return join(R"("type": "boolean")"); },
            [&](std::uint32_t*) { return number(quantity, "integer"); },
            [&](std::floating_point auto*) { return number(quantity); },
            [&](std::string*) { return text(); },
            [&](fields::Names*) { return array(text(), 0, limits::emitters); },
            [](const fields::Choice& choice) { return join(R"("enum": )", quoted_list(choice.names)); },
            [&](glm::vec3*) { return array(number(quantity), 3, 3); },
            [&](Color*) { return refer("color"); },
            [&](Curve*) { return points(quantity, number(factor)); },
            [&](Gradient*) { return points(quantity, color); },
            [&](Range*) { return drawn(number(quantity)); },
            [&](ColorRange*) {
                return drawn(
                    color, join(R"(, "palette": {)", array(color, 1, limits::palette_colors),
                                R"(}, "weights": {)", array(number(factor), 0, limits::palette_colors), "}"));
            },
            [&](Asset<Mesh>*) { return either({join(R"("enum": )", quoted_list(built_in_meshes)), text()}); },
            [&](Asset<Image>*) { return text(); },
            [](const fields::Object& object) { return refer(object.record->name); },
            [&](const fields::List& list) { return array(refer(list.record->name), 0, quantity.high); },
        },
        value);
}

std::string property(const fields::Field& field, const fields::Object& object) {
    const fields::Value value = field.of(object);
    std::string help(field.help);
    if (!field.quantity.unit.empty()) help += join(" (", field.quantity.unit, ")");
    if (field.condition.types != fields::Condition{}.types)
        help += join(" Only for ", object.record->types_of(field), ".");
    const bool nested =
        std::holds_alternative<fields::Object>(value) || std::holds_alternative<fields::List>(value);
    // TOML and JSON spell every such default alike.
    const std::string initial =
        nested || field.member.optional ? "" : join(R"("default": )", to_written(value).text(), ", ");
    return join(quote(field.key), R"(: {"description": )", quote(help), ", ", initial,
                form(value, field.quantity), "}");
}

std::string definition(const fields::Object& object) {
    const bool is_root = object.key.empty();
    std::string properties =
        is_root
            ? join("\n        ", R"("format": {"description": "The version of the file format.", "const": )",
                   fields::format, "}")
            : "";
    for (const fields::Field& field : object.record->fields) {
        properties += join(properties.empty() ? "" : ",", "\n        ", property(field, object));
    }
    return join("    ", quote(object.record->name), ": {\n", R"(      "description": )",
                quote(object.record->help), ",\n", R"(      "type": "object",)", "\n",
                R"(      "additionalProperties": false,)", "\n", R"(      "properties": {)", properties,
                "\n      }\n    },\n");
}

}  // namespace

std::string schema() {
    std::string text = R"({
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "Mote effect",
  "allOf": [{"$ref": "#/definitions/effect"}],
  "definitions": {
)";
    EffectSpec spec;
    for (const fields::Object& object : all_records(spec)) text += definition(object);
    const std::string hex =
        R"re("type": "string", "pattern": "^#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$")re";
    return join(text, R"(    "color": {)", either({hex, array(number(factor), 3, 4)}), "}\n  }\n}\n");
}

}  // namespace mote::reference
