#include "viewer/controls.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <mote/editing.hpp>
#include <mote/limits.hpp>

namespace mote::viewer {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

void draw_icon(Icon icon, glm::vec2 centre, ImU32 color) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float side = icon == Icon::step_back || icon == Icon::redo || icon == Icon::earlier ? -1.0f : 1.0f;
    const auto at = [&](float x, float y) { return to_imgui(centre + glm::vec2(side * x, y) * em(0.36f)); };
    const auto line = [&](float x, float y, float to_x, float to_y) {
        const glm::vec2 half_pixel{0.5f};  // AddLine adds it.
        list.AddLine(to_imgui(to_glm(at(x, y)) - half_pixel), to_imgui(to_glm(at(to_x, to_y)) - half_pixel),
                     color, em(0.1f));
    };
    const auto triangle = [&](ImVec2 a, ImVec2 b, ImVec2 c) {
        list.AddTriangleFilled(a, side > 0 ? b : c, side > 0 ? c : b, color);
    };
    const auto bar = [&](float left, float right) {
        list.AddRectFilled(at(side > 0 ? left : right, -0.9f), at(side > 0 ? right : left, 0.9f), color);
    };
    const auto arc = [&](float from, float to, float down) {
        for (int step = 0; step < 12; ++step) {
            const float a = from + (to - from) * static_cast<float>(step) / 12;
            const float b = a + (to - from) / 11;
            line(std::cos(a), down + std::sin(a), std::cos(b), down + std::sin(b));
        }
    };
    switch (icon) {
    case Icon::play: triangle(at(-0.7f, -1.05f), at(1.05f, 0), at(-0.7f, 1.05f)); break;
    case Icon::pause: bar(-0.8f, -0.2f), bar(0.2f, 0.8f); break;
    case Icon::step:
    case Icon::step_back: triangle(at(-0.9f, -0.9f), at(0.45f, 0), at(-0.9f, 0.9f)), bar(0.5f, 0.9f); break;
    case Icon::restart:
        arc(-0.8f * pi, 0.85f * pi, 0), triangle(at(-1.25f, -1.25f), at(-0.15f, -0.2f), at(-1.25f, -0.1f));
        break;
    case Icon::undo:
    case Icon::redo:
        arc(-0.75f * pi, 0.2f * pi, 0.2f), triangle(at(-1.25f, -1.05f), at(-0.15f, 0), at(-1.25f, 0.1f));
        break;
    case Icon::add: line(-0.9f, 0, 0.9f, 0), line(0, -0.9f, 0, 0.9f); break;
    case Icon::remove: line(-0.7f, -0.7f, 0.7f, 0.7f), line(-0.7f, 0.7f, 0.7f, -0.7f); break;
    case Icon::copy:
        list.AddRectFilled(at(-0.35f, -0.35f), at(1, 1), color, em(0.1f)), line(-0.85f, 0.5f, -0.85f, -0.85f),
            line(-0.95f, -0.85f, 0.5f, -0.85f);
        break;
    case Icon::earlier:
    case Icon::later:
        line(-0.95f, 0, 0.3f, 0), triangle(at(0.1f, -0.7f), at(1.05f, 0), at(0.1f, 0.7f));
        break;
    case Icon::guides: arc(0, 2 * pi, 0), line(-1.35f, 0, 1.35f, 0), line(0, -1.35f, 0, 1.35f); break;
    case Icon::range: line(-1, 0, 1, 0), line(-1, -0.6f, -1, 0.6f), line(1, -0.6f, 1, 0.6f); break;
    case Icon::shuffle:
        for (const glm::vec2 pip : {glm::vec2(-1, -1), {1, -1}, {0, 0}, {-1, 1}, {1, 1}})
            list.AddCircleFilled(at(0.72f * pip.x, 0.72f * pip.y), em(0.11f), color);
        break;
    }
}

