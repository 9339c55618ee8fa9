#include "viewer/theme.hpp"

#include <cmath>
#include <initializer_list>

#include "embedded/font.hpp"

namespace mote::viewer {
namespace {

void set_colors(ImGuiStyle& style) {
    const auto set = [&](ImU32 color, std::initializer_list<ImGuiCol> uses) {
        for (const ImGuiCol use : uses) style.Colors[use] = ImGui::ColorConvertU32ToFloat4(color);
    };
    set(theme::text, {ImGuiCol_Text});
    set(theme::dim, {ImGuiCol_TextDisabled});
    set(theme::panel, {ImGuiCol_WindowBg});
    set(IM_COL32(31, 34, 43, 255), {ImGuiCol_PopupBg, ImGuiCol_Header});
    set(theme::control, {ImGuiCol_FrameBg, ImGuiCol_Button});
    set(IM_COL32(54, 58, 73, 255),
        {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab});
    set(IM_COL32(68, 73, 91, 255), {ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive,
                                    ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
    set(theme::line, {ImGuiCol_Border, ImGuiCol_Separator});
    set(theme::accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
    set(IM_COL32(255, 170, 76, 90), {ImGuiCol_TextSelectedBg});
    set(IM_COL32(0, 0, 0, 150), {ImGuiCol_ModalWindowDimBg});
#if IMGUI_VERSION_NUM >= 19280
    set(theme::control, {ImGuiCol_CheckboxSelectedBg});
#endif
    set(0, {ImGuiCol_ScrollbarBg, ImGuiCol_ChildBg});
}

void load_font(float size, [[maybe_unused]] float density) {
    ImGuiIO& io = ImGui::GetIO();
    const std::string_view font = embedded::font::DejaVuSans_ttf;
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    auto* bytes = const_cast<char*>(font.data());
#if IMGUI_VERSION_NUM >= 19200  // It draws each letter when needed, at any size and density.
    if (io.Fonts->Fonts.empty())
        io.Fonts->AddFontFromMemoryTTF(bytes, static_cast<int>(font.size()), size, &config);
    ImGui::GetStyle().FontSizeBase = size;
#else
    // Latin, Greek, Cyrillic and punctuation, for the names of files and emitters.
    static constexpr ImWchar ranges[] = {0x20, 0x24F, 0x370, 0x4FF, 0x2010, 0x2027, 0};
    io.Fonts->Clear();
    io.Fonts->AddFontFromMemoryTTF(bytes, static_cast<int>(font.size()), std::round(size * density), &config,
                                   ranges);
    io.FontGlobalScale = 1 / density;
#endif
}

}  // namespace

void apply_theme(float scale, float density) {
    ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
    style.WindowPadding = {12, 10};
    style.FramePadding = {7, 4};
    style.ItemSpacing = {6, 5};
    style.ItemInnerSpacing = {4, 4};
    style.IndentSpacing = 12;
    style.ScrollbarSize = 10;
    style.WindowBorderSize = 0;
    style.WindowRounding = style.PopupRounding = 8;
    style.FrameRounding = style.GrabRounding = 4;
    style.DisabledAlpha = 0.35f;
    style.ScaleAllSizes(scale);
    set_colors(style);
    load_font(std::round(15 * scale), density);
}

}  // namespace mote::viewer
