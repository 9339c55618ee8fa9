#include <mote/c/random.h>

#include <algorithm>

#include <mote/random.hpp>

#include "c/call.hpp"

using namespace mote;
using namespace mote::c;
using namespace mote::random;

static_assert(MOTE_LCG87103 == static_cast<int>(Algorithm::lcg87103));
static_assert(MOTE_GAUSSIAN == static_cast<int>(Distribution::gaussian));

struct mote_random {
    Generator generator;
};

struct mote_density {
    Density density;
};

struct mote_weights {
    WeightedIndex index;
};

struct mote_chain {
    Chain<std::uint32_t> chain;
};

namespace {

/// Calls `fill(generator, values)` with the values as a span.
template <class Value, class Fill>
mote_result draw(mote_random* random, Value* values, std::size_t count, mote_error* error, Fill fill) {
    return call(error, {{random, "random"}, {values, count, "values"}},
                [&] { return fill(random->generator, std::span(values, count)); });
}

/// Sets each value to `next(generator)`.
template <class Value, class Next>
mote_result draw_each(mote_random* random, Value* values, std::size_t count, mote_error* error, Next next) {
    return draw(random, values, count, error, [&](Generator& generator, std::span<Value> all) {
        for (Value& value : all) value = next(generator);
    });
}

Result<Algorithm> to_algorithm(mote_algorithm algorithm) {
    return to_enum(algorithm, Algorithm::lcg87103, "mote_algorithm");
}

}  // namespace

mote_result mote_random_create(mote_algorithm algorithm, const mote_seed* seed, mote_random** random,
                               mote_error* error) {
    return call(error, {{random, "random"}}, [&] {
        return then(to_algorithm(algorithm), [&](Algorithm chosen) {
            if (seed == nullptr) return hand_over(Generator::create({chosen}), random);
            return then(to_cpp(*seed),
                        [&](Seed start) { return hand_over(Generator::create({chosen, start}), random); });
        });
    });
}

void mote_random_destroy(mote_random* random) {
    delete random;
}

mote_result mote_fresh_seed(mote_seed* seed, mote_error* error) {
    return call(error, {{seed, "seed"}},
                [&] { return then(Seed::fresh(), [&](Seed fresh) { *seed = {fresh.key(), nullptr}; }); });
}

mote_result mote_random_save(const mote_random* random, mote_random_state* state, mote_error* error) {
    return call(error, {{random, "random"}, {state, "state"}}, [&] {
        const Generator::State saved = random->generator.state();
        *state = {static_cast<mote_algorithm>(saved.algorithm), saved.seed, saved.position};
    });
}

mote_result mote_random_restore(mote_random* random, const mote_random_state* state, mote_error* error) {
    return call(error, {{random, "random"}, {state, "state"}}, [&] {
        return then(to_algorithm(state->algorithm), [&](Algorithm algorithm) {
            return random->generator.restore({algorithm, state->seed, state->position});
        });
    });
}

mote_result mote_random_words(mote_random* random, uint32_t* values, size_t count, mote_error* error) {
    return draw(random, values, count, error, [](Generator& generator, auto all) { generator.fill(all); });
}

mote_result mote_random_uniform(mote_random* random, float from, float to, float* values, size_t count,
                                mote_error* error) {
    return draw(random, values, count, error,
                [&](Generator& generator, auto all) { generator.fill_uniform(all, from, to); });
}

mote_result mote_random_integers(mote_random* random, int64_t low, int64_t high, int64_t* values,
                                 size_t count, mote_error* error) {
    return draw_each(random, values, count, error,
                     [&](Generator& generator) { return generator.integer(low, high); });
}

mote_result mote_random_coins(mote_random* random, double probability, bool* values, size_t count,
                              mote_error* error) {
    return draw_each(random, values, count, error,
                     [&](Generator& generator) { return generator.coin(probability); });
}

mote_result mote_random_normal(mote_random* random, float mean, float sigma, float* values, size_t count,
                               mote_error* error) {
    return draw(random, values, count, error,
                [&](Generator& generator, auto all) { generator.fill_normal(all, mean, sigma); });
}

mote_result mote_random_shuffle(mote_random* random, void* items, size_t count, size_t item_size,
                                mote_error* error) {
    return call(error, {{random, "random"}, {items, count, "items"}}, [&] {
        // The draws of Generator::shuffle, which needs to know the items' type.
        const auto item = [&](std::size_t index) { return static_cast<char*>(items) + index * item_size; };
        for (std::size_t end = count; end > 1; --end) {
            const std::size_t other = random->generator.integer<std::size_t>(0, end - 1);
            if (other != end - 1) std::swap_ranges(item(end - 1), item(end), item(other));
        }
    });
}

mote_result mote_random_shaped(mote_random* random, mote_distribution distribution, float low, float high,
                               float* values, size_t count, mote_error* error) {
    return draw(random, values, count, error, [&](Generator& generator, auto all) {
        return then(to_enum(distribution, Distribution::gaussian, "mote_distribution"),
                    [&](Distribution shape) { generator.fill_shaped(all, shape, low, high); });
    });
}

mote_result mote_density_create(const mote_curve_point* points, size_t count, mote_density** density,
                                mote_error* error) {
    return call(error, {{points, count, "points"}, {density, "density"}}, [&] {
        std::vector<CurvePoint> curve;
        for (const mote_curve_point& point : std::span(points, count))
            curve.push_back({point.at, point.value});
        return hand_over(Density::create(curve), density);
    });
}

void mote_density_destroy(mote_density* density) {
    delete density;
}

mote_result mote_random_curve(mote_random* random, const mote_density* density, float low, float high,
                              float* values, size_t count, mote_error* error) {
    if (density == nullptr) return report_null("density", error);
    return draw(random, values, count, error, [&](Generator& generator, auto all) {
        generator.fill_shaped(all, density->density, low, high);
    });
}

mote_result mote_weights_create(const double* odds, size_t count, mote_weights** weights, mote_error* error) {
    return call(error, {{weights, "weights"}}, [&] {
        const std::vector<double> given(odds, odds != nullptr ? odds + count : odds);
        return hand_over(WeightedIndex::for_items(count, given), weights);
    });
}

void mote_weights_destroy(mote_weights* weights) {
    delete weights;
}

mote_result mote_random_weighted(mote_random* random, const mote_weights* weights, uint32_t* values,
                                 size_t count, mote_error* error) {
    if (weights == nullptr) return report_null("weights", error);
    return draw(random, values, count, error,
                [&](Generator& generator, auto all) { weights->index.fill(generator, all); });
}

mote_result mote_chain_create(const mote_transition* transitions, size_t count, mote_chain** chain,
                              mote_error* error) {
    return call(error, {{transitions, count, "transitions"}, {chain, "chain"}}, [&] {
        std::vector<Transition<std::uint32_t>> table;
        for (const mote_transition& t : std::span(transitions, count))
            table.push_back({t.from, t.to, t.weight});
        return hand_over(Chain<std::uint32_t>::create(table), chain);
    });
}

void mote_chain_destroy(mote_chain* chain) {
    delete chain;
}

mote_result mote_chain_continue_after(mote_chain* chain, uint32_t item, mote_error* error) {
    return call(error, {{chain, "chain"}}, [&] { return chain->chain.continue_after(item); });
}

mote_result mote_random_chain(mote_random* random, mote_chain* chain, uint32_t* values, size_t count,
                              mote_error* error) {
    if (chain == nullptr) return report_null("chain", error);
    return draw_each(random, values, count, error,
                     [&](Generator& generator) { return chain->chain.next(generator); });
}