/// Draws text within the last control.
void draw_text_inside(std::string_view text, ImU32 color, float left, float right_margin = 0) {
    const Area area = last_area();
    const ImVec4 clip{area.corner.x, area.corner.y, area.corner.x + area.size.x - right_margin,
                      area.corner.y + area.size.y};
    const ImVec2 at = to_imgui(glm::round(area.corner + glm::vec2(left, (area.size.y - em()) / 2)));
    ImGui::GetWindowDrawList()->AddText(nullptr, 0, at, ImGui::GetColorU32(color), text.data(),
                                        text.data() + text.size(), 0, &clip);
}

float width_of(std::string_view text) {
    return ImGui::CalcTextSize(text.data(), text.data() + text.size()).x;
}

float intensity_of(Color color) {
    return std::max({1.0f, color.r, color.g, color.b});
}

bool color_picker(Color& color) {
    // The picker keeps its own numbers while it is open, or rounding to hex would make it creep.
    ImGuiStorage& storage = *ImGui::GetStateStorage();
    const auto key = [](int channel) { return ImGui::GetID("channel") + channel; };
    const ImVec4 shown = ImGui::ColorConvertU32ToFloat4(display_color(color));
    float values[] = {shown.x, shown.y, shown.z, shown.w, intensity_of(color)};
    for (int i = 0; i < 5 && !ImGui::IsWindowAppearing(); ++i) values[i] = storage.GetFloat(key(i));

    ImGui::SetNextItemWidth(em(17));
    bool changed = ImGui::ColorPicker4("##picker", values,
                                       ImGuiColorEditFlags_AlphaBar | ImGuiColorEditFlags_NoSidePreview |
                                           ImGuiColorEditFlags_NoSmallPreview |
                                           ImGuiColorEditFlags_DisplayRGB | ImGuiColorEditFlags_DisplayHex);
    ImGui::AlignTextToFramePadding();
    label("Intensity", theme::dim);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(em(17) - ImGui::GetCursorPosX() + ImGui::GetStyle().WindowPadding.x);
    changed |= number_control("##intensity", values[4], {.low = 1, .high = limits::magnitude, .step = 0.02});
    for (int i = 0; i < 5; ++i) storage.SetFloat(key(i), values[i]);
    if (!changed) return false;

    const auto level = [&](int i) { return std::lround(std::clamp(values[i], 0.0f, 1.0f) * 255); };
    color = *color_from_hex(fmt::format("#{:02x}{:02x}{:02x}{:02x}", level(0), level(1), level(2), level(3)));
    if (values[4] > 1) color = glm::round(color * Color(glm::vec3(values[4]), 1) * 1000.0f) / 1000.0f;
    return true;
}

}  // namespace

Area last_area() {
    return {to_glm(ImGui::GetItemRectMin()), to_glm(ImGui::GetItemRectSize())};
}

void begin_panel(const char* name, ImVec2 at, ImVec2 size, ImVec2 pivot, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(at, ImGuiCond_Always, pivot);
    ImGui::SetNextWindowSize(size);
    ImGui::Begin(name, nullptr,
                 flags | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoScrollWithMouse);
}

void label(std::string_view text, ImU32 color) {
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextUnformatted(text.empty() ? "" : text.data(),
                           text.empty() ? nullptr : text.data() + text.size());
    ImGui::PopStyleColor();
}

void paragraph(std::string_view text, ImU32 color) {
    ImGui::PushTextWrapPos();
    label(text, color);
    ImGui::PopTextWrapPos();
}

void hint(std::string_view text) {
    if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsAnyMouseDown()) return;
    // It waits until the pointer has rested, so as not to cover the panel on the pointer's way across.
    constexpr ImGuiID since = 0x68696e74;
    const ImGuiIO& io = ImGui::GetIO();
    float& rested = *ImGui::GetStateStorage()->GetFloatRef(since);
    const bool moved = glm::length(to_glm(io.MouseDelta)) > em(0.2f) || io.MouseWheel != 0 ||
                       ImGui::IsMouseReleased(ImGuiMouseButton_Left);
    rested = moved ? 0 : rested + io.DeltaTime;
    if (rested < 0.5f) return;
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(em(24));
    label(text);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
    ImGui::PopStyleVar();
}

