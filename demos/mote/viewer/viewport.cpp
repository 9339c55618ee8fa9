#include "viewer/viewport.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include "output.hpp"

namespace mote::viewer {
namespace {

constexpr float overlay_alpha = 0.9f;

void draw_handle(glm::vec2 centre, bool lit, bool held) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImU32 color = lit ? theme::accent : IM_COL32(255, 255, 255, 110);
    list.AddCircle(to_imgui(centre), em(0.6f), IM_COL32(0, 0, 0, 70), 32, em(0.24f));
    list.AddCircle(to_imgui(centre), em(0.6f), color, 32, em(0.1f));
    list.AddCircleFilled(to_imgui(centre), em(held ? 0.35f : 0.13f), color);
}

void figure(std::string_view name, const std::string& value, ImU32 color = theme::text) {
    label(name, theme::dim);
    ImGui::SameLine(ImGui::GetWindowWidth() - ImGui::GetStyle().WindowPadding.x -
                    ImGui::CalcTextSize(value.c_str()).x);
    label(value, color);
}

}  // namespace

void handle_mouse(const Area& view, program::OrbitCamera& camera, Playback& playback, bool show_handle) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    begin_panel("View", view.at(0, 0), to_imgui(view.size), {0, 0},
                ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleVar();
    ImGui::InvisibleButton("##view", to_imgui(view.size),
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    const ImGuiIO& io = ImGui::GetIO();
    const glm::vec2 drag = ImGui::IsItemActive() && !ImGui::IsItemActivated()
                               ? to_glm(io.MouseDelta) / view.size.y
                               : glm::vec2{0};

    bool& carrying = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("carrying"));
    const std::optional<glm::vec3> position = playback.position();
    const glm::vec4 clip = camera.projection(view.size.x / view.size.y) * camera.view() *
                           glm::vec4(position.value_or(glm::vec3{0}), 1);
    carrying &= ImGui::IsItemActive();
    if (position && clip.w > 0 && show_handle) {
        const glm::vec2 centre = to_glm(view.at(0.5f + clip.x / clip.w / 2, 0.5f - clip.y / clip.w / 2));
        const bool near = ImGui::IsItemHovered() && glm::distance(centre, to_glm(io.MousePos)) < em(1.1f);
        if (ImGui::IsItemActivated()) carrying = near && ImGui::IsMouseDown(ImGuiMouseButton_Left);
        if (near || carrying) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
        if (near) hint("Drag to move the emitter");
        draw_handle(centre, near || carrying, carrying);
        if (carrying && drag != glm::vec2{0})
            playback.move_to(*position + camera.follow(drag) * (clip.w / camera.distance));
    }
    if (!carrying)
        ImGui::IsMouseDown(ImGuiMouseButton_Left) && !io.KeyShift ? camera.orbit(drag) : camera.pan(drag);
    if (ImGui::IsItemHovered()) camera.zoom(io.MouseWheel);
    ImGui::End();
}

void Statistics::add(double frame_seconds, const Playback& playback, const DrawStatistics& drawing) {
    const double seconds[] = {playback.step_seconds(), drawing.extract_time, drawing.upload_time,
                              drawing.draw_time, frame_seconds};
    std::ranges::transform(sums_, seconds, sums_, std::plus());
    ++frames_;
    if (sums_[4] < 0.5) return;
    for (std::size_t i = 0; i < std::size(sums_); ++i) shown_[i] = std::exchange(sums_[i], 0) / frames_;
    frames_ = 0;
}

void Statistics::draw(const Area& view, const Playback& playback) const {
    constexpr std::string_view names[] = {"Step", "Sort", "Upload", "Draw", "Frame"};
    ImGui::SetNextWindowBgAlpha(overlay_alpha);
    begin_panel("Statistics", to_imgui(view.corner + em(0.8f)), {em(11), 0});
    const WorldStatus status = playback.world().status();
    figure("Live", program::with_commas(status.live), theme::accent);
    if (status.dropped > 0) figure("Dropped", program::with_commas(status.dropped), theme::error);
    for (std::size_t i = 0; i < std::size(names); ++i)
        figure(names[i], fmt::format("{:.2f} ms", 1000 * shown_[i]));
    if (ImGui::IsWindowHovered()) {
        ImGui::SetTooltip(
            "Time on the CPU. Sort includes the curves and culling.\nOn the GPU back end, these only issue "
            "the work.");
    }
    ImGui::End();
}

