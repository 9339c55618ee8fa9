#include "effect/source_text.hpp"

#include <algorithm>

namespace mote {

SourceText::SourceText(std::string_view text) : text_(text), lines_{0}, line_begins_{0} {
    for (std::size_t i = 0; i < text.size(); ++i) {
        if ((static_cast<unsigned char>(text[i]) & 0xC0U) != 0x80) code_points_.push_back(i);
        if (text[i] == '\n') lines_.push_back(code_points_.size());
    }
    for (std::size_t i = 0; i < text.size(); i += token_length(text.substr(i))) {
        if (text[i] == '\n') line_begins_.push_back(i + 1);
    }
}

std::size_t SourceText::offset(toml::source_position position) const {
    return code_points_.at(lines_.at(position.line - 1) + position.column - 1);
}

SourceText::Style SourceText::style(const toml::node& node) const {
    const char first = text_[begin(node)];
    if (node.is_table()) return first == '{' ? Style::value : first == '[' ? Style::header : Style::dotted;
    const toml::array* list = node.as_array();
    return list && !list->empty() && list->front().is_table() ? style(list->front()) : Style::value;
}

std::size_t SourceText::end(const toml::node& value) const {
    std::size_t at = begin(value);
    if (value.is_number() || value.is_boolean()) return text_.find_first_of(" \t\r\n,]}#", at);
    int depth = 0;
    do {
        if (text_[at] == '[' || text_[at] == '{') ++depth;
        if (text_[at] == ']' || text_[at] == '}') --depth;
        at += token_length(text_.substr(at));
    } while (depth > 0);
    return at;
}

std::size_t SourceText::line_begin(std::size_t offset) const {
    return *std::prev(std::ranges::upper_bound(line_begins_, offset));
}

char SourceText::first_character(std::size_t line) const {
    return line < text_.size() ? text_[text_.find_first_not_of(" \t\r", line)] : '\0';
}

std::size_t SourceText::section_begin(const toml::table& table) const {
    const std::size_t header = line_begin(begin(table));
    std::size_t line = header;
    while (line > 0 && first_character(line_begin(line - 1)) == '#') line = line_begin(line - 1);
    return line == 0 ? header : line;
}

std::size_t SourceText::over_empty_lines(std::size_t line) const {
    while (line > 0 && first_character(line_begin(line - 1)) == '\n') line = line_begin(line - 1);
    return line;
}

std::size_t SourceText::keys_end(const toml::node& node) const {
    if (style(node) == Style::value) return line_end(end(node));
    std::size_t last = line_end(begin(node));
    for (const auto& [key, inner] : *node.as_table()) {
        if (style(inner) != Style::header) last = std::max(last, keys_end(inner));
    }
    return last;
}

std::size_t SourceText::section_end(const toml::table& table) const {
    const std::size_t keys = keys_end(table);
    std::size_t line = keys;
    while (first_character(line) == '#') line = line_end(line);
    return first_character(line) == '[' ? keys : line;
}

std::size_t SourceText::block_end(const toml::node& node) const {
    if (const toml::array* list = node.as_array()) return block_end(list->back());
    std::size_t last = section_end(*node.as_table());
    for (const auto& [key, inner] : *node.as_table()) {
        if (style(inner) == Style::header) last = std::max(last, block_end(inner));
    }
    return last;
}

void SourceText::add_sections(const toml::node& node, std::map<std::size_t, std::size_t>& sections) const {
    if (style(node) != Style::header) return;
    if (const toml::table* table = node.as_table()) {
        sections[over_empty_lines(section_begin(*table))] = section_end(*table);
        for (const auto& [key, inner] : *table) add_sections(inner, sections);
    } else {
        for (const toml::node& entry : *node.as_array()) add_sections(entry, sections);
    }
}

}  // namespace mote
