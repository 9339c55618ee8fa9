#pragma once

// Each drawing form, described once for the plan, the kernels and the renderer.

#include <string_view>
#include <utility>

#include <mote/effect_spec.hpp>

namespace mote::kernels {

enum class Geometry { none, quad, mesh };

/// What the vector of stream::Axis holds.
enum class AxisSource { none, velocity, normal, random };

struct FormTraits {
    Geometry geometry;
    AxisSource axis;
    std::string_view macro;  ///< Defined in its shaders.

    constexpr bool is_oriented() const { return axis == AxisSource::normal || axis == AxisSource::random; }
};

constexpr FormTraits traits_of(Form form) {
    switch (form) {
    case Form::billboard: return {Geometry::quad, AxisSource::none, "FORM_BILLBOARD"};
    case Form::stretched: return {Geometry::quad, AxisSource::velocity, "FORM_STRETCHED"};
    case Form::flat: return {Geometry::quad, AxisSource::normal, "FORM_FLAT"};
    case Form::mesh: return {Geometry::mesh, AxisSource::random, "FORM_MESH"};
    case Form::none: return {Geometry::none, AxisSource::none, "FORM_NONE"};
    }
    std::unreachable();
}

}  // namespace mote::kernels
