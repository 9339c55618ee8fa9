// toml++ forgets comments and order, so a file is saved by replacing ranges of its own text.

#include "effect/splice.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <tuple>

#include "effect/files.hpp"
#include "effect/pairing.hpp"
#include "effect/source_text.hpp"
#include "effect/wording.hpp"

namespace mote {
namespace {

using Kind = TomlValue::Kind;
using Style = SourceText::Style;
using wording::join;

class Splicer {
public:
    explicit Splicer(std::string_view text) : source_(text) {}

    std::string run(const toml::table& root, const TomlValue& before, const TomlValue& after) && {
        edit_section(root, before, after, {}, {});
        std::string result;
        std::size_t done = 0;
        for (const Edit& edit : edits_) {
            result.append(source_.slice(done, std::max(done, edit.begin))).append(edit.text);
            done = std::max(done, edit.end);
        }
        return result.append(source_.slice(done, source_.size()));
    }

private:
    /// Of insertions at one place, keys must precede the next header, and an emitter's blocks the next
    /// emitter.
    enum class Rank { key, inner_block, outer_block };

    struct Edit {
        std::size_t begin;
        std::size_t end;
        std::string text;
        Rank rank = Rank::key;

        bool operator<(const Edit& other) const {
            return std::tie(begin, end, rank) < std::tie(other.begin, other.end, other.rank);
        }
    };

    /// An entry between brackets or braces.
    struct Entry {
        std::size_t begin;
        std::size_t end;
        bool kept = false;
        std::vector<std::string> followers;  ///< New entries that come right after it.
    };

    /// A key whose value was changed stays, with its comment, unless nothing is left of it.
    static bool is_gone(const TomlValue& before, const TomlValue* after) {
        if (!after) return true;
        const std::string text = after->is_default && before != *after ? after->text() : "";
        return text == "[]" || text == "\"\"" || text == "{}";
    }

    static bool still_has_keys(const TomlValue& before, const TomlValue& after) {
        return before.kind == Kind::table && after.kind == Kind::table && after.text() != "{}";
    }

    void insert_block(std::size_t at, const std::string& name, std::string text) {
        edits_.insert({at, at, std::move(text),
                       name.find('.') == std::string::npos ? Rank::outer_block : Rank::inner_block});
    }

    void remove(const toml::node& node) {
        const Style style = source_.style(node);
        if (style == Style::value) {
            edits_.insert({source_.line_begin(source_.begin(node)), source_.keys_end(node)});
        } else if (const toml::table* table = node.as_table()) {
            if (style == Style::header) {
                edits_.insert(
                    {source_.over_empty_lines(source_.section_begin(*table)), source_.section_end(*table)});
            }
            for (const auto& [key, inner] : *table) remove(inner);
        } else {
            for (const toml::node& entry : *node.as_array()) remove(entry);
        }
    }

    /// The effect itself, a table under a header, or with a `prefix`, one of dotted keys.
    void edit_section(const toml::table& table, const TomlValue& before, const TomlValue& after,
                      const std::string& name, const std::string& prefix) {
        for (const auto& [key, node] : table) {
            if (key != "format" && is_gone(before[key], after.find(key))) remove(node);
        }
        // A new key goes after the nearest one that precedes it in the description.
        std::size_t anchor =
            prefix.empty() ? source_.line_end(source_.begin(table)) : source_.keys_end(table);
        for (const TomlValue& part : after.parts) {
            const std::string inner = join(name, name.empty() ? "" : ".", part.key);
            const toml::node* node = table.get(part.key);
            const TomlValue& old = before[part.key];
            if (node && source_.style(*node) != Style::header) anchor = source_.keys_end(*node);
            if (node && (is_gone(old, &part) || edit_in_place(*node, old, part, inner))) continue;
            if (node) remove(*node);
            if (part.is_default) continue;
            if (part.is_block) {
                insert_block(name.empty() ? source_.size() : source_.block_end(table), inner,
                             part.blocks(inner));
            } else {
                edits_.insert({anchor, anchor, join(prefix, part.key, " = ", part.text(), "\n")});
            }
        }
    }

    /// False when the node is spelt in a way that cannot hold the new value.
    bool edit_in_place(const toml::node& node, const TomlValue& before, const TomlValue& after,
                       const std::string& name) {
        const Style style = source_.style(node);
        if (before == after) return true;
        if (style == Style::value) {
            edit_value(node, before, after);
        } else if (const toml::array* list = node.as_array()) {
            edit_blocks(*list, before, after, name);
        } else if (still_has_keys(before, after)) {
            edit_section(*node.as_table(), before, after, name,
                         style == Style::dotted ? join(after.key, ".") : "");
        } else {
            return false;
        }
        return true;
    }

