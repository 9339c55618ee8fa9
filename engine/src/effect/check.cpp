#include "effect/check.hpp"

#include <algorithm>
#include <utility>

#include <glm/geometric.hpp>

#include <mote/limits.hpp>

#include "random/tables.hpp"

namespace mote {
namespace {

using fields::Quantity;
using Rule = Quantity::Rule;
using wording::join;
using wording::quote;

constexpr Quantity non_negative{.high = limits::magnitude};

/// Checks each value against the description of its field.
class ValueCheck {
public:
    ValueCheck(const IsInFile& is_in_file, float position_limit)
        : is_in_file_(is_in_file), position_limit_(position_limit) {}

    Mistakes run(const fields::Object& object) && {
        check(object, {}, Path{});
        return std::move(mistakes_);
    }

private:
    void add(const Path& path, std::string message, std::string cause = {}) {
        mistakes_.push_back({path.text(), std::move(message), std::move(cause)});
    }

    void check(const fields::Object& object, const Quantity&, const Path& path) {
        const fields::Record& record = *object.record;
        const int type = object.type();
        for (const fields::Field& field : record.fields) {
            const Path inner = path / field.key;
            const fields::Condition& condition = field.condition;
            if (!condition.includes(type)) {
                if (field.is_default(object) && !(is_in_file_ && is_in_file_(inner))) continue;
                const std::string kind = record.type_key.empty() ? "" : join(record.type_key, " ");
                add(inner,
                    join(inner.name(), " does not apply to ", kind, quote(record.types[type]), ", only to ",
                         record.types_of(field)),
                    record.type_key.empty() ? "" : (path / record.type_key).text());
            } else if (condition.met && !condition.met(object.data) && !field.is_default(object)) {
                add(inner, join(inner.name(), " does nothing ", condition.text),
                    (path / condition.key).text());
            } else if (!field.is_absent(object)) {
                std::visit([&](const auto& value) { check(value, field.quantity, inner); }, field.of(object));
            }
        }
    }

    void check(const fields::List& list, const Quantity& quantity, const Path& path) {
        if (!check_length(list.size(), static_cast<std::size_t>(quantity.high), path)) return;
        for (std::size_t i = 0; i < list.size(); ++i) check(list[i], {}, path[i]);
    }

    bool check_length(std::size_t length, std::size_t limit, const Path& path) {
        if (length > limit) add(path, too_long(path, length, limit));
        return length <= limit;
    }

    template <class T>
    static bool within(T value, const Quantity& quantity) {
        if (value == 0 && quantity.rule == Rule::or_zero) return true;
        // A limit that a float states, such as 1e-4f, must admit itself.
        return value >= static_cast<T>(quantity.low) && value <= static_cast<T>(quantity.high);
    }

    template <class T>
        requires std::is_arithmetic_v<T>
    bool check(const T* value, const Quantity& quantity, const Path& path) {
        if (within(*value, quantity)) return true;
        add(path, join(path.name(), " must be ", quantity.range(), ", not ", *value));
        return false;
    }

    void check(const bool*, const Quantity&, const Path&) {}

    /// Assets are checked as they load.
    template <class T>
    void check(const Asset<T>* asset, const Quantity&, const Path& path) {
        check_text(asset->name, limits::path_bytes, path);
    }

    void check(const std::string* text, const Quantity&, const Path& path) {
        check_text(*text, limits::name_bytes, path);
    }

    void check_text(const std::string& text, std::size_t limit, const Path& path) {
        if (text.size() > limit) {
            add(path, join(path.name(), " is ", text.size(), " bytes long; the limit is ", limit));
        } else if (std::ranges::any_of(text, wording::is_control)) {
            add(path, join(path.name(), " has a line break or other control character: ", quote(text),
                           "; in double quotes, write a backslash as \\\\"));
        }
    }

    void check(const fields::Names* names, const Quantity& quantity, const Path& path) {
        if (!check_length(names->size(), limits::emitters, path)) return;
        for (std::size_t i = 0; i < names->size(); ++i) check(&(*names)[i], quantity, path[i]);
    }

    void check(const fields::Choice& choice, const Quantity&, const Path& path) {
        if (choice.get() >= 0 && std::cmp_less(choice.get(), choice.names.size())) return;
        add(path, join(path.name(), " must be ", wording::one_of(choice.names), ", not ", choice.get()));
    }

    void check(const glm::vec3* vector, Quantity quantity, const Path& path) {
        if (quantity.rule == Rule::position) quantity.low = -(quantity.high = position_limit_);
        bool valid = true;
        for (int i = 0; i < 3; ++i) valid &= check(&(*vector)[i], quantity, path[i]);
        if (valid && quantity.rule == Rule::direction && glm::length(*vector) < limits::shortest_axis) {
            add(path, join(path.name(), " points nowhere; give a direction such as [0, 1, 0]"));
        }
    }

    void check(const Color* color, const Quantity&, const Path& path) {
        for (int i = 0; i < 3; ++i) check(&(*color)[i], non_negative, path[i]);
        if (!within(color->a, {.high = 1})) {
            add(path[3], join("an alpha of ", path.name(), " must be from 0 to 1, not ", color->a));
        }
    }

