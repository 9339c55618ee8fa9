#include "timing/benchmark.hpp"

#include <algorithm>
#include <cmath>

namespace mote::program {

std::vector<double> time_in_turns(const std::vector<Benchmark>& benchmarks, double seconds, int runs) {
    constexpr int fewest_turns = 3;
    constexpr double shortest_turn = 0.004;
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

}  // namespace mote::program
