#include "effect/reader.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include <mote/editing.hpp>
#include <mote/limits.hpp>

#include "effect/check.hpp"
#include "effect/toml.hpp"
#include "effect/unicode.hpp"

namespace mote {
namespace {

using fields::Quantity;
using wording::join;
using wording::quote;

constexpr std::size_t most_messages = 1000;

struct Message {
    toml::source_position position;
    std::string text;
    Error::Kind kind = Error::Kind::invalid;

    bool operator<(const Message& other) const { return position < other.position; }
};

std::string found(const toml::node& node) {
    if (const auto* text = node.as_string()) return join("the text ", quote(text->get()));
    if (const auto* list = node.as_array()) return join("a list of ", list->size());
    if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
    if (const auto* whole = node.as_integer()) return join(whole->get());
    if (const auto* real = node.as_floating_point()) return join(real->get());
    return node.is_table() ? "a table" : "a date or time";
}

const toml::array* list_of(const toml::node& node, std::size_t size) {
    const toml::array* list = node.as_array();
    return list && list->size() == size ? list : nullptr;
}

/// Fills a spec from TOML. It checks only the type of a value; check.cpp checks ranges and relations.
class Reader {
public:
    explicit Reader(const toml::table& root) : root_(root) {}

    /// False for a format that this reader does not know, where other messages would only mislead.
    bool read_format() {
        const toml::node* node = root_.get("format");
        const std::optional<double> format = node ? node->value<double>() : fields::format_version;
        if (format == fields::format_version) return true;
        messages_.insert(
            {node->source().begin,
             format > fields::format_version && node->is_integer()
                 ? join("the file has format ", found(*node),
                        ", which needs a newer Mote; this one reads format ", fields::format_version)
                 : join("\"format\" must be ", fields::format_version, ", not ", found(*node))});
        return false;
    }

    void read(const fields::Object& object, const toml::node& node, const Quantity&, const Path& path) {
        const toml::table* table = node.as_table();
        if (!table) {
            return expected(node, path,
                            join("a table such as { ", object.record->fields.front().key, " = ... }"));
        }
        std::vector<std::string_view> keys;
        if (!path.owner) keys.emplace_back("format");
        for (const fields::Field& field : object.record->fields) {
            keys.push_back(field.key);
            if (const toml::node* inner = table->get(field.key)) {
                std::visit([&](const auto& value) { read(value, *inner, field.quantity, path / field.key); },
                           field.of(object));
            }
        }
        refuse_other_keys(*table, keys, path, object.record);
    }

    /// Adds a mistake from the checks, unless it only follows from a value that could not be read.
    void add(const Mistake& mistake) {
        if (is_unread(mistake.path, false) || is_unread(mistake.cause, true)) return;
        std::string path = mistake.path;
        while (!path.empty() && !root_.at_path(path)) {
            // A range of colours may be written without its table.
            const std::size_t range = path.find(".range[");
            path = range != std::string::npos ? path.erase(range, 6) : path.substr(0, owner_length(path));
        }
        const toml::source_position position =
            path.empty() ? toml::source_position{1, 1} : root_.at_path(path).node()->source().begin;
        messages_.insert({position, mistake.message, mistake.kind});
    }

    Result<> report(const std::string& file) {
        if (messages_.empty()) return {};
        Mistakes lines;
        for (const Message& message : messages_) {
            const bool last = lines.size() == most_messages;
            lines.push_back({.path = join(file, ":", message.position.line, ":", message.position.column),
                             .message = last
                                            ? join("and ", messages_.size() - most_messages, " more mistakes")
                                            : message.text,
                             .kind = message.kind});
            if (last) break;
        }
        return to_error(lines);
    }

private:
    static std::size_t owner_length(std::string_view path) {
        const std::size_t last = path.find_last_of(".[");
        return last == std::string_view::npos ? 0 : last;
    }

    /// Whether the value, what holds it or, if asked, a part of it could not be read.
    bool is_unread(std::string path, bool parts) const {
        if (path.empty()) return false;
        const auto next = unread_.lower_bound(path + '[');
        if (parts && next != unread_.end() && next->starts_with(path + '[')) return true;
        for (; !path.empty(); path.resize(owner_length(path))) {
            if (unread_.contains(path)) return true;
        }
        return false;
    }

    void fail(const toml::node& node, const Path& path, std::string message) {
        messages_.insert({node.source().begin, std::move(message)});
        // With one number unread, the whole vector, range or curve is in doubt.
        const Path* value = &path;
        while (value->key.empty() && value->owner) value = value->owner;
        unread_.insert(value->text());
    }

    void expected(const toml::node& node, const Path& path, std::string_view what) {
        fail(node, path,
             join(path.key.empty() ? "an entry of " : "", path.name(), " must be ", what, ", not ",
                  found(node)));
    }

