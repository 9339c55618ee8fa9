#pragma once

#include <mote/effect.hpp>

namespace mote {

/// What the engine, but not its users, may do with an Effect.
struct EffectAccess {
    /// `spec` must have passed every check.
    static Effect adopt(EffectSpec spec) {
        return Effect(std::make_shared<const EffectSpec>(std::move(spec)));
    }

    /// For caches, which must not keep an effect alive.
    static std::weak_ptr<const EffectSpec> watch(const Effect& effect) { return effect.spec_; }
};

}  // namespace mote
