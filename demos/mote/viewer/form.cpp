#include "viewer/form.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <sstream>
#include <utility>

#include <fmt/format.h>

#include "viewer/controls.hpp"
#include "viewer/curve_editors.hpp"
#include "viewer/edits.hpp"
#include "viewer/range_editors.hpp"

namespace mote::viewer {
namespace {

using fields::Field;
using fields::Object;
using Rule = fields::Quantity::Rule;

bool vector_control(glm::vec3& vector, const fields::Quantity& quantity) {
    constexpr ImU32 colors[] = {IM_COL32(226, 96, 96, 255), IM_COL32(122, 200, 110, 255),
                                IM_COL32(96, 150, 240, 255)};
    constexpr const char* ids[] = {"##x", "##y", "##z"};
    const float width = item_width(3);
    bool changed = false;
    for (int i = 0; i < 3; ++i) {
        if (i > 0) ImGui::SameLine();
        ImGui::SetNextItemWidth(width);
        changed |= number_control(ids[i], vector[i], quantity);
        const Area area = last_area();
        ImGui::GetWindowDrawList()->AddRectFilled(area.at(0, 0.25f), area.at(em(0.14f) / area.size.x, 0.75f),
                                                  ImGui::GetColorU32(colors[i]));
    }
    return changed;
}

bool mesh_control(std::string& name) {
    ImGui::SetNextItemWidth(item_width(1, icon_width()));
    bool changed = text_control("##name", name, "an OBJ file");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(ImGui::GetFrameHeight());
    if (!begin_combo("##built in", "")) return changed;
    for (const std::string_view built_in : fields::built_in_meshes) {
        if (!entry(built_in, name == built_in)) continue;
        name = built_in;
        changed = true;
    }
    ImGui::EndCombo();
    return changed;
}

/// Gives an optional that has just been switched on a value that shows.
void set_initial_value(const fields::Value& value, const fields::Quantity& quantity) {
    const double usual = std::clamp(400 * quantity.step, quantity.low, quantity.high);
    std::visit(fields::Overloaded{[&](std::uint32_t* count) { *count = static_cast<std::uint32_t>(usual); },
                                  [&]<std::floating_point T>(T* number) { *number = static_cast<T>(usual); },
                                  [&](glm::vec3* vector) { *vector = glm::vec3(static_cast<float>(usual)); },
                                  [](const auto&) {}},
               value);
}

/// A section's title, which folds it. That holds for all emitters alike. True while it is open.
bool heading(std::string_view title) {
    ImGuiStorage& storage = *ImGui::GetStateStorage();
    const auto key = static_cast<ImGuiID>(std::hash<std::string_view>{}(title));
    bool open = storage.GetBool(key, true);
    if (ImGui::InvisibleButton(std::string(title).c_str(), {item_width(1), em(1.7f)}))
        storage.SetBool(key, open = !open);
    const Area area = last_area();
    const glm::vec2 middle = to_glm(area.at(0, 0.5f));
    const auto at = [&](float x, float y) {
        return to_imgui(middle + glm::vec2(em(0.3f), 0) +
                        em(0.3f) * (open ? glm::vec2(x, y) : glm::vec2(y, -x)));
    };
    const ImU32 color = ImGui::IsItemHovered() ? theme::text : theme::accent;
    const float end = em(1.5f) + ImGui::CalcTextSize(title.data(), title.data() + title.size()).x;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddTriangleFilled(at(0, 0.7f), at(-1, -0.6f), at(1, -0.6f), color);
    list.AddText(to_imgui(glm::round(middle + glm::vec2(em(), -em(0.5f)))), color, title.data(),
                 title.data() + title.size());
    list.AddLine({middle.x + end, middle.y}, area.at(1, 0.5f), theme::line);
    return open;
}

/// Shows a line down the side of what `content` adds.
template <class Content>
void nested(const Content& content) {
    const ImVec2 top = ImGui::GetCursorScreenPos();
    ImGui::Indent();
    content();
    ImGui::Unindent();
    const float bottom = std::max(top.y, ImGui::GetCursorScreenPos().y - ImGui::GetStyle().ItemSpacing.y);
    ImGui::GetWindowDrawList()->AddRectFilled({top.x + em(0.1f), top.y}, {top.x + em(0.23f), bottom},
                                              theme::line);
}

}  // namespace

std::string entry_path(std::string_view list_path, std::size_t index) {
    return fmt::format("{}[{}]", list_path, index);
}

std::string caption(std::string_view key) {
    std::string text(key);
    std::ranges::replace(text, '_', ' ');
    text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
    return text;
}

std::string describe(const std::vector<Mistake>& mistakes, const EffectSpec& spec) {
    std::string lines;
    for (const Mistake& mistake : mistakes) {
        std::istringstream steps(mistake.path);
        std::string where;
        // The last step is the field, which the message names, unless it is the only one.
        for (std::string step; std::getline(steps, step, '.') && (where.empty() || !steps.eof());) {
            const std::size_t bracket = step.find('[');
            std::string place = caption(step.substr(0, bracket));
            if (bracket != std::string::npos) {
                const std::size_t index = std::stoul(step.substr(bracket + 1));
                const bool named =
                    place == "Emitter" && index < spec.emitters.size() && !spec.emitters[index].name.empty();
                place = named ? spec.emitters[index].name : fmt::format("{} {}", place, index + 1);
            }
            where += (where.empty() ? "" : ", ") + place;
        }
        lines += fmt::format("{}{}{}{}", lines.empty() ? "" : "\n", where, where.empty() ? "" : ": ",
                             mistake.message);
    }
    return lines;
}

FieldForm::FieldForm(EffectSpec& spec, const std::vector<Mistake>& mistakes, const std::string& filter)
    : spec_(spec),
      mistakes_(mistakes),
      filter_(filter),
      column_(std::round(std::min(em(11.5f), 0.42f * ImGui::GetWindowWidth()))) {
    for (char& letter : filter_)
        letter = letter == ' ' ? '_' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
}

bool FieldForm::has_mistake(const std::string& path) const {
    return std::ranges::any_of(mistakes_, [&](const Mistake& mistake) { return mistake.is_within(path); });
}

bool FieldForm::matches(const Field& field, const Object& owner) const {
    if (!field.applies_to(owner)) return false;
    if (field.key.find(filter_) != std::string_view::npos) return true;
    if (field.is_absent(owner)) return false;
    const auto has_match = [&](const Object& inner) {
        return std::ranges::any_of(inner.record->fields,
                                   [&](const Field& part) { return matches(part, inner); });
    };
    const fields::Value value = field.of(owner);
    if (const auto* entries = std::get_if<fields::List>(&value)) {
        for (std::size_t i = 0; i < entries->size(); ++i) {
            if (has_match((*entries)[i])) return true;
        }
    }
    return std::holds_alternative<Object>(value) && has_match(std::get<Object>(value));
}

void FieldForm::object(const Object& object, const std::string& path) {
    bool open = true;
    for (const Field& field : object.record->fields) {
        const auto section =
            std::ranges::find(object.record->sections, field.key, &fields::Section::first_key);
        if (filter_.empty() && section != object.record->sections.end()) {
            ImGui::Spacing();
            open = heading(section->title);
        }
        if (!open || !matches(field, object)) continue;
        // All of a table is shown when its own key matches.
        const std::string filter = field.key.find(filter_) != std::string_view::npos && !filter_.empty()
                                       ? std::exchange(filter_, "")
                                       : filter_;
        ImGui::PushID(field.key.data(), field.key.data() + field.key.size());
        row(field, object, fmt::format("{}.{}", path, field.key));
        ImGui::PopID();
        filter_ = filter;
    }
}

void FieldForm::title(const Field& field, const Object& owner, const std::string& path) {
    const bool inactive = !field.is_active(owner);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::PushClipRect(
        corner, {ImGui::GetWindowPos().x + column_ - em(0.3f), corner.y + ImGui::GetFrameHeight()}, true);
    ImGui::BeginGroup();
    ImGui::AlignTextToFramePadding();
    label(caption(field.key) + (field.quantity.rule == Rule::blocks ? "s" : ""),
          has_mistake(path)         ? theme::error
          : inactive                ? theme::faint
          : field.is_default(owner) ? theme::dim
                                    : theme::text);
    ImGui::SameLine();
    label(field.quantity.unit, theme::faint);
    ImGui::EndGroup();
    ImGui::PopClipRect();
    if (ImGui::IsItemHovered()) {
        hint(fmt::format("{}{}\n\nIn a file: {}. Right-click to reset.", field.help,
                         inactive ? fmt::format(" It does nothing {}.", field.condition.text) : "",
                         field.key));
    }
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) ImGui::OpenPopup("reset");
    if (ImGui::BeginPopup("reset")) {
        if (entry("Reset to the default")) {
            field.reset(owner);
            changed_ = true;
        }
        ImGui::EndPopup();
    }
}