    void refuse_other_keys(const toml::table& table, std::span<const std::string_view> keys, const Path& path,
                           const fields::Record* record = nullptr) {
        for (const auto& [key, node] : table) {
            if (std::ranges::count(keys, key.str()) != 0) continue;
            std::string hint;
            if (messages_.size() < most_messages) {
                hint = misplaced(key.str(), record);
                if (hint.empty()) hint = wording::suggestion(key.str(), keys);
                const std::string_view meant = wording::nearest(key.str(), keys);
                if (!meant.empty() && !table.contains(meant)) unread_.insert((path / meant).text());
            }
            messages_.insert({key.source().begin, join("unknown key ", quote(key.str()), hint)});
        }
    }

    /// A hint for an emitter's key that is under another header, the commonest mistake in TOML.
    static std::string misplaced(std::string_view key, const fields::Record* record) {
        const EffectSpec spec;
        const fields::Object effect = fields::describe(spec);
        const fields::Record* emitter =
            std::get<fields::List>(effect.record->find("emitter")->of(effect)).record;
        if (!record || record == emitter || !emitter->find(key)) return {};
        return join(" in the ", record->name, "; an emitter has it, so put it right under [[emitter]]");
    }

    const toml::array* list(const toml::node& node, const Path& path, std::size_t limit,
                            std::string_view what) {
        const toml::array* entries = node.as_array();
        if (!entries) {
            expected(node, path, what);
        } else if (entries->size() > limit) {
            fail(node, path, too_long(path, entries->size(), limit));
            return nullptr;
        }
        return entries;
    }

    void read(const fields::List& objects, const toml::node& node, const Quantity& quantity,
              const Path& path) {
        const std::string what =
            quantity.rule == Quantity::Rule::blocks
                ? join("a list of tables, each under [[", path.owner->owner ? "emitter." : "", path.key, "]]")
                : join("a list of tables such as [{ ", objects.record->fields.front().key, " = ... }]");
        const toml::array* entries = list(node, path, static_cast<std::size_t>(quantity.high), what);
        for (std::size_t i = 0; entries && i < entries->size(); ++i)
            read(objects.append(), (*entries)[i], {}, path[i]);
    }

    template <class T>
    void read_all(std::vector<T>& values, const toml::node& node, const Path& path, std::size_t limit,
                  std::string_view what) {
        const toml::array* entries = list(node, path, limit, what);
        for (std::size_t i = 0; entries && i < entries->size(); ++i)
            read(&values.emplace_back(), (*entries)[i], {}, path[i]);
    }

    void read(bool* flag, const toml::node& node, const Quantity&, const Path& path) {
        if (!node.is_boolean()) return expected(node, path, "true or false");
        *flag = node.as_boolean()->get();
    }

    template <class T>
        requires std::is_arithmetic_v<T>
    void read(T* number, const toml::node& node, const Quantity& quantity, const Path& path) {
        if (!node.is_number()) return expected(node, path, "a number");
        const double value = node.is_integer() ? static_cast<double>(node.as_integer()->get())
                                               : node.as_floating_point()->get();
        if (std::is_integral_v<T> && value != std::floor(value))
            return expected(node, path, "a whole number");
        if (value < std::numeric_limits<T>::lowest() || value > std::numeric_limits<T>::max()) {
            return expected(node, path,
                            quantity.high > 0 ? quantity.range() : "a finite number of a usual size");
        }
        *number = static_cast<T>(value);
    }

    void read(std::string* text, const toml::node& node, const Quantity&, const Path& path) {
        if (!node.is_string()) return expected(node, path, "text in quotes");
        *text = composed(node.as_string()->get());
    }

    void read(fields::Names* names, const toml::node& node, const Quantity&, const Path& path) {
        read_all(*names, node, path, limits::emitters, "a list of names such as [\"sparks\"]");
    }

    template <class T>
    void read(Asset<T>* asset, const toml::node& node, const Quantity&, const Path& path) {
        // A path is the file system's to spell.
        if (!node.is_string()) return expected(node, path, "text in quotes");
        asset->name = node.as_string()->get();
    }

    void read(const fields::Choice& choice, const toml::node& node, const Quantity&, const Path& path) {
        if (!node.is_string()) return expected(node, path, wording::one_of(choice.names));
        const std::string& name = node.as_string()->get();
        const auto match = std::ranges::find(choice.names, wording::lower_case(name));
        if (match == choice.names.end()) {
            return fail(
                node, path,
                join("unknown ", path.key, " ", quote(name), wording::suggestion(name, choice.names)));
        }
        choice.set(static_cast<int>(match - choice.names.begin()));
    }

    void read(glm::vec3* vector, const toml::node& node, const Quantity& quantity, const Path& path) {
        const toml::array* parts = list_of(node, 3);
        if (!parts) return expected(node, path, "three numbers, [x, y, z]");
        for (int i = 0; i < 3; ++i) read(&(*vector)[i], (*parts)[i], quantity, path[i]);
    }

