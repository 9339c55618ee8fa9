#include "plot/histogram.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <glm/common.hpp>

#include "plot/canvas.hpp"

namespace mote::program {
namespace {

using Align = Canvas::Align;

// The frame around the bars, in pixels.
constexpr float left = 112, right = left + most_histogram_columns, top = 150, bottom = 550;
constexpr glm::ivec2 picture_size{1120, 630};

constexpr Canvas::Ink background{13, 16, 26}, grid{33, 39, 56}, axis{92, 102, 128};
constexpr Canvas::Ink bright{238, 241, 248}, muted{156, 166, 190};
constexpr Canvas::Ink bar_foot{38, 72, 168}, bar_head{72, 196, 255}, theory{255, 190, 74};

/// Round values along an axis.
struct Ticks {
    /// At most `most` steps of 1, 2 or 5 times a power of ten cover `span`.
    Ticks(double span, int most) {
        const double power = std::pow(10.0, std::floor(std::log10(span / most)));
        for (const double multiple : {10, 5, 2, 1}) {
            if (power * multiple * most >= span * (1 - 1e-6)) step = power * multiple;
        }
    }

    /// Visits the value and the label of each tick in the range.
    void each(double low, double high, auto visit) const {
        const double largest = std::max(std::abs(low), std::abs(high));
        const int digits = std::max(6, 2 + static_cast<int>(std::log10(largest / step)));
        const auto first = static_cast<std::int64_t>(std::ceil(low / step - 1e-5));
        for (std::int64_t i = first; static_cast<double>(i) <= high / step + 1e-5; ++i) {
            const double value = static_cast<double>(i) * step;
            visit(value, fmt::format("{:.{}g}", value, digits));
        }
    }

    double step = 1;
};

class Plot {
public:
    explicit Plot(const Histogram& histogram)
        : histogram_(histogram),
          tallest_(std::max(static_cast<double>(std::ranges::max(histogram.counts)),
                            std::ranges::max(histogram.expected))),
          ceiling_(std::max(tallest_, 1.0) * 1.08) {}

    Image draw() {
        draw_count_axis();
        draw_bars();
        draw_value_axis();
        draw_theory();
        draw_heading();
        return canvas_.image();
    }

private:
    /// `column` counts from the left edge, and need not be whole.
    float x_of(double column) const {
        return static_cast<float>(left +
                                  (right - left) * column / static_cast<double>(histogram_.counts.size()));
    }

    float y_of(double count) const { return static_cast<float>(bottom - (bottom - top) * count / ceiling_); }

    void draw_count_axis() {
        Ticks ticks(ceiling_, 7);
        ticks.step = std::max(ticks.step, 1.0);
        ticks.each(0, ceiling_, [&](double count, const std::string& label) {
            const float y = std::round(y_of(count));
            canvas_.rectangle({left, y}, {right, y + 1}, grid);
            canvas_.text(label, {left - 14, y + 7}, 19, muted, Align::right);
        });
        canvas_.text("count", {left - 14, top - 14}, 19, muted, Align::right);
    }

    void draw_value_axis() {
        canvas_.rectangle({left, bottom}, {right, bottom + 1}, axis);
        const double span = histogram_.high - histogram_.low;
        // A narrow range far from zero needs long labels, and so has room for fewer.
        const bool long_labels = std::abs(histogram_.low) > 50 * span || span > 1e6 || span < 1e-3;
        Ticks(span, long_labels ? 5 : 10)
            .each(histogram_.low, histogram_.high, [&](double value, const std::string& label) {
                const auto x =
                    static_cast<float>(std::round(left + (right - left) * (value - histogram_.low) / span));
                canvas_.rectangle({x, bottom}, {x + 1, bottom + 8}, axis);
                canvas_.text(label, {x, bottom + 32}, 19, muted, Align::centre);
            });
        canvas_.text("value", {(left + right) / 2, bottom + 62}, 19, muted, Align::centre);
    }

    void draw_bars() {
        const bool has_room_for_gaps = x_of(1) - x_of(0) >= 6;
        for (std::size_t i = 0; i < histogram_.counts.size(); ++i) {
            const auto column = static_cast<double>(i);
            const float from = std::round(x_of(column));
            const float to = std::round(x_of(column + 1)) - (has_room_for_gaps ? 1.0f : 0.0f);
            const float head = y_of(static_cast<double>(histogram_.counts[i]));
            for (auto row = static_cast<int>(head); row < static_cast<int>(bottom); ++row) {
                const auto y = static_cast<float>(row);
                const float height = std::sqrt((bottom - y) / (bottom - top));
                canvas_.rectangle({from, std::max(y, head)}, {to, y + 1},
                                  glm::mix(bar_foot, bar_head, height));
            }
        }
    }

    void draw_theory() {
        std::vector<glm::vec2> line;
        line.reserve(histogram_.expected.size());
        for (const double count : histogram_.expected) {
            line.emplace_back(x_of(static_cast<double>(line.size()) + 0.5), y_of(count));
        }
        canvas_.polyline(line, 2.5f, theory);
    }

    void draw_heading() {
        constexpr float margin = 42;
        canvas_.text(histogram_.title, {margin, 62}, 38, bright);
        canvas_.text(histogram_.caption, {margin, 96}, 19, muted);
        canvas_.text(histogram_.finding, {right, top - 14}, 19, muted, Align::right);

        canvas_.rectangle({right - 306, 42}, {right - 288, 60}, bar_head);
        canvas_.text("drawn", {right - 278, 58}, 19, bright);
        canvas_.rectangle({right - 172, 50}, {right - 140, 53}, theory);
        canvas_.text("exact density", {right, 58}, 19, bright, Align::right);
    }

    const Histogram& histogram_;
    double tallest_;
    double ceiling_;  ///< The count at the top of the frame.
    Canvas canvas_{picture_size, background};
};

}  // namespace

Image plot(const Histogram& histogram) {
    return Plot(histogram).draw();
}

}  // namespace mote::program
