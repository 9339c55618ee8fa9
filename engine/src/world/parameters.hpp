#pragma once

#include <mote/result.hpp>

#include "backend/backend.hpp"

namespace mote::world {

/// The named multipliers of all instances of one effect.
class Parameters {
public:
    explicit Parameters(const EffectSpec& spec);

    /// Sets all of a row's parameters to 1.
    void reset(std::uint32_t row);
    /// A number is given as a colour with that number in every channel.
    Result<> set(std::uint32_t row, std::string_view name, kernels::Vec4<float> value, bool is_color);
    /// Takes over the values that have the same name and target in `other`, from each of `rows` in turn.
    void inherit(const Parameters& other, std::span<const std::uint32_t> rows);
    /// No emitter of the row has its rate multiplied by more.
    double most_rate_factor(std::uint32_t row) const;
    std::size_t bytes() const { return footprint(bindings_, emitter_hashes_, values_, factors_); }

    /// Writes a row's EmitterParams for each emitter, and returns the factors of their rates.
    std::span<const double> apply(std::uint32_t row, std::uint64_t key, StepInput& input);

private:
    struct Binding {
        std::string name;
        Parameter::Target target;
        std::uint64_t emitters;  ///< A bit for each.
    };

    std::vector<Binding> bindings_;
    std::vector<std::uint64_t> emitter_hashes_;
    std::vector<kernels::Vec4<float>> values_;  ///< By row, then by binding.
    std::vector<double> factors_;               ///< Scratch.
};

}  // namespace mote::world
