#pragma once

#include <cstddef>
#include <cstdint>

#include <mote/isa.hpp>
#include <mote/random/generator.hpp>

namespace mote::random {

/// The toolkit's SIMD loops, for one instruction set. All but the first turn `count` words into as many
/// values; neither needs alignment, and the two do not overlap.
struct Fills {
    using Words = const std::uint32_t*;

    /// Writes Generator::buffer_words words. The state's position is a multiple of that number.
    void (*words)(const Generator::State& state, std::uint32_t* out);

    void (*uniform)(Words words, std::size_t count, float* out, float from, float to);
    /// One for each Distribution.
    void (*shaped[6])(Words words, std::size_t count, float* out, float low, float high, Words density_table);
    void (*normal)(Words words, std::size_t count, float* out, float mean, float sigma);
    void (*picks)(Words words, std::size_t count, std::uint32_t* out, Words alias_table);
};

template <Isa isa>
const Fills& fills_for();

}  // namespace mote::random
