#include "throughput_plot.hpp"

#include <cmath>

#include <fmt/format.h>

#include "osg_particle.hpp"
#include "plot/canvas.hpp"
#include "report.hpp"
#include "scenes.hpp"
#include "timing/stream.hpp"

namespace mote::bench {
namespace {

using program::Canvas;

// Both axes are logarithmic, in powers of ten.
constexpr int fewest = 3, most = 7, slowest = 7, fastest = 10;
constexpr float left = 100, right = 930, top = 130, bottom = 550;
constexpr Canvas::Ink background{13, 16, 26}, grid{33, 39, 56}, bright{238, 241, 248}, muted{156, 166, 190};

struct Series {
    const char* name;
    Canvas::Ink ink;
    std::vector<glm::vec2> points;
};

glm::vec2 place(double size, double rate) {
    return {left + (right - left) * (size - fewest) / (most - fewest),
            bottom - (bottom - top) * (rate - slowest) / (fastest - slowest)};
}

std::vector<Series> measure() {
    std::vector<Series> series{{"Mote, step", {72, 196, 255}},
                               {"Mote, frame", {120, 230, 170}},
                               {"stream", muted},
                               {"osgParticle, step", {255, 190, 74}}};
    for (int third = 3 * fewest; third <= 3 * most; ++third) {
        const double particles = std::pow(10.0, third / 3.0);
        Workload load = workload(fountain(particles));
        std::vector<program::Benchmark> benchmarks{steps(load), frames(load),
                                                   program::stream(static_cast<std::size_t>(particles))};
        if (const auto osg = particles < 3e5 ? osg_fountains(particles, 1) : std::nullopt)
            benchmarks.push_back(*osg);
        const std::vector<double> times = program::time_in_turns(benchmarks, 0.4);
        for (std::size_t index = 0; index < times.size(); ++index) {
            series[index].points.push_back(place(third / 3.0, 9 - std::log10(times[index])));
        }
    }
    return series;
}

}  // namespace

Image plot_throughput() {
    Canvas canvas({1120, 630}, background);
    canvas.text("Particles a second, against live particles", {left, 58}, 30, bright);
    canvas.text(
        fmt::format("The benchmark fountain on one thread, {}. Stream only adds 1 to 36 bytes a particle.",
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
