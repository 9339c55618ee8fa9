#include "viewer/curve_editors.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <mote/limits.hpp>

#include "viewer/controls.hpp"

namespace mote::viewer {
namespace {

float& value_of(CurvePoint& point) {
    return point.value;
}

Color& value_of(GradientStop& stop) {
    return stop.color;
}

template <class Point>
auto sample(std::vector<Point>& points, float at) {
    const auto next = std::ranges::upper_bound(points, at, {}, &Point::at);
    if (next == points.begin()) return value_of(points.front());
    if (next == points.end()) return value_of(points.back());
    return glm::mix(value_of(next[-1]), value_of(*next), (at - next[-1].at) / (next->at - next[-1].at));
}

/// To about a thousandth of `span`, so that the file gets short numbers.
float tidy(float value, float span) {
    const double steps = std::pow(10.0, 2 - std::floor(std::log10(span * 0.8)));
    return static_cast<float>(std::round(value * steps) / steps);
}

/// What the two editors share: a plot, a chosen point, and the mouse.
template <class Point>
class PointEditor {
public:
    static constexpr bool has_height = std::is_same_v<Point, CurvePoint>;

    PointEditor(std::vector<Point>& points, const fields::Quantity& quantity, float height)
        : points_(points), quantity_(quantity), storage_(*ImGui::GetStateStorage()) {
        ImGui::InvisibleButton("##plot", {item_width(1), height});
        frame = last_area();
        plot = {frame.corner + em(0.45f), frame.size - em(0.9f)};
        chosen = std::clamp<int>(storage_.GetInt(ImGui::GetID("chosen")), 0, std::ssize(points) - 1);
        choose_span();
        if (ImGui::IsItemHovered()) point_at();
        if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, em(0.15f))) drag();
        storage_.SetInt(ImGui::GetID("chosen"), chosen);
    }

    ImVec2 place(float at, float value) const { return plot.at(at / span.x, 1 - value / span.y); }

    ImVec2 place(Point& point) const {
        if constexpr (has_height) return place(point.at, point.value);
        return place(point.at, 0);
    }

    /// The line of controls under the plot. `value` adds the one for the point's value.
    template <class Control>
    bool finish(const Control& value) {
        const float width = item_width(2, icon_width());
        ImGui::SetNextItemWidth(width);
        const auto [low, high] = room();
        float at = points_[chosen].at;
        if (number_control("##at", at, {.high = quantity_.end, .step = span.x / 400})) {
            points_[chosen].at = std::clamp(at, low, high);
            changed_ = true;
        }
        hint(fmt::format("The chosen point's place: {}", quantity_.along));
        ImGui::SameLine();
        ImGui::SetNextItemWidth(width);
        changed_ |= value(value_of(points_[chosen]), width);
        ImGui::SameLine();
        if (icon_button(Icon::remove, "Remove the chosen point")) remove(chosen);
        return changed_;
    }

    Area frame;
    Area plot;
    glm::vec2 span{1};  ///< What the plot's width and height stand for.
    int chosen = 0;

private:
    /// The axes fit the points, but hold still during a drag.
    void choose_span() {
        const ImGuiID keys[] = {ImGui::GetID("width"), ImGui::GetID("height")};
        if (quantity_.end > 1 && points_.back().at > 0) span.x = 1.25f * std::max(points_.back().at, 1e-3f);
        if constexpr (has_height)
            span.y = 1.2f * std::max(1.0f, std::ranges::max(points_, {}, &Point::value).value);
        for (int axis = 0; axis < 2; ++axis) {
            if (ImGui::IsItemActive()) span[axis] = storage_.GetFloat(keys[axis], span[axis]);
            storage_.SetFloat(keys[axis], span[axis]);
        }
    }

    glm::vec2 mouse() const {
        const glm::vec2 share = (to_glm(ImGui::GetMousePos()) - plot.corner) / plot.size;
        return {std::clamp(tidy(share.x * span.x, span.x), 0.0f, static_cast<float>(quantity_.end)),
                std::clamp(tidy((1 - share.y) * span.y, span.y), 0.0f, limits::magnitude)};
    }

    std::pair<float, float> room() const {
        return {chosen > 0 ? points_[chosen - 1].at : 0, chosen + 1 < std::ssize(points_)
                                                             ? points_[chosen + 1].at
                                                             : static_cast<float>(quantity_.end)};
    }

    void point_at() {
        int nearest = -1;
        float least = em(0.6f);
        for (int i = 0; i < std::ssize(points_); ++i) {
            const glm::vec2 away = to_glm(place(points_[i])) - to_glm(ImGui::GetMousePos());
            const float distance = has_height ? glm::length(away) : std::abs(away.x);
            // Of two at one place, the one on the pointer's side is free to move that way.
            if (distance < least || (distance == least && away.x < 0)) least = distance, nearest = i;
        }
        if (nearest >= 0) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
        if (nearest >= 0 && points_.size() > 1 && ImGui::IsMouseClicked(ImGuiMouseButton_Right))
            remove(nearest);
        if (!ImGui::IsItemActivated()) return;
        if (nearest >= 0) {
            chosen = nearest;
        } else if (points_.size() < limits::curve_points) {
            Point added{mouse().x, sample(points_, mouse().x)};
            if constexpr (has_height) added.value = mouse().y;
            chosen = static_cast<int>(std::ranges::upper_bound(points_, added.at, {}, &Point::at) -
                                      points_.begin());
            points_.insert(points_.begin() + chosen, added);
            changed_ = true;
        }
    }

