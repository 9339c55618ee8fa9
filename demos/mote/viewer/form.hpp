#pragma once

// The controls for an effect's fields, made from their description.

#include <string>

#include "effect/fields.hpp"
#include "effect/mistake.hpp"

namespace mote::viewer {

/// Lives for one frame.
class FieldForm {
public:
    /// With a `filter`, only the fields whose key has that text are shown.
    FieldForm(EffectSpec& spec, const Mistakes& mistakes, const std::string& filter);

    void object(const fields::Object& object, const Path& path);
    /// Each entry on a card, and a button to add another.
    void list(const fields::List& list, const fields::Quantity& quantity, const Path& path);

    bool changed() const { return changed_; }
    bool has_mistake(const Path& path) const;

private:
    bool matches(const fields::Field& field, const fields::Object& owner) const;
    void row(const fields::Field& field, const fields::Object& owner, const Path& path);
    void title(const fields::Field& field, const fields::Object& owner, const Path& path);
    /// False when the optional is absent, or needs no other control.
    bool presence(const fields::Field& field, const fields::Object& owner);
    bool control(const fields::Field& field, const fields::Object& owner);
    bool text(std::string& text, const fields::Field& field, const fields::Object& owner);
    bool emitter_names(fields::Names& names) const;

    EffectSpec& spec_;
    const Mistakes& mistakes_;
    std::string filter_;
    float column_;  ///< Where the controls start.
    bool changed_ = false;
};

/// "size_over_life" as "Size over life".
std::string caption(std::string_view key);

/// A line for each mistake, with its place as the panel has it: "sparks, Force 2: ...".
std::string describe(const Mistakes& mistakes, const EffectSpec& spec);

}  // namespace mote::viewer
