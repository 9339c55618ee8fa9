#pragma once

#include <deque>

#include "gpu/capacity_bounds.hpp"
#include "gpu/device.hpp"
#include "gpu/late_bounds.hpp"

namespace mote::gpu {

/// Brings copies of an effect's counters back from the GPU, each when it is ready, and keeps the StepOutput.
class Readback {
public:
    /// What a copy is made of.
    struct Parts {
        const Storage& counters;
        std::uint32_t rows;
        const Storage* extents;       ///< Null when they were not measured.
        const Storage* clump_bounds;  ///< Likewise.
        const Storage& queues;
        std::uint32_t first_report;  ///< A word of `queues`.
        std::uint32_t report_room;
    };

    Readback(Device& device, CapacityBounds& capacity, const StepInput& input);

    /// True when so many copies are under way that one with no reports is not worth making.
    bool is_behind() const;
    Result<> request(const Parts& parts);
    /// Takes in the copies that have arrived, or with `wait`, all of them.
    void collect(bool wait);

    std::uint32_t population(std::size_t emitter) const { return populations_[emitter]; }
    std::optional<Extent> extent(std::uint32_t row, std::uint64_t since) const;
    void translate(kernels::Vec3<float> by);
    std::size_t bytes() const;
    void trim() { release(spare_, words_); }

    StepOutput output;
    MeasuredClumps clumps;

private:
    struct Copy {
        Storage storage;
        gl::Fence fence;
        CapacityBounds::Totals totals;
        std::uint32_t rows = 0;
        bool extents = false;
        std::uint32_t sites = 0, clumps = 0;  ///< No clumps when they were not measured.
        std::uint32_t report_room = 0;
        kernels::Vec3<float> shifted{};  ///< The origin's effect on positions, since the copy was made.
    };

    void take_in(const Copy& copy);
    void translate_clumps(kernels::Vec3<float> by);

    Device& device_;
    CapacityBounds& capacity_;
    const StepInput& input_;
    std::deque<Copy> pending_;
    std::vector<Copy> spare_;
    std::vector<std::uint32_t> words_;
    std::vector<std::uint32_t> populations_;
    std::vector<std::uint32_t> dropped_;  ///< By row: the running count that was last seen.
    std::vector<Extent> extents_;
};

/// Words in the counters of an effect.
constexpr std::size_t counter_words(std::size_t emitters, std::size_t rows) {
    return (emitters + 1) * (words_in<Header> + rows);
}

}  // namespace mote::gpu
