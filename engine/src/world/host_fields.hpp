#pragma once

#include "backend/backend.hpp"
#include "world/slots.hpp"

namespace mote::world {

/// The host's own forces and colliders.
class HostFields {
public:
    Result<ForceHandle> add(const Force& force);
    Result<> set(ForceHandle handle, const Force& force);
    Result<> remove(ForceHandle handle);
    Result<ColliderHandle> add(const Collider& collider);
    Result<> set(ColliderHandle handle, const Collider& collider);
    Result<> remove(ColliderHandle handle);

    bool any() const { return forces_.size() + colliders_.size() != 0; }
    std::size_t bytes() const {
        return forces_.bytes() + colliders_.bytes() + footprint(packed_forces_, packed_colliders_);
    }

    void shift(kernels::Vec3<float> by);
    /// Takes them through a step, and describes it in `environment`.
    void step(double dt, Environment& environment);
    /// The colliders have made their move. Further rounds of the step find them where it ended.
    void hold_still();

private:
    struct HostForce {
        kernels::ForceData data;
        double speed;  ///< Of its noise, in turns a second.
    };

    struct HostCollider {
        kernels::ColliderData data;
        kernels::ColliderData last;  ///< At the end of the last step.
        bool added = true;           ///< It has not yet been through one.
    };

    Slots<ForceHandle, HostForce> forces_;
    Slots<ColliderHandle, HostCollider> colliders_;
    std::vector<kernels::ForceData> packed_forces_;
    std::vector<kernels::ColliderData> packed_colliders_;
};

}  // namespace mote::world
