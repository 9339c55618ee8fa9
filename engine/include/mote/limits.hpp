#pragma once

// Past any of these, Mote refuses with an error that names the limit.

#include <cstdint>

#include <mote/detail/begin.h>

namespace mote::limits {

// Effects
inline constexpr std::uint32_t emitters = 64;
inline constexpr std::uint32_t forces = 16;        ///< In an emitter.
inline constexpr std::uint32_t colliders = 16;     ///< In an emitter.
inline constexpr std::uint32_t sub_emitters = 16;  ///< In an emitter, all four kinds together.
inline constexpr std::uint32_t generations = 8;    ///< A parent, its child, its grandchild and so on.
inline constexpr double fan_out = 1e7;             ///< Descendants of one particle.
inline constexpr std::uint32_t bursts = 256;       ///< In an emitter.
inline constexpr std::uint32_t curve_points = 64;
inline constexpr std::uint32_t palette_colors = 256;
inline constexpr std::uint32_t trail_segments = 64;
inline constexpr std::uint32_t noise_octaves = 4;
inline constexpr std::uint32_t collision_times = 1000;
inline constexpr std::uint32_t burst_count = 100'000'000;  ///< Also the largest capacity.
inline constexpr double rate = 1e9;                        ///< Births a second, or a metre.
inline constexpr double path_rate = 10'000;                ///< Firings a second along a path.
inline constexpr double shortest_interval = 0.001;         ///< Seconds: a loop, or between bursts.
inline constexpr double shortest_chain_interval = 0.01;
/// Seconds, until a particle, its trail and its descendants have gone.
inline constexpr float lifetime = 100'000;
inline constexpr float magnitude = 1e6f;  ///< Any other length, speed, force, angle, time or multiplier.
inline constexpr float shortest_lifetime = 1e-4f;
inline constexpr float smallest_radius = 1e-4f;  ///< Of a force, a swirl of noise or a round collider.
inline constexpr float shortest_axis = 1e-6f;    ///< Of any vector that gives a direction.
inline constexpr std::uint32_t chains = 16;
inline constexpr std::uint32_t transitions = 4096;  ///< In a chain.
inline constexpr std::uint32_t parameters = 32;
inline constexpr std::uint32_t flipbook_side = 64;  ///< Columns, or rows.
inline constexpr std::uint32_t name_bytes = 128;

// Files
inline constexpr std::uint32_t effect_bytes = 1U << 20U;
inline constexpr std::uint32_t nesting = 16;  ///< Brackets within brackets, or parts of a dotted key.
inline constexpr std::uint32_t dotted_keys = 10'000;
inline constexpr std::uint32_t path_bytes = 1024;
inline constexpr std::uint32_t asset_bytes = 128U << 20U;    ///< An image or mesh file.
inline constexpr std::uint32_t decoded_bytes = 512U << 20U;  ///< All images and meshes that an effect loads.
inline constexpr std::uint32_t image_side = 8192;
inline constexpr std::uint32_t mesh_triangles = 1'000'000;
inline constexpr std::uint32_t face_corners = 255;  ///< Of a polygon in an OBJ file.

// Worlds
inline constexpr double step = 1e6;  ///< Seconds in a step or a seek.
/// Sub-steps of particles, and firings of bursts and chains, that one instance may take in a step, a seek, a
/// prewarm or a waking: so many, and so many more for each of its particles.
inline constexpr double work = 5e8;
inline constexpr double work_per_particle = 500;
inline constexpr double reported_step =
    8;  ///< Seconds. A longer step may skip the events before its last so many.
inline constexpr float position = 1e9f;  ///< Metres from the origin.
inline constexpr std::uint32_t instances = 1'000'000;
inline constexpr std::uint32_t host_forces = 65'536;
inline constexpr std::uint32_t host_colliders = 65'536;
inline constexpr std::uint32_t viewpoints = 64;
inline constexpr std::uint32_t budget = 1U << 28U;
/// Deaths and collisions that the GPU back end reports for one effect in one step. The rest are counted.
inline constexpr std::uint32_t gpu_reports = 1U << 16U;

}  // namespace mote::limits

#include <mote/detail/end.h>
