#include <mote/world.hpp>

#include "world/pose.hpp"

namespace mote {

using namespace kernels;

Transform::Transform(const glm::mat4& model) : position(model[3]) {
    const auto column = [&](int index) { return plan::pack(glm::vec3(model[index])); };
    scale = (length(column(0)) + length(column(1)) + length(column(2))) / 3;

    // Y is the axis that effects are built round, so it is kept when the matrix shears.
    const Vec3<float> y = unit_or(column(1), {0, 1, 0});
    const Vec3<float> x = unit_or(cross(y, column(2)), basis_around(y).x);

    mirrored = dot(cross(column(1), column(2)), column(0)) < 0;
    const Vec4<float> best = plan::quaternion_of({x, y, cross(x, y)});
    rotation = glm::quat(best.w, best.x, best.y, best.z);
}

Result<world::Pose> world::pose_of(const Axes& axes) {
    const auto [x, y, z] = plan::basis_of(axes);
    for (const float error : {dot(x, x) - 1, dot(y, y) - 1, dot(z, z) - 1, dot(x, y), dot(y, z), dot(z, x)}) {
        if (!(abs(error) <= 1e-4f)) return Error{"a world's axes must be three unit vectors at right angles"};
    }
    if (!(axes.metre >= 1e-3f && axes.metre <= 1e5f))
        return Error{"a metre must be from 0.001 to 100000 of the world's units"};
    const bool mirrored = dot(cross(y, z), x) < 0;
    return Pose{{},
                axes.metre,
                plan::quaternion_of({mirrored ? -x : x, y, z}),
                mirrored ? InstanceRecord::mirrored : 0};
}

}  // namespace mote