    void edit_blocks(const toml::array& list, const TomlValue& before, const TomlValue& after,
                     const std::string& name) {
        const Origins origins = pair_in_order(before.parts, after.parts);
        for (std::size_t i = 0; i < list.size(); ++i) {
            if (std::ranges::count(origins, std::optional(i)) == 0) remove(list[i]);
        }
        std::size_t anchor = source_.over_empty_lines(source_.section_begin(*list.front().as_table()));
        for (std::size_t i = 0; i < origins.size(); ++i) {
            if (origins[i]) {
                const toml::table& table = *list[*origins[i]].as_table();
                edit_section(table, before.parts[*origins[i]], after.parts[i], name, {});
                anchor = source_.block_end(table);
            } else {
                insert_block(anchor, name, after.parts[i].section(join("\n[[", name, "]]"), name));
            }
        }
    }

    void edit_value(const toml::node& node, const TomlValue& before, const TomlValue& after) {
        if (before == after) return;
        const toml::array* list = node.as_array();
        const toml::table* table = node.as_table();
        const auto both = [&](Kind kind) { return before.kind == kind && after.kind == kind; };
        const bool blank = source_.end(node) == source_.begin(node) + 2;  // Better laid out afresh.
        if (list && both(Kind::list) && !blank && list->size() == before.parts.size()) {
            edit_list(*list, before, after);
        } else if (table && both(Kind::table)) {
            edit_inline_table(*table, before, after);
        } else {
            edits_.insert({source_.begin(node), source_.end(node), after.text()});
        }
    }

    /// The opening bracket, which new entries can follow too.
    Entry opener(const toml::node& node) const {
        return {source_.begin(node), source_.begin(node) + 1, true};
    }

    void edit_list(const toml::array& list, const TomlValue& before, const TomlValue& after) {
        std::vector entries{opener(list)};
        for (const toml::node& node : list) entries.push_back({source_.begin(node), source_.end(node)});
        const Origins origins = pair_in_order(before.parts, after.parts);
        Entry* last = &entries.front();
        for (std::size_t i = 0; i < origins.size(); ++i) {
            if (origins[i]) {
                edit_value(list[*origins[i]], before.parts[*origins[i]], after.parts[i]);
                last = &entries[*origins[i] + 1];
                last->kept = true;
            } else {
                last->followers.push_back(after.parts[i].text());
            }
        }
        edit_gaps(list, std::move(entries));
    }

    /// Adds the entry of a key between braces, or those of its dotted keys. They do not know their `begin`
    /// yet.
    void add_entries(const toml::node& node, bool kept, std::vector<Entry>& entries) const {
        if (source_.style(node) == Style::value)
            return entries.push_back({.end = source_.end(node), .kept = kept});
        for (const auto& [key, inner] : *node.as_table()) add_entries(inner, kept, entries);
    }

    /// As edit_section, between braces. A new key follows the entry that was kept last.
    void edit_keys(const toml::table& table, const TomlValue& before, const TomlValue& after,
                   const std::string& prefix, std::vector<Entry>& entries) {
        for (const auto& [key, node] : table) {
            if (is_gone(before[key], after.find(key))) add_entries(node, false, entries);
        }
        for (const TomlValue& part : after.parts) {
            const toml::node* node = table.get(part.key);
            const TomlValue& old = before[part.key];
            if (node && is_gone(old, &part)) continue;
            if (node && (old == part || source_.style(*node) == Style::value)) {
                edit_value(*node, old, part);
                add_entries(*node, true, entries);
            } else if (node && still_has_keys(old, part)) {
                edit_keys(*node->as_table(), old, part, join(part.key, "."), entries);
            } else {
                if (node) add_entries(*node, false, entries);
                if (part.is_default || old == part) continue;
                Entry& last = *std::ranges::find(entries.rbegin(), entries.rend(), true, &Entry::kept);
                last.followers.push_back(join(prefix, part.key, " = ", part.text()));
            }
        }
    }

    void edit_inline_table(const toml::table& table, const TomlValue& before, const TomlValue& after) {
        std::vector entries{opener(table)};
        edit_keys(table, before, after, {}, entries);
        std::ranges::sort(entries, {}, &Entry::end);
        for (std::size_t i = 1; i < entries.size(); ++i)
            entries[i].begin = source_.next_entry(entries[i - 1].end);
        edit_gaps(table, std::move(entries));
    }

