#pragma once

#include <mote/world.hpp>

#include "plan/pack.hpp"

namespace mote::world {

/// A checked Transform. Its quaternion need not have unit length.
struct Pose {
    kernels::Vec3<float> position;
    float scale;
    kernels::Vec4<float> rotation;
    std::uint32_t mirror = 0;  ///< InstanceRecord::mirrored and InstanceRecord::flipped.

    kernels::Basis<float> axes() const {
        kernels::Basis<float> turned = basis_of(rotation);
        if ((mirror & kernels::InstanceRecord::mirrored) != 0) turned.x = -turned.x;
        return turned;
    }
};

constexpr std::uint32_t mirror_flags = kernels::InstanceRecord::mirrored | kernels::InstanceRecord::flipped;

inline Pose pose_of(const kernels::InstanceRecord& row) {
    return {row.position, row.scale, row.rotation, row.flags & mirror_flags};
}

/// False for a NaN.
inline bool is_within(kernels::Vec3<float> v, float limit) {
    return lanes::abs(v.x) <= limit && lanes::abs(v.y) <= limit && lanes::abs(v.z) <= limit;
}

/// A scale of 0 is allowed, so that an effect can shrink away, but it is taken as a millionth.
inline Pose pose_of(const Transform& transform) {
    const glm::quat& q = transform.rotation;
    return {plan::pack(transform.position),
            lanes::max(transform.scale, 1e-6f),
            {q.x, q.y, q.z, q.w},
            transform.mirrored ? mirror_flags : 0};
}

/// Fails unless they are unit vectors at right angles, with a metre within limits.
Result<Pose> pose_of(const Axes& axes);

/// The pose of an effect that the host has given `pose`, in a world with these axes.
inline Pose within_axes(const Pose& pose, const Pose& axes) {
    return {pose.position, lanes::clamp(pose.scale * axes.scale, 1e-6f, limits::magnitude),
            compose(pose.rotation, pose.mirror != 0 ? mirror_image(axes.rotation) : axes.rotation),
            pose.mirror ^ axes.mirror};
}

/// Null when the transform is good.
inline const char* fault_in(const Transform& transform) {
    const Pose pose = pose_of(transform);
    const float square = dot(pose.rotation, pose.rotation);
    if (!is_within(pose.position, limits::position))
        return "a position must be finite and within 1e9 m of the origin";
    if (!(square > 0.25f && square < 4)) return "a rotation must be a unit quaternion";
    if (!(transform.scale >= 0 && transform.scale <= limits::magnitude))
        return "a scale must be from 0 to 1000000";
    return nullptr;
}

/// A quaternion and its negative are one rotation; the nearer of the two is the short way round.
inline kernels::Vec4<float> turn_between(kernels::Vec4<float> from, kernels::Vec4<float> to) {
    return to - from * (dot(to, from) < 0 ? -1.0f : 1.0f);
}

/// The pose at a share of the way from a row's to another.
inline Pose part_way(const kernels::InstanceRecord& row, const Pose& pose, float share) {
    return {lanes::mix(row.position, pose.position, share), lanes::mix(row.scale, pose.scale, share),
            pose.rotation - turn_between(row.rotation, pose.rotation) * (1 - share), pose.mirror};
}

/// Moves a row to a pose, and notes the way there.
inline void move_row(kernels::InstanceRecord& row, const Pose& pose) {
    using kernels::InstanceRecord;
    // There is no way through a mirror, so a change of it is a jump.
    const bool jumps = ((row.flags ^ pose.mirror) & InstanceRecord::mirrored) != 0;
    row.turned = jumps ? kernels::Vec4<float>{} : turn_between(row.rotation, pose.rotation);
    row.moved = pose.position - row.position;
    row.grown = pose.scale - row.scale;
    const bool turning = dot(row.turned, row.turned) != 0;
    if (turning || jumps) row.axes = pose.axes();
    row.position = pose.position;
    row.scale = pose.scale;
    row.rotation = pose.rotation;

    const bool rotated =
        turning || pose.rotation.x != 0 || pose.rotation.y != 0 || pose.rotation.z != 0 || pose.mirror != 0;
    row.flags = pose.mirror | (rotated ? InstanceRecord::rotated : 0) |
                (rough_length(row.moved) != 0 ? InstanceRecord::moving : 0) |
                (turning || row.grown != 0 ? InstanceRecord::turning | InstanceRecord::moving : 0);
}

}  // namespace mote::world
