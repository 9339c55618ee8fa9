#pragma once

// The layout of the GPU back end's buffers, in 32-bit words. Shaders get it from layout_definitions().

#include <cstddef>
#include <cstdint>
#include <string>

#include "kernels/records.hpp"

namespace mote::gpu {

/// Threads in a work group. A pool is a run of blocks, each with this many slots of every column, so the
/// threads of a group read and write consecutive words.
constexpr std::uint32_t group_size = 256;

/// A shader sees a pool through a window of whole blocks, as large as the driver's storage blocks allow.
constexpr std::uint32_t most_windows = 64;

using kernels::words_in;

/// Where a kernels::FieldSet is.
struct FieldPlaces {
    std::uint32_t node_count;
    std::uint32_t nodes;
    std::uint32_t fields;
};

/// An effect's inputs start with a Directory. Its offsets count from there.
struct Directory {
    FieldPlaces forces;
    FieldPlaces colliders;
    std::uint32_t rows;
    std::uint32_t emitters;  ///< How many. An Entry for each follows, and a last one for the reports' queue.
};

struct Entry {
    std::uint32_t values;
    std::uint32_t tables;
    std::uint32_t params;
    std::uint32_t queue;  ///< In the queue buffer. The host's spawns end here, and the events' start.
    std::uint32_t room;   ///< For events.
};

struct DispatchCommand {
    std::uint32_t x, y, z;
};

/// An effect's counter buffer has a Header for each Entry. Then, for each row, it has a live count for each
/// emitter and a running count of dropped births.
struct Header {
    std::uint32_t count;   ///< Slots in use as the step began.
    std::uint32_t births;  ///< They take the slots after those.
    std::uint32_t dead;
    std::uint32_t freed;   ///< Of the dead, those that the world's count has been told of.
    std::uint32_t events;  ///< Raised in this step, with any that found no room.
    std::uint32_t spawns;
    std::uint32_t holes;
    std::uint32_t filled;
    std::uint32_t sorted;  ///< How many things the next sort takes.
    std::uint32_t seen;    ///< The stamp of the last draw in which a particle was in view.
    DispatchCommand living[most_windows];
    DispatchCommand newborn[most_windows];
};

/// The buffer of a DrawPlan starts with its ViewData. These say where one source's parts are in it.
struct ViewArguments {
    std::uint32_t sites;
    std::uint32_t clumps;
    std::uint32_t routes;  ///< One for each clump, and a spare one.
    std::uint32_t cuts;
    std::uint32_t draw_of_target;  ///< For each target, the index of its draw among the source's.
    std::uint32_t counts;          ///< For each draw, its particles; zeros at first.
    std::uint32_t draws;
    std::uint32_t stamp;
};

/// `#define`s for all of the above, and for the fields of records that hand-written shaders read.
std::string layout_definitions();

}  // namespace mote::gpu
