#pragma once

// The small controls that the panels are made of. Each returns true when it was used.

#include <span>
#include <string>
#include <string_view>

#include <glm/common.hpp>
#include <glm/vec2.hpp>

#include <mote/fields.hpp>

#include "viewer/theme.hpp"

namespace mote::viewer {

inline glm::vec2 to_glm(ImVec2 point) {
    return {point.x, point.y};
}

inline ImVec2 to_imgui(glm::vec2 point) {
    return {point.x, point.y};
}

/// A rectangle of the window.
struct Area {
    glm::vec2 corner{0};
    glm::vec2 size{0};

    /// The point at these fractions of the width and height, from the top left.
    ImVec2 at(float x, float y) const { return to_imgui(corner + size * glm::vec2(x, y)); }
};

/// Where the last control is.
Area last_area();

/// Starts a panel that the user can neither move nor close. A side of 0 fits what is in it.
void begin_panel(const char* name, ImVec2 at, ImVec2 size, ImVec2 pivot = {0, 0}, ImGuiWindowFlags flags = 0);

/// Users' text is never taken for a format or for ImGui's "##".
void label(std::string_view text, ImU32 color = theme::text);
void paragraph(std::string_view text, ImU32 color = theme::text);
/// Explains the last control while the pointer is on it.
void hint(std::string_view text);

/// The width of each of `count` controls that share the rest of the line, less `reserved`.
float item_width(int count, float reserved = 0);
/// The room for one icon button, with its spacing.
float icon_width();

enum class Icon {
    play,
    pause,
    step,
    step_back,
    restart,
    add,
    remove,
    copy,
    earlier,
    later,
    range,
    shuffle,
    undo,
    redo,
    guides
};

bool icon_button(Icon icon, std::string_view help, bool lit = false);
/// The same, greyed out unless it is `possible`.
bool icon_button_if(bool possible, Icon icon, std::string_view help);
/// A button that shows whether it is chosen. With a width of 0, it fits its text.
bool chip(std::string_view text, bool chosen, float width = 0);
bool primary_button(const char* text);
/// An entry of a list or a menu.
bool entry(std::string_view text, bool chosen = false);
/// Like ImGui::BeginCombo, with a lighter look.
bool begin_combo(const char* id, std::string_view shown);
bool choice_control(const fields::Choice& choice);

/// Drag it, or click it and type. The value stays within the quantity's range.
bool number_control(const char* id, double& value, const fields::Quantity& quantity, bool whole = false);
bool number_control(const char* id, float& value, const fields::Quantity& quantity);

/// Changes `text` with each letter, or else only when the typing is over.
bool text_control(const char* id, std::string& text, const char* placeholder = "", bool at_once = false);

/// A swatch that opens a picker, with an intensity for colours that are brighter than white.
bool color_control(const char* id, Color& color, float width);
/// As it looks on the screen, with its hue kept if it is too bright.
ImU32 display_color(Color color);

}  // namespace mote::viewer
