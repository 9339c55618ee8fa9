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
Benchmark filling(std::vector<Value>& batch, auto fill) {
    return [values = std::span(batch), fill]() mutable {
        const std::size_t times = std::max<std::size_t>(1, 65536 / values.size());
        const double seconds = seconds_for([&] {
            for (std::size_t i = 0; i < times; ++i) {
                fill(values);
                std::atomic_signal_fence(std::memory_order_seq_cst);  // No batch may be optimised away.
            }
        });
        return Timing{seconds, static_cast<double>(times * values.size())};
    };
}

/// Fills the batch with `draw(engine)`, one value at a time.
template <class Engine, class Value>
Benchmark drawing(std::vector<Value>& batch, auto draw) {
    return filling(batch, [engine = Engine(), draw](std::span<Value> values) mutable {
        for (Value& value : values) value = static_cast<Value>(draw(engine));
    });
}

std::vector<double> hundred_weights() {
    std::vector<double> weights(100);
    std::iota(weights.begin(), weights.end(), 1);
    return weights;
}

/// Mote and its baselines take turns, and each baseline makes a row.
struct Comparison {
    std::string name;
    Benchmark subject;
    std::vector<std::tuple<std::string, Benchmark, double>>
        baselines;  ///< With the speed-up that is asked for.

    void run(Report& report) const {
        std::vector<Benchmark> benchmarks{subject};
        for (const auto& [baseline, benchmark, times] : baselines) benchmarks.push_back(benchmark);
        const std::vector<double> costs = time_in_turns(benchmarks, 0.3, 1);
        std::size_t index = 0;
        for (const auto& [baseline, benchmark, times] : baselines) {
            report.add({name, costs[0], baseline, costs[++index], Target::speed_up(times)});
        }
    }
};

void batch_rows(Report& report, std::size_t size, const std::string& label) {
    std::vector<float> floats(size);
    random::Generator generator;
    const Benchmark uniform = filling(floats, [&](auto values) { generator.fill_uniform(values); });
    const std::uniform_real_distribution<float> unit;

    Comparison comparison{
        "uniform" + label, uniform, {{"std::mt19937", drawing<std::mt19937>(floats, unit), 4}}};
#if __has_include(<pcg_random.hpp>)
    comparison.baselines.emplace_back("pcg32", drawing<pcg32>(floats, unit), 3);
#endif
#if __has_include(<Random123/philox.h>)
    const auto philox = [counter = r123::Philox4x32::ctr_type{}](std::span<float> values) mutable {
        for (std::size_t i = 0; i < values.size(); i += 4) {
            const auto words = r123::Philox4x32()(counter.incr(), {});
            for (std::size_t j = 0; j < 4; ++j) values[i + j] = static_cast<float>(words[j] >> 8U) * 0x1p-24f;
        }
    };
    comparison.baselines.emplace_back("Random123", filling(floats, philox), 4);
#endif
    comparison.run(report);

    const auto shaped = [&](Distribution distribution) {
        return filling(floats,
                       [&, distribution](auto values) { generator.fill_shaped(values, distribution); });
    };
    const std::vector<double> costs = time_in_turns(
        {uniform, shaped(Distribution::pinch), shaped(Distribution::bowl), shaped(Distribution::cubic)}, 0.5);
    std::size_t index = 0;
    for (const char* name : {"pinch", "bowl", "cubic"}) {
        report.add({name + label, costs[++index], "uniform", costs[0], Target::at_most(1.15)});
    }

    const Benchmark normal = drawing<std::mt19937>(floats, std::normal_distribution<float>());
    Comparison{"gaussian" + label, shaped(Distribution::gaussian), {{"std::normal_distribution", normal, 5}}}
        .run(report);
    Comparison{"normal" + label,
               filling(floats, [&](auto values) { generator.fill_normal(values); }),
               {{"std::normal_distribution", normal, 5}}}
        .run(report);

    std::vector<std::uint32_t> indices(size);
    const std::vector<double> weights = hundred_weights();
    const random::WeightedIndex weighted = must(random::WeightedIndex::create(weights));
    const std::discrete_distribution<std::uint32_t> discrete(weights.begin(), weights.end());
    Comparison{"weighted among 100" + label,
               filling(indices, [&](auto values) { weighted.fill(generator, values); }),
               {{"std::discrete_distribution", drawing<std::mt19937>(indices, discrete), 5}}}
        .run(report);
}

void single_rows(Report& report) {
    std::vector<double> values(4096);
    const auto compare = [&](const std::string& name, const auto& draw, const auto& standard) {
        Comparison{name + ", one at a time",
                   drawing<random::Generator>(values, draw),
                   {{"std::mt19937", drawing<std::mt19937>(values, standard), 1}}}
            .run(report);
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

void random_rows(Report& report) {
    batch_rows(report, 16, ", 16");
    batch_rows(report, 4096, ", 4,096");
    batch_rows(report, 10'000'000, ", 10M");
    single_rows(report);
}

}  // namespace mote::bench
