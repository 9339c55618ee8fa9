#include "effect/writer.hpp"

#include <algorithm>

#include <mote/editing.hpp>

#include "effect/wording.hpp"

namespace mote {
namespace {

using Kind = TomlValue::Kind;
using wording::join;
using wording::quote;

TomlValue scalar(std::string text) {
    return {.scalar = std::move(text)};
}

TomlValue list(std::vector<TomlValue> parts) {
    return {.kind = Kind::list, .parts = std::move(parts)};
}

TomlValue keyed(std::string_view key, TomlValue value) {
    value.key = key;
    return value;
}

/// An unchecked spec may hold a value that has no name.
TomlValue enumerator(std::span<const std::string_view> names, int value) {
    return scalar(value >= 0 && value < std::ssize(names) ? quote(names[value]) : join(value));
}

struct Writer {
    template <class T>
    TomlValue operator()(T* value) const {
        return (*this)(*value);
    }

    TomlValue operator()(bool flag) const { return scalar(flag ? "true" : "false"); }
    TomlValue operator()(std::uint32_t count) const { return scalar(join(count)); }
    // Adding 0 turns -0, which reads back as 0, into 0.
    TomlValue operator()(float number) const { return scalar(join(number + 0.0f)); }
    TomlValue operator()(double number) const { return scalar(join(number + 0.0)); }
    TomlValue operator()(const std::string& text) const { return scalar(quote(text)); }
    TomlValue operator()(const fields::Choice& choice) const {
        return enumerator(choice.names, choice.get());
    }
    TomlValue operator()(glm::vec3 vector) const { return all(vector.x, vector.y, vector.z); }
    TomlValue operator()(CurvePoint point) const { return all(point.at, point.value); }
    TomlValue operator()(GradientStop stop) const { return all(stop.at, stop.color); }

    TomlValue operator()(Color color) const {
        if (const std::string hex = color_to_hex(color); color_from_hex(hex) == color) return (*this)(hex);
        return color.a == 1 ? all(color.r, color.g, color.b) : all(color.r, color.g, color.b, color.a);
    }

    template <class T>
    TomlValue operator()(const Asset<T>& asset) const {
        return (*this)(asset.name);
    }

    template <class T>
    TomlValue operator()(const std::vector<T>& values) const {
        TomlValue result = list({});
        for (const T& value : values) result.parts.push_back((*this)(value));
        return result;
    }

    TomlValue operator()(const Range& range) const { return random_range(range); }

    TomlValue operator()(const ColorRange& range) const {
        if (range.palette.empty()) return random_range(range);
        TomlValue table{.kind = Kind::table, .parts = {keyed("palette", (*this)(range.palette))}};
        if (!range.weights.empty()) table.parts.push_back(keyed("weights", (*this)(range.weights)));
        return table;
    }

    TomlValue operator()(const fields::List& objects) const {
        TomlValue result = list({});
        for (std::size_t i = 0; i < objects.size(); ++i) result.parts.push_back((*this)(objects[i]));
        return result;
    }

    TomlValue operator()(const fields::Object& object) const {
        TomlValue table{.kind = Kind::table};
        for (const fields::Field& field : object.record->fields) {
            if (field.is_absent(object) || !field.applies_to(object)) continue;
            TomlValue& part = table.parts.emplace_back(keyed(field.key, to_toml(field.of(object))));
            // A force or collider is clearer with its type, even the default one.
            const bool names_block = field.key == "type" && object.key != "shape";
            part.is_default = field.is_default(object) && !names_block;
            part.is_block = field.quantity.rule == fields::Quantity::Rule::blocks;
        }
        return table;
    }

    template <class... Values>
    TomlValue all(const Values&... values) const {
        return list({(*this)(values)...});
    }

    template <class AnyRange>
    TomlValue random_range(const AnyRange& range) const {
        if (range.low == range.high) return (*this)(range.low);
        TomlValue ends = all(range.low, range.high);
        if (range.distribution == Distribution::uniform) return ends;
        const TomlValue name = enumerator(fields::distribution_names, static_cast<int>(range.distribution));
        TomlValue table{.kind = Kind::table, .parts = {keyed("range", ends), keyed("distribution", name)}};
        if (!range.density.empty()) table.parts.push_back(keyed("density", (*this)(range.density)));
        return table;
    }
};

}  // namespace

TomlValue to_toml(const fields::Value& value) {
    return std::visit(Writer{}, value);
}

const TomlValue* TomlValue::find(std::string_view name) const {
    const auto found = std::ranges::find(parts, name, &TomlValue::key);
    return found == parts.end() ? nullptr : &*found;
}

const TomlValue& TomlValue::operator[](std::string_view name) const {
    static const TomlValue blank;
    const TomlValue* part = find(name);
    return part ? *part : blank;
}

std::string TomlValue::text() const {
    constexpr std::size_t longest_line = 80;
    if (kind == Kind::scalar) return scalar;
    std::string line;
    std::string lines;
    for (const TomlValue& part : parts) {
        if (part.is_default) continue;
        const std::string entry = kind == Kind::table ? join(part.key, " = ", part.text()) : part.text();
        line += join(line.empty() ? "" : ", ", entry);
        lines += join("    ", entry, ",\n");
    }
    if (kind == Kind::table) return line.empty() ? "{}" : join("{ ", line, " }");
    return line.size() <= longest_line ? join("[", line, "]") : join("[\n", lines, "]");
}

std::string TomlValue::section(const std::string& header, const std::string& name) const {
    std::string keys = header.empty() ? "" : header + '\n';
    std::string inner;
    for (const TomlValue& part : parts) {
        if (part.is_default) continue;
        if (part.is_block) {
            inner += part.blocks(join(name, name.empty() ? "" : ".", part.key));
        } else {
            keys += join(part.key, " = ", part.text(), "\n");
        }
    }
    return keys + inner;
}

std::string TomlValue::blocks(const std::string& name) const {
    if (kind == Kind::table) return section(join("\n[", name, "]"), name);
    std::string result;
    for (const TomlValue& part : parts) result += part.section(join("\n[[", name, "]]"), name);
    return result;
}

}  // namespace mote
