#pragma once

// Reflection for the structs of <mote/effect_spec.hpp>: each field's key, type, unit, range and help text.
// Mote's reader, checks, writer, editor and reference page all walk these tables, so an editor that is built
// on them shows a new field with no new code. <mote/editing.hpp> checks and saves the result.
//
// Records, fields and their strings (UTF-8) are constants that last as long as the library. Objects, lists
// and values point into the caller's spec, and are invalidated as pointers into a std::vector are.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <mote/effect_spec.hpp>

#include <mote/detail/begin.h>

namespace mote::fields {

struct Record;

/// A reference to one struct, such as an Emitter or a Force, with the description of its fields.
struct Object {
    const Record* record = nullptr;
    void* data = nullptr;
    std::string_view key;  ///< Of the field that holds it; empty for what describe() returns.

    /// Its index in Record::types, or 0 if the record has none.
    int type() const;
};

/// A reference to a vector of structs. An index must be below size(). Quantity::high is the most entries
/// that a valid effect has.
struct List {
    /// The vector's operations, with its type erased. Use the functions below.
    struct Operations {
        std::size_t (*size)(const void* vector);
        void* (*at)(void* vector, std::size_t index);
        /// Inserts a copy of `element`, or a default one when that is null.
        void (*insert)(void* vector, std::size_t index, const void* element);
        void (*erase)(void* vector, std::size_t index);
    };

    const Record* record = nullptr;  ///< Of each entry.
    void* data = nullptr;
    std::string_view key;  ///< Of the field that holds it.
    const Operations* operations = nullptr;

    std::size_t size() const { return operations->size(data); }
    Object operator[](std::size_t index) const { return {record, operations->at(data, index), key}; }
    /// Adds an entry with default values.
    Object append() const;
    /// Inserts a copy right after the original.
    void duplicate(std::size_t index) const { operations->insert(data, index + 1, (*this)[index].data); }
    void erase(std::size_t index) const { operations->erase(data, index); }
};

/// A reference to an enum, as an index into `names`.
struct Choice {
    std::span<const std::string_view> names;  ///< As a file spells them.
    void* data = nullptr;

    int get() const;
    void set(int index) const;
};

/// The names of some of the effect's emitters.
using Names = std::vector<std::string>;

/// A reference to a field's value, to read or write. No pointer is null. An editor needs one control for
/// each alternative.
using Value =
    std::variant<bool*, std::uint32_t*, float*, double*, std::string*, Names*, Choice, glm::vec3*, Color*,
                 Curve*, Gradient*, Range*, ColorRange*, Asset<Mesh>*, Asset<Image>*, Object, List>;

/// Combines lambdas into one visitor, for std::visit on a Value.
template <class... Lambdas>
struct Overloaded : Lambdas... {
    using Lambdas::operator()...;
};
template <class... Lambdas>
Overloaded(Lambdas...) -> Overloaded<Lambdas...>;

/// The unit and range of a field's numbers: a scalar, each part of a vector, both ends of a Range or the
/// values of a Curve.
struct Quantity {
    enum class Rule {
        none,
        or_zero,    ///< 0 is valid too, though it is below `low`.
        direction,  ///< A vector that must not be zero. It need not be normalised.
        position,   ///< A point. In the host's own forces and colliders, its range is limits::position.
        density,    ///< A curve that must have an area above 0.
        emitter,    ///< Text that names an emitter of the effect.
        blocks,     ///< A struct or list that a file has under [headers] of its own.
    };

    std::string_view unit;  ///< Such as "m/s"; empty for a pure number.
    double low = 0;         ///< Inclusive.
    double high = 0;        ///< Inclusive. For a List, the most entries.
    double step = 0.01;     ///< A suitable change for one pixel of dragging.
    Rule rule = Rule::none;
    std::string_view along;  ///< The x axis of a curve or gradient, such as "age / lifetime".
    double end = 1;          ///< That axis runs from 0 to here.

