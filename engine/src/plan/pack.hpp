#pragma once

// Turns the parts of a checked description into the values that kernels read.

#include <span>

#include <mote/instance_data.hpp>

#include "kernels/plan.hpp"

namespace mote::plan {

using namespace kernels;
using lanes::basis_of;

inline Vec3<float> pack(glm::vec3 v) {
    return {v.x, v.y, v.z};
}

inline Vec4<float> pack(glm::vec4 v) {
    return {v.x, v.y, v.z, v.w};
}

inline glm::vec3 unpack(Vec3<float> v) {
    return {v.x, v.y, v.z};
}

inline glm::vec4 unpack(Vec4<float> v) {
    return {v.x, v.y, v.z, v.w};
}

inline Basis<float> basis_of(const Axes& axes) {
    return {pack(axes.right), pack(axes.up), pack(axes.back)};
}

/// Of unit length. `axes` are a rotation.
Vec4<float> quaternion_of(const Basis<float>& axes);

/// `direction` is not zero.
Vec3<float> pack_direction(glm::vec3 direction);

/// An angle in 2^-32 turns.
std::uint32_t pack_turns(double turns);

/// A number of ticks from 0 to 2^31, in units of 2^-32 ticks.
Uint64<float> pack_interval(double ticks);

DragValues pack_drag(float rate);

/// `tick` is in seconds.
ForceData pack(const Force& force, double tick);
ColliderData pack(const Collider& collider);

/// An emitter's look-up tables, end to end. Each function returns where its table starts.
class Tables {
public:
    explicit Tables(std::vector<std::uint32_t>& words) : words_(words) {}

    std::uint32_t add_density(Distribution distribution, const Curve& density);
    std::uint32_t add_choice(std::span<const float> weights);

    template <class Record>
    std::uint32_t add(std::span<const Record> records) {
        const std::size_t start = words_.size();
        words_.resize(start + records.size_bytes() / sizeof(std::uint32_t));
        if (!records.empty()) std::memcpy(words_.data() + start, records.data(), records.size_bytes());
        return static_cast<std::uint32_t>(start);
    }

private:
    std::vector<std::uint32_t>& words_;
};

RangeValues<float> pack(const Range& range, Tables& tables);
ShapeValues pack(const Shape& shape, Tables& tables);

/// The size curve times `size` and the gradient times `color`. They will be read from 0 to `end`.
CurveValues pack_curves(const Curve& curve, float size, const Gradient& gradient, Color color, float end,
                        Tables& tables);

}  // namespace mote::plan
