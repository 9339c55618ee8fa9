#pragma once

// A particle's random values are a function of its emitter's key, its id and a slot. Slots are only ever
// added, so that an effect keeps its particles from one version of Mote to the next.

#include "kernels/context.hpp"
#include "random/philox.hpp"
#include "random/shaping.hpp"

namespace mote::kernels {

/// The third word of Philox's counter. The first two are the id, and the fourth is an event's occurrence.
namespace slot {
constexpr std::uint32_t launch = 0;  ///< Lifetime, speed, angle from the axis, angle round it; size.
constexpr std::uint32_t shape = 1;
constexpr std::uint32_t attributes = 2;  ///< Rotation, spin, frame, colour.
constexpr std::uint32_t axis = 3;        ///< A mesh's axis (two words), and the renderer's random number.

/// A child's id (two words), and the toss for its probability.
constexpr std::uint32_t sub_emitter(Trigger trigger, std::uint32_t index) {
    return 256 * (1 + static_cast<std::uint32_t>(trigger)) + index;
}
}  // namespace slot

template <class L>
struct RandomWords {
    Uint<L> a, b, c, d;

    auto fields() { return std::tie(a, b, c, d); }

    /// Distributions use the top 24 bits of a word, so the low bytes of three make a fifth.
    Uint<L> fifth() const { return (a << 24U) | ((b << 24U) >> 8U) | ((c << 24U) >> 16U); }
};

template <class Ctx, class L = LanesOf<Ctx>>
RandomWords<L> random_words(Ctx& ctx, std::uint32_t slot, std::type_identity_t<Uint<L>> occurrence = 0U) {
    const Uint64<L> key = ctx.params()[&EmitterParams::key];
    const Uint64<L> id = get<Uint64<float>>(ctx, column::id);
    const auto words =
        random::philox_block<Uint<L>>({id.low, id.high, slot, occurrence}, {key.low, key.high});
    return {words[0], words[1], words[2], words[3]};
}

/// A value from a range of the plan.
template <class Ctx, class T>
auto draw(Ctx& ctx, Distribution distribution, const RangeValues<T>& range, Uint<LanesOf<Ctx>> word) {
    return ctx(range.middle) + ctx(range.half_width) * random::shape<LanesOf<Ctx>>(
                                                           distribution, word, table_at(ctx, range.table));
}

/// A unit vector that lies `drop` below the pole along Y, from 0 to 2. Evenly drawn drops and angles cover
/// the sphere evenly.
template <class L>
Vec3<L> on_sphere(Float<L> drop, Uint<L> angle) {
    const Float<L> radius = sqrt(drop * (2.0f - drop));
    const auto round = sine_cosine<L>(angle);
    return {radius * round.cosine, 1.0f - drop, radius * round.sine};
}

}  // namespace mote::kernels
