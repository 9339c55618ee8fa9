#pragma once

// The kernels, compiled for each instruction set, as functions of one chunk of particles.

#include <cstddef>
#include <cstdint>
#include <vector>

#include <mote/isa.hpp>

#include "kernels/instance_data.hpp"
#include "kernels/routing.hpp"

namespace mote::cpu {

/// Particles in a chunk. The seven columns that a sub-step writes fit in a 32 KiB cache, and at 63 cache
/// lines each they do not compete for the same sets.
constexpr std::uint32_t chunk_size = 1008;

constexpr std::uint32_t mixed_rows = ~0U;

/// Column c starts at `words + c * chunk_size`. Slots past `count` hold anything, even other effects' old
/// particles.
struct Chunk {
    std::uint32_t* words;
    std::uint32_t count;
    std::uint32_t row;  ///< That of all its particles, or `mixed_rows`.
    /// The next chunk's words, or in the last its own. Columns are too short for the hardware to see them
    /// coming, so kernels prefetch.
    const std::uint32_t* next;
};

/// A record for each instance. Mostly they agree in most fields, and those need no gather.
template <class T>
struct Table {
    const T* records;
    const T* typical;
    /// A bit for each word in which some record that is in use differs from `typical`.
    std::uint32_t varying;
    std::uint32_t last;  ///< Of the records. An idle slot may name any row.
};

/// All that a kernel reads besides its chunk.
struct KernelInputs {
    const kernels::EmitterPlan* plan;
    const std::uint32_t* tables;
    Table<kernels::InstanceRecord> rows;
    Table<kernels::EmitterParams> params;
    bool size_or_tint, rotated, moving, closed_form, turning, mirrors, clears;
    std::uint32_t sites;  ///< See kernels::clump_of.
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

/// The part of a DrawPlan that the kernels of one source read.
struct Routing {
    const kernels::Route* routes;  ///< By clump.
    const kernels::Cut* cuts;
    const kernels::ViewData* view;
    bool biased;
};

/// What became of a chunk's particles.
struct Routed {
    std::uint32_t kept;
    std::uint32_t target;  ///< That of all that were kept, or kernels::no_target if they differ.
};

struct StepKernels {
    /// Fills the chunk's `count` slots with newborns, for `advance` to finish.
    void (*init_particles)(const KernelInputs&, Chunk, BirthCursor, EventSink&);
    /// Returns the survivors, which it moves to the front. The owners of the dead follow theirs in the
    /// owner column.
    std::uint32_t (*advance)(const KernelInputs&, Chunk, bool newborn, EventSink&);
    /// Moves the last `count` particles of one chunk to the end of another.
    void (*move_tail)(Chunk& from, Chunk& to, std::uint32_t count, std::uint32_t columns);
    void (*rebase)(const KernelInputs&, Chunk);
    void (*translate)(const KernelInputs&, Chunk, kernels::Vec3<float> by);
};

/// `place` is where the chunk's first particle goes. Kernels write whole vectors, and so may run past its
/// last.
struct ReadKernels {
    /// Trails need this much `scratch` for each point: the widest vector's elements, twice.
    static constexpr std::size_t scratch_per_point = 32 * kernels::widest_element;

    void (*write_elements)(const KernelInputs&, Chunk, std::uint32_t place, Batch::Kind, Streams,
                           std::byte* scratch);
    void (*write_keys)(const KernelInputs&, Chunk, std::uint32_t place, Batch::Kind, const Routing&,
                       KeyColumns);
    Routed (*route)(const KernelInputs&, Chunk, const Routing&, std::uint32_t* targets);
    /// Appends the particles that have a target to `to`, which has room for them and for a vector more, and
    /// their targets likewise.
    void (*pack)(Chunk from, const std::uint32_t* targets, std::uint32_t columns, Chunk& to,
                 std::uint32_t* to_targets);
    /// Grow `bounds[clump]` to hold each particle: as it is, or until it dies.
    void (*bound_now)(const KernelInputs&, Chunk, kernels::ClumpBounds<float>* bounds);
    void (*bound_until_death)(const KernelInputs&, Chunk, kernels::ClumpBounds<float>* bounds);
    /// Grows `extents[row]` to hold each particle.
    void (*measure)(const KernelInputs&, Chunk, kernels::Extent<float>* extents);
    /// Writes the particles of one row from `next` on, and returns their end.
    kernels::ParticleRecord<float>* (*read_particles)(const KernelInputs&, Chunk, std::uint32_t row,
                                                      kernels::ParticleRecord<float>* next);
};

template <Isa>
const StepKernels& step_kernels();
template <Isa>
const ReadKernels& read_kernels();

}  // namespace mote::cpu