bool FieldForm::presence(const Field& field, const Object& owner) {
    bool present = !field.is_absent(owner);
    if (field.key == "sort") {  // An optional bool: one choice of three is clearer than two checkboxes.
        static constexpr std::string_view names[] = {"automatic", "off", "on"};
        int state = present ? 1 + static_cast<int>(*std::get<bool*>(field.of(owner))) : 0;
        if (!choice_control({names, &state})) return false;
        field.reset(owner);
        if (state > 0) *std::get<bool*>(field.of(owner)) = state == 2;
        changed_ = true;
        return false;
    }
    if (ImGui::Checkbox("##present", &present)) {
        present ? set_initial_value(field.of(owner), field.quantity) : field.reset(owner);
        changed_ = true;
    }
    return present;
}

void FieldForm::row(const Field& field, const Object& owner, const std::string& path) {
    title(field, owner, path);
    const bool is_table = !field.is_optional() && std::holds_alternative<Object>(field.of(owner));
    if (!is_table) {
        ImGui::SameLine(column_);
        ImGui::BeginGroup();
        ImGui::BeginDisabled(!field.is_active(owner));
        ImGui::PushItemWidth(-FLT_MIN);
        if (!field.is_optional() || presence(field, owner)) {
            if (field.is_optional() && !std::holds_alternative<Object>(field.of(owner))) ImGui::SameLine();
            changed_ |= control(field, owner);
        }
        ImGui::PopItemWidth();
        ImGui::EndDisabled();
        ImGui::EndGroup();
    }
    if (field.is_absent(owner)) return;
    const fields::Value value = field.of(owner);
    if (const auto* inner = std::get_if<Object>(&value)) nested([&] { object(*inner, path); });
    if (const auto* entries = std::get_if<fields::List>(&value)) list(*entries, field.quantity, path);
}