void Timeline::scrub(Playback& playback, float width) {
    ImGui::InvisibleButton("##time", {width, ImGui::GetFrameHeight()});
    const Area frame = last_area();
    const Area track{{frame.corner.x + em(0.5f), frame.at(0, 0.5f).y - em(0.13f)},
                     {frame.size.x - em(), em(0.26f)}};
    held_ = ImGui::IsItemActive();
    if (held_) {
        const double time =
            span_ * std::clamp((ImGui::GetMousePos().x - track.corner.x) / track.size.x, 0.0f, 1.0f);
        if (time != playback.time()) playback.seek(time);
    } else {
        while (playback.time() > span_) span_ *= 2;
        if (playback.time() < 10) span_ = 10;
    }
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const auto share = static_cast<float>(playback.time() / span_);
    for (int tick = 0; tick <= 10; ++tick) {
        const float x = static_cast<float>(tick) / 10;
        list.AddLine(track.at(x, 1.8f), track.at(x, tick % 5 == 0 ? 3.2f : 2.6f), theme::faint);
    }
    list.AddRectFilled(track.at(0, 0), track.at(1, 1), theme::line, em());
    list.AddRectFilled(track.at(0, 0), track.at(share, 1), theme::accent, em());
    list.AddCircleFilled(track.at(share, 0.5f), em(held_ || ImGui::IsItemHovered() ? 0.5f : 0.4f),
                         theme::text);
}

void Timeline::draw(const Area& view, Playback& playback, bool& show_guides) {
    ImGui::SetNextWindowBgAlpha(overlay_alpha);
    const ImVec2 foot = to_imgui(to_glm(view.at(0.5f, 1)) - glm::vec2(0, em(0.8f)));
    begin_panel("Timeline", foot, {std::min(view.size.x - em(1.6f), em(56)), 0}, {0.5f, 1});
    if (icon_button(Icon::restart, "Restart (R)")) playback.seek(0);
    ImGui::SameLine();
    if (icon_button(Icon::step_back, "One frame back (Left)")) playback.step(-1);
    ImGui::SameLine();
    if (icon_button(playback.paused ? Icon::play : Icon::pause, "Play or pause (Space)", true))
        playback.paused = !playback.paused;
    ImGui::SameLine();
    if (icon_button(Icon::step, "One frame on (Right)")) playback.step(1);
    ImGui::SameLine();
    scrub(playback, item_width(1, em(9.5f) + icon_width()));

    ImGui::PushStyleColor(ImGuiCol_FrameBg, 0U);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(em(5));
    double time = playback.time();
    const double start = 0;
    if (ImGui::DragScalar("##seconds", ImGuiDataType_Double, &time, 0.01f, &start, nullptr, "%.2f s") &&
        std::isfinite(time))
        playback.seek(time);
    held_ |= ImGui::IsItemActive();
    hint("The time. Click to type one.");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(item_width(1, icon_width()));
    if (begin_combo("##speed", fmt::format("{}×", playback.speed))) {
        for (const float speed : {0.1f, 0.3f, 0.5f, 1.0f, 2.0f, 4.0f}) {
            if (entry(fmt::format("{}×", speed), speed == playback.speed)) playback.speed = speed;
        }
        ImGui::EndCombo();
    }
    ImGui::PopStyleColor();
    ImGui::SameLine();
    if (icon_button(Icon::guides, "Outline the emitter's shape, forces and colliders (G)", show_guides))
        show_guides = !show_guides;
    ImGui::End();
}

}  // namespace mote::viewer