    void read(Color* color, const toml::node& node, const Quantity&, const Path& path) {
        const toml::array* parts = list_of(node, 3) ? list_of(node, 3) : list_of(node, 4);
        if (parts) {
            *color = Color{1};
            for (int i = 0; i < std::ssize(*parts); ++i) read(&(*color)[i], (*parts)[i], {}, path[i]);
        } else if (const std::optional<Color> hex = color_from_hex(node.value_or(std::string_view{}))) {
            *color = *hex;
        } else {
            expected(node, path,
                     "a colour such as \"#ff8020\", \"#ff802080\" or, in linear light, [4, 1, 0.2]");
        }
    }

    template <class Point>
        requires requires(Point point) { point.at; }
    void read(Point* point, const toml::node& node, const Quantity&, const Path& path) {
        const toml::array* pair = list_of(node, 2);
        if (!pair) return expected(node, path, "a pair, [where, what]");
        auto& [at, value] = *point;
        read(&at, (*pair)[0], {}, path[0]);
        read(&value, (*pair)[1], {}, path[1]);
    }

    void read(Curve* curve, const toml::node& node, const Quantity&, const Path& path) {
        read_all(*curve, node, path, limits::curve_points, "a curve such as [[0, 1], [1, 0]]");
    }

    void read(Gradient* gradient, const toml::node& node, const Quantity&, const Path& path) {
        read_all(*gradient, node, path, limits::curve_points,
                 "a gradient such as [[0, \"#ffffff\"], [1, \"#ff000000\"]]");
    }

    template <class AnyRange>
    void read_ends(AnyRange& target, const toml::node& node, const Quantity& quantity, const Path& path) {
        const toml::array* ends = list_of(node, 2);
        if (!ends) return expected(node, path, "a pair, [low, high]");
        read(&target.low, (*ends)[0], quantity, path[0]);
        read(&target.high, (*ends)[1], quantity, path[1]);
    }

    template <class AnyRange>
    void read_table(AnyRange& target, const toml::table& table, std::span<const std::string_view> keys,
                    const Quantity& quantity, const Path& path) {
        refuse_other_keys(table, keys, path);
        if (const toml::node* range = table.get("range")) {
            read_ends(target, *range, quantity, path / "range");
        } else if (!table.contains("palette") && !is_unread((path / "range").text(), false) &&
                   !is_unread((path / "palette").text(), false)) {
            fail(
                table, path,
                join(path.name(), " needs a \"range\"", keys.back() == "weights" ? " or a \"palette\"" : ""));
        }
        if (const toml::node* name = table.get("distribution")) {
            read(fields::Choice{fields::distribution_names, &target.distribution}, *name, {},
                 path / "distribution");
        }
        if (const toml::node* density = table.get("density"))
            read(&target.density, *density, {}, path / "density");
        if (is_unread((path / "range").text(), false)) unread_.insert(path.text());
    }

    void read(Range* range, const toml::node& node, const Quantity& quantity, const Path& path) {
        constexpr std::string_view keys[] = {"range", "distribution", "density"};
        if (node.is_table()) return read_table(*range, *node.as_table(), keys, quantity, path);
        if (list_of(node, 2)) return read_ends(*range, node, quantity, path);
        if (!node.is_number())
            return expected(node, path, "a number, [low, high] or { range = [low, high], ... }");
        read(&range->low, node, quantity, path);
        range->high = range->low;
    }

    void read(ColorRange* range, const toml::node& node, const Quantity&, const Path& path) {
        constexpr std::string_view keys[] = {"range", "distribution", "density", "palette", "weights"};
        if (const toml::table* table = node.as_table()) {
            read_table(*range, *table, keys, {}, path);
            if (const toml::node* palette = table->get("palette")) {
                read_all(range->palette, *palette, path / "palette", limits::palette_colors,
                         "a list of colours");
                if (list_of(*palette, 0))
                    expected(*palette, path / "palette", "a list of at least one colour");
            }
            if (const toml::node* weights = table->get("weights")) {
                read_all(range->weights, *weights, path / "weights", limits::palette_colors,
                         "a list of numbers");
            }
        } else if (list_of(node, 2)) {
            read_ends(*range, node, {}, path);
        } else if (node.is_array() && node.as_array()->size() > 2 && !node.as_array()->front().is_number()) {
            fail(node, path, "to choose among several colours, write color = { palette = [...] }");
        } else {
            read(&range->low, node, {}, path);
            range->high = range->low;
        }
    }

    const toml::table& root_;
    std::multiset<Message> messages_;
    std::set<std::string> unread_;
};

}  // namespace

Result<EffectSpec> read_spec(std::string_view text, const std::string& path, const AfterRead& after_read) {
    const Result<toml::table> root = parse_toml(text, path);
    if (!root) return root.error();
    EffectSpec spec;
    Reader reader(*root);
    if (reader.read_format()) {
        reader.read(fields::describe(spec), *root, {}, Path{});
        Mistakes mistakes =
            find_mistakes(spec, [&](const Path& key) { return bool(root->at_path(key.text())); });
        if (after_read) after_read(spec, mistakes);
        for (const Mistake& mistake : mistakes) reader.add(mistake);
    }
    if (const Result<> verdict = reader.report(path); !verdict) return verdict.error();
    return spec;
}

}  // namespace mote
