#pragma once

#include "cpu/draw_lists.hpp"
#include "gl/objects.hpp"
#include "render/traced_appearance.hpp"

namespace mote::render {

/// One renderer's copies of the CPU's chunks, in a texture of words.
///
/// The texture is made of strips as wide as a chunk, and a copy takes a row of a strip for each column. So
/// any run of columns and slots is a rectangle, which OpenGL reads straight from the chunk. The first rows
/// hold the tables of one view.
///
/// A copy belongs to a chunk's memory, which a world uses over and over, and the chunk's stamp says whether
/// it is still good. None is freed alone: when the texture is full or mostly idle, all are dropped, and what
/// is still drawn comes back.
class ResidentChunks {
public:
    static constexpr std::uint32_t strip_width = 1U << cpu::slot_bits;
    /// In the tables, for each chunk: where its copy is with its count, and its elapsed ticks.
    static constexpr std::uint32_t words_per_chunk = 2;

    /// The chunks of one source.
    struct Request {
        std::span<const cpu::Chunk> chunks;
        const kernels::EmitterPlan* plan;
        ColumnSet columns;
        std::uint64_t step;           ///< That of their StepInput.
        std::uint64_t sampled_since;  ///< See cpu::Chunk::sampled.
        std::size_t table;            ///< Where in the tables their words go.
    };

    /// Without `restores_unpacking`, uploads leave that at its defaults.
    ResidentChunks(const gl::Context& gl, bool restores_unpacking);

    /// Whether the largest texture holds so many rows of copies and words of tables.
    bool can_hold(std::size_t rows, std::size_t table_words) const;

    /// Uploads what has changed, and then the tables, whose chunks' words it fills in. It leaves the texture
    /// bound to `state_unit`, and returns the bytes that it sent. Call it for every draw, with no requests
    /// too.
    Result<std::size_t> update(std::span<const Request> requests, std::vector<std::uint32_t>& tables);

private:
    struct Copy {
        const std::uint32_t* words = nullptr;  ///< Of the chunk; null in a free entry.
        std::uint32_t strip = 0, first_row = 0, rows = 0;
        std::uint64_t last_draw = 0;

        // What it holds
        std::uint64_t stamp = 0, step = 0;
        std::uint32_t count = 0;
        ColumnSet columns;
    };

    Copy& entry_of(const std::uint32_t* words);
    bool place(std::span<const Request> requests);
    std::size_t recent_rows() const;
    Result<> start_over(std::size_t rows, std::uint32_t table_rows);
    void refresh(Copy& copy, const cpu::Chunk& chunk, const Request& request);
    template <class Wanted>
    void send(const Copy& copy, const cpu::Chunk& chunk, std::uint32_t columns, std::uint32_t first,
              std::uint32_t last, Wanted wanted);
    void send_rectangle(glm::uvec2 corner, glm::uvec2 size, const std::uint32_t* words, std::uint32_t stride);

    const gl::Context& gl_;
    bool restores_unpacking_;
    std::uint32_t largest_side_;
    std::size_t most_rows_;  ///< It falls when the driver has no room, so that later views are streamed.
    gl::Texture texture_;
    gl::Sampler sampler_;
    std::uint32_t strips_ = 0, height_ = 0, table_rows_ = 0;
    std::uint32_t next_strip_ = 0, next_row_ = 0;  ///< All after this is free.
    std::vector<Copy> copies_;                     ///< Open addressing, and never more than half full.
    std::uint64_t draws_ = 0;

    // Of one update
    std::uint32_t row_length_ = 0;
    std::size_t sent_bytes_ = 0;
};

}  // namespace mote::render
