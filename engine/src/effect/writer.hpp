#pragma once

#include <string>
#include <vector>

#include <mote/fields.hpp>

namespace mote {

/// A value as Mote would write it in TOML.
struct TomlValue {
    enum class Kind { scalar, list, table };

    Kind kind = Kind::scalar;
    std::string scalar;
    std::vector<TomlValue> parts;  ///< A table has one for each key that it may have.
    std::string_view key;          ///< Within a table.
    bool is_default = false;       ///< It need not be written.
    bool is_block = false;         ///< It goes under [headers] of its own.

    const TomlValue* find(std::string_view name) const;
    /// A blank for a key that it lacks.
    const TomlValue& operator[](std::string_view name) const;

    /// What follows `key = `. Only a long list takes several lines.
    std::string text() const;

    /// A table's lines, after `header` if there is one. `name` is its dotted name, or empty for the effect.
    std::string section(const std::string& header, const std::string& name) const;

    /// A block's tables with their headers, each after an empty line.
    std::string blocks(const std::string& name) const;

    bool operator==(const TomlValue&) const = default;
};

TomlValue to_toml(const fields::Value& value);

}  // namespace mote
