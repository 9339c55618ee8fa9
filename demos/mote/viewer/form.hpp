#pragma once

// The controls for an effect's fields, made from their description.

#include <string>
#include <vector>

#include <mote/editing.hpp>
#include <mote/fields.hpp>

namespace mote::viewer {

/// The path of a list's entry, as Mistake::path spells it.
std::string entry_path(std::string_view list_path, std::size_t index);

/// Lives for one frame. Each `path` is as Mistake::path spells it.
class FieldForm {
public:
    /// With a `filter`, only the fields whose key has that text are shown.
    FieldForm(EffectSpec& spec, const std::vector<Mistake>& mistakes, const std::string& filter);

    void object(const fields::Object& object, const std::string& path);
    /// Each entry on a card, and a button to add another.
    void list(const fields::List& list, const fields::Quantity& quantity, const std::string& path);

    bool changed() const { return changed_; }
    bool has_mistake(const std::string& path) const;

private:
    bool matches(const fields::Field& field, const fields::Object& owner) const;
    void row(const fields::Field& field, const fields::Object& owner, const std::string& path);
    void title(const fields::Field& field, const fields::Object& owner, const std::string& path);
    /// False when the optional is absent, or needs no other control.
    bool presence(const fields::Field& field, const fields::Object& owner);
    bool control(const fields::Field& field, const fields::Object& owner);
    bool text(std::string& text, const fields::Field& field, const fields::Object& owner);
    bool emitter_names(fields::Names& names) const;

    EffectSpec& spec_;
    const std::vector<Mistake>& mistakes_;
    std::string filter_;
    float column_;  ///< Where the controls start.
    bool changed_ = false;
};

/// "size_over_life" as "Size over life".
std::string caption(std::string_view key);

/// A line for each mistake, with its place as the panel has it: "sparks, Force 2: ...".
std::string describe(const std::vector<Mistake>& mistakes, const EffectSpec& spec);

}  // namespace mote::viewer
