#pragma once

// Each field of an effect, described once. The reader, the checks, the writer, the editor, the JSON Schema
// and the reference page all walk these tables.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <mote/effect_spec.hpp>

namespace mote::fields {

struct Field;
struct Record;

/// A struct of effect_spec.hpp, seen through its description. It owns nothing.
struct Object {
    const Record* record = nullptr;
    void* data = nullptr;
    std::string_view key;  ///< Under which it stands in its owner.

    /// The index of its type among the record's.
    int type() const;
};

/// A vector of such structs.
struct List {
    struct Operations {
        std::size_t (*size)(const void* vector);
        void* (*at)(void* vector, std::size_t index);
        /// Inserts a copy of `element`, or a default one when that is null.
        void (*insert)(void* vector, std::size_t index, const void* element);
        void (*erase)(void* vector, std::size_t index);
    };

    const Record* record = nullptr;
    void* data = nullptr;
    std::string_view key;
    const Operations* operations = nullptr;

    std::size_t size() const { return operations->size(data); }
    Object operator[](std::size_t index) const { return {record, operations->at(data, index), key}; }
    Object append() const;
    void duplicate(std::size_t index) const { operations->insert(data, index + 1, (*this)[index].data); }
    void erase(std::size_t index) const { operations->erase(data, index); }
};

/// An enum, whose values count from 0 in the order of the names.
struct Choice {
    std::span<const std::string_view> names;
    void* data = nullptr;

    int get() const;
    void set(int index) const;
};

using Names = std::vector<std::string>;
using Value =
    std::variant<bool*, std::uint32_t*, float*, double*, std::string*, Names*, Choice, glm::vec3*, Color*,
                 Curve*, Gradient*, Range*, ColorRange*, Asset<Mesh>*, Asset<Image>*, Object, List>;

/// Makes one visitor of a Value from a lambda for each alternative.
template <class... Lambdas>
struct Cases : Lambdas... {
    using Lambdas::operator()...;
};
template <class... Lambdas>
Cases(Lambdas...) -> Cases<Lambdas...>;

/// The unit and range of a field's numbers. For a list, `high` is the most entries.
struct Quantity {
    enum class Rule {
        none,
        or_zero,    ///< 0 is allowed below `low`.
        direction,  ///< A vector that must have a length.
        place,      ///< A position, which for the host's own forces and colliders may be anywhere in a world.
        density,    ///< A curve that must have an area.
        emitter,    ///< Text that names an emitter.
        blocks,     ///< A list that is written as [[tables]].
    };

    std::string_view unit;
    double low = 0;
    double high = 0;
    double step = 0.01;  ///< The least change that is worth making by hand.
    Rule rule = Rule::none;
    std::string_view along;  ///< What a curve or gradient runs over, from 0 to `end`.
    double end = 1;

    /// As in "from 0 to 180°".
    std::string range() const;
};

/// When a field has any effect.
struct Condition {
    std::uint32_t types = ~0U;  ///< A bit for each of the record's types that has the field.
    bool (*met)(const void* owner) = nullptr;
    std::string_view key;   ///< The field that `met` looks at.
    std::string_view text;  ///< Completes "It does nothing ...".

    bool includes(int type) const { return ((types >> type) & 1U) != 0; }
};

/// Reaches one member of a struct.
struct Member {
    Value (*value)(void* owner, std::string_view key);  ///< Gives an empty optional a value first.
    bool (*is_default)(const void* owner);              ///< For an optional: whether it is empty.
    void (*reset)(void* owner);
    bool optional;
};

struct Field {
    std::string_view key;
    Member member;
    Quantity quantity;
    std::string_view help;
    Condition condition;

    Value of(const Object& owner) const { return member.value(owner.data, key); }
    bool is_default(const Object& owner) const { return member.is_default(owner.data); }
    bool is_absent(const Object& owner) const { return member.optional && is_default(owner); }
    void reset(const Object& owner) const { member.reset(owner.data); }
    bool suits_type(const Object& owner) const { return condition.includes(owner.type()); }
    bool has_effect(const Object& owner) const {
        return suits_type(owner) && (!condition.met || condition.met(owner.data));
    }
};

/// A heading for the fields from `first_key` on.
struct Section {
    std::string_view title;
    std::string_view first_key;
};

struct Record {
    std::string_view name;
    std::string_view help;
    std::span<const Field> fields;
    /// The field that picks among `types`. Without one, the key under which the object stands picks.
    std::string_view type_key;
    std::span<const std::string_view> types;
    std::span<const Section> sections;

    const Field* find(std::string_view key) const;
    /// The types that have this field, as in `"disc" or "ring"`.
    std::string types_of(const Field& field) const;
};

/// The version of the file format.
inline constexpr int format = 1;

/// The parameters that every effect has, which are also the names of Parameter::Target.
inline constexpr std::string_view built_in_parameters[] = {"rate", "size", "strength", "tint"};
inline constexpr std::string_view distribution_names[] = {"uniform", "pinch",    "bowl",
                                                          "cubic",   "gaussian", "curve"};
inline constexpr Quantity density{.high = 1e6, .rule = Quantity::Rule::density, .along = "the range"};

/// Whoever passes a const value must only read through the result.
Object describe(const EffectSpec& spec);
Object describe(const Force& force);
Object describe(const Collider& collider);

/// Resets each field that does nothing where it stands, such as a box's radius or wind without drag.
void drop_idle_fields(const Object& object);

}  // namespace mote::fields
