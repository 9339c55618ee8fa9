#include "timing/race.hpp"

#include <algorithm>
#include <cmath>

namespace mote::program {

std::vector<double> race(const std::vector<Runner>& runners, double seconds, int laps) {
    constexpr int fewest_turns = 3;
    constexpr double shortest_turn = 0.004;
    std::vector<double> best(runners.size(), HUGE_VAL);
    double spent = 0;
    for (int turn = 0; turn < fewest_turns || spent < seconds; ++turn) {
        for (std::size_t index = 0; index < runners.size(); ++index) {
            Lap sum;
            double in_turn = 0;
            spent += seconds_for(runners[index]);
            for (int lap = 0; lap < laps || in_turn < shortest_turn; ++lap) {
                in_turn += seconds_for([&] { sum += runners[index](); });
            }
            if (sum.items > 0) best[index] = std::min(best[index], sum.nanoseconds_each());
            spent += in_turn;
        }
    }
    std::ranges::replace(best, HUGE_VAL, 0.0);
    return best;
}

}  // namespace mote::program
