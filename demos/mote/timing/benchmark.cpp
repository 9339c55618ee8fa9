#include "timing/benchmark.hpp"

#include <algorithm>
#include <cmath>

namespace mote::program {
namespace {

constexpr double shortest_turn = 0.004;

}  // namespace

std::vector<double> time_in_turns(const std::vector<Benchmark>& benchmarks, double seconds, int runs) {
    constexpr int fewest_turns = 3;
    std::vector<double> best(benchmarks.size(), HUGE_VAL);
    double spent = 0;
    for (int turn = 0; turn < fewest_turns || spent < seconds; ++turn) {
        for (std::size_t index = 0; index < benchmarks.size(); ++index) {
            Timing sum;
            double in_turn = 0;
            spent += seconds_for(benchmarks[index]);
            for (int run = 0; run < runs || in_turn < shortest_turn; ++run) {
                in_turn += seconds_for([&] { sum += benchmarks[index](); });
            }
            if (sum.items > 0) best[index] = std::min(best[index], sum.nanoseconds_each());
            spent += in_turn;
        }
    }
    std::ranges::replace(best, HUGE_VAL, 0.0);
    return best;
}

std::array<double, 2> time_in_lockstep(const std::array<Benchmark, 2>& pair, double seconds) {
    constexpr int fewest_turns = 12;
    // The slower one decides how many runs make a turn. Its first runs may compile shaders or grow buffers.
    double slower = HUGE_VAL;
    for (int trial = 0; trial < 4; ++trial)
        slower = std::min(slower, std::max(seconds_for(pair[0]), seconds_for(pair[1])));
    const auto runs = static_cast<int>(std::clamp(std::ceil(shortest_turn / slower), 2.0, 1e4));

    std::array best{HUGE_VAL, HUGE_VAL};
    double spent = 0;
    for (int turn = 0; turn < fewest_turns || spent < seconds; ++turn) {
        for (const int side : {turn % 2, 1 - turn % 2}) {
            Timing sum;
            spent += seconds_for([&] {
                pair[side]();
                for (int run = 0; run < runs; ++run) sum += pair[side]();
            });
            if (sum.items > 0) best[side] = std::min(best[side], sum.nanoseconds_each());
        }
    }
    std::ranges::replace(best, HUGE_VAL, 0.0);
    return best;
}

}  // namespace mote::program
