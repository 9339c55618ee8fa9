#pragma once

// The GLM types of the API. Two of GLM's settings change their layout, which the libraries would misread.

#include <cstddef>

#include <glm/ext/quaternion_float.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

static_assert(sizeof(glm::vec3) == 12 && alignof(glm::vec4) == alignof(float),
              "Mote's C++ API cannot be used with GLM_FORCE_DEFAULT_ALIGNED_GENTYPES; use <mote/mote.h>");
static_assert(offsetof(glm::quat, x) == 0,
              "Mote's C++ API cannot be used with GLM_FORCE_QUAT_DATA_WXYZ; use <mote/mote.h>");