    void drag() {
        const Point before = points_[chosen];
        points_[chosen].at = std::clamp(mouse().x, room().first, room().second);
        if constexpr (has_height) points_[chosen].value = mouse().y;
        changed_ |= points_[chosen] != before;
    }

    void remove(int index) {
        points_.erase(points_.begin() + index);
        chosen = std::min<int>(chosen, std::ssize(points_) - 1);
        changed_ = true;
    }

    std::vector<Point>& points_;
    const fields::Quantity& quantity_;
    ImGuiStorage& storage_;
    bool changed_ = false;
};

/// An empty curve or gradient is one button, which starts it level.
template <class Point>
bool start(std::vector<Point>& points, const fields::Quantity& quantity) {
    if (!icon_button(Icon::add, "Add")) return false;
    using Value = std::remove_reference_t<decltype(value_of(points.front()))>;
    points = {{0, Value(1)}, {quantity.end > 1 ? 5.0f : 1.0f, Value(1)}};
    return true;
}

void draw_checks(ImDrawList& list, const Area& area) {
    const int columns = std::max(static_cast<int>(2 * area.size.x / area.size.y), 1);
    const glm::vec2 cell = 1.0f / glm::vec2(columns, 2);
    for (int i = 0; i < 2 * columns; ++i) {
        const glm::vec2 corner = glm::vec2(glm::ivec2(i / 2, i % 2)) * cell;
        list.AddRectFilled(area.at(corner.x, corner.y), area.at(corner.x + cell.x, corner.y + cell.y),
                           (i / 2 + i) % 2 ? theme::line : theme::inset);
    }
}

}  // namespace

bool curve_editor(Curve& curve, const fields::Quantity& quantity) {
    if (curve.empty()) return start(curve, quantity);
    PointEditor editor(curve, quantity, em(5));
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const Area& plot = editor.plot;
    list.AddRectFilled(editor.frame.at(0, 0), editor.frame.at(1, 1), theme::inset,
                       ImGui::GetStyle().FrameRounding);
    list.PushClipRect(editor.frame.at(0, 0), editor.frame.at(1, 1), true);
    for (int i = 0; i <= 4; ++i)
        list.AddLine(plot.at(static_cast<float>(i) / 4, 0), plot.at(static_cast<float>(i) / 4, 1),
                     theme::control);
    for (const float level : {0.0f, 1.0f})
        list.AddLine(editor.place(0, level), editor.place(editor.span.x, level), theme::line);

    ImVec2 from = editor.place(0, curve.front().value);
    for (std::size_t i = 0; i <= curve.size(); ++i) {
        const ImVec2 to = i < curve.size()
                              ? editor.place(curve[i])
                              : editor.place(std::max(editor.span.x, curve.back().at), curve.back().value);
        const ImDrawListFlags flags = std::exchange(list.Flags, 0);  // Smoothed edges would show as seams.
        list.AddQuadFilled(from, to, {to.x, plot.at(0, 1).y}, {from.x, plot.at(0, 1).y},
                           ImGui::GetColorU32(theme::accent_faint));
        list.Flags = flags;
        list.AddLine(std::exchange(from, to), to, ImGui::GetColorU32(theme::accent), em(0.11f));
    }
    for (int i = 0; i < std::ssize(curve); ++i) {
        const bool chosen = i == editor.chosen;
        list.AddCircleFilled(editor.place(curve[i]), em(chosen ? 0.3f : 0.23f),
                             ImGui::GetColorU32(chosen ? theme::text : theme::accent));
    }
    list.PopClipRect();
    return editor.finish([&](float& value, float) { return number_control("##value", value, quantity); });
}

bool gradient_editor(Gradient& gradient, const fields::Quantity& quantity) {
    if (gradient.empty()) return start(gradient, quantity);
    PointEditor editor(gradient, quantity, em(2.4f));
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const Area bar{{editor.plot.corner.x, editor.frame.corner.y}, {editor.plot.size.x, em(1.5f)}};
    draw_checks(list, bar);
    // In slices, since colours blend in linear light and ImGui's do not.
    constexpr int slices = 96;
    for (int i = 0; i < slices && ImGui::IsItemVisible(); ++i) {
        const float from = static_cast<float>(i) / slices;
        const float to = static_cast<float>(i + 1) / slices;
        const ImU32 left = display_color(sample(gradient, from * editor.span.x));
        const ImU32 right = display_color(sample(gradient, to * editor.span.x));
        list.AddRectFilledMultiColor(bar.at(from, 0), bar.at(to, 1), left, right, right, left);
    }
    for (int i = 0; i < std::ssize(gradient); ++i) {
        const ImVec2 centre = editor.place(gradient[i]);
        const ImU32 rim = i == editor.chosen ? theme::text : theme::faint;
        list.AddTriangleFilled({centre.x, centre.y - em(0.8f)}, {centre.x + em(0.35f), centre.y - em(0.2f)},
                               {centre.x - em(0.35f), centre.y - em(0.2f)}, rim);
        list.AddCircleFilled(centre, em(0.42f), rim);
        list.AddCircleFilled(centre, em(0.3f), display_color(gradient[i].color) | IM_COL32_A_MASK);
    }
    return editor.finish([](Color& color, float width) { return color_control("color", color, width); });
}

}  // namespace mote::viewer