void FieldForm::list(const fields::List& list, const fields::Quantity& quantity, const std::string& path) {
    for (std::size_t i = 0; i < list.size(); ++i) {
        ImGui::PushID(static_cast<int>(i));
        nested([&] {
            ImGui::AlignTextToFramePadding();
            label(fmt::format("{} {}", caption(list.record->name), i + 1),
                  has_mistake(entry_path(path, i)) ? theme::error : theme::accent);
            ImGui::SameLine();
            ImGui::SetCursorPosX(ImGui::GetCursorPosX() +
                                 item_width(1, icon_width() + ImGui::GetFrameHeight()));
            const bool copy =
                icon_button_if(static_cast<double>(list.size()) < quantity.high, Icon::copy, "Duplicate");
            ImGui::SameLine();
            const bool remove = icon_button(Icon::remove, "Remove");
            object(list[i], entry_path(path, i));
            if (copy) list.duplicate(i);
            if (remove) list.erase(i);
            changed_ |= copy || remove;
        });
        ImGui::PopID();
    }
}

bool FieldForm::text(std::string& text, const Field& field, const Object& owner) {
    if (field.quantity.rule == Rule::emitter) {
        const std::string before = text;
        if (!begin_combo("##emitter", text.empty() ? "any" : text)) return false;
        if (field.key == "first" && entry("any", text.empty())) text.clear();
        for (const Emitter& emitter : spec_.emitters) {
            if (!emitter.name.empty() && entry(emitter.name, emitter.name == text)) text = emitter.name;
        }
        ImGui::EndCombo();
        return text != before;
    }
    std::string typed = text;
    if (!text_control("##text", typed)) return false;
    if (owner.key == "emitter" && field.key == "name") {
        rename_emitter(spec_, static_cast<Emitter*>(owner.data) - spec_.emitters.data(), typed);
    } else {
        text = typed;
    }
    return true;
}

bool FieldForm::emitter_names(fields::Names& names) const {
    bool changed = false;
    for (const Emitter& emitter : spec_.emitters) {
        const bool listed = std::ranges::count(names, emitter.name) != 0;
        if (emitter.name.empty() || !chip(emitter.name, listed, item_width(1))) continue;
        if (std::erase(names, emitter.name) == 0) names.push_back(emitter.name);
        changed = true;
    }
    return changed;
}

bool FieldForm::control(const Field& field, const Object& owner) {
    const fields::Quantity& quantity = field.quantity;
    return std::visit(
        fields::Overloaded{
            [](bool* flag) { return ImGui::Checkbox("##flag", flag); },
            [&](std::uint32_t* count) {
                double number = *count;
                const bool changed = number_control("##count", number, quantity, true);
                *count = static_cast<std::uint32_t>(number);
                return changed;
            },
            [&](std::floating_point auto* number) { return number_control("##number", *number, quantity); },
            [&](std::string* words) { return text(*words, field, owner); },
            [&](fields::Names* names) { return emitter_names(*names); },
            [&](const fields::Choice& choice) {
                if (field.key != "distribution") return choice_control(choice);
                auto& direction = *static_cast<Direction*>(owner.data);
                return distribution_control(direction.distribution, direction.density, true);
            },
            [&](glm::vec3* vector) { return vector_control(*vector, quantity); },
            [](Color* color) { return color_control("color", *color, item_width(1)); },
            [&](Curve* curve) { return curve_editor(*curve, quantity); },
            [&](Gradient* gradient) { return gradient_editor(*gradient, quantity); },
            [&](Range* range) { return range_editor(*range, quantity); },
            [](ColorRange* range) { return color_range_editor(*range); },
            [](Asset<Mesh>* mesh) { return mesh_control(mesh->name); },
            [](Asset<Image>* image) { return text_control("##name", image->name, "an image file"); },
            [](const Object&) { return false; },
            [&](const fields::List& entries) {
                const bool added = icon_button_if(static_cast<double>(entries.size()) < quantity.high,
                                                  Icon::add, fmt::format("Add a {}", entries.record->name));
                if (added) entries.append();
                return added;
            },
        },
        field.of(owner));
}

}  // namespace mote::viewer
