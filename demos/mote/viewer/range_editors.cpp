#include "viewer/range_editors.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <mote/limits.hpp>
#include <mote/random/generator.hpp>

#include "viewer/controls.hpp"
#include "viewer/curve_editors.hpp"

namespace mote::viewer {
namespace {

void draw_histogram(Distribution distribution, const Curve& density, bool folded) {
    constexpr int columns = 25;
    std::vector<float> draws(16'384);
    random::Generator generator;
    if (distribution != Distribution::curve) {
        generator.fill_shaped(draws, distribution, folded ? -1 : 0, 1);
    } else if (const Result<random::Density> table = random::Density::create(density)) {
        generator.fill_shaped(draws, *table, 0, 1);
    } else {
        return;
    }
    std::array<float, columns> counts{};
    for (const float draw : draws)
        ++counts[std::min(static_cast<int>(std::abs(draw) * columns), columns - 1)];

    const Area frame = last_area();
    const Area plot{frame.corner + em(0.2f), frame.size - em(0.4f)};
    // An even spread stands at half height, so that it does not look like a full bar.
    const float tallest =
        std::max(std::ranges::max(counts), 2.0f * static_cast<float>(draws.size()) / columns);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(frame.at(0, 0), frame.at(1, 1), ImGui::GetColorU32(theme::inset),
                       ImGui::GetStyle().FrameRounding);
    for (int i = 0; i < columns; ++i) {
        const auto left = static_cast<float>(i);
        list.AddRectFilled(plot.at(left / columns, 1 - counts[i] / tallest),
                           plot.at((left + 0.75f) / columns, 1), ImGui::GetColorU32(theme::accent));
    }
}

template <class AnyRange>
bool distribution_editor(AnyRange& range) {
    bool changed = distribution_control(range.distribution, range.density);
    if (range.distribution == Distribution::curve) changed |= curve_editor(range.density, fields::density);
    return changed;
}

/// One value or two. Two that are equal stay two until the button says otherwise.
template <class AnyRange, class Control>
bool ends_editor(AnyRange& range, float reserved, const Control& control) {
    ImGuiStorage& storage = *ImGui::GetStateStorage();
    const ImGuiID key = ImGui::GetID("two ends");
    const bool two = range.low != range.high || storage.GetBool(key);
    const float width = item_width(two ? 2 : 1, reserved + icon_width());
    ImGui::SetNextItemWidth(width);
    bool changed = control("##low", range.low, width);
    if (two) {
        if (ImGui::IsItemActive()) storage.SetBool(key, true);
        ImGui::SameLine();
        ImGui::SetNextItemWidth(width);
        changed |= control("##high", range.high, width);
        if (ImGui::IsItemActive()) storage.SetBool(key, true);
    } else {
        range.high = range.low;
    }
    ImGui::SameLine();
    if (icon_button(Icon::range, two ? "Give every particle the same" : "Draw from a range", two)) {
        storage.SetBool(key, !two);
        range.high = range.low;
        changed = true;
    }
    return changed;
}

bool palette_editor(ColorRange& range) {
    bool changed = false;
    std::vector<float> weights = range.weights;
    weights.resize(range.palette.size(), 1);
    for (int i = 0; i < std::ssize(range.palette); ++i) {
        ImGui::PushID(i);
        const float width = item_width(2, icon_width());
        changed |= color_control("color", range.palette[i], width);
        ImGui::SameLine();
        ImGui::SetNextItemWidth(width);
        changed |= number_control("##weight", weights[i], {.high = limits::magnitude});
        hint("Its weight: its odds against the others");
        ImGui::SameLine();
        if (icon_button(Icon::remove, "Remove the colour")) {
            if (range.palette.size() == 1) range.low = range.high = range.palette.front();
            range.palette.erase(range.palette.begin() + i);
            weights.erase(weights.begin() + i);
            changed = true;
        }
        ImGui::PopID();
    }
    if (!range.palette.empty() && range.palette.size() < limits::palette_colors &&
        icon_button(Icon::add, "Add a colour")) {
        range.palette.push_back(range.palette.back());
        weights.push_back(1);
        changed = true;
    }
    if (changed)
        range.weights =
            std::ranges::count(weights, 1) == std::ssize(weights) ? std::vector<float>{} : weights;
    return changed;
}

}  // namespace

bool distribution_control(Distribution& distribution, const Curve& density, bool folded) {
    ImGui::SetNextItemWidth(item_width(2, icon_width()));
    const bool changed = choice_control({fields::distribution_names, &distribution});
    ImGui::SameLine();
    ImGui::Dummy({item_width(1), ImGui::GetFrameHeight()});
    if (ImGui::IsItemVisible()) draw_histogram(distribution, density, folded);
    hint(folded ? "How the directions fall, from the axis to the rim"
                : "How the values fall, from low to high");
    return changed;
}

bool range_editor(Range& range, const fields::Quantity& quantity) {
    // An end that is dragged past the other takes it along. A number that is half typed must not.
    const auto end = [&](const char* id, float& value, float) {
        const bool changed = number_control(id, value, quantity);
        const bool settled =
            (changed && !ImGui::GetIO().WantTextInput) || ImGui::IsItemDeactivatedAfterEdit();
        if (!settled || range.low <= range.high) return changed;
        range.low = range.high = value;
        return true;
    };
    bool changed = ends_editor(range, 0, end);
    if (range.low != range.high) changed |= distribution_editor(range);
    return changed;
}

bool color_range_editor(ColorRange& range) {
    if (!range.palette.empty()) return palette_editor(range);
    bool changed = ends_editor(range, icon_width(), color_control);
    ImGui::SameLine();
    if (icon_button(Icon::shuffle, "Choose from a palette")) {
        range.palette = {range.low, range.high};
        return true;
    }
    if (range.low != range.high) changed |= distribution_editor(range);
    return changed;
}

}  // namespace mote::viewer
