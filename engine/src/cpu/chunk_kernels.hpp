#pragma once

// The kernels, compiled for each instruction set, as functions of one chunk of particles.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <mote/isa.hpp>

#include "cpu/chunk.hpp"
#include "kernels/host_fields.hpp"
#include "kernels/instance_data.hpp"
#include "kernels/routing.hpp"

namespace mote::cpu {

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
    bool size_or_tint, rotated, moving, turning, mirrors, clears;
    std::uint32_t sites;  ///< See kernels::clump_of.
    std::int32_t ring_clock = 0;
    const kernels::HostFieldSets* host = nullptr;  ///< In a step, if any of them acts on the emitter.
    /// If not null, none of its colliders reaches into this box, so a search within it can be left out.
    const kernels::Extent<float>* clearing = nullptr;
};

/// The events of one job. `words[w * width + lane]` is word w of a lane's record.
struct EventSink {
    void add_spawns(std::uint32_t child, const std::uint32_t* words, unsigned width, unsigned lanes);
    void add_reports(const std::uint32_t* words, unsigned width, unsigned lanes);

    void add_deaths(std::uint32_t row, std::uint32_t count);

    std::vector<std::pair<std::uint32_t, std::uint32_t>> deaths;  ///< Rows, and how many have gone from each.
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

/// Where the first words of a chunk's sort keys go.
struct Depths {
    std::uint32_t* by_slot;  ///< With room for a whole chunk.
    // For just the particles that are drawn
    std::uint32_t* packed;
    std::uint32_t* indices;
};

/// The part of a DrawPlan that the kernels of one source read.
struct Routing {
    const kernels::Route* routes;  ///< By clump. With none, all particles go to target 0.
    const kernels::Cut* cuts;
    const kernels::ViewData* view;
    bool biased;
};

/// What became of a chunk's particles.
struct Routed {
    std::uint32_t kept;
    std::uint32_t target;  ///< That of all that were kept, or kernels::no_target if they differ.
};

/// How the chunks of one list go through a step.
struct Passage {
    static constexpr std::int32_t varied = kernels::InstanceRecord::cleared;

    /// The span of all their instances, if that is one and the same, and clears nothing.
    std::int32_t span = varied;
    bool newborn = false;
    bool in_place = false;  ///< The dead may stay in their slots.
    /// Closed-form particles may be disturbed: in the rows for which `near_rows` is not 0, or in all if it is
    /// null.
    bool near_host = false;
    const std::uint32_t* near_rows = nullptr;

    bool is_together() const { return span != varied; }
};

struct StepKernels {
    /// Fills the chunk's `count` slots with newborns, for `advance` to finish.
    void (*init_particles)(const KernelInputs&, const Chunk&, BirthCursor, EventSink&);
    void (*advance)(const KernelInputs&, Chunk&, const Passage&, EventSink&);
    /// Fills the slots of the dead from the chunk's end.
    void (*purge)(Chunk&, const kernels::Columns&);
    /// Moves the last `count` particles of a chunk that has no dead to the end of another of its list.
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
    /// Takes the living that have a target, or all of them without `targets`. Slot 0 has the index `first`.
    void (*write_depths)(const KernelInputs&, const Chunk&, const Routing&, const std::uint32_t* targets,
                         std::uint32_t first, Depths);
    Routed (*route)(const KernelInputs&, Chunk, const Routing&, std::uint32_t* targets);
    /// Appends the particles that have a target to `to`, which has room for them and for a vector more, and
    /// their targets likewise.
    void (*pack)(Chunk from, const std::uint32_t* targets, std::uint32_t columns, Chunk& to,
                 std::uint32_t* to_targets);
    /// Grow `bounds[clump]` to hold each particle: as it is but for its trail, or until it dies.
    void (*bound_now)(const KernelInputs&, Chunk, kernels::ClumpBounds<float>* bounds);
    void (*bound_until_death)(const KernelInputs&, Chunk, kernels::ClumpBounds<float>* bounds);
    /// Likewise, to hold so many of the newest samples of each trail.
    void (*bound_samples)(const KernelInputs&, const Chunk&, std::uint32_t count,
                          kernels::ClumpBounds<float>* bounds);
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
