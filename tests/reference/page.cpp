#include <algorithm>

#include <mote/limits.hpp>

#include "effect/wording.hpp"
#include "reference.hpp"

namespace mote::reference {
namespace {

using fields::Quantity;
using wording::join;

std::string title(std::string_view name) {
    return join(std::string(1, static_cast<char>(name.front() - 'a' + 'A')), name.substr(1));
}

std::string link(const fields::Record& record) {
    return join("[", record.name, "](#", record.name, ")");
}

/// Words in double quotes become code.
std::string as_code(std::string text) {
    std::ranges::replace(text, '"', '`');
    return text;
}

std::string range(const Quantity& quantity) {
    if (quantity.high != limits::magnitude) return " " + quantity.range();
    std::string unit = quantity.unit.empty() ? "" : join(" (", quantity.unit, ")");
    if (quantity.low < 0) return unit;
    return join(quantity.rule == Quantity::Rule::or_zero ? " 0, or" : "", " from ",
                static_cast<float>(quantity.low), unit);
}

std::string kind(const fields::Value& value, const Quantity& quantity) {
    const bool refers = quantity.rule == Quantity::Rule::emitter;
    return std::visit(
        fields::Overloaded{
            [](bool*) { return join("`true` or `false`"); },
            [&](std::uint32_t*) { return join("whole number", range(quantity)); },
            [&](std::floating_point auto*) { return join("number", range(quantity)); },
            [&](std::string*) { return join(refers ? "an emitter's name" : "text"); },
            [](fields::Names*) { return join("list of emitters' names"); },
            [](const fields::Choice& choice) { return as_code(wording::one_of(choice.names)); },
            [&](glm::vec3*) {
                return quantity.rule == Quantity::Rule::direction ? "direction"
                                                                  : join("vector", range(quantity));
            },
            [](Color*) { return join("colour"); },
            [&](Curve*) { return join("curve over ", quantity.along); },
            [&](Gradient*) { return join("gradient over ", quantity.along); },
            [&](Range*) { return join("random number", range(quantity)); },
            [](ColorRange*) { return join("random colour"); },
            [](Asset<Mesh>*) { return join("path, ", as_code(wording::one_of(fields::built_in_meshes))); },
            [](Asset<Image>*) { return join("path"); },
            [](const fields::Object& object) { return link(*object.record); },
            [&](const fields::List& list) {
                return join("list of ", link(*list.record), ", up to ", quantity.high);
            },
        },
        value);
}

std::string row(const fields::Field& field, const fields::Object& object) {
    std::string initial = default_of(field, object).value_or("");
    // A burst's count has no valid default.
    if (initial == "0" && field.quantity.low > 0 && field.quantity.rule != Quantity::Rule::or_zero) {
        initial = "required";
    } else {
        initial = initial.empty() || initial == "[]" || initial == "\"\"" ? "" : join("`", initial, "`");
    }

    std::string help = join(field.help, as_code(only_for(field, object)));
    if (field.condition.met) help += join(" Refused ", field.condition.text, ".");
    return join("| `", field.key, "` | ", kind(field.of(object), field.quantity), " | ", initial, " | ", help,
                " |\n");
}

std::string tables(const fields::Object& object) {
    constexpr std::string_view head = "\n| Key | Value | Default | Meaning |\n| --- | --- | --- | --- |\n";
    const fields::Record& record = *object.record;
    std::string text = join("\n## ", title(record.name), "\n\n", record.help, "\n", head);
    for (const fields::Field& field : record.fields) {
        for (const fields::Section& section : record.sections) {
            if (section.first_key == field.key) text += join("\n### ", section.title, "\n", head);
        }
        text += row(field, object);
    }
    return text;
}

std::string limits_table() {
    const auto mebibytes = [](std::uint32_t bytes) { return join(bytes >> 20U, " MiB"); };
    const std::pair<std::string_view, std::string> rows[] = {
        {"Any number with no other limit, of either sign", join(limits::magnitude)},
        {"An effect file", mebibytes(limits::effect_bytes)},
        {"Brackets within brackets, or parts of a dotted key", join(limits::nesting)},
        {"Dotted keys, such as `shape.radius`", join(limits::dotted_keys)},
        {"A name; a path", join(limits::name_bytes, " bytes; ", limits::path_bytes, " bytes")},
        {"Points of a curve or gradient", join(limits::curve_points)},
        {"Colours in a palette", join(limits::palette_colors)},
        {"Sub-emitters of an emitter, all four kinds together", join(limits::sub_emitters)},
        {"Emitters in a line from parent to child", join(limits::generations)},
        {"Descendants of one particle, if every firing happens", join(limits::fan_out)},
        {"A particle's life with those of its descendants and trails", join(limits::lifetime, " s")},
        {"Births a second from a rate and its curve, a repeating burst or a chain", join(limits::rate)},
        {"The product of inherited colours and brightnesses", join(limits::magnitude)},
        {"An image or mesh file", mebibytes(limits::asset_bytes)},
        {"All of an effect's images and meshes, decoded", mebibytes(limits::decoded_bytes)},
        {"An image's width or height", join(limits::image_side, " pixels")},
        {"A mesh; one of its faces",
         join(limits::mesh_triangles, " triangles; ", limits::face_corners, " corners")},
    };
    std::string text =
        "\n## Limits\n\nPast a limit, the effect is refused with a message that names it.\n\n| What | Limit "
        "|\n| --- | --- |\n";
    for (const auto& [what, limit] : rows) text += join("| ", what, " | ", limit, " |\n");
    return text;
}

}  // namespace

std::string page() {
    EffectSpec spec;
    std::string text;
    for (const fields::Object& object : all_records(spec)) text += tables(object);
    return text + limits_table();
}

}  // namespace mote::reference
