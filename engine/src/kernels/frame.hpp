#pragma once

#include "kernels/machine.hpp"

namespace mote::kernels {

/// Takes points and vectors from one space to another. Where the two are the same by the emitter's very
/// structure, it does no arithmetic at all.
template <class L>
struct Frame {
    bool differs = false;
    Vec3<L> origin = Vec3<L>::all(0.0f);
    Basis<L> axes = Basis<L>::identity();
    Float<L> scale = 1.0f;

    Vec3<L> direction(Vec3<L> v) const { return differs ? axes.turn(v) : v; }
    Vec3<L> direction_back(Vec3<L> v) const { return differs ? axes.turn_back(v) : v; }
    Vec3<L> vector(Vec3<L> v) const { return differs ? axes.turn(v) * scale : v; }
    Vec3<L> point(Vec3<L> p) const { return differs ? origin + vector(p) : p; }
    Float<L> distance(Float<L> metres) const { return differs ? metres * scale : metres; }

    Frame inverse() const {
        if (!differs) return *this;
        const Basis<L> identity = Basis<L>::identity();
        const Basis<L> back{axes.turn_back(identity.x), axes.turn_back(identity.y),
                            axes.turn_back(identity.z)};
        const Float<L> shrink = 1.0f / scale;
        return {true, -back.turn(origin) * shrink, back, shrink};
    }
};

/// From the instance's own axes to the world, at the end of the step.
template <class M, class L = LanesOf<M>>
Frame<L> instance_frame(M& m) {
    const auto instance = m.instance();
    Basis<L> axes = Basis<L>::identity();
    m.when(
        has(instance[&Row::flags], Row::rotated), [&] { axes = basis_of(instance[&Row::rotation]); }, axes);
    return {true, instance[&Row::position], axes, instance[&Row::scale]};
}

/// From the space that particles are stored in to the world.
template <class M, class L = LanesOf<M>>
Frame<L> storage_frame(M& m) {
    return m.plan.local ? instance_frame(m) : Frame<L>{};
}

}  // namespace mote::kernels
