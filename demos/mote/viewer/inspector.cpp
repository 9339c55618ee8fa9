#include "viewer/inspector.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <mote/limits.hpp>

#include "viewer/edits.hpp"
#include "viewer/form.hpp"

namespace mote::viewer {
namespace {

/// Stays on the line if something of this width fits there.
void wrap(float width) {
    ImGui::SameLine();
    if (ImGui::GetContentRegionAvail().x < width) ImGui::NewLine();
}

bool tab(const char* name, bool chosen, float width) {
    ImGui::PushStyleColor(ImGuiCol_Button, 0U);
    ImGui::PushStyleColor(ImGuiCol_Text, chosen ? theme::text : theme::dim);
    const bool pressed = ImGui::Button(name, {width, em(1.9f)});
    ImGui::PopStyleColor(2);
    const Area area = last_area();
    ImGui::GetWindowDrawList()->AddRectFilled(area.at(0, chosen ? 0.92f : 0.96f), area.at(1, 1),
                                              chosen ? theme::accent : theme::line);
    return pressed;
}

}  // namespace

void Inspector::choose_page() {
    constexpr const char* names[] = {"Emitters", "Scene", "Chains", "Parameters", "LOD"};
    const float width = ImGui::GetContentRegionAvail().x / std::size(names);
    for (int i = 0; i < std::ssize(names); ++i) {
        if (i > 0) ImGui::SameLine(0, 0);
        if (tab(names[i], page_ == static_cast<Page>(i), width)) page_ = static_cast<Page>(i);
    }
    ImGui::Spacing();
}

void Inspector::choose_emitter(EffectSpec& spec, const std::vector<Mistake>& mistakes) {
    const std::size_t count = spec.emitters.size();
    // So many would leave no room for the fields.
    constexpr std::size_t most_chips = 16;
    const auto name_of = [&](std::size_t i) {
        const bool wrong = FieldForm(spec, mistakes, {}).has_mistake(entry_path("emitter", i));
        const std::string& name = spec.emitters[i].name;
        return (name.empty() ? fmt::format("emitter {}", i + 1) : name) + (wrong ? " !" : "");
    };
    emitter_ = std::min(emitter_, count - 1);
    const bool listed = count > most_chips;
    if (listed) ImGui::SetNextItemWidth(-FLT_MIN);
    if (!listed || begin_combo("##emitters", name_of(emitter_))) {
        for (std::size_t i = 0; i < count; ++i) {
            const std::string name = name_of(i);
            if (i > 0 && !listed) wrap(ImGui::CalcTextSize(name.c_str()).x + em(1.2f));
            ImGui::PushID(static_cast<int>(i));
            if (listed ? entry(name, i == emitter_) : chip(name, i == emitter_)) emitter_ = i;
            ImGui::PopID();
        }
        if (listed) ImGui::EndCombo();
    }
}

bool Inspector::emitter_buttons(EffectSpec& spec) {
    const std::size_t count = spec.emitters.size();
    bool changed = false;
    const auto button = [&](Icon icon, std::string_view help, bool possible) {
        ImGui::SameLine();
        const bool pressed = icon_button_if(possible, icon, help);
        changed |= pressed;
        return pressed;
    };
    const auto move_to = [&](std::size_t place) {
        std::swap(spec.emitters[place], spec.emitters[emitter_]);
        emitter_ = place;
    };
    if (button(Icon::earlier, "Move this emitter earlier, so that it is drawn behind", emitter_ > 0))
        move_to(emitter_ - 1);
    if (button(Icon::later, "Move this emitter later, so that it is drawn in front", emitter_ + 1 < count))
        move_to(emitter_ + 1);
    if (button(Icon::add, "Add an emitter", count < limits::emitters)) {
        add_emitter(spec);
        emitter_ = count;
    }
    if (button(Icon::copy, "Duplicate this emitter", count < limits::emitters))
        duplicate_emitter(spec, emitter_++);
    if (button(Icon::remove, "Remove this emitter", count > 1)) remove_emitter(spec, emitter_);
    emitter_ = std::min(emitter_, spec.emitters.size() - 1);
    return changed;
}

bool Inspector::draw_page(Document& document, const program::OrbitCamera& camera) {
    constexpr std::string_view keys[] = {"emitter", "scene", "chain", "parameter", "lod"};
    EffectSpec& spec = document.draft();
    const fields::Object effect = fields::describe(spec);
    const fields::Field& field = *effect.record->find(keys[static_cast<int>(page_)]);
    const fields::Value value = field.of(effect);
    const std::string path(field.key);
    FieldForm form(spec, document.mistakes(), filter_);

    if (page_ == Page::emitters) {
        // So that what is being typed for one emitter can never land in another.
        ImGui::PushID(static_cast<int>(emitter_));
        form.object(std::get<fields::List>(value)[emitter_], entry_path(path, emitter_));
        ImGui::PopID();
    } else if (page_ == Page::lod) {
        paragraph(std::get<fields::Object>(value).record->help, theme::dim);
        ImGui::Spacing();
        form.object(std::get<fields::Object>(value), path);
    } else if (page_ == Page::scene) {
        form.object(std::get<fields::Object>(value), path);
        ImGui::Spacing();
        if (chip("Keep this view as the camera", false, item_width(1))) {
            const auto to_millimetres = [](glm::vec3 point) { return glm::round(point * 1000.0f) / 1000.0f; };
            spec.scene.camera = to_millimetres(camera.eye());
            spec.scene.target = to_millimetres(camera.target);
            return true;
        }
    } else {
        const auto& list = std::get<fields::List>(value);
        paragraph(list.record->help, theme::dim);
        ImGui::Spacing();
        form.list(list, field.quantity, path);
        if (static_cast<double>(list.size()) < field.quantity.high &&
            chip(fmt::format("Add a {}", field.key), false, item_width(1))) {
            list.append();
            return true;
        }
    }
    return form.changed();
}

void Inspector::draw(const Area& area, Document& document, const program::OrbitCamera& camera) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    begin_panel("Inspector", area.at(0, 0), to_imgui(area.size));
    ImGui::PopStyleVar();
    choose_page();
    const bool emitters = page_ == Page::emitters;
    if (emitters) choose_emitter(document.draft(), document.mistakes());

    ImGui::PushStyleColor(ImGuiCol_FrameBg, theme::inset);
    ImGui::SetNextItemWidth(item_width(1, emitters ? 5 * icon_width() : 0));
    if (std::exchange(focus_filter_, false)) ImGui::SetKeyboardFocusHere();
    text_control("##filter", filter_, "Find a field (Ctrl+F)", true);
    ImGui::PopStyleColor();
    bool changed = emitters && emitter_buttons(document.draft());
    ImGui::Spacing();

    // The scroll bar lies in the panel's margin, so that the fields line up with what is above them.
    const ImGuiStyle& style = ImGui::GetStyle();
    ImGui::PushID(static_cast<int>(page_));
    ImGui::PushStyleColor(ImGuiCol_ScrollbarGrab, scrolls_ ? theme::line : 0);
    ImGui::BeginChild("Fields", {ImGui::GetContentRegionAvail().x + style.ScrollbarSize, 0}, 0,
                      ImGuiWindowFlags_AlwaysVerticalScrollbar);
    ImGui::PopStyleColor();
    scrolls_ = ImGui::GetScrollMaxY() > 0;
    changed |= draw_page(document, camera);
    ImGui::EndChild();
    ImGui::PopID();
    ImGui::End();

    if (!changed) return;
    fill_blanks(document.draft());
    document.apply();
}

}  // namespace mote::viewer
