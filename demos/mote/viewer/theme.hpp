#pragma once

#include <imgui.h>

namespace mote::viewer {

namespace theme {
inline constexpr ImU32 text = IM_COL32(226, 229, 236, 255);
inline constexpr ImU32 dim = IM_COL32(141, 148, 164, 255);
inline constexpr ImU32 faint = IM_COL32(92, 98, 114, 255);
inline constexpr ImU32 accent = IM_COL32(255, 170, 76, 255);
inline constexpr ImU32 accent_faint = IM_COL32(255, 170, 76, 44);
inline constexpr ImU32 error = IM_COL32(255, 116, 108, 255);
inline constexpr ImU32 panel = IM_COL32(25, 27, 34, 255);
inline constexpr ImU32 inset = IM_COL32(15, 16, 21, 255);
inline constexpr ImU32 control = IM_COL32(40, 43, 54, 255);
inline constexpr ImU32 line = IM_COL32(48, 52, 65, 255);
}  // namespace theme

/// Sets the colours, spacing and font. `density` is the pixels in one unit of the window.
void apply_theme(float scale, float density);

/// Every length in the viewer is in heights of its text, so that all of it follows the scale.
inline float em(float count = 1) {
    return count * ImGui::GetFontSize();
}

}  // namespace mote::viewer
