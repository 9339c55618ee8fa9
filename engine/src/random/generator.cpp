// A generator's seed, position and words. draws.cpp makes values of them.

#include <mote/random/generator.hpp>

#include <array>
#include <string>

#include "lanes/dispatch.hpp"
#include "random/fills.hpp"

namespace mote::random {
namespace {

constexpr std::array<std::string_view, 3> algorithm_names{"philox", "mulberry32", "lcg87103"};

const Fills* find_fills(Isa isa) {
    return lanes::dispatch(isa, []<Isa chosen> { return &fills_for<chosen>(); });
}

Result<> check(Algorithm algorithm, Seed seed) {
    if (name(algorithm).empty()) return Error{"the generator must be philox, mulberry32 or lcg87103"};
    if (algorithm == Algorithm::lcg87103 && seed.state() % 2 == 0) {
        return Error{"lcg87103 needs an odd seed, but this one gives the even state " +
                     std::to_string(seed.state()) + ", which would shorten its period or stick at zero"};
    }
    return {};
}

}  // namespace

std::string_view name(Algorithm algorithm) {
    const auto index = static_cast<std::size_t>(algorithm);
    return index < algorithm_names.size() ? algorithm_names[index] : "";
}

Generator::Generator(Seed seed) : fills_(find_fills(best_isa())), seed_(seed) {}

Generator Generator::mulberry32(Seed seed) {
    Generator generator(seed);
    generator.algorithm_ = Algorithm::mulberry32;
    return generator;
}

Result<Generator> Generator::lcg87103(Seed seed) {
    return create({.algorithm = Algorithm::lcg87103, .seed = seed});
}

Result<Generator> Generator::create(const GeneratorOptions& options) {
    const Isa isa = options.isa.value_or(best_isa());
    if (!is_supported(isa)) {
        return Error{"this CPU cannot run " + std::string(name(isa)), Error::Kind::unsupported};
    }
    Generator generator;
    generator.fills_ = find_fills(isa);
    generator.algorithm_ = options.algorithm;
    const Seed usual = options.algorithm == Algorithm::lcg87103 ? classic_seed : Seed();
    if (const auto seeded = generator.set_seed(options.seed.value_or(usual)); !seeded) return seeded.error();
    return generator;
}

Result<> Generator::set_seed(Seed seed) {
    if (auto checked = check(algorithm_, seed); !checked) return checked;
    seed_ = seed;
    seek(0);
    return {};
}

Generator::State Generator::state() const {
    return {algorithm_, algorithm_ == Algorithm::philox ? seed_.key() : seed_.state(), position_};
}

Result<> Generator::restore(const State& state) {
    if (auto checked = check(state.algorithm, state.seed); !checked) return checked;
    if (state.algorithm != Algorithm::philox && state.seed > UINT32_MAX) {
        return Error{"a state of " + std::string(name(state.algorithm)) + " has a seed of 32 bits, not " +
                     std::to_string(state.seed)};
    }
    algorithm_ = state.algorithm;
    seed_ = state.seed;
    seek(state.position);
    return {};
}

void Generator::refill() {
    State first = state();
    first.position -= position_ % buffer_words;
    fills_->words(first, buffer_);
    buffered_until_ = first.position + buffer_words;
    normals_.first = gaussians_.first = Lookahead::none;
}

}  // namespace mote::random
