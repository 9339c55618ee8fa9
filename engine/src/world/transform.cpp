#include <mote/world.hpp>

#include <cmath>

#include "plan/pack.hpp"

namespace mote {

using namespace kernels;

Transform::Transform(const glm::mat4& model) : position(model[3]) {
    const auto column = [&](int index) { return plan::pack(glm::vec3(model[index])); };
    scale = (length(column(0)) + length(column(1)) + length(column(2))) / 3;

    // Y is the axis that effects are built round, so it is kept when the matrix shears or mirrors.
    const Vec3<float> y = unit_or(column(1), {0, 1, 0});
    const Vec3<float> x = unit_or(cross(y, column(2)), basis_around(y).x);
    const Vec3<float> z = cross(x, y);
    // Each row is the quaternion times four times one of its parts. The largest is the most precise.
    const std::array<Vec4<float>, 4> rows{{{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
                                           {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                           {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                                           {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}}};
    Vec4<float> best = rows[3];
    for (const Vec4<float>& row : rows) best = dot(row, row) > dot(best, best) ? row : best;
    best = best * (1 / std::sqrt(dot(best, best)));
    rotation = glm::quat(best.w, best.x, best.y, best.z);
}

}  // namespace mote