float item_width(int count, float reserved) {
    const auto parts = static_cast<float>(count);
    const float room =
        ImGui::GetContentRegionAvail().x - reserved - (parts - 1) * ImGui::GetStyle().ItemSpacing.x;
    return std::max(std::floor(room / parts), 1.0f);
}

float icon_width() {
    return ImGui::GetFrameHeight() + ImGui::GetStyle().ItemSpacing.x;
}

bool icon_button(Icon icon, std::string_view help, bool lit) {
    ImGui::PushID(static_cast<int>(icon == Icon::pause ? Icon::play : icon));
    ImGui::PushStyleColor(ImGuiCol_Button, lit ? theme::accent_faint : 0);
    const bool pressed = ImGui::Button("##icon", {ImGui::GetFrameHeight(), 0});
    ImGui::PopStyleColor();
    ImGui::PopID();
    const ImU32 color = lit ? theme::accent : ImGui::IsItemHovered() ? theme::text : theme::dim;
    draw_icon(icon, to_glm(last_area().at(0.5f, 0.5f)), ImGui::GetColorU32(color));
    hint(help);
    return pressed;
}

bool icon_button_if(bool possible, Icon icon, std::string_view help) {
    ImGui::BeginDisabled(!possible);
    const bool pressed = icon_button(icon, help);
    ImGui::EndDisabled();
    return pressed;
}

bool chip(std::string_view text, bool chosen, float width) {
    if (width == 0) width = width_of(text) + em(1.2f);
    ImGui::PushID(text.data(), text.data() + text.size());
    ImGui::PushStyleColor(ImGuiCol_Button, chosen ? theme::accent_faint : theme::control);
    const bool pressed = ImGui::Button("##chip", {width, 0});
    ImGui::PopStyleColor();
    ImGui::PopID();
    draw_text_inside(text, chosen ? theme::accent : theme::text,
                     std::max((width - width_of(text)) / 2, em(0.2f)));
    return pressed;
}

bool primary_button(const char* text) {
    ImGui::PushStyleColor(ImGuiCol_Button, theme::accent);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, IM_COL32(255, 192, 120, 255));
    ImGui::PushStyleColor(ImGuiCol_Text, theme::inset);
    const bool pressed = ImGui::Button(text, {width_of(text) + em(1.2f), 0});
    ImGui::PopStyleColor(3);
    return pressed;
}

bool entry(std::string_view text, bool chosen) {
    ImGui::PushID(text.data(), text.data() + text.size());
    const bool pressed = ImGui::Selectable(
        "##entry", false, 0, {std::max(width_of(text) + em(), ImGui::GetContentRegionAvail().x), em(1.2f)});
    ImGui::PopID();
    draw_text_inside(text, chosen ? theme::accent : theme::text, em(0.4f));
    return pressed;
}

bool begin_combo(const char* id, std::string_view shown) {
    const Area area{to_glm(ImGui::GetCursorScreenPos()), {ImGui::CalcItemWidth(), ImGui::GetFrameHeight()}};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const bool open =
        ImGui::BeginCombo(id, "", ImGuiComboFlags_NoArrowButton | ImGuiComboFlags_HeightLargest);
    const glm::vec2 tip = to_glm(area.at(1, 0.5f)) + glm::vec2(-em(0.75f), em(0.17f));
    const ImVec4 clip{area.corner.x, area.corner.y, tip.x - em(0.5f), area.at(1, 1).y};
    list.AddText(nullptr, 0, to_imgui(area.corner + to_glm(ImGui::GetStyle().FramePadding)),
                 ImGui::GetColorU32(theme::text), shown.data(), shown.data() + shown.size(), 0, &clip);
    list.AddTriangleFilled(to_imgui(tip), to_imgui(tip - glm::vec2(em(0.27f), em(0.3f))),
                           to_imgui(tip + glm::vec2(em(0.27f), -em(0.3f))), ImGui::GetColorU32(theme::dim));
    return open;
}

