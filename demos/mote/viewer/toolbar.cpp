// The viewer's own controls: the bar along the top, and the notices over the picture.

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "effect_argument.hpp"
#include "viewer/form.hpp"
#include "viewer/viewer.hpp"

namespace mote::viewer {
namespace {

/// The first lines of a message that may have a thousand.
std::string abridged(const std::string& message) {
    constexpr int most_lines = 6;
    std::size_t end = 0;
    for (int line = 0; line < most_lines && end != std::string::npos; ++line)
        end = message.find('\n', end + 1);
    if (end == std::string::npos) return message;
    const std::string_view rest = std::string_view(message).substr(end);
    return fmt::format("{}\nand {} more", message.substr(0, end), std::ranges::count(rest, '\n'));
}

void draw_logo() {
    ImGui::Dummy({em(1.3f), ImGui::GetFrameHeight()});
    const Area area = last_area();
    for (const glm::vec3 spark :
         {glm::vec3(0.35f, 0.62f, 0.33f), {0.78f, 0.3f, 0.19f}, {0.3f, 0.14f, 0.11f}}) {
        ImGui::GetWindowDrawList()->AddCircleFilled(area.at(spark.x, spark.y), em(spark.z), theme::accent);
    }
}

}  // namespace

void Viewer::draw_effect_menu() {
    ImGui::SetNextItemWidth(std::clamp(ImGui::GetWindowWidth() - em(38), em(8), em(15)));
    if (!begin_combo("##effect", document_.name() + (document_.has_unsaved_edits() ? "  •" : ""))) return;
    if (entry("New")) leave_document([this] { show(Document::blank()); });
    if (entry("Open…")) browse();
    ImGui::Separator();
    for (const std::string& name : program::built_in_names()) {
        if (entry(name, document_.path().empty() && name == document_.name())) open(name);
    }
    ImGui::EndCombo();
}

void Viewer::draw_seed() {
    ImGui::AlignTextToFramePadding();
    label("Seed", theme::dim);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(em(7));
    std::string typed = seed_text_;
    bool changed = text_control("##seed", typed, "default");
    hint("A number, some text or a seed address");
    ImGui::SameLine();
    if (icon_button(Icon::shuffle, "Try another seed")) {
        const Result<Seed> fresh = Seed::fresh();
        if (fresh) typed = std::to_string(fresh->key() % 1'000'000);
        changed = true;
    }
    if (!changed) return;
    program::WorldArguments arguments = playback_.arguments();
    arguments.seed.reset();
    if (!typed.empty()) {
        const Result<Seed> seed = Seed::parse(typed);
        if (!seed) return dialogs_.tell("That is not a seed.", seed.error().message);
        arguments.seed = *seed;
    }
    seed_text_ = typed;
    configure(arguments);
}

void Viewer::draw_toolbar(const Area& area) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    begin_panel("Toolbar", area.at(0, 0), to_imgui(area.size));
    ImGui::PopStyleVar();
    ImGui::GetWindowDrawList()->PushClipRectFullScreen();
    ImGui::GetWindowDrawList()->AddRectFilled(area.at(0, 0.98f), area.at(1, 1), theme::line);
    ImGui::GetWindowDrawList()->PopClipRect();
    ImGui::SetCursorPosY(std::round((area.size.y - ImGui::GetFrameHeight()) / 2));
    draw_logo();
    ImGui::SameLine();
    draw_effect_menu();
    ImGui::SameLine();
    if (document_.has_unsaved_edits() ? primary_button("Save") : chip("Save", false)) save();
    hint("Save (Ctrl+S). The file keeps its comments and order.");
    ImGui::SameLine();
    if (chip("Save as…", false)) save_as();
    ImGui::SameLine(0, em());
    if (icon_button_if(document_.can_undo(), Icon::undo, "Undo (Ctrl+Z)")) document_.undo();
    ImGui::SameLine();
    if (icon_button_if(document_.can_redo(), Icon::redo, "Redo (Ctrl+Shift+Z)")) document_.redo();

    ImGui::SameLine();
    const float right_side = ImGui::CalcTextSize("Seed").x + em(7 + 1 + 2 * 3.2f) + icon_width() +
                             2 * ImGui::GetStyle().ItemSpacing.x;
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + item_width(1, right_side));
    draw_seed();
    for (const program::BackendKind backend : {program::BackendKind::cpu, program::BackendKind::gpu}) {
        const bool is_cpu = backend == program::BackendKind::cpu;
        program::WorldArguments arguments = playback_.arguments();
        const bool chosen = std::exchange(arguments.backend, backend) == backend;
        ImGui::SameLine(0, is_cpu ? em() : ImGui::GetStyle().ItemSpacing.x);
        if (chip(is_cpu ? "CPU" : "GPU", chosen, em(3.2f)) && !chosen) configure(arguments);
        hint("Where the particles are simulated");
    }
    ImGui::End();
}

void Viewer::draw_divider(const Area& inspector) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
    const Area grip{inspector.corner - glm::vec2(em(0.5f), 0), {em(0.5f), inspector.size.y}};
    begin_panel("Divider", grip.at(0, 0), to_imgui(grip.size), {0, 0}, ImGuiWindowFlags_NoBackground);
    ImGui::PopStyleVar(2);
    ImGui::InvisibleButton("##divider", to_imgui(grip.size));
    if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    if (ImGui::IsItemActive()) {
        inspector_width_ =
            std::clamp((inspector.at(1, 0).x - ImGui::GetMousePos().x) / em() - 0.25f, 22.0f, 60.0f);
    }
    ImGui::End();
}

void Viewer::draw_notices(const Area& view) {
    const std::pair<std::string_view, std::string> notices[] = {
        {"The file cannot be loaded. The last good effect is playing.", document_.file_error()},
        {"This edit has a mistake. The last good effect is playing.",
         describe(document_.mistakes(), document_.draft())},
        {"The effect cannot be shown.", failure_},
    };
    if (!document_.in_conflict() &&
        std::ranges::all_of(notices, [](const auto& notice) { return notice.second.empty(); }))
        return;

    const glm::vec2 corner = to_glm(view.at(1, 0)) + glm::vec2(-em(0.8f), em(0.8f));
    ImGui::PushStyleColor(ImGuiCol_WindowBg, IM_COL32(48, 26, 30, 240));
    begin_panel("Notices", to_imgui(corner), {std::clamp(view.size.x - em(13.4f), em(14), em(46)), 0},
                {1, 0});
    ImGui::PopStyleColor();
    for (const auto& [title, message] : notices) {
        if (message.empty()) continue;
        paragraph(title, theme::error);
        paragraph(abridged(message));
    }
    if (document_.in_conflict()) {
        paragraph("The file has changed on disk, and you have unsaved edits.", theme::accent);
        if (chip("Keep my edits", false)) document_.resolve_conflict(true);
        hint("The next save puts your values in place of the file's.");
        ImGui::SameLine();
        if (chip("Load the file", false)) document_.resolve_conflict(false);
        hint("Undo brings your edits back.");
    }
    ImGui::End();
}

}  // namespace mote::viewer
