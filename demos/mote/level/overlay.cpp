#include "level/overlay.hpp"

#include <fmt/format.h>

#include "output.hpp"
#include "viewer/controls.hpp"

namespace mote::program {
namespace {

using viewer::em;
using viewer::label;
namespace theme = viewer::theme;

void begin_panel(const char* name, ImVec2 at, float width, ImVec2 pivot) {
    ImGui::SetNextWindowBgAlpha(0.7f);
    viewer::begin_panel(name, at, {width, 0}, pivot, ImGuiWindowFlags_NoInputs);
}

void figure(std::string_view name, const std::string& value, ImU32 color = theme::text) {
    label(name, theme::dim);
    ImGui::SameLine(ImGui::GetWindowWidth() - ImGui::GetStyle().WindowPadding.x -
                    ImGui::CalcTextSize(value.c_str()).x);
    label(value, color);
}

std::string milliseconds(double seconds) {
    return fmt::format("{:.1f} ms", 1000 * seconds);
}

void draw_profile(const Game& game) {
    constexpr const char* names[] = {"campfire", "sparks",   "portal",   "wisps",
                                     "rocket",   "fountain", "confetti", "fireworks"};
    begin_panel("Profile", {ImGui::GetIO().DisplaySize.x - em(0.8f), em(0.8f)}, em(27), {1, 0});
    const auto row = [](std::string_view name, std::initializer_list<std::string> cells, ImU32 color) {
        label(name, theme::dim);
        for (float right = em(4.2f); const std::string& cell : cells) {
            right += em(4.4f);
            ImGui::SameLine(right - ImGui::CalcTextSize(cell.c_str()).x);
            label(cell, color);
        }
    };
    row("Effect", {"Particles", "MB", "Draws", "Step", "Extract"}, theme::dim);
    for (const EffectProfile& profile : game.world().profile()) {
        const Cost& cost = profile.total;
        row(names[std::to_underlying(game.kind_of(profile.effect))],
            {with_commas(cost.particles), fmt::format("{:.1f}", static_cast<double>(cost.bytes) / 1e6),
             with_commas(cost.draws), milliseconds(cost.step_time), milliseconds(cost.extract_time)},
            theme::text);
    }
    ImGui::End();
}

void draw_keys(bool flying) {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    begin_panel("Keys", {screen.x / 2, screen.y - em(0.8f)}, 0, {0.5f, 1});
    const auto key = [](std::string_view name, std::string_view action) {
        label(name);
        ImGui::SameLine();
        label(action, theme::dim);
        ImGui::SameLine(0, em(0.9f));
    };
    key("WASD", "move");
    key("Click", "look");
    key("Shift", "run");
    if (flying) key("E Q", "up, down");
    key("F", flying ? "walk" : "fly");
    key("Space", "pause");
    key("B", "back end");
    key("Z", "sleep unseen");
    key("P", "profile");
    key("H", "hide");
    ImGui::End();
}

}  // namespace

void Overlay::add(const FrameTimes& times) {
    sums_ = {sums_.frame + times.frame, sums_.step + times.step, sums_.draw + times.draw};
    ++frames_;
    if (sums_.frame < 0.5) return;
    shown_ = {sums_.frame / frames_, sums_.step / frames_, sums_.draw / frames_};
    sums_ = {};
    frames_ = 0;
}

void Overlay::draw(const Game& game, const Walker& walker, const DrawStatistics& drawing) const {
    begin_panel("Figures", {em(0.8f), em(0.8f)}, em(11.5f), {0, 0});
    figure("Back end", runs_on_gpu(game.world()) ? "GPU" : "CPU", theme::accent);
    figure("Frame", milliseconds(shown_.frame));
    figure("Step", milliseconds(shown_.step));
    figure("Draw", milliseconds(shown_.draw));
    figure("Particles", with_commas(game.world().status().live));
    figure("In view", fmt::format("{} of {}", game.in_view(), game.sites().size()));
    if (game.sleep_unseen) figure("Asleep", with_commas(game.sites().size() - game.in_view()));
    figure("Draws", with_commas(drawing.draw_calls));
    figure("Uploaded", with_commas(drawing.uploaded_bytes / 1000) + " kB");
    figure("Eye", fmt::format("{:.0f}, {:.0f}, {:.0f}", walker.eye.x, walker.eye.y, walker.eye.z));
    if (!notice.empty()) viewer::paragraph(notice, theme::error);
    ImGui::End();
    if (show_profile) draw_profile(game);
    draw_keys(walker.flying);
}

}  // namespace mote::program
