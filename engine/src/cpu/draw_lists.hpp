#pragma once

// A DrawPlan, carried out for a renderer that keeps copies of chunks and works out their appearance itself.
// Such a *resident* source needs no streams: each of its draws is a list of particles' indices.

#include <optional>

#include "backend/backend.hpp"
#include "cpu/chunk.hpp"

namespace mote::cpu {

/// A particle's index holds its slot in so many bits, and above them its chunk's number in its source.
constexpr unsigned slot_bits = 10;
static_assert(chunk_size <= 1U << slot_bits);

struct DrawLists {
    struct Source {
        bool resident = false;  ///< The renderer chooses, and list_draws fills in the rest.
        std::uint32_t first_chunk = 0, chunks = 0;
        std::uint64_t sampled_since = 0;  ///< See Chunk::sampled.
    };

    /// Each of its indices starts a block of slots in one chunk. Those that are idle or dead are not to be
    /// drawn.
    struct Draw {
        std::uint32_t first_index = 0, indices = 0;
        std::uint32_t block = 1;
    };

    struct Contents {
        std::span<const std::uint32_t> used_indices() const { return std::span(indices).first(index_count); }

        std::vector<Chunk> chunks;           ///< Valid until the world changes.
        std::vector<std::uint32_t> indices;  ///< It only grows.
        std::uint32_t index_count = 0;
    };

    std::span<const Chunk> chunks_of(const Source& source) const {
        return std::span(contents.chunks).subspan(source.first_chunk, source.chunks);
    }

    std::vector<Source> sources;  ///< As the plan's.
    std::vector<Draw> draws;      ///< Likewise. Those of other sources are empty.
    Contents contents;
};

// In these, the source is the CPU's.

const StepInput& input_of(const BatchSource& source);
/// The most chunks that list_draws can give it.
std::size_t most_chunks(const BatchSource& source);
/// The most that extraction can write for it.
std::size_t most_stream_bytes(const DrawPlan& plan, const DrawPlan::Source& source);

/// The CPU back end, as a renderer sees it. Its calls are virtual so that the renderer's library needs no
/// kernels.
class ListingBackend : public Backend {
public:
    /// Lists the draws of the resident sources, in the order that extraction gives their particles. For the
    /// next steps, their pools leave particles in their slots.
    virtual void list_draws(const DrawPlan& plan, DrawLists& lists) = 0;

    /// Extracts the other sources, from the byte `start` on. `batches` gets an entry for each of the plan's
    /// draws, and is empty before.
    virtual void extract_others(const DrawPlan& plan, const DrawLists& lists, std::span<std::byte> memory,
                                std::size_t start, std::vector<std::optional<Batch>>& batches) = 0;
};

}  // namespace mote::cpu