    /// Rewrites the text between two kept entries wherever others come or go there.
    void edit_gaps(const toml::node& node, std::vector<Entry> entries) {
        const std::size_t closer = entries.size();
        entries.push_back({source_.end(node) - 1, source_.end(node), true});
        const auto gap = [&](std::size_t i) { return source_.slice(entries[i].end, entries[i + 1].begin); };
        std::string_view line_break;  // With its indent; empty for a list on one line.
        for (std::size_t i = 0; i < closer && line_break.empty(); ++i) {
            line_break = gap(i).substr(std::min(gap(i).rfind('\n'), gap(i).size()));
        }
        const std::string_view pad = node.is_table() ? " " : "";

        for (std::size_t left = 0, right = 1; right <= closer; ++right) {
            if (!entries[right].kept) continue;
            const Entry& entry = entries[left];
            if (right > left + 1 || !entry.followers.empty()) {
                std::string text;
                if (line_break.empty()) {
                    bool first = left == 0;
                    for (const std::string& follower : entry.followers) {
                        text += join(std::exchange(first, false) ? pad : ", ", follower);
                    }
                    text += first || right == closer ? pad : ", ";
                } else {
                    text = join(left == 0 ? "" : ",", comment_after(gap(left)));
                    for (const std::string& follower : entry.followers)
                        text += join(line_break, follower, ",");
                    const std::string above = comments_before(gap(right - 1));
                    text += !above.empty() ? above : right == closer ? "\n" : line_break;
                }
                edits_.insert({entry.end, entries[right].begin, text});
            }
            left = right;
        }
    }

    /// The comment on a gap's first line, which is about the entry before it.
    static std::string comment_after(std::string_view gap) {
        const std::string_view line = gap.substr(0, gap.find('\n'));
        const std::size_t comment = line.find('#');
        if (comment == std::string_view::npos) return {};
        return std::string(line.substr(line.substr(0, comment).find_last_not_of(" \t") + 1));
    }

    /// A gap's other lines, which are about the entry after it.
    static std::string comments_before(std::string_view gap) {
        std::string lines;
        for (std::size_t i = gap.find('\n'); i < gap.size(); i += token_length(gap.substr(i))) {
            if (gap[i] != ',') lines += gap.substr(i, token_length(gap.substr(i)));
        }
        return lines;
    }

    SourceText source_;
    std::multiset<Edit> edits_;  ///< Those that tie stay in the order in which they were made.
};

/// Puts the [[emitter]] blocks of `text`, each with its comments, in their new order, and `before` likewise.
std::string reorder_emitters(std::string_view text, const toml::table& root, TomlValue& before,
                             const TomlValue& after) {
    const SourceText source(text);
    const toml::array* blocks = root["emitter"].as_array();
    if (!blocks || source.style(*blocks) != Style::header) return std::string(text);
    std::vector<TomlValue>& emitters = std::ranges::find(before.parts, "emitter", &TomlValue::key)->parts;
    const std::vector<TomlValue> unmoved = emitters;
    std::vector<std::size_t> order;
    for (const std::optional<std::size_t> origin : pair_in_any_order(unmoved, after["emitter"].parts)) {
        if (origin) order.push_back(*origin);
    }

    // TOML lets another table stand between an emitter's own. That one must not move with it.
    std::map<std::size_t, std::size_t> others;
    for (const auto& [key, node] : root) {
        if (key != "emitter") source.add_sections(node, others);
    }
    const auto begin = [&](std::size_t i) { return source.section_begin(*(*blocks)[i].as_table()); };
    const auto end = [&](std::size_t i) { return source.block_end((*blocks)[i]); };
    const auto own_and_other = [&](std::size_t i) {
        std::pair<std::string, std::string> parts;
        std::size_t done = begin(i);
        const auto last = others.lower_bound(end(i));
        for (auto other = others.lower_bound(done); other != last; ++other) {
            const auto [from, to] = *other;
            parts.first += source.slice(done, from);
            parts.second += source.slice(from, to);
            done = to;
        }
        parts.first += source.slice(done, end(i));
        return parts;
    };

    std::string result;
    std::size_t done = 0;
    auto next = order.begin();
    for (const std::size_t place : std::set(order.begin(), order.end())) {
        const std::size_t old = *next++;
        if (old == place) continue;
        result +=
            join(source.slice(done, begin(place)), own_and_other(old).first, own_and_other(place).second);
        done = end(place);
        emitters[place] = unmoved[old];
    }
    return result.append(source.slice(done, source.size()));
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (std::size_t at; (at = text.find(from)) != std::string_view::npos;
         text.remove_prefix(at + from.size())) {
        result.append(text.substr(0, at)).append(to);
    }
    return result.append(text);
}

}  // namespace

Result<std::string> splice(std::string_view text, const TomlValue& before, const TomlValue& after) {
    if (before == after) return std::string(text);
    const std::string_view mark = text.starts_with(byte_order_mark) ? byte_order_mark : "";
    std::string plain = replace_all(text.substr(mark.size()), "\r\n", "\n");
    if (!plain.ends_with('\n')) plain += '\n';
    Result<toml::table> root = parse_toml(plain, "effect.toml");
    if (!root) return root.error();
    TomlValue reordered = before;
    plain = reorder_emitters(plain, *root, reordered, after);
    root = parse_toml(plain, "effect.toml");
    if (!root) return root.error();
    const std::string edited = Splicer(plain).run(*root, reordered, after);
    return join(mark,
                text.find("\r\n") != std::string_view::npos ? replace_all(edited, "\n", "\r\n") : edited);
}

}  // namespace mote
