// A frame through the C API, beside the same frame in C++. Both end in instance data in the host's memory.

#include <cstring>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "c/objects.hpp"
#include "groups.hpp"
#include "scenes.hpp"

namespace mote::bench {
namespace {

/// One world that both APIs drive in turn, so that only the API differs.
class Host {
public:
    Host(const Effect& effect, std::uint32_t instances) {
        for (std::uint32_t index = 0; index < instances; ++index) {
            const glm::vec3 place(glm::uvec3(index % 50, 0, index / 50));
            instances_.emplace_back(world_.world.play(effect, {.transform = place}), place);
        }
        std::memcpy(c_camera_.view, &camera_.view, sizeof c_camera_.view);
        std::memcpy(c_camera_.projection, &camera_.projection, sizeof c_camera_.projection);
        for (int step = 0; step < 240; ++step) frame_in_cpp();
    }

    Timing frame_in_cpp() {
        World& world = world_.world;
        return frame([&](glm::vec3 sway) {
            for (const auto& [instance, place] : instances_) world.set_transform(instance, place + sway);
            must(world.step(dt));
            must(world.extract(room_for(world.instance_data_size()), batches_, {camera_}));
        });
    }

    Timing frame_in_c() {
        return frame([&](glm::vec3 sway) {
            for (const auto& [instance, place] : instances_) {
                const mote_transform at = mote_transform_at(place.x + sway.x, place.y, place.z);
                mote_set_transform(&world_, {instance.index, instance.generation}, &at, &error_);
            }
            check(mote_step(&world_, dt, &error_));

            mote_extract_options options = mote_default_extract_options();
            options.camera = &c_camera_;
            std::size_t size = 0;
            check(mote_instance_data_size(&world_, options.layers, &size, &error_));
            const mote_batch* batches = nullptr;
            std::size_t count = 0;
            check(mote_extract(&world_, &options, room_for(size).data(), size, &batches, &count, &error_));
        });
    }

private:
    struct alignas(64) CacheLine {
        std::byte bytes[64];
    };

    template <class Work>
    Timing frame(Work work) {
        const glm::vec3 sway(0.02f * static_cast<float>(std::abs(++frames_ % 120 - 60)), 0, 0);
        return {seconds_for([&] { work(sway); }), static_cast<double>(world_.world.status().live)};
    }

    std::span<std::byte> room_for(std::size_t size) {
        if (size > memory_.size() * sizeof(CacheLine)) memory_.resize(2 * size / sizeof(CacheLine) + 1);
        return std::as_writable_bytes(std::span(memory_));
    }

    void check(mote_result result) const {
        if (result != MOTE_OK) throw std::runtime_error(error_.message);
    }

    mote_world world_{};
    std::vector<std::pair<Instance, glm::vec3>> instances_;
    int frames_ = 0;
    Camera camera_{glm::lookAt(glm::vec3(25, 30, 120), {25, 0, 20}, {0, 1, 0}),
                   glm::perspective(1.0f, 16.0f / 9, 0.1f, 1000.0f)};
    mote_camera c_camera_{};
    std::vector<CacheLine> memory_;
    std::vector<Batch> batches_;
    mote_error error_{};
};

void compare(Report& report, const std::string& name, const Effect& effect, std::uint32_t instances) {
    Host host(effect, instances);
    report.compare(
        name + " frame in C", [&] { return host.frame_in_c(); }, "in C++",
        [&] { return host.frame_in_cpp(); }, Target::at_most(1.1));
}

}  // namespace

void interface_rows(Report& report) {
    for (const double count : {1e4, 1e5, 1e6})
        compare(report, "fountain " + short_count(count), fountain(count), 1);
    compare(report, "crowd", fountain(crowd_particles), crowd_instances);
}

}  // namespace mote::bench
