#pragma once

// The kernels, compiled for each instruction set, as functions of one chunk of particles.

#include <cstddef>
#include <cstdint>
#include <vector>

#include <mote/isa.hpp>

#include "kernels/extent.hpp"
#include "kernels/instance_data.hpp"

namespace mote::cpu {

/// Particles in a chunk. The seven columns that a sub-step writes fit in a 32 KiB cache, and at 63 cache
/// lines each they do not compete for the same sets.
constexpr std::uint32_t chunk_size = 1008;

/// Column c starts at `words + c * chunk_size`. Slots past `count` hold zeros or old particles.
struct Chunk {
    std::uint32_t* words;
    std::uint32_t count;
    /// The next chunk's words, or in the last its own. Columns are too short for the hardware to see them
    /// coming, so kernels prefetch.
    const std::uint32_t* next;
};

/// A record for each instance. Mostly they agree in most fields, and those need no gather.
template <class T>
struct Table {
    const T* records;
    const T* typical;
    std::uint32_t
        varying;  ///< A bit for each word in which some record that is in use differs from `typical`.
};

/// All that a kernel reads besides its chunk.
struct KernelInputs {
    const kernels::EmitterPlan* plan;
    const std::uint32_t* tables;
    Table<kernels::InstanceRecord> rows;
    Table<kernels::EmitterParams> params;
    bool size_or_tint, rotated, moving;
    kernels::Conditions conditions;
    const kernels::ForceData* host_forces;
    const kernels::ColliderData* host_colliders;

    bool has_host_fields() const { return conditions.host_forces + conditions.host_colliders != 0; }
};

/// The events of one job. `words[w * width + lane]` is word w of a lane's record.
struct EventSink {
    void add_spawns(std::uint32_t child, const std::uint32_t* words, unsigned width, unsigned lanes);
    void add_reports(const std::uint32_t* words, unsigned width, unsigned lanes);

    std::vector<std::pair<std::uint32_t, kernels::Spawn<float>>> spawns;
    std::vector<kernels::Report<float>> reports;
};

/// The first of a run of births: number `number` of `*spawn`. The run goes on through the spawns after it.
struct BirthCursor {
    const kernels::Spawn<float>* spawn;
    std::uint32_t number;
};

/// The starts of a batch's streams; null for those that it lacks.
struct Streams {
    std::array<std::byte*, kernels::stream_count> starts{};
    bool bypass_cache = false;  ///< They are aligned to a cache line. See lanes::store_past_cache.
};

/// An array for each word of the sort key. Each has room for whole chunks.
struct KeyColumns {
    std::uint32_t* words[kernels::key_words];
};

struct StepKernels {
    /// Fills the chunk's `count` slots with newborns, for `advance` to finish.
    void (*init_particle)(const KernelInputs&, Chunk, BirthCursor, EventSink&);
    /// Returns the survivors, which it moves to the front. The rows of the dead follow theirs in the row
    /// column.
    std::uint32_t (*advance)(const KernelInputs&, Chunk, bool newborn, EventSink&);
    /// Moves the last `count` particles of one chunk to the end of another.
    void (*move_tail)(Chunk& from, Chunk& to, std::uint32_t count, std::uint32_t columns);
    void (*rebase)(const KernelInputs&, Chunk);
    void (*translate)(const KernelInputs&, Chunk, kernels::Vec3<float> by);
};

/// `place` is the number of particles in the chunks before this one.
struct ReadKernels {
    /// Trails need this much `scratch` for each point: the widest vector's elements, twice.
    static constexpr std::size_t scratch_per_point = 32 * kernels::widest_element;

    void (*write_elements)(const KernelInputs&, Chunk, std::uint32_t place, Batch::Kind, Streams,
                           std::byte* scratch);
    void (*write_keys)(const KernelInputs&, Chunk, std::uint32_t place, Batch::Kind,
                       kernels::Vec3<float> forward, KeyColumns);
    /// Grows `extents[row]` to hold each particle, or `*extents` when not `by_row`.
    void (*measure)(const KernelInputs&, Chunk, bool by_row, kernels::Extent<float>* extents);
    /// Writes the particles of one row from `next` on, and returns their end.
    kernels::ParticleRecord<float>* (*read_particles)(const KernelInputs&, Chunk, std::uint32_t row,
                                                      kernels::ParticleRecord<float>* next);
};

template <Isa>
const StepKernels& step_kernels();
template <Isa>
const ReadKernels& read_kernels();

}  // namespace mote::cpu