bool choice_control(const fields::Choice& choice) {
    const int before = choice.get();
    if (!begin_combo("##choice", choice.names[before])) return false;
    for (int i = 0; i < std::ssize(choice.names); ++i) {
        if (entry(choice.names[i], i == before)) choice.set(i);
    }
    ImGui::EndCombo();
    return choice.get() != before;
}

bool number_control(const char* id, double& value, const fields::Quantity& quantity, bool whole) {
    const double least = quantity.rule == fields::Quantity::Rule::or_zero ? 0 : quantity.low;
    // A large value moves in proportion. Dragging rounds to the digits that are shown; typing does not.
    const bool open_ended = quantity.high >= 10'000;
    const auto speed = static_cast<float>(std::max(quantity.step, open_ended ? std::abs(value) / 200 : 0));
    const char* format = whole || std::abs(value) >= 9999.5 ? "%.0f" : "%.4g";
    double edited = value;
    if (!ImGui::DragScalar(id, ImGuiDataType_Double, &edited, speed, &least, &quantity.high, format) ||
        !std::isfinite(edited))
        return false;
    if (whole) edited = std::round(edited);
    if (!ImGui::GetIO().WantTextInput && std::abs(edited) < quantity.step / 2) edited = 0;
    edited = edited == 0 && least == 0 ? 0 : std::clamp(edited, quantity.low, quantity.high);
    return std::exchange(value, edited) != edited;
}

bool number_control(const char* id, float& value, const fields::Quantity& quantity) {
    double wide = value;
    if (!number_control(id, wide, quantity)) return false;
    value = static_cast<float>(wide);
    return true;
}

bool text_control(const char* id, std::string& text, const char* placeholder, bool at_once) {
    // ImGui forgets the text when a control above takes the focus, so it is kept here. Only one is ever
    // typed.
    static std::pair<ImGuiID, std::string> typed;
    const ImGuiID own = ImGui::GetID(id);
    std::string buffer = typed.first == own ? typed.second : text;
    buffer.resize(std::max<std::size_t>(buffer.size(), limits::path_bytes) + 1);
    if (ImGui::InputTextWithHint(id, placeholder, buffer.data(), buffer.size(),
                                 ImGuiInputTextFlags_AutoSelectAll)) {
        typed = {own, buffer.substr(0, buffer.find('\0'))};
    }
    if (typed.first != own || (ImGui::IsItemActive() && !at_once)) return false;
    typed.first = 0;
    return std::exchange(text, typed.second) != typed.second;
}

ImU32 display_color(Color color) {
    const std::string hex = color_to_hex(color / Color(glm::vec3(intensity_of(color)), 1)) + "ff";
    const auto level = [&](int channel) { return std::stoul(hex.substr(1 + 2 * channel, 2), nullptr, 16); };
    return IM_COL32(level(0), level(1), level(2), level(3));
}

bool color_control(const char* id, Color& color, float width) {
    ImGui::PushID(id);
    const ImVec4 shown = ImGui::ColorConvertU32ToFloat4(display_color(color));
    const ImGuiColorEditFlags flags =
        ImGuiColorEditFlags_AlphaPreviewHalf | ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop;
    if (ImGui::ColorButton("##swatch", shown, flags, {width, ImGui::GetFrameHeight()}))
        ImGui::OpenPopup("picker");
    if (intensity_of(color) > 1)
        draw_text_inside(fmt::format("×{:.3g}", intensity_of(color)),
                         shown.y > 0.4f ? theme::inset : theme::text, em(0.4f));
    bool changed = false;
    if (ImGui::BeginPopup("picker")) {
        changed = color_picker(color);
        ImGui::EndPopup();
    }
    ImGui::PopID();
    return changed;
}

}  // namespace mote::viewer
