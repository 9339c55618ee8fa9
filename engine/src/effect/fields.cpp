#include <mote/fields.hpp>

#include <algorithm>
#include <cstring>

#include "effect/wording.hpp"

namespace mote::fields {
namespace {

template <class AnyRange>
void reset_inactive_distribution(AnyRange& range) {
    if (range.low == range.high) range.distribution = Distribution::uniform;
    if (range.distribution != Distribution::curve) range.density.clear();
}

}  // namespace

int Object::type() const {
    if (record->types.empty()) return 0;
    const auto count = static_cast<int>(record->types.size());
    const auto index = record->type_key.empty()
                           ? static_cast<int>(std::ranges::find(record->types, key) - record->types.begin())
                           : std::get<Choice>(record->find(record->type_key)->of(*this)).get();
    return std::clamp(index, 0, count - 1);
}

Object List::append() const {
    operations->insert(data, size(), nullptr);
    return (*this)[size() - 1];
}

int Choice::get() const {
    int index = 0;
    std::memcpy(&index, data, sizeof index);
    return index;
}

void Choice::set(int index) const {
    std::memcpy(data, &index, sizeof index);
}

std::string Quantity::range() const {
    const bool spaced = !unit.empty() && !unit.starts_with("°") && !unit.starts_with("/");
    return wording::join(rule == Rule::or_zero ? "0, or " : "", "from ", static_cast<float>(low), " to ",
                         static_cast<float>(high), spaced ? " " : "", unit);
}

const Field* Record::find(std::string_view key) const {
    const auto found = std::ranges::find(fields, key, &Field::key);
    return found == fields.end() ? nullptr : &*found;
}

std::string Record::types_of(const Field& field) const {
    std::vector<std::string_view> names;
    for (std::size_t type = 0; type < types.size(); ++type) {
        if (field.condition.includes(static_cast<int>(type))) names.push_back(types[type]);
    }
    return wording::one_of(names);
}

void reset_inactive(const Object& object) {
    // A condition only looks at earlier fields, or at ones that are never dropped, so one pass is enough.
    for (const Field& field : object.record->fields) {
        if (!field.is_active(object)) field.reset(object);
        if (field.is_absent(object)) continue;
        std::visit(Overloaded{[](const Object& inner) { reset_inactive(inner); },
                              [](const List& list) {
                                  for (std::size_t i = 0; i < list.size(); ++i) reset_inactive(list[i]);
                              },
                              [](Range* range) { reset_inactive_distribution(*range); },
                              [](ColorRange* range) {
                                  if (range->palette.empty()) {
                                      range->weights.clear();
                                  } else {
                                      range->low = range->high = Color{1};
                                  }
                                  reset_inactive_distribution(*range);
                              },
                              [](const auto&) {}},
                   field.of(object));
    }
}

}  // namespace mote::fields