    /// Curves and gradients.
    template <class Point>
    bool check(const std::vector<Point>* points, const Quantity& quantity, const Path& path) {
        if (!check_length(points->size(), limits::curve_points, path)) return false;
        const std::size_t before = mistakes_.size();
        float last = 0;
        for (std::size_t i = 0; i < points->size(); ++i) {
            const auto& [at, value] = (*points)[i];
            if (!within(at, {.high = quantity.end})) {
                add(path[i][0], join(path.name(), " runs over ", quantity.along, ", from 0 to ", quantity.end,
                                     ", so no point can be at ", at));
            } else if (const float previous = std::exchange(last, at); at < previous) {
                add(path[i][0], join("the points of ", path.name(), " must be in rising order, but ", at,
                                     " follows ", previous));
            }
            check(&value, quantity, path[i][1]);
        }
        return mistakes_.size() == before;
    }

    void check(const Curve* curve, const Quantity& quantity, const Path& path) {
        if (!check<CurvePoint>(curve, quantity, path) || quantity.rule != Rule::density || curve->empty())
            return;
        if (!random::density_table(*curve))
            add(path, join(path.name(), " has no area; raise a stretch of it above 0"));
    }

    template <class AnyRange>
    void check_distribution(const AnyRange& range, const Path& path) {
        const Path distribution = path / "distribution";
        const Path density = path / "density";
        check(fields::Choice{fields::distribution_names, const_cast<Distribution*>(&range.distribution)}, {},
              distribution);
        if (range.distribution != Distribution::uniform && range.low == range.high) {
            add(distribution, "\"distribution\" does nothing without a range of two different values",
                (path / "range").text());
        }
        if (range.distribution == Distribution::curve) {
            if (range.density.empty()) add(distribution, std::string(needs_density), density.text());
            check(&range.density, fields::density, density);
        } else if (!range.density.empty()) {
            add(density, "\"density\" does nothing without distribution = \"curve\"", distribution.text());
        }
    }

    void check(const Range* range, const Quantity& quantity, const Path& path) {
        if (check(&range->low, quantity, path) && check(&range->high, quantity, path) &&
            range->low > range->high) {
            add(path,
                join(path.name(), " must run from low to high: write [", range->high, ", ", range->low, "]"));
        }
        check_distribution(*range, path);
    }

    void check(const ColorRange* range, const Quantity&, const Path& path) {
        const Path palette = path / "palette";
        if (range->low == range->high) {
            check(&range->low, {}, path);
        } else {
            check(&range->low, {}, (path / "range")[0]);
            check(&range->high, {}, (path / "range")[1]);
        }
        check_distribution(*range, path);
        if (!check_length(range->palette.size(), limits::palette_colors, palette)) return;
        for (std::size_t i = 0; i < range->palette.size(); ++i) check(&range->palette[i], {}, palette[i]);
        if (!range->palette.empty() && (range->low != Color{1} || range->high != Color{1})) {
            add(path / "range", "a colour or \"range\" does nothing beside a \"palette\"");
        }
        if (!range->weights.empty()) check_weights(*range, path / "weights", palette);
    }

    void check_weights(const ColorRange& range, const Path& path, const Path& palette) {
        if (range.weights.size() != range.palette.size()) {
            add(path,
                join("\"weights\" has ", range.weights.size(), " entries for a \"palette\" of ",
                     range.palette.size(), "; give one for each colour"),
                palette.text());
            return;
        }
        for (std::size_t i = 0; i < range.weights.size(); ++i)
            check(&range.weights[i], non_negative, path[i]);
        if (std::ranges::all_of(range.weights, [](float weight) { return weight == 0; })) {
            add(path, "\"weights\" are all 0; at least one must be above 0");
        }
    }

    const IsInFile& is_in_file_;
    float position_limit_;
    Mistakes mistakes_;
};

Result<> check_for_host(const fields::Object& object) {
    const IsInFile no_file;
    Mistakes mistakes = ValueCheck(no_file, limits::position).run(object);
    if (mistakes.empty()) return {};
    for (Mistake& mistake : mistakes) mistake.path = object.record->name;
    return to_error(mistakes);
}

}  // namespace

Result<> check(const Force& force) {
    return check_for_host(fields::describe(force));
}

Result<> check(const Collider& collider) {
    return check_for_host(fields::describe(collider));
}

Mistakes find_mistakes(const EffectSpec& spec, const IsInFile& is_in_file) {
    Mistakes mistakes = ValueCheck(is_in_file, limits::magnitude).run(fields::describe(spec));
    check_relations(spec, mistakes);
    return mistakes;
}

std::string too_long(const Path& path, std::size_t length, std::size_t limit) {
    return join(path.name(), " has ", length, " entries; the limit is ", limit);
}

bool Mistake::is_within(std::string_view field_path) const {
    if (field_path.empty() || path == field_path) return true;
    return path.starts_with(field_path) && (path[field_path.size()] == '.' || path[field_path.size()] == '[');
}

Error to_error(const Mistakes& mistakes) {
    Error error{.kind = mistakes.front().kind};
    for (const Mistake& mistake : mistakes) {
        if (!error.message.empty()) error.message += '\n';
        error.message += join(mistake.path, mistake.path.empty() ? "" : ": ", mistake.message);
        if (mistake.kind != error.kind) error.kind = Error::Kind::invalid;
    }
    return error;
}

}  // namespace mote
