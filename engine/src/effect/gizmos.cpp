#include <glm/gtc/quaternion.hpp>

#include <mote/editing.hpp>

#include "lanes/geometry.hpp"

namespace mote {
namespace {

glm::mat4 rigid(const glm::mat3& rotation, glm::vec3 position) {
    glm::mat4 transform(rotation);
    transform[3] = glm::vec4(position, 1);
    return transform;
}

/// The roll about the axis shows on a box or a mesh, so this builds the same basis as the kernels.
glm::mat3 rotation_to(glm::vec3 axis) {
    const auto [x, y, z] = lanes::basis_around(lanes::unit_or<float>({axis.x, axis.y, axis.z}, {0, 1, 0}));
    return {x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z};
}

}  // namespace

glm::mat4 gizmo_transform(const Shape& shape) {
    return rigid(rotation_to(shape.axis), shape.position);
}

glm::mat4 gizmo_transform(const Force& force) {
    return rigid(rotation_to(force.axis), force.position);
}

glm::mat4 gizmo_transform(const Collider& collider) {
    switch (collider.type) {
    case Collider::Type::plane: return rigid(rotation_to(collider.normal), collider.point);
    case Collider::Type::capsule: return rigid(rotation_to(collider.axis), collider.position);
    case Collider::Type::box:
        // GLM's Euler angles turn about X, then Y, then Z.
        return rigid(glm::mat3_cast(glm::quat(glm::radians(collider.rotation))), collider.position);
    case Collider::Type::sphere: break;
    }
    return rigid(glm::mat3(1), collider.position);
}

}  // namespace mote