    /// As in "from 0 to 180°".
    std::string range() const;
};

/// When a field is active. Field::applies_to and Field::is_active evaluate it.
struct Condition {
    std::uint32_t types = ~0U;                 ///< A bit for each of Record::types that has the field.
    bool (*met)(const void* owner) = nullptr;  ///< A test of the owner's other fields, or null for none.
    std::string_view key;                      ///< The field that `met` depends on.
    std::string_view text;                     ///< Completes "It does nothing ...", as in "without drag".

    bool includes(int type) const { return ((types >> type) & 1U) != 0; }
};

/// A member of a struct, with its type erased. Use the functions of Field.
struct Member {
    Value (*value)(void* owner, std::string_view key);
    bool (*is_default)(const void* owner);
    void (*reset)(void* owner);
    bool optional;
};

/// One field of a record. Each `owner` must be an object of that record.
struct Field {
    std::string_view key;  ///< As a file spells it.
    Member member;
    Quantity quantity;
    std::string_view help;  ///< A sentence or two, for a tooltip.
    Condition condition;

    /// Its value in `owner`. An absent optional is first given a zero or default value, so code that only
    /// reads must test is_absent() before.
    Value of(const Object& owner) const { return member.value(owner.data, key); }

    /// Whether the member is a std::optional.
    bool is_optional() const { return member.optional; }
    /// Whether it is an optional that holds no value.
    bool is_absent(const Object& owner) const { return is_optional() && is_default(owner); }
    bool is_default(const Object& owner) const { return member.is_default(owner.data); }
    /// Restores the default, which for an optional is to be absent.
    void reset(const Object& owner) const { member.reset(owner.data); }

    /// Whether the owner's type has this field: a box has no radius. An editor hides one that it lacks.
    bool applies_to(const Object& owner) const { return condition.includes(owner.type()); }
    /// Whether it applies and its condition is met: wind needs drag. An editor greys out one that is not.
    bool is_active(const Object& owner) const {
        return applies_to(owner) && (!condition.met || condition.met(owner.data));
    }
};

/// A heading for the fields from `first_key` up to the next section.
struct Section {
    std::string_view title;
    std::string_view first_key;
};

/// The description of one struct.
struct Record {
    std::string_view name;  ///< Such as "emitter".
    std::string_view help;
    std::span<const Field> fields;  ///< In the order in which to show them.
    /// The Choice field that selects among `types`. If it is empty, Object::key does, as for a sub-emitter.
    std::string_view type_key;
    std::span<const std::string_view> types;  ///< Its variants, such as the kinds of force; may be empty.
    std::span<const Section> sections;

    /// Null for an unknown key.
    const Field* find(std::string_view key) const;
    /// The types that have this field, as in `"disc" or "ring"`.
    std::string types_of(const Field& field) const;
};

/// The `format` key of the files that this version reads and writes.
inline constexpr int format_version = 1;

/// The parameters that every effect has, which are also the names of Parameter::Target.
inline constexpr std::string_view built_in_parameters[] = {"rate", "size", "strength", "tint"};
/// The names that an Asset<Mesh> may have in place of a path.
inline constexpr std::string_view built_in_meshes[] = {"cube", "rock", "shard", "sphere", "card"};
/// For the `distribution` of a Range or ColorRange, as in `Choice{distribution_names, &range.distribution}`.
inline constexpr std::string_view distribution_names[] = {"uniform", "pinch",    "bowl",
                                                          "cubic",   "gaussian", "curve"};
/// For the `density` curve of a Range or ColorRange.
inline constexpr Quantity density{
    .unit = "", .high = 1e6, .rule = Quantity::Rule::density, .along = "the range"};

/// The root of a walk. The argument must outlive the result. If it is really const, as Effect::spec() is,
/// only read through the result, and never call Field::of for an absent optional.
Object describe(const EffectSpec& spec);
Object describe(const Force& force);
Object describe(const Collider& collider);

/// Resets each inactive field, at any depth, since the checks refuse a value that does nothing. Call it on a
/// copy, so that the user gets a sphere's radius back after trying a box.
void reset_inactive(const Object& object);

}  // namespace mote::fields

#include <mote/detail/end.h>
