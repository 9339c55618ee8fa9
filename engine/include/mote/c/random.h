// Random numbers, as in <mote/random.hpp>. It is in mote::random, which links alone.
//
// Each draw writes `count` values. The sequence is the same however the calls are cut, so a count of 1 gives
// single values.
#pragma once

#include <mote/c/base.h>

#include <mote/detail/begin.h>

/// A generator. It serves one thread at a time.
typedef struct mote_random mote_random;

typedef int32_t mote_algorithm;
enum { MOTE_PHILOX, MOTE_MULBERRY32, MOTE_LCG87103 };

/// With NULL for `seed`: 0, or 7919 for MOTE_LCG87103.
MOTE_API mote_result mote_random_create(mote_algorithm algorithm, const mote_seed* seed, mote_random** random,
                                        mote_error* error);
MOTE_API void mote_random_destroy(mote_random* random);

/// A number from the system's entropy. Keep it to repeat the run.
MOTE_API mote_result mote_fresh_seed(mote_seed* seed, mote_error* error);

/// All that a saved game needs to keep. To jump ahead, add to `position` and restore it.
typedef struct mote_random_state {
    mote_algorithm algorithm;
    uint64_t seed;
    uint64_t position;  ///< 32-bit words taken so far.
} mote_random_state;

MOTE_API mote_result mote_random_save(const mote_random* random, mote_random_state* state, mote_error* error);
MOTE_API mote_result mote_random_restore(mote_random* random, const mote_random_state* state,
                                         mote_error* error);

MOTE_API mote_result mote_random_words(mote_random* random, uint32_t* values, size_t count,
                                       mote_error* error);
/// In [from, to).
MOTE_API mote_result mote_random_uniform(mote_random* random, float from, float to, float* values,
                                         size_t count, mote_error* error);
/// Both ends are included, and there is no bias.
MOTE_API mote_result mote_random_integers(mote_random* random, int64_t low, int64_t high, int64_t* values,
                                          size_t count, mote_error* error);
MOTE_API mote_result mote_random_coins(mote_random* random, double probability, bool* values, size_t count,
                                       mote_error* error);
MOTE_API mote_result mote_random_normal(mote_random* random, float mean, float sigma, float* values,
                                        size_t count, mote_error* error);
/// Shuffles `count` items of `item_size` bytes each.
MOTE_API mote_result mote_random_shuffle(mote_random* random, void* items, size_t count, size_t item_size,
                                         mote_error* error);

typedef int32_t mote_distribution;
enum { MOTE_UNIFORM, MOTE_PINCH, MOTE_BOWL, MOTE_CUBIC, MOTE_GAUSSIAN };

/// Spread over [low, high] as an effect's attributes are.
MOTE_API mote_result mote_random_shaped(mote_random* random, mote_distribution distribution, float low,
                                        float high, float* values, size_t count, mote_error* error);

/// A distribution drawn as points, with `at` rising from 0 to 1. Threads may share one.
typedef struct mote_density mote_density;

typedef struct mote_curve_point {
    float at, value;
} mote_curve_point;

MOTE_API mote_result mote_density_create(const mote_curve_point* points, size_t count, mote_density** density,
                                         mote_error* error);
MOTE_API void mote_density_destroy(mote_density* density);
MOTE_API mote_result mote_random_curve(mote_random* random, const mote_density* density, float low,
                                       float high, float* values, size_t count, mote_error* error);

/// Odds for the indices below `count`. Threads may share one.
typedef struct mote_weights mote_weights;

/// Only the ratios of `odds` matter; NULL means even odds.
MOTE_API mote_result mote_weights_create(const double* odds, size_t count, mote_weights** weights,
                                         mote_error* error);
MOTE_API void mote_weights_destroy(mote_weights* weights);
MOTE_API mote_result mote_random_weighted(mote_random* random, const mote_weights* weights, uint32_t* values,
                                          size_t count, mote_error* error);

/// An endless sequence in which each item is drawn from those that may follow the one before.
typedef struct mote_chain mote_chain;

typedef struct mote_transition {
    uint32_t from, to;
    double weight;
} mote_transition;

MOTE_API mote_result mote_chain_create(const mote_transition* transitions, size_t count, mote_chain** chain,
                                       mote_error* error);
MOTE_API void mote_chain_destroy(mote_chain* chain);
/// Goes on as if `item` had just been drawn: to fix the start, or to resume a saved game.
MOTE_API mote_result mote_chain_continue_after(mote_chain* chain, uint32_t item, mote_error* error);
MOTE_API mote_result mote_random_chain(mote_random* random, mote_chain* chain, uint32_t* values, size_t count,
                                       mote_error* error);

#include <mote/detail/end.h>
