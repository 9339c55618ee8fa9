#pragma once

// What the opaque types of the C API hold, and the conversions that its files share.

#include <memory>
#include <memory_resource>
#include <vector>

#include <mote/c/gl.h>
#include <mote/gpu.hpp>
#include <mote/world.hpp>

#include "c/call.hpp"

struct mote_effect {
    mote::Effect effect;
};

struct mote_world {
    std::unique_ptr<std::pmr::memory_resource> memory;  ///< Outlives `world`.
    mote::World world;

    // Arrays that callers borrow, and room for conversions. They only grow, so a frame allocates nothing.
    std::vector<mote_event> events{};
    std::vector<mote_particle> particles{};
    std::vector<mote_batch> batches{};
    std::vector<mote::Batch> extracted{};
    std::vector<mote_gpu_batch> gpu_batches{};
    std::vector<mote::GpuBatch> extracted_on_gpu{};
    std::vector<mote::Emission> emissions{};
    std::vector<glm::vec3> viewpoints{};
    std::vector<mote::Instance> found_visible{};
    std::vector<mote_instance> visible{};
    std::vector<mote_effect_profile> profiles{};
    std::vector<mote_cost> emitter_costs{};
};

namespace mote::c {

inline glm::vec3 to_cpp(mote_vec3 v) {
    return {v.x, v.y, v.z};
}

inline Color to_cpp(mote_color c) {
    return {c.r, c.g, c.b, c.a};
}

inline Instance to_cpp(mote_instance instance) {
    return {instance.index, instance.generation};
}

inline mote_vec3 to_c(glm::vec3 v) {
    return {v.x, v.y, v.z};
}

inline mote_color to_c(Color c) {
    return {c.r, c.g, c.b, c.a};
}

Camera to_cpp(const mote_camera& camera);
ExtractOptions to_cpp(const mote_extract_options* options);
mote_batch to_c(const Batch& batch);

/// Converts each of `from` into `kept`, and points the caller at that.
template <class Items, class C, class Convert>
void lend(const Items& from, Convert convert, std::vector<C>& kept, const C** array, std::size_t* count) {
    kept.clear();
    for (const auto& item : from) kept.push_back(convert(item));
    *array = kept.data();
    *count = kept.size();
}

/// On the CPU when `backend` is null.
Result<> create_world(const mote_world_options* options, std::shared_ptr<Backend> backend,
                      mote_world** world);

}  // namespace mote::c
