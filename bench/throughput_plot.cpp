#include "throughput_plot.hpp"

#include <cmath>

#include <fmt/format.h>

#include <mote/isa.hpp>

#include "groups.hpp"
#include "headless/headless.hpp"
#include "plot/canvas.hpp"

namespace mote::bench {
namespace {

using program::Canvas;

// Both axes are logarithmic, in powers of ten.
constexpr int fewest = 3, most = 6, slowest = 7, fastest = 10;
constexpr float left = 100, right = 890, top = 130, bottom = 550;
constexpr Canvas::Ink background{13, 16, 26}, grid{33, 39, 56}, bright{238, 241, 248}, muted{156, 166, 190};

struct Series {
    const char* name;
    Canvas::Ink ink;
    Subject subject;
    Output output;
    std::vector<glm::vec2> points;
};

glm::vec2 place(double size, double rate) {
    return {left + (right - left) * (size - fewest) / (most - fewest),
            bottom - (bottom - top) * (rate - slowest) / (fastest - slowest)};
}

std::vector<Series> measure() {
    std::vector<Series> all{{"fountain, drawn", {120, 230, 170}, Subject::fountain, Output::drawn},
                            {"fountain, extracted", {72, 196, 255}, Subject::fountain, Output::extracted},
                            {"bounce, extracted", {255, 190, 74}, Subject::bounce, Output::extracted},
                            {"storm, extracted", {255, 120, 150}, Subject::storm, Output::extracted}};
    const auto context = HeadlessContext::create();
    for (Series& series : all) {
        if (series.output == Output::drawn && !context) continue;
        for (int half = 2 * fewest; half <= 2 * most; ++half) {
            const Benchmark frames =
                frame_benchmark({series.subject, std::pow(10.0, half / 2.0), series.output});
            series.points.push_back(
                place(half / 2.0, 9 - std::log10(program::time_in_turns({frames}, 0.3).front())));
        }
    }
    return all;
}

}  // namespace

Image plot_throughput() {
    Canvas canvas({1120, 630}, background);
    canvas.text("Particles a second, against live particles", {left, 58}, 30, bright);
    canvas.text(fmt::format("Whole frames on one thread, {}: the step, and all that follows until the "
                            "particles can be drawn.",
                            name(best_isa())),
                {left, 90}, 18, muted);
    for (int size = fewest; size <= most; ++size) {
        const float x = place(size, 0).x;
        canvas.rectangle({x - 0.5f, top}, {x + 0.5f, bottom}, grid);
        canvas.text(short_count(std::pow(10.0, size)), {x, bottom + 30}, 18, muted, Canvas::Align::centre);
    }
    for (int rate = slowest; rate <= fastest; ++rate) {
        const float y = place(0, rate).y;
        canvas.rectangle({left, y - 0.5f}, {right, y + 0.5f}, grid);
        const std::string label =
            rate < 9 ? short_count(std::pow(10.0, rate)) : fmt::format("{:.0f}G", std::pow(10.0, rate - 9));
        canvas.text(label, {left - 14, y + 6}, 18, muted, Canvas::Align::right);
    }
    float legend = top + 6;
    for (const Series& series : measure()) {
        if (series.points.empty()) continue;
        canvas.polyline(series.points, 3, series.ink);
        canvas.text(series.name, {right + 20, std::exchange(legend, legend + 30)}, 19, series.ink);
    }
    return canvas.image();
}

}  // namespace mote::bench
