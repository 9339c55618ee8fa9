#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "effect/toml.hpp"

namespace mote {

/// Finds where the nodes of a parsed TOML text stand in it, in bytes. The text ends with a line break.
class SourceText {
public:
    /// How a table or list is spelt.
    enum class Style {
        value,   ///< After `key = `, or within such a value.
        header,  ///< Under [name] or [[name]].
        dotted,  ///< As `name.key = ...`.
    };

    explicit SourceText(std::string_view text);

    std::string_view slice(std::size_t begin, std::size_t end) const {
        return text_.substr(begin, end - begin);
    }
    std::size_t size() const { return text_.size(); }

    Style style(const toml::node& node) const;
    std::size_t begin(const toml::node& node) const { return offset(node.source().begin); }
    /// The first character from `offset` on that is no space or comma.
    std::size_t next_entry(std::size_t offset) const { return text_.find_first_not_of(" \t,", offset); }
    /// For a node in Style::value.
    std::size_t end(const toml::node& value) const;

    /// A string of several lines counts as part of the line on which it opens.
    std::size_t line_begin(std::size_t offset) const;
    /// Just past the line break.
    std::size_t line_end(std::size_t offset) const { return text_.find('\n', offset) + 1; }

    /// The header's line, or the comments right above it, unless those open the file.
    std::size_t section_begin(const toml::table& table) const;
    /// The start of the empty lines above `line`.
    std::size_t over_empty_lines(std::size_t line) const;
    /// The end of the last `key = value` line of a node, not counting tables under headers of their own.
    std::size_t keys_end(const toml::node& node) const;
    /// The end of a header's own keys and of the comments right below them.
    std::size_t section_end(const toml::table& table) const;
    /// The end of the last section within a node in Style::header.
    std::size_t block_end(const toml::node& node) const;
    /// Adds the beginning and end of each section within `node`, with the empty lines above it.
    void add_sections(const toml::node& node, std::map<std::size_t, std::size_t>& sections) const;

private:
    std::size_t offset(toml::source_position position) const;
    /// The first character of the line that begins there, after any indent; 0 at the end of the text.
    char first_character(std::size_t line) const;

    std::string_view text_;
    std::vector<std::size_t> code_points_;  ///< The offset of each code point.
    std::vector<std::size_t> lines_;        ///< The first code point of each line.
    std::vector<std::size_t> line_begins_;  ///< The offset of each line that does not begin within a string.
};

}  // namespace mote
