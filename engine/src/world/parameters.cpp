#include "world/parameters.hpp"

#include <algorithm>

#include "effect/unicode.hpp"
#include "plan/make_plan.hpp"
#include "random/keys.hpp"

namespace mote::world {

using Target = Parameter::Target;
using Value = kernels::Vec4<float>;

Parameters::Parameters(const EffectSpec& spec) : factors_(spec.emitters.size()) {
    static_assert(limits::emitters <= 64);
    constexpr std::uint64_t all = ~std::uint64_t{0};
    bindings_ = {{"rate", Target::rate, all},
                 {"size", Target::size, all},
                 {"strength", Target::strength, all},
                 {"tint", Target::tint, all}};
    for (const Parameter& parameter : spec.parameters) {
        std::uint64_t emitters = parameter.emitters.empty() ? all : 0;
        for (const std::string& name : parameter.emitters) {
            emitters |= std::uint64_t{1} << plan::find_emitter(spec, name);
        }
        bindings_.push_back({parameter.name, parameter.target, emitters});
    }
    for (const Emitter& emitter : spec.emitters) {
        emitter_hashes_.push_back(emitter.name.empty() ? emitter_hashes_.size()
                                                       : random::hash_text(emitter.name));
    }
}

void Parameters::reset(std::uint32_t row) {
    values_.resize(std::max(values_.size(), (row + 1) * bindings_.size()));
    std::fill_n(&values_[row * bindings_.size()], bindings_.size(), Value::all(1));
}

Result<> Parameters::set(std::uint32_t row, std::string_view name, Value value, bool is_color) {
    auto binding = std::ranges::find(bindings_, name, &Binding::name);
    if (binding == bindings_.end())
        binding = std::ranges::find(bindings_, composed(std::string(name)), &Binding::name);
    const auto wrong = [&](const std::string& why) {
        return Error{"parameter \"" + std::string(name) + "\" " + why};
    };
    if (binding == bindings_.end()) {
        std::string known;
        for (const Binding& each : bindings_) known += (known.empty() ? "\"" : ", \"") + each.name + '"';
        return wrong("is unknown; this effect has " + known);
    }
    if (is_color != (binding->target == Target::tint))
        return wrong(is_color ? "takes a number" : "takes a colour");
    const bool is_signed = binding->target == Target::strength;
    for (const float number : {value.x, value.y, value.z, value.w}) {
        if (!(number <= limits::magnitude && number >= (is_signed ? -limits::magnitude : 0))) {
            return wrong(std::string("must be from ") + (is_signed ? "-1000000" : "0") + " to 1000000");
        }
    }
    values_[row * bindings_.size() + (binding - bindings_.begin())] = value;
    return {};
}

double Parameters::most_rate_factor(std::uint32_t row) const {
    double factor = 1;
    for (std::size_t index = 0; index < bindings_.size(); ++index) {
        if (bindings_[index].target == Target::rate)
            factor *= std::max(values_[row * bindings_.size() + index].x, 1.0f);
    }
    return std::min<double>(factor, limits::magnitude);
}

void Parameters::inherit(const Parameters& other, std::span<const std::uint32_t> rows) {
    values_.assign(rows.size() * bindings_.size(), Value::all(1));
    for (std::size_t index = 0; index < bindings_.size(); ++index) {
        const auto same = std::ranges::find(other.bindings_, bindings_[index].name, &Binding::name);
        if (same == other.bindings_.end() || same->target != bindings_[index].target) continue;
        for (std::size_t row = 0; row < rows.size(); ++row) {
            values_[row * bindings_.size() + index] =
                other.values_[rows[row] * other.bindings_.size() + (same - other.bindings_.begin())];
        }
    }
}

std::span<const double> Parameters::apply(std::uint32_t row, std::uint64_t key, StepInput& input) {
    for (std::size_t emitter = 0; emitter < factors_.size(); ++emitter) {
        std::array<Value, 4> products;
        products.fill(Value::all(1));
        const auto product = [&](Target target) -> Value& {
            return products[static_cast<std::size_t>(target)];
        };
        for (std::size_t index = 0; index < bindings_.size(); ++index) {
            if ((bindings_[index].emitters >> emitter & 1U) == 0) continue;
            Value& value = product(bindings_[index].target);
            value = min(value * values_[row * bindings_.size() + index], Value::all(limits::magnitude));
            value.x = std::max(value.x, -limits::magnitude);
        }
        factors_[emitter] = product(Target::rate).x;
        Value& tint = product(Target::tint);
        tint.w = std::min(tint.w, 1.0f);
        kernels::EmitterParams& params = input.params[emitter][row];
        params.key = kernels::split(random::derive_key(key, emitter_hashes_[emitter]));
        params.size = product(Target::size).x;
        params.strength = product(Target::strength).x;
        params.tint = tint;
    }
    return factors_;
}

}  // namespace mote::world
