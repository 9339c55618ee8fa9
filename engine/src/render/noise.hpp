#pragma once

#include <vector>

#include <glm/vec4.hpp>

namespace mote::render {

inline constexpr int noise_size = 256;

/// The square tile from which smoke and flames are shaped. x is the height of billows, from about 0 to 1, and
/// yz is its slope; w is smooth noise round 0.5.
std::vector<glm::vec4> make_noise();

}  // namespace mote::render
