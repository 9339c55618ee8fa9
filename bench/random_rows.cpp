// The random toolkit, in nanoseconds a value. Each yardstick is inlined into its loop, as a game would have
// it.

#include <array>
#include <atomic>
#include <numeric>
#include <random>
#include <tuple>

#if __has_include(<pcg_random.hpp>)
#include <pcg_random.hpp>
#endif
#if __has_include(<Random123/philox.h>)
#include <Random123/philox.h>
#endif

#include <mote/random.hpp>

#include "groups.hpp"
#include "scenes.hpp"

namespace mote::bench {
namespace {

/// Times `fill` on a batch, over and over until the clock's own cost is lost.
template <class Value>
Runner filling(std::vector<Value>& batch, auto fill) {
    return [values = std::span(batch), fill]() mutable {
        const std::size_t times = std::max<std::size_t>(1, 65536 / values.size());
        const double seconds = seconds_for([&] {
            for (std::size_t i = 0; i < times; ++i) {
                fill(values);
                std::atomic_signal_fence(std::memory_order_seq_cst);  // No batch may be optimised away.
            }
        });
        return Lap{seconds, static_cast<double>(times * values.size())};
    };
}

/// Fills the batch with `draw(engine)`, one value at a time.
template <class Engine, class Value>
Runner drawing(std::vector<Value>& batch, auto draw) {
    return filling(batch, [engine = Engine(), draw](std::span<Value> values) mutable {
        for (Value& value : values) value = static_cast<Value>(draw(engine));
    });
}

std::vector<double> hundred_weights() {
    std::vector<double> weights(100);
    std::iota(weights.begin(), weights.end(), 1);
    return weights;
}

/// Mote and its rivals share one race, and each rival makes a row.
struct Contest {
    std::string name;
    Runner subject;
    std::vector<std::tuple<std::string, Runner, double>> rivals;  ///< With the speed-up that is asked for.

    void run(Board& board) const {
        std::vector<Runner> runners{subject};
        for (const auto& [rival, runner, times] : rivals) runners.push_back(runner);
        const std::vector<double> costs = race(runners, 0.3, 1);
        std::size_t index = 0;
        for (const auto& [rival, runner, times] : rivals) {
            board.add({name, costs[0], rival, costs[++index], Target::speed_up(times)});
        }
    }
};

void batch_rows(Board& board, std::size_t size, const std::string& label) {
    std::vector<float> floats(size);
    random::Generator generator;
    const Runner uniform = filling(floats, [&](auto values) { generator.fill_uniform(values); });
    const std::uniform_real_distribution<float> unit;

    Contest contest{"uniform" + label, uniform, {{"std::mt19937", drawing<std::mt19937>(floats, unit), 4}}};
#if __has_include(<pcg_random.hpp>)
    contest.rivals.emplace_back("pcg32", drawing<pcg32>(floats, unit), 3);
#endif
#if __has_include(<Random123/philox.h>)
    const auto philox = [counter = r123::Philox4x32::ctr_type{}](std::span<float> values) mutable {
        for (std::size_t i = 0; i < values.size(); i += 4) {
            const auto words = r123::Philox4x32()(counter.incr(), {});
            for (std::size_t j = 0; j < 4; ++j) values[i + j] = static_cast<float>(words[j] >> 8U) * 0x1p-24f;
        }
    };
    contest.rivals.emplace_back("Random123", filling(floats, philox), 4);
#endif
    contest.run(board);

    const auto shaped = [&](Distribution distribution) {
        return filling(floats,
                       [&, distribution](auto values) { generator.fill_shaped(values, distribution); });
    };
    const std::vector<double> costs = race(
        {uniform, shaped(Distribution::pinch), shaped(Distribution::bowl), shaped(Distribution::cubic)}, 0.5);
    std::size_t index = 0;
    for (const char* name : {"pinch", "bowl", "cubic"}) {
        board.add({name + label, costs[++index], "uniform", costs[0], Target::at_most(1.15)});
    }

    const Runner normal = drawing<std::mt19937>(floats, std::normal_distribution<float>());
    Contest{"gaussian" + label, shaped(Distribution::gaussian), {{"std::normal_distribution", normal, 5}}}
        .run(board);
    Contest{"normal" + label,
            filling(floats, [&](auto values) { generator.fill_normal(values); }),
            {{"std::normal_distribution", normal, 5}}}
        .run(board);

    std::vector<std::uint32_t> indices(size);
    const std::vector<double> weights = hundred_weights();
    const random::WeightedIndex weighted = must(random::WeightedIndex::create(weights));
    const std::discrete_distribution<std::uint32_t> discrete(weights.begin(), weights.end());
    Contest{"weighted among 100" + label,
            filling(indices, [&](auto values) { weighted.fill(generator, values); }),
            {{"std::discrete_distribution", drawing<std::mt19937>(indices, discrete), 5}}}
        .run(board);
}

void single_rows(Board& board) {
    std::vector<double> values(4096);
    const auto compare = [&](const std::string& name, const auto& draw, const auto& standard) {
        Contest{name + ", one at a time",
                drawing<random::Generator>(values, draw),
                {{"std::mt19937", drawing<std::mt19937>(values, standard), 1}}}
            .run(board);
    };
    const std::vector<double> weights = hundred_weights();
    const random::WeightedIndex weighted = must(random::WeightedIndex::create(weights));
    const random::Density density = must(random::Density::create({{0, 0}, {0.2f, 1}, {1, 0}}));
    const std::array<float, 3> places{-1, -0.6f, 1}, heights{0, 1, 0};

    compare("word", [](auto& g) { return g(); }, [](auto& engine) { return engine(); });
    compare("uniform", [](auto& g) { return g.uniform(); }, std::uniform_real_distribution<float>());
    compare("double", [](auto& g) { return g.uniform_double(); }, std::uniform_real_distribution<double>());
    compare("die", [](auto& g) { return g.integer(1, 6); }, std::uniform_int_distribution(1, 6));
    compare("coin", [](auto& g) { return g.coin(0.3); }, std::bernoulli_distribution(0.3));
    compare(
        "pinch", [](auto& g) { return g.shaped(Distribution::pinch); },
        [](auto& engine) {
            const float x = std::uniform_real_distribution<float>(-1, 1)(engine);
            return x * std::abs(x);
        });
    compare(
        "gaussian", [](auto& g) { return g.shaped(Distribution::gaussian); },
        std::normal_distribution<float>());
    compare("normal", [](auto& g) { return g.normal(); }, std::normal_distribution<float>());
    compare(
        "curve", [&](auto& g) { return g.shaped(density); },
        std::piecewise_linear_distribution<float>(places.begin(), places.end(), heights.begin()));
    compare(
        "weighted among 100", [&](auto& g) { return weighted.draw(g); },
        std::discrete_distribution<int>(weights.begin(), weights.end()));
}

}  // namespace

void random_rows(Board& board) {
    batch_rows(board, 16, ", 16");
    batch_rows(board, 4096, ", 4,096");
    batch_rows(board, 10'000'000, ", 10M");
    single_rows(board);
}

}  // namespace mote::bench
